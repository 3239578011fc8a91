"""95% intervals for the difference between two sets of decisions on the same applicants.

Only those on whom the two disagree add noise, so these are far narrower than the intervals of each.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fairness_core.base.arrays import Floats, Ints, quotient
from fairness_core.base.caching import cached
from fairness_core.measure.confusion import ACCURACY, OUTCOMES, UNKNOWN, Confusion, worth
from fairness_core.measure.intervals import Z
from fairness_core.scenario import Payoffs

_DRAWS = 2_000


class Change(NamedTuple):
    estimate: float
    low: float
    high: float

    @property
    def is_beyond_chance(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass(frozen=True, eq=False)
class Paired:
    """Arrays are by row. A change is from `before` to `after`, each a chance of approval."""

    before: Floats
    after: Floats
    cell: Ints  # group and outcome, as one code
    groups: int
    weight: Ints | None = None
    amount: Floats | None = None

    @cached()
    def swaps(self) -> Floats:
        """By group and outcome, those approved by both, only after, only before and neither."""
        both = np.minimum(self.before, self.after)
        shares = (
            both,
            self.after - both,
            self.before - both,
            1 - np.maximum(self.before, self.after),
        )
        weight, cells = 1 if self.weight is None else self.weight, self.groups * OUTCOMES
        tallies = [np.bincount(self.cell, weight * share, cells) for share in shares]
        return np.reshape(tallies, (len(shares), -1, OUTCOMES))

    def in_accuracy(self) -> Change:
        is_known = self.cell % OUTCOMES != UNKNOWN
        known = np.sum(is_known if self.weight is None else is_known * self.weight)
        return Change(*quotient(self._in_worth(ACCURACY, 1.0), known).tolist())

    def in_profit(self, payoffs: Payoffs) -> Change:
        return self._in_worth(payoffs, 1.0 if self.amount is None else self.amount)

    def _in_worth(self, payoffs: Payoffs, amount: Floats | float) -> Change:
        by_outcome = worth(np.eye(OUTCOMES), payoffs)
        each = (self.after - self.before) * by_outcome[self.cell % OUTCOMES] * amount
        applicants = len(each) if self.weight is None else int(self.weight.sum())
        mean = float(np.average(each, weights=self.weight))
        error = float(np.sqrt(np.average((each - mean) ** 2, weights=self.weight) * applicants))
        total = mean * applicants
        return Change(total, total - Z * error, total + Z * error)

    def in_measure(self, measure: Callable[[Confusion], Floats]) -> Change:
        return Change(*self.in_measures(measure).tolist())

    def in_measures(self, measure: Callable[[Confusion], Floats]) -> Floats:
        """For any function of the rates, its change and the interval's ends, along the first axis.

        It resamples the applicants in each cell.
        """
        swaps = self.swaps()
        total = swaps.sum(axis=0)
        shares = np.moveaxis(np.nan_to_num(quotient(swaps, total)), 0, -1)
        rng = np.random.default_rng(0)
        drawn = rng.multinomial(total.round().astype(int), shares, (_DRAWS, *total.shape))

        def change(both: Floats, gained: Floats, lost: Floats, _: Floats) -> Floats:
            return measure(Confusion(both + gained, total)) - measure(Confusion(both + lost, total))

        ends = np.quantile(change(*np.moveaxis(drawn, -1, 0)), [0.025, 0.975], axis=0)
        return np.array([change(*swaps), *ends])
