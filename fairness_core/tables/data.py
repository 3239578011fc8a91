"""Tables about the data itself: who is in it, and which columns are left out."""

import numpy as np
import pandas as pd

from fairness_core.analysis import Analysis
from fairness_core.measure.confusion import Confusion
from fairness_core.measure.disparity import REFERENCE, TOO_FEW
from fairness_core.tables.display import Display, Field
from fairness_core.tables.results import GROUP, NOTE, SIZE


def sizes_display(analysis: Analysis) -> Display:
    cohort = analysis.cohort
    everyone = Confusion.of_decisions(cohort, np.ones(len(cohort.group), bool))
    is_small = everyone.size < analysis.scenario.screening.min_group_size
    notes = np.where(is_small, TOO_FEW, "").tolist()
    notes[cohort.reference] = ", ".join(filter(None, [REFERENCE, notes[cohort.reference]]))
    frame = pd.DataFrame(
        {
            "group": cohort.titles,
            "n": everyone.size,
            "share": everyone.size / cohort.size,
            "base_rate": everyone.base_rate,
            "note": notes,
        }
    )
    fields = [GROUP, SIZE, Field("share", "Share", ".1%"), Field("base_rate", "Favorable", ".1%")]
    return Display("Group sizes", frame, [*fields, NOTE])


def columns_display(analysis: Analysis) -> Display:
    """Every column that there is something to say about, those in use first."""
    used = analysis.study.feature_names
    rows = [
        (verdict.column, "used" if verdict.column in used else "left out", verdict.reason)
        for verdict in analysis.study.verdicts()
        if verdict.reason
    ]
    frame = pd.DataFrame(rows, columns=["column", "status", "reason"])
    fields = [Field("column", "Column"), Field("status", "As a feature"), Field("reason", "Why")]
    return Display("Columns", frame.sort_values("status", ascending=False, kind="stable"), fields)
