"""What reasons did the lender record for its denials, in each group?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairness_core.base.arrays import Floats, quotient
from fairness_core.files.table import Table
from fairness_core.inspection import vocabulary
from fairness_core.inspection.feature_choice import MOST_LEVELS
from fairness_core.inspection.first_look import first_values
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit.disparity.result import Audit, audit_of_the_record

NONE_RECORDED = "(none recorded)"


@dataclass(frozen=True, eq=False)
class DenialReasons:
    """The share of each group's denials for which the lender recorded each reason."""

    audit: Audit
    columns: list[str]
    denied: Floats  # by group
    shares: pd.DataFrame  # by reason and group number; a denial may have several reasons


def reason_columns(table: Table) -> list[str]:
    """Return the columns that are named like reasons for denial.

    Where a column has a twin in words (with "_name" in its name), the twin is left out.
    """
    names = [name for name in table.names if vocabulary.named(vocabulary.DENIAL_REASON, name)]
    return [name for name in names if "_name" not in name or name.replace("_name", "") not in names]


def denial_reasons(analysis: Analysis) -> DenialReasons | None:
    """Tally the recorded reasons for denial in each group.

    Return None unless the file has decisions, and a column of reasons that is not free text.
    """
    table = analysis.table
    names = [
        name for name in reason_columns(table) if len(first_values(table, name)) <= MOST_LEVELS
    ]
    if not (names and analysis.scenario.roles.recorded_decision):
        return None
    audit = audit_of_the_record(analysis.study)
    grouping = audit.cohort.require_recorded("Recorded reasons by group")
    table.load(names)
    denials = np.flatnonzero(audit.approved == 0)
    cohort, rows = audit.cohort, audit.cohort.file_rows[denials]
    columns = [table.column(name).categories().take(rows) for name in names]
    cited = {
        label: np.any(
            [
                column.codes == column.labels.index(label)
                for column in columns
                if label in column.labels
            ],
            axis=0,
        )
        for label in dict.fromkeys(
            label for column in columns for label in column.labels[:MOST_LEVELS]
        )
    }
    cited[NONE_RECORDED] = np.all([column.codes < 0 for column in columns], axis=0)
    group, weight = grouping.codes[denials], cohort.applicants[denials]
    denied = np.bincount(group, weight, len(cohort.groups)).astype(float)
    counts = pd.DataFrame(
        [np.bincount(group, weight * cites, len(denied)) for cites in cited.values()], list(cited)
    )
    # In a report, to list a reason that only a withheld group has would give it away.
    totals = (
        counts.loc[:, denied >= analysis.fewest_shown]
        .sum(axis=1)
        .sort_values(ascending=False, kind="stable")
    )
    counts = counts.loc[totals.index[totals > 0]]
    return DenialReasons(
        audit, names, denied, pd.DataFrame(quotient(counts.to_numpy(), denied), counts.index)
    )
