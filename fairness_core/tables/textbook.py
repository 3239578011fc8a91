"""The textbook's solver beside the optimum."""

import pandas as pd

from fairness_core.tables.display import Display, Field


def textbook_display(table: pd.DataFrame, penalty: float) -> Display:
    fields = [
        Field("penalty", "Lambda"),
        Field("accuracy", "Chapter's accuracy", ".4f"),
        Field("gap", "Chapter's approval gap", ".6f"),
        Field("objective", "Chapter's objective", ".5f"),
        Field("best_objective", "Best objective", ".5f"),
    ]
    marked = [f"{one:g} ◀" if one == penalty else f"{one:g}" for one in table["penalty"]]
    return Display("Textbook", table.assign(penalty=marked), fields)
