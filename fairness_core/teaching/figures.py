"""The figures that a lesson can show, by name. Each is the one that a page draws."""

from collections.abc import Callable
from typing import Literal

import pandas as pd
import plotly.graph_objects as go

from fairness_core.evaluation.evaluation import judge_all
from fairness_core.evaluation.summaries import summary
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit.disparity.charts import forest_figure
from fairness_core.questions.audit.disparity.result import audit_of_outcomes
from fairness_core.questions.audit.estimates.result import require_check
from fairness_core.questions.audit.estimates.words import check_chart
from fairness_core.questions.audit.overview.charts import frequency_figure
from fairness_core.questions.audit.overview.result import frequencies
from fairness_core.questions.compare.fixes.charts import pairwise_figure
from fairness_core.questions.compare.fixes.result import compare_fixes
from fairness_core.questions.compare.fixes.words import fixes_figure
from fairness_core.questions.compare.reweighing.result import reweighing_stages
from fairness_core.questions.compare.reweighing.words import reweighing_figure
from fairness_core.questions.deeper.calibration.charts import impossibility_figure
from fairness_core.questions.deeper.calibration.result import check_calibration
from fairness_core.questions.deeper.calibration.words import calibration_figure
from fairness_core.questions.deeper.stakeholders.charts import approvals_figure, payoffs_figure
from fairness_core.questions.deeper.stakeholders.result import Stakeholders, bargain
from fairness_core.questions.deeper.stakeholders.words import named_choices
from fairness_core.questions.explore.frontier.axes import axes_for, frontier_for
from fairness_core.questions.explore.frontier.words import tradeoff_figure
from fairness_core.render.charts import bars, theme
from fairness_core.render.charts.tradeoffs import Series
from fairness_core.render.display import Display, Field
from fairness_core.teaching import impossibility, textbook

FigureName = Literal[
    "rates", "thresholds", "frontier", "fixes", "pairwise", "reliability", "impossibility",
    "payoffs", "justice", "forest", "frequencies", "reweighing", "textbook", "estimates",
]  # fmt: skip


def _frontier(analysis: Analysis) -> go.Figure:
    numbers = summary(analysis.current, judge_all([analysis.current]), analysis.scenario.payoffs)
    numbers["auc"] = analysis.current.counts().overall_auc()
    now = Series("Now", numbers, ["now"], theme.WARNING, "star", 18)
    return tradeoff_figure(frontier_for(analysis, analysis.baseline), axes_for(analysis), [now])


def _payoffs(stakeholders: Stakeholders) -> go.Figure:
    return payoffs_figure(stakeholders, named_choices(stakeholders, ("unruled", "lender")))


def _justice(stakeholders: Stakeholders) -> go.Figure:
    return approvals_figure(stakeholders, named_choices(stakeholders, ("utilitarian", "rawlsian")))


def _textbook_display(table: pd.DataFrame, penalty: float) -> Display:
    """Return the textbook solver's table, with the row of the current penalty marked."""
    fields = [
        Field("penalty", "Lambda"),
        Field("accuracy", "Chapter's accuracy", ".4f"),
        Field("gap", "Chapter's approval gap", ".6f"),
        Field("objective", "Chapter's objective", ".5f"),
        Field("best_objective", "Best objective", ".5f"),
    ]
    marked = [f"{value:g} ◀" if value == penalty else f"{value:g}" for value in table["penalty"]]
    return Display("Textbook", table.assign(penalty=marked), fields)


FIGURES: dict[FigureName, Callable[[Analysis], go.Figure | Display]] = {
    "rates": lambda analysis: bars.rates_figure(analysis.current),
    "thresholds": lambda analysis: bars.thresholds_figure(analysis.current),
    "frontier": _frontier,
    "fixes": lambda analysis: fixes_figure(compare_fixes(analysis), axes_for(analysis)),
    "pairwise": lambda analysis: pairwise_figure(
        analysis.current.result().rate, analysis.study.cohort.titles
    ),
    "reliability": lambda analysis: calibration_figure(check_calibration(analysis.current)),
    "impossibility": lambda analysis: impossibility_figure(
        impossibility.gaps_by_shift(analysis.scenario.toy), analysis.scenario.toy.shift
    ),
    "payoffs": lambda analysis: _payoffs(bargain(analysis)),
    "justice": lambda analysis: _justice(bargain(analysis)),
    "forest": lambda analysis: forest_figure(audit_of_outcomes(analysis.study)),
    "frequencies": lambda analysis: frequency_figure(frequencies(analysis)),
    "reweighing": lambda analysis: reweighing_figure(reweighing_stages(analysis)),
    "estimates": lambda analysis: check_chart(require_check(analysis)).figure,
    "textbook": lambda analysis: _textbook_display(
        textbook.solver_table(), analysis.current.penalty
    ),
}
