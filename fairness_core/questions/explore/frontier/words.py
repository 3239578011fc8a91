"""The accuracy-fairness frontier, as a chart and as tables."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd
import plotly.graph_objects as go

from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.study import Study
from fairness_core.questions import law
from fairness_core.questions.explore.frontier.result import Frontier
from fairness_core.render import wording
from fairness_core.render.charts.tradeoffs import Scale, Series, frontier_figure
from fairness_core.render.display import Display, Field
from fairness_core.render.fields import APPROVED, AUC, GROUP_AUC, NOTE, PROFIT, WORST_DI
from fairness_core.render.parts import Parts
from fairness_core.render.swap_words import range_fields, risks_in_words, with_ranges
from fairness_core.render.wording import rule_in_words
from fairness_core.scenario import Axes, Option


class MethodLook(NamedTuple):
    """How a method of closing the gap is named in tables and drawn in charts."""

    name: str
    uses_attribute: str
    setting: Callable[[Any], str]
    color: str
    symbol: str
    size: int = 6
    shown_whole: bool = True  # False for a curve that can run far down


METHOD_LOOKS = {
    "none": MethodLook("No fix", "nowhere", lambda _: "the baseline", "#D55E00", "star", 13),
    "reweighing": MethodLook(
        "Reweighing",
        "in training",
        lambda _: "weights by group and outcome",
        "#CC79A7",
        "square",
        13,
    ),
    "penalty": MethodLook("Penalty", "in training", "lambda {:g}".format, "#8A6FD1", "circle"),
    "thresholds": MethodLook(
        "Thresholds by group",
        "in the decision",
        lambda gap: f"training gap up to {100 * gap:.4g} points",
        "#009E73",
        "diamond",
    ),
    "shared": MethodLook(
        "Moving the one cutoff",
        "to pick the threshold",
        "threshold {:.4g}".format,
        "#8C8C8C",
        "circle",
        4,
    ),
    "dropping": MethodLook(
        "Drop proxies",
        "to pick the features",
        lambda names: f"without {', '.join(names)}",
        "#B8A800",
        "triangle-up",
        shown_whole=False,
    ),
}


def method_series(frontier: Frontier) -> list[Series]:
    """Return a chart series for each method of fixing the gap. The last is drawn on top."""
    series = []
    for method, look in reversed(METHOD_LOOKS.items()):
        if method != "shared" and len(
            points := frontier.points[frontier.points["method"] == method]
        ):
            settings, style = list(map(look.setting, points["setting"])), look[3:]
            series.append(Series(look.name, points, settings, *style))
    return series


def option_at(frontier: Frontier, trace: int, point: int) -> Option:
    """Return the option behind a clicked point of `tradeoff_figure`."""
    return method_series(frontier)[trace].points["option"].iloc[point]


def scales(start: Evaluation, axes: Axes) -> tuple[Scale, Scale]:
    """Return the frontier's x scale, for disparity, and its y scale, for performance."""
    gap = wording.capitalized(wording.CRITERIA[start.criterion].meaning)
    metric = wording.metric_name(axes.merit, start.study.roles)
    x = {
        "gap": Scale("gap", f"{gap} (points)", ".1f", times=100, ideal=0),
        "di": Scale("di", "Approval ratio (DI), lower rate over higher", ".3f", ideal=1),
    }
    y = {
        "accuracy": Scale("accuracy", metric, ".1%", ".1~%"),
        "auc": Scale("auc", metric, ".3f"),
        "profit": Scale("profit", metric, ",.0f", ".3~s"),
    }
    # The denied risk moves every option's accuracy together, by far more than a fix does.
    if start.study.denied_risks:
        y["accuracy"] = Scale("accuracy_change", "Change in accuracy (points)", ".2f", times=100)
        y["profit"] = Scale("profit_change", "Change in profit", ",.0f", ".3~s")
    return x[axes.disparity], y[axes.merit or "accuracy"]


def tradeoff_figure(frontier: Frontier, axes: Axes, marks: Sequence[Series] = ()) -> go.Figure:
    """Draw performance against disparity for every method.

    Any `marks` take the place of the star for no fix.
    """
    series = [
        curve
        for curve in method_series(frontier)
        if not marks or curve.name != METHOD_LOOKS["none"].name
    ]
    return frontier_figure([*series, *marks], *scales(frontier.start, axes))


def about_the_bands(study: Study) -> str:
    """Say what the frontier's shaded bands are, or return "" if it has none."""
    if not study.denied_risks:
        return ""
    return f"Changes are from no fix. Each band shows its curve at {risks_in_words(study)}."


def unmet_gaps_note(max_gaps: Sequence[float], by_group: pd.DataFrame) -> str:
    """Say which of the gaps that were asked for have no thresholds."""
    if not (unmet := [f"{gap:g}" for gap in max_gaps if gap not in set(by_group["max_gap"])]):
        return ""
    return (
        f"A gap of {' or '.join(unmet)} cannot be met while approving the baseline's share of "
        "applicants, because tied scores or a small group leave no such thresholds. To let the "
        "share change, choose the most accurate cutoffs."
    )


def frontier_tables(by_penalty: pd.DataFrame, by_group: pd.DataFrame, study: Study) -> Parts:
    """Show `penalty_table` and `thresholds_table`, leaving out either if it is empty."""
    parts: Parts = [_penalty_display(by_penalty, study)] if len(by_penalty) else []
    if len(by_group):
        parts += [_thresholds_display(by_group, study), law.PER_GROUP_CAUTION]
    return parts


def _penalty_display(frontier: pd.DataFrame, study: Study) -> Display:
    fields = [
        Field("lambda", "Lambda", "g"),
        Field("objective", "Objective", ".7f", blank="", optional=True),
    ]
    last = [Field("changed", "Decisions changed", ".1%", optional=True), GROUP_AUC]
    title = "Penalty (uses the attribute in training)"
    return _frontier_display(title, frontier, study, fields, last)


def _thresholds_display(frontier: pd.DataFrame, study: Study) -> Display:
    groups = study.cohort.groups
    frame = frontier.assign(rule=[rule_in_words(rule, groups) for rule in frontier["rule"]])
    fields = [Field("max_gap", "Max gap", "g"), Field("train_gap", "Training gap", ".4f")]
    title = "Thresholds by group (use the attribute in the decision)"
    return _frontier_display(title, frame, study, fields, [Field("rule", "Thresholds")])


def _frontier_display(
    title: str, frontier: pd.DataFrame, study: Study, first: list[Field], last: list[Field]
) -> Display:
    """Tabulate a frontier's usual figures, between a method's own `first` and `last` columns."""
    fields = [*first, Field("gap", "Gap", ".4f"), WORST_DI]
    fields += [Field("accuracy", "Accuracy", ".2%", optional=True), AUC, APPROVED, PROFIT]
    notes = [_remarks(point) for point in frontier.to_dict("records")]
    frame = with_ranges(frontier).assign(note=notes)
    return Display(title, frame, [*fields, *range_fields(study), NOTE, *last])


def _remarks(point: Mapping[str, Any]) -> str:
    """List a point's cautions: that it is trivial, is a constant model, or did not converge."""
    applies = {
        "trivial": point["trivial"],
        "constant model": point.get("flat"),
        "not converged": not point.get("converged", True),
    }
    return ", ".join(wording.those_that_apply(applies))
