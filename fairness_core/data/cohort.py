"""The rows in use as compact arrays, with a count of the rows left out for each reason."""

from dataclasses import dataclass, field, replace

import numpy as np

from fairness_core.base.arrays import Applicants, Bools, Floats, Ints
from fairness_core.base.bidi import closed_left_to_right
from fairness_core.base.errors import InputError, listed, quoted
from fairness_core.data.grouping import EstimatedGroups, Grouping, RecordedGroups
from fairness_core.files.cells import label_key
from fairness_core.inspection.outcomes import Meanings
from fairness_core.measure.confusion import Confusion
from fairness_core.measure.counts import Rule
from fairness_core.measure.paired import Paired


@dataclass(frozen=True, eq=False)
class Cohort:
    """The applicants under analysis, with their groups, outcomes, and any decisions or scores."""

    grouping: Grouping
    outcome: Ints
    reference: int = 0
    reference_is_given: bool = False  # by the user or by a layout
    decision: Ints | None = None  # on record, coded as outcomes are
    score: Floats | None = None
    lower_is_better: bool = False
    amount: Floats | None = None  # lent to each applicant
    rows: Ints | slice = field(default_factory=lambda: slice(None))  # positions in the table
    excluded: dict[str, int] = field(default_factory=dict)
    meanings: dict[str, Meanings] = field(default_factory=dict)  # by column
    notes: tuple[str, ...] = ()
    attribute: str = ""
    spellings: dict[str, str] = field(default_factory=dict)  # label key -> group
    ungrouped: tuple[int, int] = (0, 0)  # left out for having no group: (favorable, all) on record
    match_rates: dict[str, float] = field(default_factory=dict)  # by BISG input, in the Census

    @property
    def groups(self) -> tuple[str, ...]:
        return self.grouping.names

    @property
    def weight(self) -> Applicants | None:
        """The number of applicants in each row, or None if each row is one applicant."""
        return self.grouping.weight

    @property
    def is_estimated(self) -> bool:
        """Whether the groups are estimated, so that no applicant's own group is known."""
        return isinstance(self.grouping, EstimatedGroups)

    def require_recorded(self, what: str) -> RecordedGroups:
        """Return the groups with each row's own, or refuse `what` if they are only estimated.

        `what` is a plural that starts the message, such as "Thresholds by group".
        """
        if not isinstance(self.grouping, RecordedGroups):
            raise InputError(
                f"{what} need each applicant's actual group, and here the groups are only "
                "estimated."
            )
        return self.grouping

    @property
    def titles(self) -> list[str]:
        """The groups' names for a reader, such as "afam = yes", "age under 26" or just "White"."""
        return list(map(closed_left_to_right, self.grouping.titles(self.attribute)))

    @property
    def others(self) -> list[int]:
        """The positions of all the groups except the reference."""
        return [group for group in range(len(self.groups)) if group != self.reference]

    @property
    def direction(self) -> int:
        """The sign, 1 or -1, to multiply scores by so that higher is better."""
        return -1 if self.lower_is_better else 1

    @property
    def row_count(self) -> int:
        return len(self.outcome)

    @property
    def file_rows(self) -> Ints:
        """Each row's position in the table."""
        return np.arange(self.row_count) if isinstance(self.rows, slice) else self.rows

    @property
    def applicants(self) -> Floats:
        """The number of applicants that each row stands for."""
        return np.ones(self.row_count) if self.weight is None else self.weight.astype(float)

    @property
    def size(self) -> int:
        """The number of applicants, which exceeds the number of rows if rows are weighted."""
        return self.row_count if self.weight is None else int(self.weight.sum())

    @property
    def sizes(self) -> Floats:
        """The number of applicants in each group, or the expected number if it is estimated."""
        return self.grouping.sizes

    def against(self, reference: str | None) -> "Cohort":
        """Return the same rows with another reference group, named in any spelling."""
        if reference is None:
            return self
        name = reference if reference in self.groups else self.spellings.get(label_key(reference))
        if name not in self.groups:
            raise InputError(
                f"There is no group {quoted(reference)} to use as the reference. "
                f"The groups are {listed(self.groups)}."
            )
        return replace(self, reference=self.groups.index(name), reference_is_given=True)

    def subset(self, rows: Ints, weight: Applicants | None) -> "Cohort":
        """Return a cohort of these rows, each of which now stands for `weight` applicants."""
        return replace(
            self,
            grouping=self.grouping.subset(rows, weight),
            outcome=self.outcome[rows],
            ungrouped=(0, 0),
            decision=None if self.decision is None else self.decision[rows],
            score=None if self.score is None else self.score[rows],
            amount=None if self.amount is None else self.amount[rows],
            rows=rows if isinstance(self.rows, slice) else self.rows[rows],
        )

    def with_outcomes(self, outcome: Ints) -> "Cohort":
        return replace(self, outcome=outcome)

    def tally(self, codes: Ints, levels: int, times: Floats | Bools | None = None) -> Floats:
        """Count applicants, each `times`, by level and group. The last level is for code -1."""
        return self.grouping.tally(codes, levels, times)

    def confusion(self, approved: Bools | Floats) -> Confusion:
        """Tally each row's decision, or its chance of approval."""
        return self.grouping.confusion(self.outcome, approved)

    def paired(self, before: Floats, after: Floats) -> Paired:
        """Pair two sets of decisions on these rows, to measure the change between them."""
        return self.grouping.paired(before, after, self.outcome, self.amount)

    def approval_chances(
        self, rule: Rule, scores: Floats, rows: Ints | slice = slice(None)
    ) -> Floats:
        """Return the chance that `rule` approves each of these rows, given their `scores`."""
        return self.grouping.approval_chances(rule, rows, scores, self.lower_is_better)
