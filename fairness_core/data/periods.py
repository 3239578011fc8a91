"""A column of dates as years, quarters or months."""

import numpy as np

from fairness_core.base.arrays import Ints
from fairness_core.files.table import Table
from fairness_core.files.values import Categories
from fairness_core.inspection.column_kinds import dates_in
from fairness_core.scenario import Period

MONTHS_IN: dict[Period, int] = {"year": 12, "quarter": 3, "month": 1}
_FEWEST_PERIODS = 4  # the longest kind that makes this many is the default


def periods(
    table: Table, name: str, rows: Ints | slice, period: Period | None
) -> tuple[Categories, Period]:
    """Sort some rows into years, quarters or months, and return which length was used.

    Without a `period`, it takes the longest that makes enough periods to show a trend.
    """
    days = dates_in(table, name)[rows]
    is_dated = ~np.isnat(days)
    months = days[is_dated].astype("datetime64[M]").astype(int) + 1970 * 12
    counts = {kind: len(np.unique(months // length)) for kind, length in MONTHS_IN.items()}
    period = period or next((kind for kind in counts if counts[kind] >= _FEWEST_PERIODS), "month")
    starts, at = np.unique(months - months % MONTHS_IN[period], return_inverse=True)
    codes = np.full(len(days), -1)
    codes[is_dated] = at
    labels = [
        {
            "year": f"{year}",
            "quarter": f"{year} Q{month // 3 + 1}",
            "month": f"{year}-{month + 1:02}",
        }[period]
        for year, month in zip(*np.divmod(starts, 12), strict=True)
    ]
    return Categories(name, codes, tuple(labels)), period
