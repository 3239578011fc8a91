"""Whether a score means the same thing in every group."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairness_core.base.arrays import Bools, Floats, quotient
from fairness_core.base.caching import cached
from fairness_core.measure.confusion import FAVORABLE, UNFAVORABLE
from fairness_core.measure.counts import Counts
from fairness_core.measure.intervals import wilson

_DRAWS = 1_000
_FEWEST_ESTIMATED = 5


@dataclass(frozen=True, eq=False)
class Reliability:
    """Stated chances beside observed outcomes, over the applicants whose outcome is known.

    Arrays are by score bin and group. For an estimated group the counts are effective sizes: how
    many known members would be as informative as the bin.
    """

    size: Floats
    favorable: Floats
    score: Floats  # the bin's mean
    predicted: Floats  # the chance that the score states; NaN if it is not a probability

    def errors(self, favorable: Floats | None = None) -> Floats:
        """Return each group's mean distance between the stated chance and the observed rate."""
        favorable = self.favorable if favorable is None else favorable
        misses = np.where(self.size > 0, np.abs(favorable - self.size * self.predicted), 0)
        return quotient(misses.sum(axis=-2), self.size.sum(axis=0))

    def error_beyond_chance(self, compared: Bools) -> float:
        """Return the most that a group's error exceeds what a calibrated score shows by chance."""
        if not compared.any() or np.isnan(self.errors()[compared]).any():
            return np.nan
        chances = np.nan_to_num(self.predicted).clip(0, 1)
        draws = np.random.default_rng(0).binomial(
            self.size.astype(int), chances, (_DRAWS, *chances.shape)
        )
        level = 1 - 0.05 / compared.sum()
        by_chance = np.quantile(self.errors(draws.astype(float))[:, compared], level, axis=0)
        return float(np.max(self.errors()[compared] - by_chance, initial=0))

    def table(self, titles: Sequence[str]) -> pd.DataFrame:
        """Return a row for each group's nonempty bin, with an interval on its observed rate."""
        group, bin_ = np.nonzero(self.size.T)
        size, favorable = self.size[bin_, group], self.favorable[bin_, group]
        low, high = wilson(favorable, size)
        return pd.DataFrame(
            {
                "index": group,
                "group": np.array(titles)[group],
                "score": self.score[bin_, group],
                "predicted": self.predicted[bin_, group],
                "n": size,
                "observed": favorable / size,
                "observed_low": low,
                "observed_high": high,
            }
        )


@cached()
def reliability(counts: Counts) -> Reliability:
    """Measure calibration in bins of about equal size, which are the same for every group."""
    return reliability_between(counts, bin_edges(counts)[:, None])


def bin_edges(counts: Counts) -> Floats:
    """Return thresholds with about equal numbers of applicants between, the strictest first."""
    bins = int(np.clip(counts.total.sum() // 150, 4, 10))
    edges = np.unique([counts.threshold_approving(share) for share in np.linspace(0, 1, bins + 1)])
    return edges[:: -counts.direction]


def reliability_between(counts: Counts, strictest_first: Floats) -> Reliability:
    """Measure bins with these edges, whose last axis has one for each group, or one for all."""
    counts = counts.on_record or counts  # an assumed outcome is no evidence
    approved = np.diff(counts.at(strictest_first).approved, axis=0)
    size = approved[..., FAVORABLE] + approved[..., UNFAVORABLE]
    score = quotient(np.diff(counts.score_totals(strictest_first), axis=0), size)
    low, high = counts.extremes
    predicted = score if counts.direction == 1 else 1 - score
    is_probability = low >= 0 and high <= 1
    favorable = approved[..., FAVORABLE]
    if counts.noise:
        effective_share = (
            counts.noise.estimable
            * counts.total.sum(axis=1)
            / np.diag(counts.noise.products.sum(axis=0)).clip(1e-9)
        )
        size = np.where(size * effective_share >= _FEWEST_ESTIMATED, size * effective_share, 0)
        favorable = np.clip(favorable * effective_share, 0, size)
    return Reliability(size, favorable, score, predicted * (1 if is_probability else np.nan))
