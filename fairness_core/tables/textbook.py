"""The textbook's solver beside the optimum."""

import numpy as np
import pandas as pd

from fairness_core.tables.display import Display, Field


def textbook_display(table: pd.DataFrame, penalty: float) -> Display:
    fields = [
        Field("penalty", "Lambda", "g"),
        Field("accuracy", "Chapter: accuracy", ".4f"),
        Field("gap", "Chapter: approval gap", ".6f"),
        Field("objective", "Chapter: objective", ".7f"),
        Field("best_objective", "Optimum: objective", ".9f"),
        Field("best_accuracy", "Optimum: accuracy", ".4f"),
        Field("excess", "Short of the optimum by", ".7f"),
        Field("chosen", "Now"),
    ]
    marks = np.where(table["penalty"] == penalty, "◀", "")
    return Display(
        "Textbook",
        table.assign(excess=table["objective"] - table["best_objective"], chosen=marks),
        fields,
    )
