"""The figures that a lesson can show, by name. Each is the one that a page draws."""

from collections.abc import Callable
from typing import Literal

import plotly.graph_objects as go

from fairness_core import overview
from fairness_core.analysis import Analysis
from fairness_core.charts import (
    audit,
    bars,
    calibration,
    matrix,
    options,
    stakeholders,
    theme,
    tradeoffs,
)
from fairness_core.comparison import Comparison
from fairness_core.measure.calibration import reliability
from fairness_core.reweighing_stages import reweighing_stages
from fairness_core.stakeholders import RULED, UNRULED, Stakeholders
from fairness_core.tables.display import Display
from fairness_core.tables.textbook import textbook_display
from fairness_core.teaching import impossibility, textbook

FigureName = Literal[
    "rates", "thresholds", "frontier", "fixes", "pairwise", "reliability", "impossibility",
    "payoffs", "justice", "forest", "frequencies", "reweighing", "textbook",
]  # fmt: skip


def _frontier(analysis: Analysis) -> go.Figure:
    now = tradeoffs.Series(
        "Now", analysis.summary(analysis.result()), ["now"], theme.WARNING, "star", 18
    )
    return options.tradeoff_figure(analysis, [*options.explore_series(analysis.unmitigated()), now])


FIGURES: dict[FigureName, Callable[[Analysis], go.Figure | Display]] = {
    "rates": bars.rates_figure,
    "thresholds": bars.thresholds_figure,
    "frontier": _frontier,
    "fixes": lambda one: options.fixes_figure(Comparison(one)),
    "pairwise": lambda one: matrix.pairwise_figure(one.result().rate, one.cohort.titles),
    "reliability": lambda one: calibration.reliability_figure(
        reliability(one.counts(one.penalty)).table(one.cohort.titles), one.compared
    ),
    "impossibility": lambda one: calibration.impossibility_figure(
        impossibility.gaps_by_shift(one.scenario.toy), one.scenario.toy.shift
    ),
    "payoffs": lambda one: stakeholders.payoffs_figure(Stakeholders.of(one), (UNRULED, RULED)),
    "justice": lambda one: stakeholders.approvals_figure(
        Stakeholders.of(one), ("Utilitarian", "Rawlsian")
    ),
    "forest": lambda one: audit.forest_figure(one.audit_of_outcomes()),
    "frequencies": lambda one: audit.frequency_figure(overview.frequencies(one)),
    "reweighing": lambda one: tradeoffs.stages_figure(
        reweighing_stages(one).table, one.scenario.screening
    ),
    "textbook": lambda one: textbook_display(textbook.solver_table(), one.penalty),
}
