"""One group's applicants in bands too wide to show anyone, and estimates inside the bands.

A knot is a position whose counts are given out. Every other position is interpolated between
knots, so it tells a reader nothing that they do not.
"""

from bisect import bisect, insort
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fairness_core.base.arrays import Floats
from fairness_core.measure.confusion import FAVORABLE, OUTCOMES, UNFAVORABLE

FEWEST_IN_A_BAND = 10
_BY_RANK = attrgetter("rank")


class Knot(NamedTuple):
    """What one threshold does to a group."""

    rank: float  # how many are approved; of everyone, if the groups are estimated
    leniency: float  # the threshold, with the sign that makes approvals rise with it
    counts: tuple[float, ...]  # the approved by outcome, and then any other sums over them

    def minus(self, other: "Knot") -> list[float]:
        """Return the applicants between the two knots, by outcome."""
        return [round(self.counts[at] - other.counts[at], 6) for at in range(OUTCOMES)]

    def is_safe_beside(self, other: "Knot", by_group: bool) -> bool:
        """Say whether the two differ by a whole band, or else by no known outcome.

        Without `by_group`, an estimated group's band may be filled with other groups' applicants.
        """
        between = self.minus(other)
        sizes = [self.rank - other.rank, sum(between) if by_group else np.inf]
        is_wide = np.abs(sizes).round(6).min() >= FEWEST_IN_A_BAND
        return bool(is_wide or not (between[UNFAVORABLE] or between[FAVORABLE]))


class Trace(NamedTuple):
    """A group's counts, as knots hold them, at each of some ascending ranks."""

    ranks: Floats
    counts: Floats

    def at(self, rank: ArrayLike) -> Floats:
        """Interpolate the counts, which are along the last axis."""
        rank = np.asarray(rank, float)
        return np.stack([np.interp(rank, self.ranks, column) for column in self.counts.T], axis=-1)

    def smoothed(self, knots: Sequence[Knot]) -> list[Knot]:
        """Give each knot the mean counts of the band around it, in whole applicants.

        When a small change in the scores takes one applicant across a threshold, these move with
        the band's outcomes, and not with that applicant's.
        """
        around = np.arange(FEWEST_IN_A_BAND + 1) - FEWEST_IN_A_BAND / 2
        means = self.at(np.add.outer([knot.rank for knot in knots], around)).mean(axis=1)
        means[:, :OUTCOMES] = np.diff(means[:, :OUTCOMES].cumsum(axis=1).round(), prepend=0)
        return [
            knot._replace(counts=tuple(counts))
            for knot, counts in zip(knots, means.tolist(), strict=True)
        ]


@dataclass(frozen=True, eq=False)
class Bands:
    """Two curves through the knots: from thresholds to approvals, and from those to outcomes."""

    by_threshold: list[Knot]  # whose approvals are given out, by rank
    by_outcome: Trace  # through those whose outcomes are too, exactly or smoothed
    exact: set[Knot]

    @classmethod
    def of(
        cls,
        exact: Sequence[Knot],
        ranked: Sequence[Knot],
        preferred: Sequence[Knot],
        spare: Sequence[Knot],
        smoothed_along: Trace | None = None,
    ) -> "Bands":
        """Choose the knots. No outcome bears on where a band of approvals ends.

        The `exact` ones include both ends. Of the `ranked` ones, only the approvals are given out.
        Each of the `preferred` and then of the `spare` is added if there is a band on either side.
        With `smoothed_along`, only the `exact` ones keep their actual outcomes.
        """
        taken = sorted([*exact, *ranked])
        known, added = {knot.counts for knot in exact}, []
        for at, knot in enumerate([*preferred, *spare]):
            if knot.counts in known:
                if at < len(preferred):  # nobody lies between the two, so the curve is level
                    insort(taken, knot)
            elif _has_room(knot, taken):
                insort(taken, knot)
                known.add(knot.counts)
                added.append(knot)
        added.sort()
        if smoothed_along:
            by_outcome = _pooled(exact, smoothed_along.smoothed([*ranked, *added]))
        else:
            by_outcome = _pooled(exact, added)
        given = {knot.counts for knot in (exact if smoothed_along else by_outcome)}
        ranks, _, counts = map(np.array, zip(*by_outcome, strict=True))
        return cls(taken, Trace(ranks, counts), {knot for knot in taken if knot.counts in given})

    def rank_at(self, leniency: ArrayLike) -> Floats:
        """Estimate how many a threshold approves."""
        return np.interp(np.asarray(leniency, float), *self._approvals)

    def leniency_at(self, rank: float) -> float:
        """Estimate the threshold that approves this many."""
        leniencies, ranks = self._approvals
        return float(np.interp(rank, ranks, leniencies))

    @cached_property
    def _approvals(self) -> tuple[Floats, Floats]:
        ranks, leniencies, _ = zip(*self.by_threshold, strict=True)
        # Cross-fitted folds have thresholds of their own, which can put a knot out of order.
        return np.maximum.accumulate(leniencies), np.array(ranks)


def _has_room(knot: Knot, taken: list[Knot]) -> bool:
    """Say whether a whole band of applicants lies between a knot and each of its neighbors."""
    after = bisect(taken, knot.rank, key=_BY_RANK)
    neighbors = taken[max(after - 1, 0) : after + 1]
    return all(abs(knot.rank - neighbor.rank) >= FEWEST_IN_A_BAND for neighbor in neighbors)


def _pooled(exact: Sequence[Knot], optional: Sequence[Knot]) -> list[Knot]:
    """Leave out each optional knot that would end a band whose outcomes are few, or all alike."""
    kept = sorted(exact)
    for knot in optional:
        after = bisect(kept, knot.rank, hi=len(kept) - 1, key=_BY_RANK)
        if _hides_outcomes(knot.minus(kept[after - 1])) and _hides_outcomes(
            kept[after].minus(knot)
        ):
            kept.insert(after, knot)
    return kept


def _hides_outcomes(band: list[float]) -> bool:
    """Say whether a band is large enough, and mixed enough, to reveal nobody's outcome."""
    known = band[UNFAVORABLE], band[FAVORABLE]
    if not any(known):
        return sum(band) >= FEWEST_IN_A_BAND
    return sum(known) >= FEWEST_IN_A_BAND and min(known) >= 1 and min(band) >= 0
