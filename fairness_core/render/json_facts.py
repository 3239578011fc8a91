"""Tables as the lists and dicts that JSON holds."""

from typing import Any

import pandas as pd

from fairness_core.base.arrays import defined


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Return a table's rows, with None for each number that is undefined."""
    return [{name: _plain(cell) for name, cell in row.items()} for row in frame.to_dict("records")]


def _plain(cell: Any) -> Any:
    is_undefined_range = isinstance(cell, list) and any(end != end for end in cell)
    return defined(cell) if isinstance(cell, float) else None if is_undefined_range else cell


def defined_by_name(values: pd.Series) -> dict[str, float | None]:
    return {name: defined(value) for name, value in values.items()}
