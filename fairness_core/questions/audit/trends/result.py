"""Is it getting better? The disparity in each period, and each change from the one before."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairness_core.base import limits
from fairness_core.base.arrays import Floats, quotient
from fairness_core.base.caching import cached
from fairness_core.base.errors import InputError, quoted
from fairness_core.data.periods import MONTHS_IN, periods
from fairness_core.files.dates import DAY, order_in_time
from fairness_core.files.table import FILE_COLUMN, Table
from fairness_core.inspection import vocabulary
from fairness_core.inspection.column_kinds import date_length, is_date
from fairness_core.inspection.first_look import first_values
from fairness_core.measure.confusion import FAVORABLE, OUTCOMES, Confusion
from fairness_core.measure.disparity import group_table
from fairness_core.measure.intervals import Z, normal_p
from fairness_core.measure.levels import Levels
from fairness_core.measure.membership import errors_against
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit import audit_choices
from fairness_core.questions.audit.disparity.result import Audit
from fairness_core.questions.privacy import withheld_cells
from fairness_core.scenario import Period

_COLUMNS = [
    "group",
    "n",
    "approved",
    "rate",
    "di",
    "di_low",
    "di_high",
    "spd",
    "denial_ratio",
    "p_value",
    "finding",
]


@dataclass(frozen=True, eq=False)
class Trend:
    """The same audit for each of a column's values, in order."""

    audit: Audit
    column: str
    period: Period | None  # if the column holds dates
    by: pd.DataFrame  # by `value` and group: some of the group table's columns
    changes: pd.DataFrame  # docs/cli.md lists the columns
    without_a_value: int  # applicants
    is_in_order: bool = True  # whether the values show their order in time

    def withholding(self, fewest: int) -> "Trend":
        """Blank each change that would give away a cell which a report withholds."""
        cohort, cells, changes = self.audit.cohort, self.by, self.changes.copy()
        sizes = dict(zip(cohort.groups, cohort.sizes.tolist(), strict=True))
        withheld = withheld_cells(cells, sizes, fewest).to_numpy().reshape(-1, len(sizes))
        withheld = (withheld | withheld[:, [cohort.reference]])[:, cohort.others]
        at = (withheld[1:] | withheld[:-1]).ravel()
        changes.loc[at, changes.select_dtypes(float).columns] = np.nan
        return replace(self, changes=changes.assign(small=changes["small"] | at))


def marks_time(table: Table, name: str) -> bool:
    """Return whether a column is better followed over time than compared as peers."""
    return name == FILE_COLUMN or is_date(table, name) or _is_named_a_period(table, name)


def _is_named_a_period(table: Table, name: str) -> bool:
    is_named = vocabulary.named(rf"(^| )({vocabulary.PERIOD})$", name)
    return is_named and len(first_values(table, name)) <= limits.PERIODS


def over_time(analysis: Analysis, audit: Audit) -> Trend | None:
    """Follow the chosen column, if there is one. Values in no certain order have no changes."""
    choices = analysis.scenario.audit
    if (name := audit_choices.if_free(analysis, choices.over_time)) is None:
        return None
    result = trend(audit, analysis.table, name, choices.period).withholding(analysis.fewest_shown)
    return result if result.is_in_order else replace(result, changes=result.changes[:0])


@cached()
def trend(audit: Audit, table: Table, name: str, period: Period | None) -> Trend:
    """Repeat the audit for each period or value of column `name`, in order of time if known."""
    length = date_length(table, name)
    # A column of months or quarters keeps its own labels, unless longer periods are asked for.
    if length == DAY or (length and period and MONTHS_IN[period] > length):
        values, period = periods(table, name, audit.cohort.rows, period)
    else:
        values, period = table.column(name).categories().take(audit.cohort.rows), None
    total = (levels := audit.by_level(values)).total
    if len(present := np.flatnonzero(total[:-1].sum(axis=1))) > limits.PERIODS:
        raise InputError(
            f"{quoted(name)} makes {len(present):,} periods, and the limit is {limits.PERIODS}. "
            "Choose longer ones, or another column."
        )
    if not len(present):
        raise InputError(f"{quoted(name)} is blank in every row in use. Choose another column.")
    order = order_in_time([values.labels[at] for at in present], _is_named_a_period(table, name))
    present = present[order] if order else present
    by, changes = side_by_side(audit, np.take(values.labels, present), levels.take(present))
    is_in_order = order is not None or len(present) == 1
    return Trend(audit, name, period, by, changes, round(total[-1].sum()), is_in_order)


def side_by_side(
    audit: Audit, values: Sequence[str] | np.ndarray, levels: Levels
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a table of the groups at each value, and one of the changes from value to value."""
    cohort, frames, (approved, total, effective_sizes, covariance) = audit.cohort, [], levels
    as_outcomes, is_large = (
        np.eye(OUTCOMES)[FAVORABLE],
        effective_sizes >= audit.screening.min_group_size,
    )
    for at, value in enumerate(values):
        result = Confusion(np.outer(approved[at], as_outcomes), np.outer(total[at], as_outcomes))
        value_covariance = None if covariance is None else covariance[at]
        frame = group_table(
            result, cohort.groups, cohort.reference, is_large[at], audit.screening, value_covariance
        )
        frames.append(frame[_COLUMNS].assign(value=str(value)))
    others, is_small = cohort.others, ~(is_large & is_large[:, [cohort.reference]])
    changes = {
        "group": np.tile(np.take(cohort.groups, others), len(values) - 1),
        "from": np.repeat(values[:-1], len(others)),
        "to": np.repeat(values[1:], len(others)),
    }
    too_few = (is_small[1:] | is_small[:-1])[:, others].ravel()
    measures = {("di_ratio", ""): approved, ("denial_ratio_ratio", "denial_"): total - approved}
    for (name, prefix), hits in measures.items():
        logs, variances = (
            array[:, others] for array in log_ratios(hits, total, cohort.reference, covariance)
        )
        change, error = (
            np.where(too_few, np.nan, np.diff(logs, axis=0).ravel()),
            np.sqrt(variances[1:] + variances[:-1]).ravel(),
        )
        changes |= {
            name: np.exp(change),
            f"{prefix}low": np.exp(change - Z * error),
            f"{prefix}high": np.exp(change + Z * error),
            f"{prefix}p_value": normal_p(change, error),
        }
    changes["small"] = too_few
    return pd.concat(frames, ignore_index=True), pd.DataFrame(changes)


def log_ratios(
    hits: Floats, total: Floats, reference: int, covariance: Floats | None = None
) -> tuple[Floats, Floats]:
    """Return the log of each group's rate over the reference's, and the variance of that log.

    Groups are the last axis. The variance is Katz's, unless the rates' `covariance` is given.
    """
    rates = quotient(np.where(hits > 0, hits, np.nan), total)
    logs = np.log(ratios := rates / rates[..., [reference]])
    if covariance is not None:
        return logs, (errors_against(covariance, reference, ratios) / rates) ** 2
    variances = (quotient(1, hits) - quotient(1, total)).clip(0)
    return logs, variances + variances[..., [reference]]
