"""From a table and its roles to a cohort, counting the rows left out for each reason."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from fairness_core.base import limits
from fairness_core.base.arrays import Bools, Floats, Ints, compact
from fairness_core.base.errors import InputError, listed, quoted
from fairness_core.data.cohort import Cohort
from fairness_core.data.estimation import estimate_rows, refuse_names_in_filters, with_estimates
from fairness_core.data.grouping import RecordedGroups
from fairness_core.data.groups import cuts_by_column, group_rows, refuse_identifiers
from fairness_core.data.reference import with_default_reference
from fairness_core.files.columns import Column
from fairness_core.files.table import Table
from fairness_core.files.values import Categories
from fairness_core.inspection.column_kinds import dates_in
from fairness_core.inspection.doubts import require_direction, require_no_codes
from fairness_core.inspection.outcomes import Meanings, classify, meanings
from fairness_core.measure.confusion import FAVORABLE, UNKNOWN
from fairness_core.scenario import Attribute, Filter, Outcome, Roles


class _Ledger:
    """A record of which rows are kept, why the others were left out, and how values were read.

    A row that is left out counts under the first reason to apply.
    """

    def __init__(self, rows: int, weight: Ints | None) -> None:
        self.weight = weight
        self.kept = np.ones(rows, bool) if weight is None else weight > 0
        self.excluded: dict[str, int] = {}
        self.notes: list[str] = []
        self.meanings: dict[str, Meanings] = {}

    def applicants(self, rows: Bools) -> int:
        return int(np.count_nonzero(rows) if self.weight is None else self.weight[rows].sum())

    def counts(self) -> Ints | Bools:
        """Return the number of applicants that each row still stands for."""
        return self.kept if self.weight is None else self.weight * self.kept

    def drop(self, rows: Bools, reason: str) -> None:
        if count := self.applicants(dropped := rows & self.kept):
            self.excluded[reason] = self.excluded.get(reason, 0) + count
            self.kept &= ~dropped

    def classify(self, column: Column, outcome: Outcome) -> tuple[Ints, Categories | None]:
        """Return each row's result and any categories behind it, and record how they were read."""
        results = classify(column, outcome)
        if not outcome.favorable:
            self.notes += column.numbers().notes
            return results, None
        self.notes += column.categories().notes
        self.meanings[column.name] = meanings(column, outcome)
        return results, column.categories()

    def drop_undecided(self, role: str, result: Ints, values: Categories | None) -> None:
        """Leave out rows that are neither favorable nor unfavorable, by value if there are few."""
        undecided = result == UNKNOWN
        if values is not None:
            codes = np.unique(values.codes[undecided & self.kept])
            codes = codes[codes >= 0]
            for code in codes if len(codes) <= 10 else []:
                self.drop(values.codes == code, f"{role} is {values.labels[code]}")
            self.drop(undecided & (values.codes >= 0), f"{role} has another value")
        self.drop(undecided, f"no {role}")


def build_cohort(
    table: Table,
    roles: Roles,
    keep_unknown: bool = False,
    results: Sequence[str] = (),
    private: Sequence[str | None] = (),
    private_by: Attribute | None = None,
) -> Cohort:
    """Select the rows to analyze, and read their groups and results into a cohort.

    A row needs a group and a score. If there is no score column, it needs a decision, or else an
    outcome, or else a price.

    With `keep_unknown`, rows with no outcome or price stay even then. `results` are columns with no
    role here that record what became of an applicant. The `private` groups are left out. They are
    groups of the attribute `private_by`, or else of the protected one. None is its blank.
    """
    refuse_identifiers(table, roles)
    if bisg := roles.protected.clues:
        refuse_names_in_filters(roles)
        table.load(name for name in roles.columns if name not in (bisg.surname, bisg.zip))
        groups = replace(estimate_rows(table, bisg).groups, name=roles.protected.name)
    else:
        table.load(roles.columns)
        groups = group_rows(table, roles.protected)
        _refuse_circular_roles(table, roles)
    ledger = _Ledger(len(groups.codes), _weights(table, roles, groups))
    ledger.notes += groups.notes

    outcome: Ints = np.full(len(groups.codes), UNKNOWN, np.int8)
    values = None
    if roles.outcome:
        outcome, values = ledger.classify(table.column(roles.outcome.column), roles.outcome)
    if table.origin.two_way_counts:  # the other rows count the same loans under other headings
        ledger.kept &= (groups.codes >= 0) & (values is None or values.codes >= 0)
    # The book is every applicant, whatever became of them, so filters on results do not narrow it.
    book, later = ledger.kept & (groups.codes >= 0), {*results, *roles.result_columns}
    for row_filter in roles.filters:
        passes, name = _passes(table, row_filter, ledger.notes), table.resolve(row_filter.column)
        ledger.drop(~passes, f"filtered out by {name}")
        if name not in map(table.resolve, later):
            book &= passes
    for name in _quantities(table, roles):
        require_no_codes(table, name, ledger.counts())
    ungrouped = (groups.codes < 0) & ledger.kept
    ledger.drop(ungrouped, "no group")
    if private:
        named = group_rows(table, private_by) if private_by else groups
        is_private = named.select(filter(None, private))
        is_private[-1] = None in private
        ledger.drop(is_private[named.codes], "in a group too small to show")

    decision = score = None
    if roles.decision:
        column = table.column(roles.decision.column)
        decision, labels = ledger.classify(column, roles.decision.as_outcome)
    if roles.score:
        numbers = table.column(roles.score.column).require_numbers("A score")
        require_direction(table, roles)
        ledger.notes += numbers.notes
        ledger.drop(np.isnan(score := numbers.values), "no score")
        on_record = np.full_like(outcome, UNKNOWN)
        if passing := roles.score.as_outcome:
            on_record, _ = ledger.classify(table.column(passing.column), passing)
            ledger.notes += cutoff_notes(score[ledger.kept], passing)
    elif decision is not None:
        ledger.drop_undecided("decision", on_record := decision, labels)
    elif roles.price and not roles.outcome:
        prices, on_record = table.column(roles.price).require_numbers("A price"), outcome
        ledger.notes += prices.notes
        ledger.drop(np.isnan(prices.values) & (not keep_unknown), "no price")
    else:
        on_record = outcome
        if not keep_unknown:
            ledger.drop_undecided("outcome", outcome, values)

    if not ledger.kept.any():
        reasons = ", ".join(f"{reason}: {count:,}" for reason, count in ledger.excluded.items())
        raise InputError(
            f"No rows are left ({reasons or 'all empty'}). Check the roles and filters."
        )
    rows = slice(None) if ledger.kept.all() else np.flatnonzero(ledger.kept)
    if roles.outcome and not (roles.score or roles.decision or keep_unknown):
        _check_outcome_varies(outcome[rows], roles.outcome, ledger.notes)
    weight = None if ledger.weight is None else ledger.weight[rows]
    names, group = _present_groups(groups.take(rows), weight)
    cohort = Cohort(
        grouping=RecordedGroups(names, weight, group),
        outcome=outcome[rows],
        decision=None if decision is None else decision[rows],
        score=None if score is None else score[rows],
        lower_is_better=bool(roles.score and roles.score.lower_is_better),
        amount=_amounts(table, roles.amount, rows, ledger.notes) if roles.amount else None,
        rows=rows,
        excluded=ledger.excluded,
        meanings=ledger.meanings,
        attribute=groups.name,
        spellings=groups.spellings,
        ungrouped=(
            ledger.applicants(ungrouped & (on_record == FAVORABLE)),
            ledger.applicants(ungrouped & (on_record != UNKNOWN)),
        ),
        notes=tuple(dict.fromkeys([*table.origin.notes, *ledger.notes])),
    )
    if bisg:
        cohort = with_estimates(cohort, estimate_rows(table, bisg), book, ledger.weight)
    return with_default_reference(cohort, table, roles.protected).against(roles.protected.reference)


def _quantities(table: Table, roles: Roles) -> list[str]:
    """List the columns whose numbers are taken at face value. A model's features are not."""
    names = [name for name, cuts in cuts_by_column(table, roles.protected).items() if cuts]
    names += [roles.outcome.column] if roles.outcome and not roles.outcome.favorable else []
    names += [roles.score.column] if roles.score else []
    return [*names, *filter(None, [roles.price, roles.amount])]


def _passes(table: Table, row_filter: Filter, notes: list[str]) -> Bools:
    """Mark the rows that pass a filter, and add to `notes` anything odd in its numbers."""
    column = table.column(row_filter.column)
    kept = np.ones(len(column.codes), bool)
    for labels, is_wanted in (row_filter.values, True), (row_filter.but_not, False):
        if labels:
            values = column.categories()
            kept &= values.select(labels)[values.codes] == is_wanted
    if row_filter.bounds:
        numbers = column.require_numbers("A range")
        notes += numbers.notes
        kept &= numbers.within(row_filter.low, row_filter.high)
        if row_filter.above is not None:
            kept &= ~numbers.at_most(row_filter.above)
        if row_filter.below is not None:
            kept &= ~numbers.at_least(row_filter.below)
    if row_filter.since or row_filter.until:
        days = dates_in(table, column.name)
        kept &= days >= np.datetime64(row_filter.since or date.min)
        kept &= days <= np.datetime64(row_filter.until or date.max)
    return kept


def _weights(table: Table, roles: Roles, groups: Categories) -> Ints | None:
    """Return the number of applicants in each row, or None if each row is one applicant."""
    repeats = table.repeats()
    if not roles.weight:
        return repeats
    counts = table.column(roles.weight).require_numbers("A count of applicants").values
    no_group = groups.codes < 0
    counts = np.where(np.isnan(counts) & no_group, 0, counts)  # an empty line stands for nobody
    if (bad := ~((counts >= 0) & (counts == np.floor(counts)))).any():
        bad_value = "a blank or text" if np.isnan(counts[bad][0]) else f"{counts[bad][0]:g}"
        raise InputError(
            f"Column {quoted(roles.weight)} holds {bad_value}, but a weight is a whole count of "
            "applicants. Survey weights are not supported."
        )
    counts = counts if repeats is None else counts * repeats
    if counts.sum() > limits.APPLICANTS:
        raise InputError(
            f"Column {quoted(roles.weight)} adds up to {counts.sum():,.0f} applicants, and the "
            f"limit is {limits.APPLICANTS:,}. Check that it is a count."
        )
    return counts.astype(np.int64)


def _amounts(table: Table, name: str, rows: Ints | slice, notes: list[str]) -> Floats:
    """Read the loan amounts of these rows, counting a blank as 0 and refusing negatives."""
    numbers = table.column(name).require_numbers("A loan amount")
    notes += numbers.notes
    amounts = numbers.values[rows]
    if (amounts < 0).any():
        raise InputError(f"Column {quoted(name)} has negative values, so it is not a loan amount.")
    if blanks := np.count_nonzero(np.isnan(amounts)):
        notes.append(f"{blanks:,} rows have no {quoted(name)}, so they add nothing to profit.")
    return np.nan_to_num(amounts)


def _present_groups(groups: Categories, weight: Ints | None) -> tuple[tuple[str, ...], Ints]:
    """Drop the empty groups, and return the others' names and each row's new code."""
    sizes = np.bincount(groups.codes, weight, len(groups.labels))
    present = np.flatnonzero(sizes)
    if len(present) > limits.GROUPS:
        raise InputError(
            f"{quoted(groups.name)} makes {len(present):,} groups, and the limit is "
            f"{limits.GROUPS}. For a number, give cut points; otherwise filter the rows "
            "or choose another column.",
            "cuts",
        )
    recode = compact(np.cumsum(sizes > 0) - 1, len(present))
    return tuple(groups.labels[group] for group in present), recode[groups.codes]


def cutoff_notes(scores: Floats, passing: Outcome) -> list[str]:
    """Warn if the cutoff lies outside the range of the scores.

    Such a cutoff flags nobody, which would pass for a clean result.
    """
    cutoff = passing.at_most if passing.at_least is None else passing.at_least
    if not len(scores) or scores.min() <= cutoff <= scores.max():
        return []
    return [
        f"The cutoff of {cutoff:.12g} is outside the scores, which run from {scores.min():.12g} to "
        f"{scores.max():.12g}, so it decides every applicant alike."
    ]


def _check_outcome_varies(result: Ints, outcome: Outcome, notes: list[str]) -> None:
    """Refuse an outcome that is always favorable, and add a note if it never is."""
    if result.all():
        raise InputError(
            f"The outcome has only one value: every row in use is favorable "
            f"({quoted(outcome.meaning)}), so there is nothing to compare. Use a file that also "
            "holds denials or defaults, or choose another outcome."
        )
    if not result.any():
        notes.append(f"The outcome has only one value: no row has {quoted(outcome.meaning)}.")


def _refuse_circular_roles(table: Table, roles: Roles) -> None:
    """Refuse a protected column that is the outcome, the decision or the score, or a copy."""
    results = {"outcome": roles.outcome, "decision": roles.decision, "score": roles.score}
    for role, result in results.items():
        for name in roles.protected.columns:
            if result and table.column(name).is_copy_of(table.column(result.column)):
                same = table.resolve(name) == table.resolve(result.column)
                raise InputError(
                    f"The protected attribute and the {role} are the same column"
                    + ("" if same else f" under two names ({listed([name, result.column])})")
                    + ", so the groups would differ by definition. Choose another attribute."
                )
