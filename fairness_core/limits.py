"""Sizes past which input is refused. docs/data.md states them for users."""

UPLOAD_MEGABYTES = 1024
UNPACKED_BYTES = 32 * 2**30
WORKBOOK_UNPACKED_BYTES = 2 * 2**30
COLUMNS = 2_000
GROUPS = 50
CATEGORY_LEVELS = 250
MODEL_TERMS = 600
APPLICANTS = 999_999_999  # NumPy's hypergeometric draw, which splits weights, stops here
SIMULATED_ROWS = 5_000_000
COUNT_ROWS = 5_000_000
PINS = 12
SCENARIO_BYTES = 1_000_000
