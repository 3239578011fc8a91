"""Whom an option approves in place of whom, and what that costs when some have no outcome."""

from dataclasses import dataclass

import numpy as np

from fairness_core.base.arrays import Bools, Floats, quotient
from fairness_core.data.cohort import Cohort
from fairness_core.evaluation.applicants import applicants_approved
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.study import Study
from fairness_core.measure.confusion import (
    ACCURACY,
    FAVORABLE,
    OUTCOMES,
    UNFAVORABLE,
    UNKNOWN,
    net_payoff,
)
from fairness_core.scenario import Payoffs


@dataclass(frozen=True, eq=False)
class Swapped:
    """The applicants who change sides one way, counted or else weighted by their loans' amounts."""

    on_record: Floats  # by outcome
    denied: float  # of those with no outcome, the ones whom the lender denied
    defaults: Floats  # expected among those with no outcome, at each of the study's denied risks

    @property
    def known(self) -> float:
        return float(self.on_record[[UNFAVORABLE, FAVORABLE]].sum())

    @property
    def unknown(self) -> float:
        return float(self.on_record[UNKNOWN])

    @property
    def default_rate(self) -> float:
        """The share that defaulted, of those with an outcome."""
        return float(quotient(self.on_record[UNFAVORABLE], self.known))

    def payoff(self, payoffs: Payoffs) -> Floats:
        """Return what approving them all would earn, at each denied risk."""
        assumed = payoffs.gain * (self.unknown - self.defaults) - payoffs.loss * self.defaults
        return net_payoff(self.on_record, payoffs) + assumed


@dataclass(frozen=True, eq=False)
class Swap:
    """Those whom an option approves and the baseline denies, and the other way round."""

    swapped_in: Swapped
    swapped_out: Swapped
    stated: int  # the position of the study's own denied risk

    def shifts(self, payoffs: Payoffs = ACCURACY) -> Floats:
        """Return how much more the swap earns at each denied risk than at the stated one."""
        change = self.swapped_in.payoff(payoffs) - self.swapped_out.payoff(payoffs)
        return change - change[self.stated]

    def break_even(self, payoffs: Payoffs = ACCURACY) -> float:
        """Return the default rate, among the swapped-in with no outcome, at which it costs nothing.

        It is outside 0 to 1 if the swap gains or loses whatever they do.
        """
        gained, lost = self.swapped_in, self.swapped_out.payoff(payoffs)[self.stated]
        if_all_repay = net_payoff(gained.on_record, payoffs) + payoffs.gain * gained.unknown - lost
        return float(quotient(if_all_repay, (payoffs.gain + payoffs.loss) * gained.unknown))

    @property
    def assumed_default_rate(self) -> float:
        """The share of the swapped-in with no outcome who default, at the stated denied risk."""
        return float(quotient(self.swapped_in.defaults[self.stated], self.swapped_in.unknown))


@dataclass(frozen=True, eq=False)
class Swaps:
    """One option's swap against the baseline, as it is counted and as its cost is estimated.

    The two differ only for thresholds that were searched for on the lender's score, in small files.
    """

    counted: Swap
    counted_by_amount: Swap
    expected: Swap
    expected_by_amount: Swap


def swaps_between(before: Evaluation, after: Evaluation, only: Bools | None = None) -> Swaps | None:
    """Tally who changes sides, or return None unless some of the denied have no outcome.

    With `only`, the other groups are left out.
    """
    if not before.study.denied_risks:
        return None
    counted = expected = _tallied(before, after, only, as_expected=False)
    if before.is_counted_apart or after.is_counted_apart:
        expected = _tallied(before, after, only, as_expected=True)
    return Swaps(*counted, *expected)


def _tallied(
    before: Evaluation, after: Evaluation, only: Bools | None, as_expected: bool
) -> tuple[Swap, Swap]:
    """Return the swap by applicants, and then by the amounts lent."""
    study, cohort = before.study, before.study.cohort
    change = applicants_approved(after, as_expected) - applicants_approved(before, as_expected)
    if only is not None:
        change *= only[cohort.require_recorded("Figures for some of the groups").codes]
    by_applicants = swap_of(study, cohort, change)
    if cohort.amount is None:
        return by_applicants, by_applicants
    return by_applicants, swap_of(study, cohort, change * cohort.amount)


def swap_of(study: Study, cohort: Cohort, change: Floats) -> Swap:
    """Tally a swap from the `change` in how many are approved in each of a cohort's rows."""
    stated = study.denied_risks.index(study.settings.denied_risk)
    return Swap(_swapped(study, cohort, change), _swapped(study, cohort, -change), stated)


def _swapped(study: Study, cohort: Cohort, change: Floats) -> Swapped:
    """Tally the rows whose `change` is positive."""
    assert study.assumed
    rows, odds = np.flatnonzero(change > 0), study.assumed.default_odds
    unknown = rows[cohort.outcome[rows] == UNKNOWN]
    file_rows, risks = cohort.file_rows[unknown], np.array(study.denied_risks)[:, None]
    return Swapped(
        on_record=np.bincount(cohort.outcome[rows], change[rows], OUTCOMES).astype(float),
        denied=float(odds.is_denied[file_rows] @ change[unknown]),
        defaults=odds.chances(file_rows, risks) @ change[unknown],
    )
