"""Charts that set the fixes, and the parties' choices, side by side."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairness_core import wording
from fairness_core.analysis import Analysis
from fairness_core.charts import theme
from fairness_core.charts.tradeoffs import Series, frontier_figure
from fairness_core.comparison import METHODS, Comparison, Option
from fairness_core.stakeholders import Stakeholders

_CHOICE_STYLES = {
    "Lender, with no rule": ("#D55E00", "star-open"),
    "Lender": ("#D55E00", "star"),
    "Regulator": ("#8C8C8C", "hexagon"),
    "Utilitarian": ("#009E73", "circle-open"),
    "Rawlsian": ("#CC79A7", "square-open"),
    "Nash bargaining": ("#8A6FD1", "diamond-open"),
}
_PARETO = "#8A6FD1"


def tradeoff_figure(analysis: Analysis, series: list[Series]) -> go.Figure:
    total = analysis.judged.sizes.sum(axis=0)[:2]
    gap = wording.capitalized(wording.CRITERIA[analysis.scenario.model.criterion].meaning)
    accuracy = wording.words_for(analysis.scenario).accuracy
    return frontier_figure(series, gap, accuracy, total.max() / total.sum())


def explore_series(analysis: Analysis) -> list[Series]:
    """One threshold, thresholds by group, and the penalty if the model takes one."""
    shared, own, path = (
        analysis.shared_frontier(60),
        analysis.threshold_frontier(),
        analysis.penalty_frontier(),
    )
    series = [
        _series("shared", shared, [f"threshold {at:.3g}" for at in shared["threshold"]]),
        _series("thresholds", own, [f"training gap up to {gap:.3g}" for gap in own["max_gap"]]),
    ]
    if len(path):
        series.append(_series("penalty", path, [f"lambda {at:g}" for at in path["lambda"]]))
    return series


def _series(key: str, points: pd.DataFrame, settings: list[str]) -> Series:
    method, size = (
        METHODS[key],
        4 if key == "shared" else 13 if key in ("none", "reweighing") else 6,
    )
    is_whole = key not in ("shared", "dropping")
    return Series(
        method.name, points, settings, method.color, method.symbol, size, shown_whole=is_whole
    )


def by_method(comparison: Comparison) -> list[list[Option]]:
    """The options in the order of `method_series`: by trace, then by point."""
    every = (
        [one for one in comparison.options if one.method == key] for key in list(METHODS)[::-1]
    )
    return [options for options in every if options]


def method_series(comparison: Comparison) -> list[Series]:
    return [
        _series(options[0].method, comparison.describe(options), [one.setting for one in options])
        for options in by_method(comparison)
    ]


def fixes_figure(comparison: Comparison) -> go.Figure:
    figure = tradeoff_figure(comparison.base, method_series(comparison))
    target = theme.band(0, comparison.base.scenario.target.max_gap)
    return figure.update_layout(shapes=[target], height=440, legend_traceorder="reversed")


def _choice_markers(game: Stakeholders, x: str, y: str, legend: bool) -> list[dict[str, Any]]:
    titles, traces = game.analysis.cohort.titles, []
    styles = {f"Best for {titles[at]}": (theme.color(at), theme.symbol(at)) for at in game.players}
    for row in game.table().to_dict("records"):
        color, symbol = (styles | _CHOICE_STYLES)[row["name"]]
        # Choices often coincide, so the hollow markers are large enough to ring the solid ones.
        is_hollow = symbol.endswith("-open")
        size = {"size": 20, "line": {"width": 2}} if is_hollow else {"size": 12}
        marker, name = {"color": color, "symbol": symbol, **size}, theme.label(row["name"], 26)
        point = {"x": [row[x]], "y": [row[y]], "hovertext": [name], "hoverinfo": "text"}
        traces.append(
            {"mode": "markers", "name": name, "marker": marker, "showlegend": legend, **point}
        )
    return traces


def _area(x: Any, y: Any, name: str, fill: str) -> dict[str, Any]:
    outline = {"mode": "lines", "line": {"width": 0}, "hoverinfo": "skip"}
    return {
        "x": list(x),
        "y": list(y),
        "name": name,
        "fill": "toself",
        "fillcolor": fill,
        **outline,
    }


def _around(values: pd.Series, margin: float) -> list[float]:
    pad = margin * (np.ptp(values) or abs(values.max()) or 1)
    return [values.min() - pad, values.max() + pad]


def payoffs_figure(game: Stakeholders) -> go.Figure:
    """Profit against the applicants' total value, close up around the choices."""
    free, ruled = game.outline(False), game.outline(True)
    edge = free[free["efficient"]]
    traces = [
        _area(free["welfare"], free["profit"], "Possible", theme.GRID),
        _area(
            ruled["welfare"], ruled["profit"], "Allowed by the rule", theme.faded("#009E73", 0.2)
        ),
        theme.line(
            edge["welfare"].tolist(),
            edge["profit"].tolist(),
            _PARETO,
            "solid",
            name="Pareto set",
            showlegend=True,
        ),
        *_choice_markers(game, "welfare", "profit", legend=True),
    ]
    return theme.figure(
        traces,
        x=theme.axis("Value to all applicants", range=_around(game.table()["welfare"], 0.25)),
        y=theme.axis("Lender's profit", range=_around(game.table()["profit"], 0.25)),
        legend=theme.LEGEND_BESIDE,
        height=420,
    )


def rates_figure(game: Stakeholders, group: int) -> go.Figure:
    """The reference's and one other group's approval rates: which are allowed, and efficient."""
    stakes, cohort = game.stakes, game.analysis.cohort
    gap = stakes.max_gap
    allowed = {
        "min-di": ([0, 1, 1, 0], [0, stakes.min_di, 1, 1]),
        "max-gap": ([0, gap, 1, 1, 1 - gap, 0], [0, 0, 1 - gap, 1, 1, gap]),
    }[stakes.rule]
    x, y = np.meshgrid(game.pareto_rates(cohort.reference), game.pareto_rates(group))
    dots = {"mode": "markers", "marker": {"color": _PARETO, "size": 3, "opacity": 0.45}}
    traces = [
        _area(*allowed, "Allowed by the rule", theme.faded("#009E73", 0.2)),
        theme.line([0, 1], [0, 1]),
        {"x": x.ravel().tolist(), "y": y.ravel().tolist(), "hoverinfo": "skip", **dots},
        *_choice_markers(game, f"rate {cohort.reference}", f"rate {group}", legend=False),
    ]
    axes = [
        theme.axis(
            theme.label(f"Approved: {cohort.titles[at]}", 50), range=[-0.02, 1.02], tickformat=".0%"
        )
        for at in (cohort.reference, group)
    ]
    return theme.figure(traces, x=axes[0], y=axes[1], showlegend=False, height=420)
