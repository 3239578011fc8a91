"""The rows in use as compact arrays, with a count of the rows left out for each reason."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from fairness_core.base.arrays import Bools, Floats, Ints, compact
from fairness_core.base.errors import InputError, listed, quoted
from fairness_core.data import vocabulary
from fairness_core.data.groups import BAND
from fairness_core.files.cells import label_key
from fairness_core.measure.confusion import OUTCOMES, Confusion


class Meanings(NamedTuple):
    """What each value of an outcome or a decision counted as, in the order of their codes."""

    unfavorable: tuple[str, ...]
    favorable: tuple[str, ...]
    neither: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Cohort:
    groups: tuple[str, ...]
    group: Ints
    outcome: Ints
    reference: int = 0
    weight: Ints | None = None  # applicants in each row; None: one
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

    @property
    def titles(self) -> list[str]:
        """The groups as a reader would name them: "afam = yes" and "age under 26", but "White"."""
        keys = set(map(label_key, self.groups))
        if all(key.isdigit() or key in vocabulary.YES | vocabulary.NO for key in keys):
            return [f"{self.attribute} = {group}" for group in self.groups]
        is_terse = all(len(key) == 1 or re.fullmatch(BAND, key) for key in keys)
        if is_terse and len(self.attribute) <= 12:
            return [f"{self.attribute} {group}".strip() for group in self.groups]
        return list(self.groups)

    @property
    def others(self) -> list[int]:
        """Every group but the reference."""
        return [group for group in range(len(self.groups)) if group != self.reference]

    @property
    def cell(self) -> Ints:
        """For each row, its group and outcome as one code."""
        cells = len(self.groups) * OUTCOMES
        return compact(self.group, cells) * OUTCOMES + compact(self.outcome, cells)

    @property
    def direction(self) -> int:
        """What to multiply scores by so that higher is better."""
        return -1 if self.lower_is_better else 1

    @property
    def file_rows(self) -> Ints:
        return np.arange(len(self.group)) if isinstance(self.rows, slice) else self.rows

    @property
    def applicants(self) -> Floats:
        """In each row."""
        return np.ones(len(self.group)) if self.weight is None else self.weight.astype(float)

    @property
    def size(self) -> int:
        return len(self.group) if self.weight is None else int(self.weight.sum())

    def against(self, reference: str | None) -> "Cohort":
        """The same rows with another reference group, named in any spelling."""
        if reference is None:
            return self
        name = reference if reference in self.groups else self.spellings.get(label_key(reference))
        if name not in self.groups:
            raise InputError(
                f"There is no group {quoted(reference)} to use as the reference. "
                f"The groups are {listed(self.groups)}."
            )
        return replace(self, reference=self.groups.index(name))

    def subset(self, rows: Ints, weight: Ints | None) -> "Cohort":
        return replace(
            self,
            group=self.group[rows],
            outcome=self.outcome[rows],
            weight=weight,
            ungrouped=(0, 0),
            decision=None if self.decision is None else self.decision[rows],
            score=None if self.score is None else self.score[rows],
            amount=None if self.amount is None else self.amount[rows],
            rows=rows if isinstance(self.rows, slice) else self.rows[rows],
        )

    def tally(self, codes: Ints, levels: int, times: Floats | Bools | None = None) -> Floats:
        """Applicants, each counted `times`, by level and group. The last level is for code -1."""
        if self.weight is not None:
            times = self.weight.astype(float) * (1 if times is None else times)
        cell = (codes.astype(np.int32) + 1) * len(self.groups) + self.group
        tally = np.bincount(cell, times, (levels + 1) * len(self.groups)).astype(float)
        return np.roll(tally.reshape(levels + 1, -1), -1, axis=0)

    def confusion(self, approved: Bools | Floats) -> Confusion:
        """Tally each row's decision, or its chance of approval."""
        if approved.dtype != bool:
            total, hits = (self.tally(self.outcome, OUTCOMES, of)[:-1].T for of in (None, approved))
            return Confusion(hits, total)
        code = self.cell.astype(np.int16) * 2 + approved
        tally = np.bincount(code, self.weight, 2 * len(self.groups) * OUTCOMES)
        by_decision = tally.reshape(-1, OUTCOMES, 2).astype(float)
        return Confusion(by_decision[..., 1], by_decision.sum(axis=-1))
