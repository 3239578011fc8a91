"""Who is in which group: on record for each row, or estimated for the rows together.

Only `RecordedGroups` can say which group a row is in. Code that needs to know asks for it with
`Cohort.require_recorded`, and all other code works with either kind through `Grouping`.
"""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairness_core.base.arrays import Applicants, Bools, Floats, Ints, compact, means_by, quotient
from fairness_core.data.groups import BAND
from fairness_core.files.cells import label_key
from fairness_core.files.values import Categories
from fairness_core.inspection import vocabulary
from fairness_core.measure.confusion import OUTCOMES, Confusion, EstimationNoise
from fairness_core.measure.counts import Rule, approval_chances
from fairness_core.measure.levels import Levels
from fairness_core.measure.membership import Membership, products_by_outcome
from fairness_core.measure.paired import EstimatedPaired, Paired
from fairness_core.measure.tallies import tally_by_codes, tally_by_weights


@dataclass(frozen=True, eq=False)
class Grouping(ABC):
    """The groups of a cohort's applicants. Results by group are in the order of `names`."""

    names: tuple[str, ...]
    weight: Applicants | None  # applicants in each row; None: one

    @abstractmethod
    def titles(self, attribute: str) -> list[str]:
        """Return the groups as a reader would name them, such as "age under 26" or "White"."""

    @property
    @abstractmethod
    def sizes(self) -> Floats:
        """The number of applicants in each group, or the expected number if it is estimated."""

    @property
    @abstractmethod
    def effective_sizes(self) -> Floats:
        """For each group, the number of known members that would give results as precise."""

    @property
    @abstractmethod
    def estimable(self) -> Bools:
        """Whether each group has a rate at all."""

    @abstractmethod
    def if_estimable(self, by_group: Floats) -> Floats:
        """Put NaN for each group that is too rare to estimate. Groups are the last axis."""

    @abstractmethod
    def subset(self, rows: Ints, weight: Applicants | None) -> "Grouping":
        """Return the groups of these rows, each of which now stands for `weight` applicants."""

    @abstractmethod
    def cells(self, outcome: Ints) -> Ints:
        """Return one code for each row's outcome and, if it is on record, its group."""

    @abstractmethod
    def as_feature(self, name: str) -> Categories:
        """Return the group as a regression's feature, which is constant if it is not on record."""

    @abstractmethod
    def means(self, values: Floats) -> tuple[Floats, Floats]:
        """Return each group's mean of the rows' `values`, and the covariance of those means."""

    @abstractmethod
    def covariance(self, values: Floats | Bools) -> Floats | None:
        """Return the covariance of the groups' means, or None if they are independent."""

    def tally(self, codes: Ints, levels: int, times: Floats | Bools | None = None) -> Floats:
        """Count applicants, each `times`, by level and group. The last level is for code -1."""
        if self.weight is not None:
            times = self.weight.astype(float) * (1 if times is None else times)
        return np.roll(self._tally(codes.astype(np.int32) + 1, levels + 1, times), -1, axis=0)

    @abstractmethod
    def _tally(self, codes: Ints, levels: int, times: Floats | Bools | None) -> Floats:
        """Sum `times`, or count the rows, by level and group. No code is negative."""

    @abstractmethod
    def confusion(self, outcome: Ints, approved: Bools | Floats) -> Confusion:
        """Tally each row's decision, or its chance of approval, by group and outcome."""

    def _by_outcome(self, outcome: Ints, times: Floats | Bools | None = None) -> Floats:
        return self.tally(outcome, OUTCOMES, times)[:-1].T

    @abstractmethod
    def by_level(self, values: Categories, approved: Bools | Floats) -> Levels:
        """Tally approvals and applicants at each level of a column. Blanks come last."""

    @abstractmethod
    def paired(self, before: Floats, after: Floats, outcome: Ints, amount: Floats | None) -> Paired:
        """Pair two sets of decisions on these rows, to measure the change between them."""

    @abstractmethod
    def approval_chances(
        self, rule: Rule, rows: Ints | slice, scores: Floats, lower_is_better: bool
    ) -> Floats:
        """Return the chance that `rule` approves each of these rows, given their `scores`."""


@dataclass(frozen=True, eq=False)
class RecordedGroups(Grouping):
    """Groups that the file records, so that each row counts in exactly one."""

    codes: Ints  # each row's group, as a position in `names`

    def titles(self, attribute: str) -> list[str]:
        keys = set(map(label_key, self.names))
        if all(key.isdigit() or key in vocabulary.YES | vocabulary.NO for key in keys):
            return [f"{attribute} = {name}" for name in self.names]
        is_terse = all(len(key) == 1 or re.fullmatch(BAND, key) for key in keys)
        if is_terse and len(attribute) <= 12:
            return [f"{attribute} {name}".strip() for name in self.names]
        return list(self.names)

    @cached_property
    def sizes(self) -> Floats:
        return np.bincount(self.codes, self.weight, len(self.names)).astype(float)

    @property
    def effective_sizes(self) -> Floats:
        return self.sizes

    @property
    def estimable(self) -> Bools:
        return self.sizes > 0

    def if_estimable(self, by_group: Floats) -> Floats:
        return by_group

    def subset(self, rows: Ints, weight: Applicants | None) -> "RecordedGroups":
        return RecordedGroups(self.names, weight, self.codes[rows])

    def cells(self, outcome: Ints) -> Ints:
        cells = len(self.names) * OUTCOMES
        return compact(self.codes, cells) * OUTCOMES + compact(outcome, cells)

    def as_feature(self, name: str) -> Categories:
        return Categories(name, self.codes, self.names)

    def means(self, values: Floats) -> tuple[Floats, Floats]:
        """Return each group's mean, and the HC3 covariance of those means."""
        applicants = np.ones(len(values)) if self.weight is None else self.weight.astype(float)
        means = means_by(self.codes, len(self.names), values, applicants)
        deviations = values - means[self.codes]
        squares = np.bincount(self.codes, applicants * deviations**2, len(means))
        return means, np.diag(quotient(squares, (self.sizes - 1) ** 2))

    def covariance(self, values: Floats | Bools) -> None:
        return None

    def _tally(self, codes: Ints, levels: int, times: Floats | Bools | None) -> Floats:
        return tally_by_codes(codes, levels, times, self.codes, len(self.names))

    def confusion(self, outcome: Ints, approved: Bools | Floats) -> Confusion:
        if approved.dtype != bool:
            return Confusion(self._by_outcome(outcome, approved), self._by_outcome(outcome))
        code = self.cells(outcome).astype(np.int16) * 2 + approved
        tally = np.bincount(code, self.weight, 2 * len(self.names) * OUTCOMES)
        by_decision = tally.reshape(-1, OUTCOMES, 2).astype(float)
        return Confusion(by_decision[..., 1], by_decision.sum(axis=-1))

    def by_level(self, values: Categories, approved: Bools | Floats) -> Levels:
        total = self.tally(values.codes, len(values.labels))
        return Levels(self.tally(values.codes, len(values.labels), approved), total, total)

    def paired(self, before: Floats, after: Floats, outcome: Ints, amount: Floats | None) -> Paired:
        return Paired(before, after, self.cells(outcome), len(self.names), self.weight, amount)

    def approval_chances(
        self, rule: Rule, rows: Ints | slice, scores: Floats, lower_is_better: bool
    ) -> Floats:
        return approval_chances(rule, self.codes[rows], scores, lower_is_better)


@dataclass(frozen=True, eq=False)
class EstimatedGroups(Grouping):
    """Groups that are estimated, so that each row counts in all of them by its `membership`."""

    membership: Membership

    def titles(self, attribute: str) -> list[str]:
        return [f"{name} (estimated)" for name in self.names]

    @cached_property
    def sizes(self) -> Floats:
        return self.membership.sizes

    @property
    def effective_sizes(self) -> Floats:
        return self.membership.effective_size

    @property
    def estimable(self) -> Bools:
        return self.membership.estimable

    def if_estimable(self, by_group: Floats) -> Floats:
        return by_group * self.membership.known

    def subset(self, rows: Ints, weight: Applicants | None) -> "EstimatedGroups":
        return EstimatedGroups(self.names, weight, self.membership.take(rows, weight))

    def cells(self, outcome: Ints) -> Ints:
        return compact(outcome, len(self.names) * OUTCOMES)

    def as_feature(self, name: str) -> Categories:
        return Categories(name, np.zeros(len(self.membership.applicants), np.int8), self.names)

    def means(self, values: Floats) -> tuple[Floats, Floats]:
        return self.membership.means(values)

    def covariance(self, values: Floats | Bools) -> Floats:
        return self.membership.means(values)[1]

    def _tally(self, codes: Ints, levels: int, times: Floats | Bools | None) -> Floats:
        return tally_by_weights(codes, levels, times, self.membership.weights)

    def confusion(self, outcome: Ints, approved: Bools | Floats) -> Confusion:
        products = products_by_outcome(self.membership.weights, self.membership.applicants, outcome)
        noise = EstimationNoise(self.estimable, products)
        return Confusion(
            self._by_outcome(outcome, approved), self._by_outcome(outcome), None, noise
        )

    def by_level(self, values: Categories, approved: Bools | Floats) -> Levels:
        """Tally each level with its own fit and weights, since its areas and mix may differ."""
        count, by_level = len(values.labels), []
        codes = np.where(values.codes < 0, count, values.codes.astype(int))
        ends = np.cumsum(np.bincount(codes, minlength=count + 1))
        for rows in np.split(np.argsort(codes, kind="stable"), ends[:-1]):
            membership = self.membership.among(
                rows, None if self.weight is None else self.weight[rows]
            )
            rates, covariance = membership.means(approved[rows])
            by_level.append(
                (
                    rates.clip(0, 1) * membership.sizes,
                    membership.sizes,
                    membership.effective_size,
                    covariance,
                )
            )
        return Levels(*map(np.array, zip(*by_level, strict=True)))

    def paired(self, before: Floats, after: Floats, outcome: Ints, amount: Floats | None) -> Paired:
        return EstimatedPaired(
            before, after, outcome, len(self.names), self.weight, amount, membership=self.membership
        )

    def approval_chances(
        self, rule: Rule, rows: Ints | slice, scores: Floats, lower_is_better: bool
    ) -> Floats:
        # Thresholds by group are refused for estimated groups, so the first group's are everyone's.
        return approval_chances(rule[:1], np.zeros(len(scores), np.int8), scores, lower_is_better)
