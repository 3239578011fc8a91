"""The disparity at intersections, and within segments."""

import pandas as pd

from fairness_core.present import wording
from fairness_core.present.charts.audit import segments_figure
from fairness_core.present.charts.matrix import intersection_figure
from fairness_core.present.display import P_VALUE, Display, Field
from fairness_core.present.fields import FINDING, GROUP, NOTE, SIZE, noting_small
from fairness_core.present.parts import Chart, Folded, Parts
from fairness_core.topics.segments import Intersections, Segments


def present_intersections(found: Intersections) -> Parts:
    alt = "The rate in each combination of two attributes"
    caption = f"Each cell has its {wording.rate_name(found.audit)}, darker where it is higher."
    return [
        f"The groups, crossed with {found.column}:",
        Chart(intersection_figure(found.cells), alt, caption),
        Folded("As a table", [_cells_display(found.cells, "Intersections", found.column)]),
    ]


def present_segments(found: Segments) -> Parts:
    listed = found.cells["segment"].nunique()
    cut_short = f"These are the {listed} largest of {found.count:,} segments. Any summary uses all."
    return [
        f"Like for like, within segments of {found.column}:",
        "" if found.summary is None else _summary_display(found.summary),
        cut_short if listed < found.count else "",
        Chart(segments_figure(found.cells), "Each group's rate in each segment"),
        Folded("As a table", [_cells_display(found.cells, "Segments", found.column)]),
    ]


def _cells_display(frame: pd.DataFrame, title: str, heading: str) -> Display:
    fields = [Field("rate", "Rate", ".1%"), Field("di", "DI", ".3f"), FINDING]
    return Display(title, frame[frame["n"] > 0], [Field("segment", heading), GROUP, SIZE, *fields])


def _summary_display(frame: pd.DataFrame) -> Display:
    fields = [
        Field("di_pooled", "DI overall", ".3f"),
        Field("di_within", "DI within segments", ".3f", help="The Mantel-Haenszel ratio of rates"),
        Field("odds", "Common odds ratio", ".3f", ".3f"),
        Field("p_value", "p", P_VALUE, help="The Cochran-Mantel-Haenszel test"),
    ]
    return Display("Summary across segments", noting_small(frame), [GROUP, *fields, NOTE])
