"""Who was approved, by group and outcome, and every rate that follows from that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fairness_core.base.arrays import Bools, Floats, quotient
from fairness_core.scenario import Criterion, Payoffs

UNFAVORABLE, FAVORABLE, UNKNOWN = 0, 1, 2
OUTCOMES = 3
TRIVIAL_SHARE = 0.02  # approving or denying all but this share of applicants is trivial

# The outcomes behind each rate that a criterion asks to be equal.
EVERYONE, POSITIVES, NEGATIVES = tuple(range(OUTCOMES)), (FAVORABLE,), (UNFAVORABLE,)
EQUALIZED: dict[Criterion, tuple[tuple[int, ...], ...]] = {
    "demographic-parity": (EVERYONE,),
    "equal-opportunity": (POSITIVES,),
    "equalized-odds": (POSITIVES, NEGATIVES),
}

# Each approval of a favorable applicant adds one correct decision, and each other removes one.
ACCURACY = Payoffs(gain=1, loss=1)


def net_payoff(approved: Floats, payoffs: Payoffs) -> Floats:
    """Return the gain from approved favorable applicants, less the loss from unfavorable ones."""
    return payoffs.gain * approved[..., FAVORABLE] - payoffs.loss * approved[..., UNFAVORABLE]


class EstimationNoise(NamedTuple):
    """What not knowing the groups adds to a result. Its counts are sums of signed weights."""

    estimable: Bools  # by group
    products: Floats  # by outcome, of each two groups' weights, summed over the applicants

    @classmethod
    def summed(cls, parts: "Sequence[EstimationNoise | None]") -> "EstimationNoise | None":
        products = [part.products for part in parts if part]
        return parts[0] and cls(parts[0].estimable, np.sum(products, axis=0))


@dataclass(frozen=True, eq=False)
class Confusion:
    """The applicants and the approved among them, counted by group and outcome.

    Arrays end in (group, outcome). Leading axes on `approved` hold several rules at once. A
    randomized rule gives expected counts. A rate with no denominator is NaN.
    """

    approved: Floats
    total: Floats
    lent: Floats | None = None  # the amounts behind `approved`
    noise: EstimationNoise | None = None  # for estimated groups
    on_record: "Confusion | None" = None  # where outcomes are assumed, the counts without them

    @classmethod
    def joined(cls, results: "Sequence[Confusion]") -> "Confusion":
        """Stack results on the same applicants, each of one rule or several, along a first axis."""
        by_rule = (-1, *results[0].total.shape)
        amounts = [result.lent.reshape(by_rule) for result in results if result.lent is not None]
        approved = np.concatenate([result.approved.reshape(by_rule) for result in results])
        lent = np.concatenate(amounts) if amounts else None
        recorded = [result.on_record for result in results if result.on_record]
        on_record = Confusion.joined(recorded) if len(recorded) == len(results) else None
        return replace(results[0], approved=approved, lent=lent, on_record=on_record)

    @classmethod
    def summed(cls, parts: "Sequence[Confusion]") -> "Confusion":
        """Add up the results of the same rules on different applicants."""
        amounts = [part.lent for part in parts if part.lent is not None]
        recorded = [part.on_record for part in parts if part.on_record]
        return cls(
            np.sum([part.approved for part in parts], axis=0),
            np.sum([part.total for part in parts], axis=0),
            np.sum(amounts, axis=0) if amounts else None,
            EstimationNoise.summed([part.noise for part in parts]),
            cls.summed(recorded) if recorded else None,
        )

    def __getitem__(self, rule: int | list[int]) -> "Confusion":
        lent = None if self.lent is None else self.lent[rule]
        on_record = self.on_record and self.on_record[rule]
        return replace(self, approved=self.approved[rule], lent=lent, on_record=on_record)

    def only(self, groups: Bools) -> "Confusion":
        """Return the result with the counts of all but these groups set to zero."""
        kept = groups[:, None]
        lent = None if self.lent is None else self.lent * kept
        on_record = self.on_record and self.on_record.only(groups)
        approved, total = self.approved * kept, self.total * kept
        return replace(self, approved=approved, total=total, lent=lent, on_record=on_record)

    def share(self, part: Floats, whole: Floats) -> Floats:
        """Divide `part` by `whole` for each group. An estimate past 0 or 1 is held there."""
        if self.noise is None:
            return quotient(part, whole)
        return quotient(part, whole * (self.noise.estimable & (whole > 0))).clip(0, 1)

    @property
    def size(self) -> Floats:
        return self.total.sum(axis=-1)

    @property
    def approvals(self) -> Floats:
        return self.approved.sum(axis=-1)

    @property
    def known(self) -> Floats:
        """The number in each group whose outcome is known, or assumed."""
        return self.total[..., FAVORABLE] + self.total[..., UNFAVORABLE]

    def rate_among(self, outcomes: tuple[int, ...]) -> Floats:
        among = list(outcomes)
        return self.share(self.approved[..., among].sum(-1), self.total[..., among].sum(-1))

    @property
    def rate(self) -> Floats:
        return self.rate_among(EVERYONE)

    @property
    def tpr(self) -> Floats:
        return self.rate_among(POSITIVES)

    @property
    def fpr(self) -> Floats:
        return self.rate_among(NEGATIVES)

    @property
    def base_rate(self) -> Floats:
        return self.share(self.total[..., FAVORABLE], self.known)

    @property
    def precision(self) -> Floats:
        favorable = self.approved[..., FAVORABLE]
        return self.share(favorable, favorable + self.approved[..., UNFAVORABLE])

    def among_approved(self) -> "Confusion":
        """Return the approved with a known outcome, recast so that `rate` is the precision."""
        known = self.approved * np.isin(EVERYONE, POSITIVES + NEGATIVES)
        noise = self.noise and self.noise._replace(products=self.noise.products * self.overall_rate)
        return Confusion(known * np.isin(EVERYONE, POSITIVES), known, None, noise)

    @property
    def correct(self) -> Floats:
        return net_payoff(self.approved, ACCURACY) + self.total[..., UNFAVORABLE]

    @property
    def accuracy(self) -> Floats:
        return quotient(self.correct.sum(axis=-1), self.known.sum())

    @property
    def overall_rate(self) -> Floats:
        return quotient(self.approvals.sum(axis=-1), self.size.sum())

    @property
    def trivial(self) -> Bools:
        """Whether nearly everyone gets the same decision."""
        return (self.overall_rate <= TRIVIAL_SHARE) | (self.overall_rate >= 1 - TRIVIAL_SHARE)

    def profit_by_group(self, payoffs: Payoffs) -> Floats:
        return net_payoff(self.approved if self.lent is None else self.lent, payoffs)

    def profit(self, payoffs: Payoffs) -> Floats:
        total = self.profit_by_group(payoffs).sum(axis=-1)
        return total if self.known.any() else total * np.nan

    def disparate_impact(self, reference: int) -> Floats:
        if self.noise:
            return quotient(self.rate, self.rate[..., [reference]])
        # One division of whole numbers, so that 2/3 against 5/6 is exactly 0.8.
        approvals, size = self.approvals, self.size
        return quotient(approvals * size[reference], approvals[..., [reference]] * size)

    def parity_difference(self, reference: int) -> Floats:
        return self.rate - self.rate[..., [reference]]

    def spread(self, outcomes: tuple[int, ...], compared: Bools) -> Floats:
        """Return the highest approval rate minus the lowest, among those with these outcomes.

        It is undefined if any compared group's rate is, or if fewer than two groups are compared.
        """
        if compared.sum() < 2:
            return self.approvals.sum(axis=-1) * np.nan
        return np.ptp(self.rate_among(outcomes)[..., compared], axis=-1)

    def gap(self, criterion: Criterion, compared: Bools) -> Floats:
        """Return the widest spread among the rates that the criterion asks to be equal."""
        return np.max([self.spread(among, compared) for among in EQUALIZED[criterion]], axis=0)

    def most_affected(self, reference: int, compared: Bools) -> int | None:
        """Return the group whose approval rate is furthest, as a ratio, from the reference's."""
        others = np.flatnonzero(
            compared & (np.arange(len(compared)) != reference) & (self.size > 0)
        )
        if not compared[reference] or len(others) == 0:
            return None
        rates, usual = self.rate[others], self.rate[reference]
        closeness = quotient(np.minimum(rates, usual), np.maximum(rates, usual))
        return int(others[np.nan_to_num(closeness, nan=1).argmin()])
