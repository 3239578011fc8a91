"""95% intervals for the difference between two sets of decisions on the same applicants.

Only those on whom the two disagree add noise, so these are far narrower than the intervals of each.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from fairness_core.base.arrays import Applicants, Floats, Ints, quotient
from fairness_core.base.caching import cached
from fairness_core.measure.confusion import (
    ACCURACY,
    OUTCOMES,
    UNKNOWN,
    Confusion,
    EstimationNoise,
    net_payoff,
)
from fairness_core.measure.intervals import Z, normal_draws
from fairness_core.measure.membership import Membership, products_by_outcome
from fairness_core.measure.tilt import row_blocks
from fairness_core.scenario import Payoffs

_DRAWS = 2_000


class Change(NamedTuple):
    """An estimated change, with the ends of its 95% interval."""

    estimate: float
    low: float
    high: float

    @property
    def is_beyond_chance(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass(frozen=True, eq=False)
class Paired:
    """Two sets of decisions on the same applicants, as each row's chance of approval.

    Arrays are by row. A change is from `before` to `after`.
    """

    before: Floats
    after: Floats
    cell: Ints  # group and outcome, as one code
    groups: int
    weight: Applicants | None = None
    amount: Floats | None = None

    def _sets(self) -> list[Floats]:
        """Return each row's applicants approved by both, only after, only before and neither."""
        both, either = np.minimum(self.before, self.after), np.maximum(self.before, self.after)
        shares = both, self.after - both, self.before - both, 1 - either
        return [share if self.weight is None else self.weight * share for share in shares]

    @cached()
    def swaps(self) -> Floats:
        """Count the approved by both, only after, only before and neither, by group and outcome."""
        tallies = [
            np.bincount(self.cell, applicants, self.groups * OUTCOMES)
            for applicants in self._sets()
        ]
        return np.reshape(tallies, (len(tallies), -1, OUTCOMES))

    def set_sizes(self) -> Floats:
        """Return the number of applicants in each of the four sets of `swaps`, by set and group."""
        return self.swaps().sum(axis=2)

    def results(self, swaps: Floats) -> list[Confusion]:
        """Return the results before and after that these counts of the four sets imply."""
        total = self.swaps().sum(axis=0)
        return [Confusion(swaps[0] + only, total) for only in swaps[[2, 1]]]

    def in_accuracy(self) -> Change:
        is_known = self.cell % OUTCOMES != UNKNOWN
        known = np.sum(is_known if self.weight is None else is_known * self.weight)
        return Change(*quotient(self._in_payoff(ACCURACY, 1.0), known).tolist())

    def in_profit(self, payoffs: Payoffs) -> Change:
        return self._in_payoff(payoffs, 1.0 if self.amount is None else self.amount)

    def _in_payoff(self, payoffs: Payoffs, amount: Floats | float) -> Change:
        """Return the change in the total payoff, with a normal interval."""
        by_outcome = net_payoff(np.eye(OUTCOMES), payoffs)
        changes = (self.after - self.before) * by_outcome[self.cell % OUTCOMES] * amount
        applicants = len(changes) if self.weight is None else int(self.weight.sum())
        mean = float(np.average(changes, weights=self.weight))
        error = float(np.sqrt(np.average((changes - mean) ** 2, weights=self.weight) * applicants))
        total = mean * applicants
        return Change(total, total - Z * error, total + Z * error)

    def in_measure(self, measure: Callable[[Confusion], Floats]) -> Change:
        return Change(*self.in_measures(measure).tolist())

    def in_measures(self, measure: Callable[[Confusion], Floats]) -> Floats:
        """Return the change in any function of the rates, and its interval, along the first axis.

        The interval comes from resampling the applicants in each cell.
        """

        def change(swaps: Floats) -> Floats:
            before, after = map(measure, self.results(swaps))
            return after - before

        ends = np.quantile(change(self._resampled()), [0.025, 0.975], axis=0)
        return np.array([change(self.swaps()), *ends])

    def _resampled(self) -> Floats:
        """Draw bootstrap samples of `swaps`, by set, draw, group and outcome."""
        swaps, rng = self.swaps(), np.random.default_rng(0)
        total = swaps.sum(axis=0)
        shares = np.moveaxis(np.nan_to_num(quotient(swaps, total)), 0, -1)
        drawn = rng.multinomial(total.round().astype(int), shares, (_DRAWS, *total.shape))
        return np.moveaxis(drawn, -1, 0).astype(float)


@dataclass(frozen=True, eq=False)
class EstimatedPaired(Paired):
    """A pair for estimated groups. Each row counts in every group, so its `cell` is its outcome."""

    membership: Membership = field(kw_only=True)

    @cached()
    def swaps(self) -> Floats:
        by_outcome = self.cell[:, None] == np.arange(OUTCOMES)
        return np.array(
            [(self.membership.weights * applicants) @ by_outcome for applicants in self._sets()]
        )

    def set_sizes(self) -> Floats:
        """Return the nearest sets that are not negative and agree with each group's rates."""
        before, after = self.results(swaps := self.swaps())
        size = before.size
        was_approved, is_approved = before.rate * size, after.rate * size
        fewest = (was_approved + is_approved - size).clip(0)
        both = swaps[0].sum(axis=1).clip(fewest, np.minimum(was_approved, is_approved))
        only_after, only_before = is_approved - both, was_approved - both
        return np.array([both, only_after, only_before, size - is_approved - only_before]).clip(0)

    def results(self, swaps: Floats) -> list[Confusion]:
        noise = EstimationNoise(self.membership.estimable, self._products().sum(axis=0))
        total = swaps.sum(axis=0)
        return [Confusion(swaps[0] + only, total, None, noise) for only in swaps[[2, 1]]]

    @cached()
    def _products(self) -> Floats:
        """Return `products_by_outcome` for each of the four sets."""
        weights = self.membership.weights
        return np.array(
            [products_by_outcome(weights, applicants, self.cell) for applicants in self._sets()]
        )

    @cached()
    def _replicate_swaps(self) -> Floats:
        """Return `swaps` under each deviation of the estimated groups' tilt."""
        sets, parts = np.array(self._sets()), []
        for rows in row_blocks(len(self.cell)):
            counts = sets[:, rows, None] * (self.cell[rows, None] == np.arange(OUTCOMES))
            parts.append(self.membership.replicate_weights(rows)[:, None] @ counts)
        return np.sum(parts, axis=0)

    def _resampled(self) -> Floats:
        swaps, rng = self.swaps(), np.random.default_rng(0)
        noise = [
            [normal_draws(rng, covariance, _DRAWS) for covariance in by_outcome]
            for by_outcome in self._products()
        ]
        shifts = self._replicate_swaps() - swaps
        tilts = np.tensordot(rng.standard_normal((_DRAWS, len(shifts))), shifts, 1)
        return swaps[:, None] + np.moveaxis(np.array(noise), 1, -1) + tilts.swapaxes(0, 1)
