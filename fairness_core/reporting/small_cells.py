"""Keeping out of a report every figure that describes only a handful of applicants."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairness_core.data.cohort import Cohort
from fairness_core.measure.disparity import JUDGED, REFERENCE, TOO_FEW
from fairness_core.questions.privacy import CROSSED, handful, withheld_both_ways, withheld_cells
from fairness_core.render.display import Display, Field
from fairness_core.render.parts import Chart, DrawnFromCells, Parts, aside, in_one_column
from fairness_core.render.wording import ALL_GROUPS
from fairness_core.scenario import Screening

_WITHHELD = "–"
_CELL_KEYS = {"segment", "value"}  # a table with one of these has several rows for each group
_AGAINST_THE_REFERENCE = {"di", "denial_ratio"}


class Limits(NamedTuple):
    """The fewest applicants that a figure may describe, and the groups' sizes, by their titles."""

    fewest: int
    sizes: Mapping[str, float]
    private: Collection[str] = ()  # the rows that may show nothing but their size
    band: tuple[float, ...] = (0.8, 1.25)  # a DI outside it is flagged


def without_small_cells(parts: Parts, cohort: Cohort, fewest: int, screening: Screening) -> Parts:
    """Withhold each figure that has fewer than `fewest` applicants behind it, and say so."""
    if not fewest:
        return parts
    sizes = dict(zip(cohort.titles, cohort.sizes.tolist(), strict=True))
    private = [title for title, size in sizes.items() if size < fewest]
    if handful(cohort, fewest) is not None:  # a total less the other rows would show them
        private.append(ALL_GROUPS)
    band = screening.low, screening.high
    return withheld_from(parts, Limits(fewest, sizes | {ALL_GROUPS: cohort.size}, private, band))


def withheld_from(parts: Parts, limits: Limits) -> Parts:
    """Apply the limits to every table, and to every chart that is drawn from cells."""
    safe: Parts = []
    why = f"A dash is a figure that could single out an applicant among fewer than {limits.fewest}."
    for piece in in_one_column(parts):
        if isinstance(piece, Display) and (table := _withholding(piece, limits)):
            safe += [table, aside(why)]
        elif isinstance(piece, Chart) and isinstance(piece.drawing, DrawnFromCells):
            safe.append(replace(piece, drawing=_redrawn(piece.drawing, limits)))
        else:
            safe.append(piece)
    return safe


def _redrawn(drawing: DrawnFromCells, limits: Limits) -> DrawnFromCells:
    """Leave out of a chart the same cells as its table does."""
    keys = [key for key in ("n", "rate", *_AGAINST_THE_REFERENCE) if key in drawing.cells]
    figures = Display("", drawing.cells, [Field(key, key, "g") for key in keys])
    return replace(drawing, cells=(_withholding(figures, limits) or figures).frame)


def _withholding(table: Display, limits: Limits) -> Display | None:
    """Return the table with its small cells' figures blanked, or None if it has no such cells."""
    frame, fields, is_changed = table.frame.copy(), [], False
    for field in table.fields:
        is_withheld = _small_cells(table.frame, field, limits)
        if (is_withheld := is_withheld | _private_cells(table.frame, field, limits)).any():
            is_changed = True
            if field.spec is None:  # a note such as "all denied" says as much as a rate does
                frame[field.key] = frame[field.key].mask(
                    is_withheld, _WITHHELD if field.key == "finding" else TOO_FEW
                )
            else:
                keys = [field.key, *(f"{field.key}_{end}" for end in ("low", "high"))]
                keys = [key for key in keys if key in frame]
                frame[keys] = frame[keys].astype(float).mask(is_withheld, axis=0)
                field = replace(field, blank=_WITHHELD, optional=False)
        fields.append(field)
    return Display(table.title, frame, fields) if is_changed else None


def _private_cells(frame: pd.DataFrame, field: Field, limits: Limits) -> pd.Series:
    """Mark a private group's figures. Even a count of its loans says how many were approved."""
    if "group" not in frame or field.spec is None:
        return pd.Series(False, frame.index)
    is_size = field.key == "n" and frame["n"] == frame["group"].map(limits.sizes)
    return frame["group"].isin(limits.private) & np.logical_not(is_size)


def _small_cells(frame: pd.DataFrame, field: Field, limits: Limits) -> pd.Series:
    """Mark the rows in which a field must be withheld.

    These have too few applicants behind them, or would let a reader work out a figure
    that does.
    """
    is_small = pd.Series(False, frame.index)
    if field.key == "finding" and _CELL_KEYS & set(frame) and {"di", "rate"} <= set(frame):
        return _small_cells(frame, Field("di", "", "g"), limits) & _is_a_close_call(frame, limits)
    if field.key == "n" or (field.spec is None and field.key != "note"):
        return is_small
    behind = frame.get(field.applicants) if isinstance(field.applicants, str) else field.applicants
    for sizes in frame.get("n"), behind:
        is_small |= pd.Series(sizes, frame.index, float).between(
            0, limits.fewest, inclusive="neither"
        )
    if not (_CELL_KEYS & set(frame) and {"group", "n"} <= set(frame)):
        return is_small
    is_small |= withheld_cells(frame, limits.sizes, limits.fewest)
    if CROSSED in frame:  # the second attribute's totals are shown too, without private groups
        counted = frame[~frame["group"].isin(limits.private)]
        covered = withheld_both_ways(counted, is_small[counted.index], limits.fewest)
        is_small |= covered.reindex(frame.index, fill_value=False)
    if field.key in _AGAINST_THE_REFERENCE:  # a ratio would give the reference's cell away
        segment, is_reference = frame[min(_CELL_KEYS & set(frame))], frame["finding"] == REFERENCE
        # A reference that is too small to judge is not marked as one, so it may be any small cell.
        may_be_reference = is_reference | ~is_reference.groupby(segment).transform("any")
        is_small |= (is_small & may_be_reference).groupby(segment).transform("any")
    return is_small


def _is_a_close_call(cells: pd.DataFrame, limits: Limits) -> pd.Series:
    """Mark the findings that a few applicants could turn, and that so hint at a withheld count."""
    favorable = (cells["n"] * cells["rate"]).where(cells["finding"].isin([*JUDGED, REFERENCE]))
    of_reference = favorable.where(cells["finding"] == REFERENCE)
    segment = cells[min(_CELL_KEYS & set(cells))]
    leeway = limits.fewest / np.fmin(favorable, of_reference.groupby(segment).transform("max"))
    nearest = np.min([np.abs(cells["di"] / end - 1) for end in limits.band], axis=0)
    return cells["finding"].isin(JUDGED) & (nearest < leeway)
