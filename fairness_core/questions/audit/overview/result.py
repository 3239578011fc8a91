"""Several attributes against several outcomes."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairness_core.base.caching import cached
from fairness_core.base.errors import CodesError, InputError
from fairness_core.data.cohort import Cohort
from fairness_core.data.selection import build_cohort
from fairness_core.files.table import Table
from fairness_core.files.values import Categories
from fairness_core.measure.confusion import FAVORABLE, UNKNOWN
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit.audit_choices import chosen_attributes, chosen_outcomes
from fairness_core.questions.audit.controls.columns import Control, chosen_controls
from fairness_core.questions.audit.controls.result import Controlled, controlled
from fairness_core.questions.audit.disparity.result import Audit, audit_of_outcomes
from fairness_core.questions.audit.segments.result import MISSING
from fairness_core.questions.privacy import handful, has_few_blanks, private_groups
from fairness_core.scenario import Attribute, Outcome, Roles, Screening

_MOST_CATEGORIES = 20
_RAW = [
    "group",
    "n",
    "rate",
    "di",
    "di_low",
    "di_high",
    "spd",
    "denial_ratio",
    "p_value",
    "finding",
]
_ADJUSTED = [
    "effect",
    "effect_low",
    "effect_high",
    "odds_ratio",
    "odds_low",
    "odds_high",
    "obstacle",
]


@dataclass(frozen=True, eq=False)
class Pair:
    """One attribute against one outcome: an audit and a frequency table, or why there is none."""

    attribute: Attribute
    outcome: Outcome
    audit: Audit | None = None
    frequencies: pd.DataFrame | None = None  # groups by the outcome's own categories
    problem: str = ""
    markers: tuple[str, ...] = ()  # if the problem is suspected codes, the markers that settle it


@dataclass(frozen=True, eq=False)
class Overview:
    """The audits of every chosen attribute against every chosen outcome."""

    roles: Roles
    pairs: list[Pair]  # the roles' own attribute and outcomes come first
    screening: Screening
    adjusted: dict[Attribute, Controlled]  # against the first outcome, if there are controls
    has_a_handful: bool = False  # of applicants that a report must not single out
    private: tuple[str | None, ...] = ()  # the protected groups that other attributes leave out

    def is_rounded(self, pair: Pair) -> bool:
        """Say whether a pair may give only its findings and a rounded DI.

        Every attribute's groups add up to one total, so two exact tables would give a handful away.
        """
        return self.has_a_handful and pair.attribute != self.roles.protected

    @property
    def first_pairs(self) -> list[Pair]:
        """The pairs for the first outcome, which is the one that the findings describe."""
        return [pair for pair in self.pairs if pair.outcome == self.pairs[0].outcome]

    def table(self) -> pd.DataFrame:
        """Return each non-reference group's raw and adjusted disparity in the first outcome."""
        frames = []
        for pair in self.first_pairs:
            if pair.audit:
                cohort, frame = pair.audit.cohort, pair.audit.table()[_RAW]
                frame.insert(0, "attribute", pair.attribute.name)
                frame.insert(1, "reference", cohort.groups[cohort.reference])
                if adjusted := self.adjusted.get(pair.attribute):
                    frame = frame.join(adjusted.groups[_ADJUSTED])
                frames.append(frame.drop(cohort.reference))
        return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


@dataclass(frozen=True)
class _Comparison:
    """What every pair shares: the weights and filters of `base`, and the rule for a flag."""

    base: Roles
    screening: Screening
    private: tuple[str | None, ...]  # protected groups that no other attribute may depend on

    def cohort(self, table: Table, roles: Roles, keep_unknown: bool = False) -> Cohort:
        private = () if roles.protected == self.base.protected else self.private
        return build_cohort(
            table, roles, keep_unknown, private=private, private_by=self.base.protected
        )

    def audit(self, table: Table, roles: Roles) -> Audit:
        cohort = self.cohort(table, roles)
        return Audit(cohort, cohort.outcome == FAVORABLE, self.screening, roles, "outcomes")


def overview(analysis: Analysis) -> Overview:
    """Audit every chosen attribute against every chosen outcome.

    If there are controls, the gaps in the first outcome are also estimated after them.
    """
    roles, screening = analysis.scenario.roles, analysis.scenario.screening
    attributes, outcomes = tuple(chosen_attributes(analysis)), tuple(chosen_outcomes(analysis))
    table, adjusted = analysis.table, {}
    fewest = analysis.fewest_shown
    private = _private(analysis.study.cohort, fewest) if fewest else ()
    comparison = _Comparison(roles, screening, private)
    pairs = _audit_pairs(table, comparison, attributes, outcomes)
    controls = () if table.origin.no_rows else chosen_controls(analysis)
    for pair in pairs:
        # Age may be a control for race, but not for itself.
        usable = tuple(
            control for control in controls if control.name not in pair.attribute.columns
        )
        if usable and pair.audit and pair.outcome == outcomes[0]:
            with suppress(InputError):  # the section on controls gives the reason
                adjusted[pair.attribute] = _adjusted(table, pair.audit.roles, comparison, usable)
    has_a_handful = any(
        handful(pair.audit.cohort, fewest) is not None
        or (pair.attribute != roles.protected and has_few_blanks(pair.audit.cohort, fewest))
        for pair in pairs
        if pair.audit
    )
    if has_a_handful:  # after a weak control, the gap is nearly the exact SPD
        adjusted = {name: gaps for name, gaps in adjusted.items() if name == roles.protected}
    return Overview(roles, pairs, screening, adjusted, has_a_handful, private)


def _private(cohort: Cohort, fewest: int) -> tuple[str | None, ...]:
    """Return the groups that are too small to show, with None if those with no group are too."""
    return (*private_groups(cohort, fewest), *[None] * has_few_blanks(cohort, fewest))


@cached(size=8)
def _adjusted(
    table: Table, roles: Roles, comparison: _Comparison, controls: tuple[Control, ...]
) -> Controlled:
    return controlled(comparison.audit(table, roles), table, controls)


def frequencies(analysis: Analysis) -> pd.DataFrame:
    """Count the protected attribute's groups (rows) by the outcome's categories (columns)."""
    audit_of_outcomes(analysis.study)  # refuses, with the reason, where there would be no table
    outcome = analysis.scenario.roles.outcome
    return next(pair for pair in overview(analysis).pairs if pair.outcome == outcome).frequencies


@cached(size=8)
def _audit_pairs(
    table: Table,
    comparison: _Comparison,
    attributes: tuple[Attribute, ...],
    outcomes: tuple[Outcome, ...],
) -> list[Pair]:
    """Audit every attribute against every outcome, from one scan of the table."""
    base = comparison.base
    pair_roles = [
        base.comparing(attribute, outcome) for attribute in attributes for outcome in outcomes
    ]
    if not pair_roles:
        return []
    counted = [roles for roles in pair_roles if not roles.protected.clues]
    counts = counted and table.collapsed(tuple(name for roles in counted for name in roles.columns))
    return [
        _pair(counts if counts and roles in counted else table, roles, comparison)
        for roles in pair_roles
    ]


def _pair(table: Table, roles: Roles, comparison: _Comparison) -> Pair:
    """Audit and cross-tabulate one attribute and one outcome, or record why that fails."""
    assert roles.outcome is not None
    try:
        audit = comparison.audit(table, roles)
    except InputError as error:
        markers = error.markers if isinstance(error, CodesError) else ()
        return Pair(roles.protected, roles.outcome, problem=str(error), markers=markers)
    everyone = comparison.cohort(table, roles, keep_unknown=True)
    values = table.column(roles.outcome.column).categories() if roles.outcome.favorable else None
    if values is None or len(values.labels) > _MOST_CATEGORIES:
        codes = np.where(everyone.outcome == UNKNOWN, -1, 1 - everyone.outcome)
        values = Categories("", codes, (roles.outcome.meaning, "otherwise"))
    else:
        values = values.take(everyone.rows)
    tally = everyone.tally(values.codes, len(values.labels))
    frame = pd.DataFrame(tally.clip(0).T, everyone.titles, [*values.labels, MISSING])
    frame = frame[everyone.grouping.estimable]
    return Pair(roles.protected, roles.outcome, audit, frame.loc[:, tally.any(axis=1)])
