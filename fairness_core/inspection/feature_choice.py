"""Which columns make usable features, and why the others are left out by default."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fairness_core.base import limits
from fairness_core.base.arrays import Floats, Ints
from fairness_core.base.errors import InputError, listed, quoted
from fairness_core.base.parallel import in_parallel
from fairness_core.base.progress import progress
from fairness_core.files.layouts import matches
from fairness_core.files.table import FILE_COLUMN, Table
from fairness_core.files.values import Categories, Feature, Numbers
from fairness_core.inspection import leaks, named_columns
from fairness_core.inspection import vocabulary as words
from fairness_core.inspection.attribute_proposal import protected_columns
from fairness_core.inspection.column_kinds import feature_of, is_code, is_date, numbers_the_rows
from fairness_core.inspection.evidence import spread_rows
from fairness_core.inspection.first_look import (
    FEW_VALUES,
    first_values,
    holds_numbers,
    layout_outcomes,
)
from fairness_core.inspection.joint_leaks import find_joint_leaks, sample_for_leaks
from fairness_core.inspection.restating import ProtectedColumn, first_restated
from fairness_core.inspection.shares import columns_that_add_up
from fairness_core.inspection.vocabulary import TRUE_OUTCOME
from fairness_core.measure.confusion import FAVORABLE
from fairness_core.scenario import Outcome, Roles

if TYPE_CHECKING:
    from fairness_core.data.cohort import Cohort

MOST_LEVELS = 60
LEAK, DECISION_LEAK = "gives the outcome away", "gives the decision away"
_LEAK_COVERAGE, _SUSPECT_COVERAGE, _COPY_COVERAGE = 1 / 3, 0.1, 0.9
_PLACEHOLDER_COVERAGE = 2 / 3  # a flag such as a past default can rightly cover less
_LEAK_ERRORS, _SUSPECT_ERRORS = 0.02, 0.05


@dataclass(frozen=True)
class ColumnCheck:
    """The verdict on whether a column can be a feature, with its reason."""

    column: str
    usable: bool
    reason: str = ""  # why it is left out, or what to watch for in one that is kept


def check_features(table: Table, roles: Roles, cohort: "Cohort") -> list[ColumnCheck]:
    """Check each column that has no other role for whether it can be a feature."""
    return check_columns(
        table,
        cohort,
        reserved=roles.reserved,
        protected=() if roles.protected.clues else roles.protected.columns,
        outcome=roles.outcome,
        decisions=cohort.decision,
        has_score=roles.score is not None,
    )


def check_columns(
    table: Table,
    cohort: "Cohort",
    *,
    reserved: Collection[str],
    protected: Sequence[str],
    outcome: Outcome | None,
    decisions: Ints | None,
    has_score: bool,
) -> list[ColumnCheck]:
    """Check the columns as `check_features` does, while some roles are still unsettled.

    The values of a column that its name rules out are not checked.
    """
    taken = set(map(table.resolve, reserved))
    names = [name for name in table.names if name not in taken]
    by_name = {name: _reason_from_first_rows(table, outcome, name) for name in names}
    if has_score or (outcome and outcome.kind == "decision"):
        by_name = {
            name: reason or _comes_later(table, name, has_score) for name, reason in by_name.items()
        }
    remaining = [name for name in names if not by_name[name]]
    unvouched = {name for name in remaining if not _layout_vouches_for(table, outcome, name)}
    # A co-applicant's race also says whether there is one, which a lender may well use.
    of_applicant = [
        name for name in protected_columns(table) if not words.named(words.CO_APPLICANT, name)
    ]
    compared = [*protected, *of_applicant] if unvouched else []
    table.load([*remaining, *compared])
    progress("Checking the columns for leaks", 0.5)
    sampled, originals = spread_rows(cohort.row_count), []
    for name in dict.fromkeys(compared):
        with suppress(InputError):  # what cannot be read cannot be compared
            column = table.column(name).as_feature().take(cohort.rows)
            originals.append(ProtectedColumn.of(column.take(sampled)))

    def check(name: str) -> ColumnCheck:
        if reason := by_name[name]:
            return ColumnCheck(name, False, reason)
        try:
            feature = table.column(name).as_feature().take(cohort.rows)
        except InputError as error:
            return ColumnCheck(name, False, str(error))
        states = leaks.states(feature)
        tally = leaks.tally_states(states, cohort.outcome, cohort.weight)
        reason = _reason_from_values(feature, tally)
        if reason or name not in unvouched:
            return ColumnCheck(name, not reason, reason)
        if original := first_restated(feature.take(sampled), originals):
            return ColumnCheck(name, False, f"is a protected attribute: it restates {original}")
        if named_columns.looks_like_an_age(feature):
            return ColumnCheck(name, False, "looks like an age, which is a protected attribute")
        verdict = _check_for_leak(feature, tally, cohort, outcome)
        if verdict.usable and decisions is not None:
            by_decision = leaks.tally_states(states, decisions, cohort.weight)
            if evidence := _gives_decision_away(by_decision):
                return ColumnCheck(name, False, f"{DECISION_LEAK}: {evidence}")
        return verdict

    checks = dict(zip(names, in_parallel(check, names, cohort.row_count), strict=True))
    usable = [name for name in names if checks[name].usable]
    # A few columns may rightly settle a decision, since that is what a lender's rules do.
    if outcome and outcome.kind != "decision" and unvouched and not table.origin.is_built_in:
        checks |= _check_together(table, cohort, usable)
    return list(checks.values())


def _check_together(table: Table, cohort: "Cohort", names: list[str]) -> dict[str, ColumnCheck]:
    """Return a failed check for each column that gives the outcome away beside others."""
    sampled = sample_for_leaks(cohort)
    rows = cohort.file_rows[sampled]
    features = [feature_of(table, name).take(rows) for name in names]
    return {
        leak.column: ColumnCheck(
            leak.column,
            False,
            f"{LEAK}: {f'with {listed(leak.others)}' if leak.others else 'by itself'}, it predicts "
            f"the outcome almost perfectly (AUC {leak.auc:.3f})",
        )
        for leak in find_joint_leaks(features, cohort.outcome[sampled] == FAVORABLE)
    }


def load_features(
    table: Table, outcome: Outcome | None, cohort: "Cohort", names: list[str]
) -> list[Feature]:
    """Load the named columns as features, for the cohort's rows."""
    table.load(names)
    features = []
    for name in dict.fromkeys(map(table.resolve, names)):
        if outcome and name == table.resolve(outcome.column):
            raise InputError(f"{quoted(name)} is the outcome, so it cannot also be a feature.")
        feature = feature_of(table, name).take(cohort.rows)
        if isinstance(feature, Categories) and len(feature.labels) > limits.CATEGORY_LEVELS:
            raise InputError(
                f"Feature {quoted(name)} has {len(feature.labels):,} categories, and the limit is "
                f"{limits.CATEGORY_LEVELS}. Leave it out."
            )
        features.append(feature)
    return features


def _reason_from_first_rows(table: Table, outcome: Outcome | None, name: str) -> str:
    """Return why the layout, name or first rows rule a column out as a feature, or else ""."""
    if layout := table.layout:
        leaked = table.resolve(outcome.column) if outcome else ""
        if any(matches(of, leaked) and matches(by, name) for of, by in layout.leaks.items()):
            return LEAK
        for reason, pattern in layout.not_features.items():
            if matches(pattern, name):
                return reason
        if (twin := name.replace("_name", "")) != name and table.find(twin):
            return f"repeats {twin} in words"
    if name == TRUE_OUTCOME:
        return "is the true outcome, which no lender would know"
    values = first_values(table, name)
    if kind := words.protected_class(name, values):
        if kind is words.CITIZENSHIP:
            return "is citizenship, which is close to a protected attribute (national origin)"
        return f"is a protected attribute ({kind.name})"
    if words.named(words.MARKED_PROTECTED, name):
        return "is a protected attribute"
    if any(name in run for run in columns_that_add_up(table)):
        return "is one of several shares that add up, as estimates of race do"
    if named_columns.is_identifier(table, name) or name == FILE_COLUMN:
        return "is an identifier"
    if named_columns.is_place(table, name):
        return "is a geographic code" if is_code(table, name) else "describes a place"
    if is_date(table, name):
        return "is a date"
    if not holds_numbers(table, name):
        return f"has more than {MOST_LEVELS} categories" if len(values) > 5 * MOST_LEVELS else ""
    return "is a code, not a quantity" if len(values) > FEW_VALUES and is_code(table, name) else ""


def _comes_later(table: Table, name: str, has_score: bool) -> str:
    """Return why a column cannot explain a score or a decision, or "" if it can.

    What follows a score or a decision, or competes with a score, cannot explain it.
    """
    first = "score" if has_score else "decision"
    if named_columns.is_price(table, name):
        return f"is a price, which is set after the {first}"
    if named_columns.is_result(table, name):
        return f"is a result, which comes after the {first}"
    is_rival = has_score and named_columns.is_rival_score(table, name)
    return "is another model's score" if is_rival else ""


def _layout_vouches_for(table: Table, outcome: Outcome | None, name: str) -> bool:
    """Return whether the layout knows a column well enough to skip the checks for leaks.

    A layout's lists are complete for its own columns and its usual outcome.
    """
    if table.layout is None or outcome not in layout_outcomes(table):
        return False
    return bool(table.codebook(name).columns) or matches(table.layout.known, name)


def _reason_from_values(feature: Feature, tally: Floats) -> str:
    """Return why a column's values rule it out as a feature, or "" if they do not."""
    if isinstance(feature, Numbers) and numbers_the_rows(feature):
        return "is an identifier"
    present = tally.sum(axis=1) > 0
    if present.sum() == 1:
        return "is empty" if present[0] else "has only one value"
    if isinstance(feature, Categories) and present[1:].sum() > MOST_LEVELS:
        return f"has more than {MOST_LEVELS} categories"
    return ""


def _check_for_leak(
    feature: Feature, tally: Floats, cohort: "Cohort", outcome: Outcome | None
) -> ColumnCheck:
    """Check whether one column by itself gives the outcome away, or may do so."""
    name, coverage = feature.name, leaks.one_sided_coverage(tally)
    one_sided = f"values that occur with only one outcome cover {coverage:.0%} of its rows"
    if coverage >= _LEAK_COVERAGE:
        return ColumnCheck(name, False, f"{LEAK}: {one_sided}")
    if evidence := _is_filled_for_one(tally, "outcome", with_placeholder=True):
        return ColumnCheck(name, False, f"{LEAK}: {evidence}")
    if isinstance(feature, Numbers):
        errors = leaks.best_cut_errors(feature.values, cohort.outcome, cohort.weight)
        separates = "one cut in it separates the outcomes, with hardly an exception"
        # A cutoff in a credit score is how a decision is made, and the score comes first.
        decides = outcome and outcome.kind == "decision" and words.named(words.CREDIT_SCORE, name)
        if errors <= _LEAK_ERRORS and not decides:
            return ColumnCheck(name, False, f"{LEAK}: {separates}")
        if errors <= _SUSPECT_ERRORS:
            return ColumnCheck(name, True, f"may leak: {separates}")
    return ColumnCheck(
        name, True, f"may leak: {one_sided}" if coverage >= _SUSPECT_COVERAGE else ""
    )


def _gives_decision_away(tally: Floats) -> str:
    """Describe how a column gives the decision away, or return "" if it does not.

    Lenders deny some values by rule, so only blanks or a near copy of the decision count.
    """
    by_blanks = leaks.one_sided_coverage(np.array([tally[0], tally[1:].sum(axis=0)]))
    if by_blanks >= _LEAK_COVERAGE:
        return f"whether it is blank tells the decision for {by_blanks:.0%} of one decision's rows"
    if (coverage := leaks.one_sided_coverage(tally)) >= _COPY_COVERAGE:
        return f"values that occur with only one decision cover {coverage:.0%} of its rows"
    return _is_filled_for_one(tally, "decision", with_placeholder=False)


def _is_filled_for_one(tally: Floats, result: str, with_placeholder: bool) -> str:
    """Describe a column that is filled in for one result, and for the other only by a slip.

    `with_placeholder` also takes the commonest value for an empty cell, as 0 and "none" often are.
    """
    tried = [(0, "it is filled in", _LEAK_COVERAGE)]
    if with_placeholder:
        commonest = int(tally.sum(axis=1).argmax())
        tried.append((commonest, "it differs from its usual value", _PLACEHOLDER_COVERAGE))
    for empty, filled, least in tried:
        if (shares := leaks.lopsided_filling(tally, empty)) and shares[1] >= least:
            return (
                f"{filled} for {shares[1]:.0%} of the rows with one {result}, and for "
                f"{shares[0]:.0%} of those with the other"
            )
    return ""
