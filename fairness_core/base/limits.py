"""Sizes past which input is refused. docs/data.md states them for users.

The limit on uploads is in .streamlit/config.toml.
"""

from fairness_core.base.errors import InputError

UNPACKED_BYTES = 32 * 2**30
WORKBOOK_UNPACKED_BYTES = 2 * 2**30
LINE_CHARACTERS = 4_000_000
COLUMNS = 2_000
GROUPS = 50
CATEGORY_LEVELS = 250
CONTROL_TERMS = 600
APPLICANTS = 999_999_999
SIMULATED_ROWS = 5_000_000
PERIODS = 250
RANKED_FACTORS = 6
WORKBOOK_PAIRS = 100_000
COUNT_ROWS = 5_000_000
PINS = 12
STUDENTS = 500
SCENARIO_BYTES = 1_000_000


def check_columns(count: int) -> None:
    if count > COLUMNS:
        raise InputError(
            f"The file has {count:,} columns, and the limit is {COLUMNS:,}. "
            "Keep only the columns you need."
        )
