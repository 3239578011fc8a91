"""An audit of recorded outcomes, decisions or scores. It uses every row and fits nothing."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairness_core.arrays import Bools
from fairness_core.data.cohort import FAVORABLE, Cohort, build_cohort
from fairness_core.data.table import Table
from fairness_core.errors import InputError
from fairness_core.measure.confusion import Confusion
from fairness_core.measure.disparity import group_table
from fairness_core.scenario import Roles, Screening
from fairness_core.work import remembered

_NEED_DECISIONS = ["tpr", "fpr", "precision", "accuracy"]


@dataclass(frozen=True, eq=False)
class Audit:
    cohort: Cohort
    result: Confusion  # of outcomes alone, "approved" means favorable
    screening: Screening
    compared: Bools
    of_decisions: bool

    @classmethod
    def of_cohort(cls, cohort: Cohort, threshold: float | None, screening: Screening) -> "Audit":
        if cohort.score is None or threshold is None:
            approved = cohort.outcome == FAVORABLE
        else:
            approved = (np.less_equal if cohort.lower_is_better else np.greater_equal)(
                cohort.score, threshold
            )
        result = Confusion.of_decisions(cohort, approved)
        compared = result.size >= screening.min_group_size
        return cls(cohort, result, screening, compared, of_decisions=threshold is not None)

    @remembered()
    def table(self) -> pd.DataFrame:
        """One row for each group; see docs/api.md for the columns."""
        cohort = self.cohort
        table = group_table(
            self.result, cohort.groups, cohort.reference, self.compared, self.screening
        )
        return (
            table if self.of_decisions else table.assign(**dict.fromkeys(_NEED_DECISIONS, np.nan))
        )


def audit(
    table: Table,
    roles: Roles,
    *,
    threshold: float | None = None,
    screening: Screening | None = None,
) -> Audit:
    """Compare the groups' approval rates or, with no decision or score, their outcomes."""
    if (threshold is None) == (roles.score is not None):
        raise InputError(
            "An audit of a score needs the threshold that approves (--threshold)."
            if roles.score
            else "A threshold applies only to a score. Name the score column (--score)."
        )
    cohort = build_cohort(table.collapsed(roles.columns), roles)
    return Audit.of_cohort(cohort, 1.0 if roles.decision else threshold, screening or Screening())
