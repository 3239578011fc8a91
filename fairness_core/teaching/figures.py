"""The figures that a lesson can show, by name. Each is the one that a page draws."""

from collections.abc import Callable
from typing import Literal

import pandas as pd
import plotly.graph_objects as go

from fairness_core.evaluation.summaries import summary
from fairness_core.present.calibration import calibration_figure
from fairness_core.present.charts import bars, theme
from fairness_core.present.charts.audit import forest_figure, frequency_figure
from fairness_core.present.charts.calibration import impossibility_figure
from fairness_core.present.charts.matrix import pairwise_figure
from fairness_core.present.charts.stakeholders import approvals_figure, payoffs_figure
from fairness_core.present.charts.tradeoffs import Series
from fairness_core.present.display import Display, Field
from fairness_core.present.estimates import check_chart
from fairness_core.present.fixes import fixes_figure
from fairness_core.present.frontier import tradeoff_figure
from fairness_core.present.reweighing import reweighing_figure
from fairness_core.present.stakeholders import named_choices
from fairness_core.teaching import impossibility, textbook
from fairness_core.topics.analysis import Analysis
from fairness_core.topics.axes import axes_for, frontier_for
from fairness_core.topics.calibration import check_calibration
from fairness_core.topics.disparity import audit_of_outcomes
from fairness_core.topics.estimates import require_check
from fairness_core.topics.fixes import compare_fixes
from fairness_core.topics.overview import frequencies
from fairness_core.topics.reweighing import reweighing_stages
from fairness_core.topics.stakeholders import Stakeholders, bargain

FigureName = Literal[
    "rates", "thresholds", "frontier", "fixes", "pairwise", "reliability", "impossibility",
    "payoffs", "justice", "forest", "frequencies", "reweighing", "textbook", "estimates",
]  # fmt: skip


def _frontier(analysis: Analysis) -> go.Figure:
    numbers = summary(analysis.current, analysis.current.result(), analysis.scenario.payoffs)
    numbers["auc"] = analysis.current.counts().overall_auc()
    now = Series("Now", numbers, ["now"], theme.WARNING, "star", 18)
    return tradeoff_figure(frontier_for(analysis, analysis.baseline), axes_for(analysis), [now])


def _payoffs(found: Stakeholders) -> go.Figure:
    return payoffs_figure(found, named_choices(found, ("unruled", "lender")))


def _justice(found: Stakeholders) -> go.Figure:
    return approvals_figure(found, named_choices(found, ("utilitarian", "rawlsian")))


def _textbook_display(table: pd.DataFrame, penalty: float) -> Display:
    fields = [
        Field("penalty", "Lambda"),
        Field("accuracy", "Chapter's accuracy", ".4f"),
        Field("gap", "Chapter's approval gap", ".6f"),
        Field("objective", "Chapter's objective", ".5f"),
        Field("best_objective", "Best objective", ".5f"),
    ]
    marked = [f"{one:g} ◀" if one == penalty else f"{one:g}" for one in table["penalty"]]
    return Display("Textbook", table.assign(penalty=marked), fields)


FIGURES: dict[FigureName, Callable[[Analysis], go.Figure | Display]] = {
    "rates": lambda one: bars.rates_figure(one.current),
    "thresholds": lambda one: bars.thresholds_figure(one.current),
    "frontier": _frontier,
    "fixes": lambda one: fixes_figure(compare_fixes(one), axes_for(one)),
    "pairwise": lambda one: pairwise_figure(one.current.result().rate, one.study.cohort.titles),
    "reliability": lambda one: calibration_figure(check_calibration(one.current)),
    "impossibility": lambda one: impossibility_figure(
        impossibility.gaps_by_shift(one.scenario.toy), one.scenario.toy.shift
    ),
    "payoffs": lambda one: _payoffs(bargain(one)),
    "justice": lambda one: _justice(bargain(one)),
    "forest": lambda one: forest_figure(audit_of_outcomes(one.study)),
    "frequencies": lambda one: frequency_figure(frequencies(one)),
    "reweighing": lambda one: reweighing_figure(reweighing_stages(one)),
    "estimates": lambda one: check_chart(require_check(one)).figure,
    "textbook": lambda one: _textbook_display(textbook.solver_table(), one.current.penalty),
}
