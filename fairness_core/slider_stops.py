"""Where a threshold slider stops: at round scores, and wherever the applicants are."""

import math

import numpy as np

from fairness_core.analysis import Analysis
from fairness_core.arrays import Floats, Ints
from fairness_core.measure.counts import Counts
from fairness_core.study import TRAIN

QUANTILES = 120
_EVEN_STEPS = 100


def slider_stops(analysis: Analysis, penalty: float) -> tuple[Floats, Ints]:
    """The thresholds, ascending, and the positions of those that are the histogram's edges."""
    even = _even_steps(*score_range(analysis))
    thresholds = np.union1d(even, _rounded_quantiles(analysis.counts(penalty)))
    return thresholds, np.searchsorted(thresholds, even[::2])


def score_range(analysis: Analysis) -> tuple[float, float]:
    if analysis.cohort.score is None:
        return 0.0, 1.0
    ends = [*analysis.counts(0).extremes, *analysis.scorer.counts(0, TRAIN).extremes]
    return (0.0, 1.0) if min(ends) >= 0 and 0.5 < max(ends) <= 1 else (min(ends), max(ends))


def _even_steps(low: float, high: float) -> Floats:
    """Round numbers from `low` to `high`, in an even number of steps that pair into bins."""
    rough = (high - low or abs(high) or 1) / _EVEN_STEPS
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough * 0.999)
    first, last = math.floor(low / step / 2), math.ceil(high / step / 2)
    steps = np.arange(2 * first, 2 * max(last, first + 1) + 1) * step
    return np.array([float(f"{value:.12g}") for value in steps])


def _rounded_quantiles(counts: Counts) -> Floats:
    """Stops where the applicants are, with no more digits than it takes to tell them apart."""
    quantiles = counts.quantiles(QUANTILES)
    spacing = np.quantile(np.diff(quantiles), 0.25) if len(quantiles) > 1 else 1.0
    return quantiles.round(max(math.ceil(-math.log10(spacing)), 0))
