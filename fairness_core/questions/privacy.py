"""Which figures a report must withhold, so that no applicant's result can be worked out from it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fairness_core.base.arrays import Bools
from fairness_core.data.cohort import Cohort
from fairness_core.evaluation.study import Study
from fairness_core.measure.bands import FEWEST_IN_A_BAND

CROSSED = "is_crossed"  # a column that marks a table of one attribute's groups by another's


def fewest_shown(study: Study) -> int:
    """Return the fewest applicants that a report's figure may describe. Built-in data has none."""
    if study.table.origin.is_built_in:
        return 0
    return min(FEWEST_IN_A_BAND, study.screening.min_group_size)


def private_groups(cohort: Cohort, fewest: int) -> tuple[str, ...]:
    """Return the names of the recorded groups that are too small to show."""
    is_small = (cohort.sizes < fewest) & (not cohort.is_estimated)
    return tuple(cohort.groups[group] for group in np.flatnonzero(is_small))


def has_few_blanks(cohort: Cohort, fewest: int) -> bool:
    """Say whether the applicants with no group are too few to show."""
    return 0 < cohort.ungrouped[1] < fewest and not cohort.is_estimated


def handful(cohort: Cohort, fewest: int) -> Bools | None:
    """Mark the groups that are too small to show, if together they are still too few.

    An overall figure less those of the other groups would give their results away.
    """
    is_small = cohort.sizes < fewest
    is_handful = 0 < cohort.sizes[is_small].sum() < FEWEST_IN_A_BAND
    return is_small if is_handful and not cohort.is_estimated else None


def withheld_cells(cells: pd.DataFrame, group_sizes: Mapping[str, float], fewest: int) -> pd.Series:
    """Mark the cells to withhold, in a table with several rows of `n` applicants for each `group`.

    A group's total less its other cells would give a small cell away. So its smallest cells go,
    until they and any few of its applicants who are in no cell make up `fewest`.
    """
    in_order = cells["n"][cells["n"] > 0].sort_values(kind="stable")
    listed = cells["n"].groupby(cells["group"]).transform("sum")
    unlisted = (cells["group"].map(group_sizes).astype(float) - listed).round()
    unlisted = unlisted.where(unlisted.between(0, fewest, inclusive="neither"), 0)
    smaller = in_order.groupby(cells["group"]).cumsum() - in_order + unlisted
    is_withheld = [sizes.between(0, fewest, inclusive="neither") for sizes in (cells["n"], smaller)]
    return is_withheld[0] | is_withheld[1]


def withheld_both_ways(cells: pd.DataFrame, is_withheld: pd.Series, fewest: int) -> pd.Series:
    """Withhold more cells, in a table whose totals are known by `group` and by `segment`.

    Each row and column that hides anything ends up hiding two cells, and `fewest` applicants.
    """
    hidden = is_withheld & (cells["n"] > 0)
    filled = cells[cells["n"] > 0]
    lines = [line for key in ("group", "segment") for _, line in filled.groupby(key)["n"]]
    while exposed := [line for line in lines if _needs_cover(line, hidden, fewest)]:
        hidden[exposed[0][~hidden].idxmin()] = True
    return hidden


def _needs_cover(line: pd.Series, hidden: pd.Series, fewest: int) -> bool:
    """Say whether a row or column hides too little, and has another cell that it could hide."""
    sizes = line[hidden]
    return 0 < sizes.size < line.size and (sizes.size < 2 or sizes.sum() < fewest)


def concealing_decimals(favorable: float) -> int:
    """Return the decimals at which a ratio of rates hides one applicant among this many favorable.

    One applicant moves each side of the ratio by about 1 / `favorable`.
    """
    return int(np.clip(np.log10(max(favorable, 1) / 2), 0, 2))
