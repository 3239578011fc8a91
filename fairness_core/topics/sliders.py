"""The results at every position of the live panel's sliders, worked out before any drag."""

import math
from dataclasses import dataclass, replace

import numpy as np

from fairness_core.base.arrays import Floats, Ints
from fairness_core.base.caching import cached
from fairness_core.base.progress import progress
from fairness_core.evaluation.applicants import GroupInference, share_changed
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.study import Study
from fairness_core.measure.confusion import Confusion
from fairness_core.measure.counts import Counts, Rule
from fairness_core.models.scorers import FitFacts
from fairness_core.scenario import Decider, Option, Preset
from fairness_core.topics import frontier
from fairness_core.topics.analysis import Analysis

_QUANTILES = 120
_ROWS_THAT_TAKE_TIME = 10_000  # below it, a progress bar would cost more than the work
_EVEN_STEPS = 100


@dataclass(frozen=True, eq=False)
class Stop:
    """One lambda, at every threshold that a slider can reach."""

    penalty: float
    fit: FitFacts
    group_auc: float  # from `GroupInference`, against no penalty
    changed: float  # from `share_changed`
    auc: Floats
    overall_auc: float
    thresholds: Floats  # ascending: round scores, and wherever the applicants are
    bin_edges: Ints  # the positions of those that are the histogram's edges
    results: Confusion

    def coarsened(self, groups: list[int], fewest: int) -> "Stop":
        """With at least `fewest` of these groups' applicants between one threshold and the next."""
        passed = self.results.approvals[:, groups].sum(axis=1).round(6)
        kept, last = [0], len(passed) - 1
        for at in range(1, last):
            if min(abs(passed[at] - passed[end]) for end in (kept[-1], last)) >= fewest:
                kept.append(at)
        thresholds = self.thresholds[kept := [*kept, last]]
        edges = np.abs(thresholds[:, None] - self.thresholds[self.bin_edges]).argmin(axis=0)
        return replace(self, thresholds=thresholds, bin_edges=edges, results=self.results[kept])


@dataclass(frozen=True, eq=False)
class Sliders:
    """What stays the same while lambda and the thresholds move."""

    start: Evaluation
    stops: list[Stop]
    presets: list[Preset]
    roc: Confusion  # with no penalty


@dataclass(frozen=True, eq=False)
class Position:
    """An option, and its policy's exact thresholds and results at every lambda."""

    evaluation: Evaluation
    by_penalty: dict[float, tuple[Rule, Confusion]]
    baseline: Confusion
    starts_at_baseline: bool  # whether it is the baseline with both sliders at their start
    typed_stop: Stop | None  # for a lambda that is not one of the slider's


def sliders(start: Evaluation) -> Sliders:
    return _sliders(start.study, start.option)


@cached(size=4)
def _sliders(study: Study, option: Option) -> Sliders:
    start = Evaluation(study, option)
    penalties, stops = start.penalties(), []
    areas = frontier.measure(start, frontier.penalized(start) or frontier.no_fix(start)).group_auc
    for done, penalty in enumerate(penalties):
        progress("Scoring each model", done / len(penalties))
        stops.append(_stop(start.but(penalty=penalty), areas[done]))
    counts, (low, high) = start.counts(), _score_range(start)
    has_outcomes, by_group = bool(stops[0].results.known.any()), not study.cohort.membership
    offered: dict[Preset, bool] = {
        "start": True,
        "half": 0 <= low <= high <= 1 and start.study.cutoff_rule != "half",
        "accurate": by_group and has_outcomes,
        "equal-rates": by_group,
        "equal-opportunity": by_group and has_outcomes,
    }
    return Sliders(
        start,
        stops,
        [preset for preset, applies in offered.items() if applies],
        counts.at(counts.quantiles(_QUANTILES)[:, None]),
    )


def position(analysis: Analysis) -> Position:
    evaluation = analysis.current
    standard, by_penalty = evaluation.penalties(), {}
    penalties = sorted({*standard, evaluation.penalty})
    for done, penalty in enumerate(penalties):
        if len(evaluation.study.judged().rows) > _ROWS_THAT_TAKE_TIME:
            progress("Applying the thresholds", done / len(penalties))
        one = evaluation.but(penalty=penalty)
        by_penalty[penalty] = one.rule(), one.result()
    start, typed = evaluation.at_rest(), None
    if evaluation.penalty not in standard:
        typed = _stop(evaluation, GroupInference(start).auc(start.but(penalty=evaluation.penalty)))
    study, baseline = analysis.study, analysis.baseline
    is_baseline = start == baseline and not study.retunes_the_lender
    return Position(evaluation, by_penalty, _result(study, baseline.option), is_baseline, typed)


@cached(size=4)
def _result(study: Study, option: Option) -> Confusion:
    return Evaluation(study, option).result()


def _stop(evaluation: Evaluation, group_auc: float) -> Stop:
    counts, even = evaluation.counts(), _even_steps(*_score_range(evaluation))
    thresholds = np.union1d(even, _rounded_quantiles(counts))
    return Stop(
        evaluation.penalty,
        evaluation.scorer.facts(evaluation.penalty),
        group_auc,
        share_changed(evaluation),
        counts.auc(),
        counts.overall_auc(),
        thresholds,
        np.searchsorted(thresholds, even[::2]),
        counts.at(thresholds[:, None]),
    )


def _score_range(evaluation: Evaluation) -> tuple[float, float]:
    if evaluation.study.roles.decider is Decider.MODEL:
        return 0.0, 1.0
    evaluation = evaluation.at_rest()  # so that the sliders keep their scale as lambda moves
    ends = [*evaluation.counts().extremes, *evaluation.counts(training=True).extremes]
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
    quantiles = counts.quantiles(_QUANTILES)
    spacing = np.quantile(np.diff(quantiles), 0.25) if len(quantiles) > 1 else 1.0
    return quantiles.round(max(math.ceil(-math.log10(spacing)), 0))
