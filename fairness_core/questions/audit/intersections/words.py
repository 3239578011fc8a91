"""The rates where two attributes cross."""

from fairness_core.questions.audit.disparity.findings import rate_name
from fairness_core.questions.audit.intersections.charts import intersection_figure
from fairness_core.questions.audit.intersections.result import Intersections
from fairness_core.questions.audit.segments.words import cells_display
from fairness_core.questions.privacy import CROSSED
from fairness_core.render.parts import Chart, DrawnFromCells, Folded, Parts


def present_intersections(intersections: Intersections) -> Parts:
    alt = "The rate in each combination of two attributes"
    caption = f"Each cell has its {rate_name(intersections.audit)}, darker where it is higher."
    cells = intersections.cells.assign(**{CROSSED: True})
    return [
        f"The groups, crossed with {intersections.column}:",
        Chart(DrawnFromCells(intersection_figure, cells), alt, caption),
        Folded("As a table", [cells_display(cells, "Intersections", intersections.column)]),
    ]
