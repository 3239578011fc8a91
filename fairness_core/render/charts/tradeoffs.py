"""ROC curves and the accuracy-fairness frontier."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairness_core.base.arrays import Bools, Floats
from fairness_core.measure.confusion import Confusion
from fairness_core.render.charts import theme


@dataclass(frozen=True, eq=False)
class Series:
    """One method's points: a frame with a `summary` and `auc`, and a name for each.

    Those that a `chosen` column marks are drawn larger, with their intervals.
    """

    name: str
    points: pd.DataFrame
    settings: Sequence[str]
    color: str
    symbol: str = "circle"
    size: int = 6
    shown_whole: bool = True  # False for a curve that can run far down


@dataclass(frozen=True)
class Scale:
    """How one column of the points is drawn."""

    column: str
    title: str
    spec: str  # for a value
    ticks: str = ""
    times: float = 1
    least_span: float = 0.02  # so that noise does not fill the chart
    ideal: float | None = None  # for a disparity: no disparity, which is drawn at the left

    def of(self, points: pd.DataFrame) -> pd.Series:
        """Return this scale's column of the points, in the units in which it is drawn."""
        values = points[self.column]
        # A ratio is drawn as the lower rate over the higher, so that 1 is always an end.
        return self.times * (values.where(~(values > 1), 1 / values) if self.ideal else values)

    def shifts(self, points: pd.DataFrame) -> Floats | None:
        """Return what each denied risk adds, by point and risk, or None if it adds nothing."""
        name = f"{self.column.removesuffix('_change')}_shifts"
        return self.times * np.array(points[name].tolist()) if name in points else None

    def ends(self, points: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
        """Return each point's lowest and highest value over the denied risks."""
        values, shifts = self.of(points), self.shifts(points)
        if shifts is None or not len(points):
            return values, values
        return values + shifts.min(axis=1), values + shifts.max(axis=1)


def roc_figure(
    curves: Confusion, titles: Sequence[str], shown: Bools, dash: str = "solid"
) -> go.Figure:
    """Draw each shown group's ROC curve from `curves`, its results along a run of thresholds."""
    traces = [theme.line([0, 1], [0, 1], theme.GRID, "solid")]
    for group, title in enumerate(titles):
        # An estimated curve can double back. Sorting each coordinate mends that.
        points = np.sort(np.column_stack([curves.fpr[:, group], curves.tpr[:, group]]), axis=0)
        if shown[group] and not np.isnan(points).any():
            x, y = np.unique(np.vstack([(0, 0), points.round(4), (1, 1)]), axis=0).T.tolist()
            name = theme.label(title)
            traces.append(theme.line(x, y, theme.color(group), dash, name=name, showlegend=True))
    return theme.figure(
        traces,
        x=theme.axis("False positive rate (FPR)", range=[-0.02, 1.02], tickformat=".0%"),
        y=theme.axis("True positive rate (TPR)", range=[-0.02, 1.02], tickformat=".0%"),
    )


def frontier_figure(series: Sequence[Series], x: Scale, y: Scale) -> go.Figure:
    """Plot each method's performance against its disparity. Up and to the left is better."""
    values = f"{x.title}: %{{x:{x.spec}}}<br>{y.title}: %{{y:{y.spec}}}"
    traces: list[dict[str, Any]] = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": theme.label(method.name),
            "meta": method.symbol,
            "legendrank": -at,  # what is drawn on top is named first
            "x": x.of(method.points).tolist(),
            "y": y.of(method.points).tolist(),
            "text": list(map(_hover, method.settings, method.points.to_dict("records"))),
            "line": {"color": method.color, "width": 1.5},
            "marker": {
                "color": method.color,
                "line": {"color": method.color},
                "size": method.size,
                "opacity": 1,
                "symbol": [
                    theme.hollow_if(trivial, method.symbol) for trivial in method.points["trivial"]
                ],
            },
            "hovertemplate": f"%{{text}}<br>{values}<extra></extra>",
        }
        for at, method in enumerate(series)
    ]
    for trace, method in zip(traces, series, strict=True):
        if "chosen" in method.points:
            trace["marker"]["size"] = np.where(method.points["chosen"], 12, method.size).tolist()
            trace |= {"error_x": _error_bars(method, x), "error_y": _error_bars(method, y)}
    shown = pd.concat(
        [
            method.points if method.shown_whole else method.points.query("chosen")
            for method in series
        ]
    )
    # The bands come last, so that a clicked trace's number is still that of its series.
    traces += [_band(method, x, y) for method in series if _has_band(method, y)]
    return theme.figure(traces, x=_axis(x, shown), y=_axis(y, shown))


def _has_band(method: Series, y: Scale) -> bool:
    return len(method.points) > 1 and method.shown_whole and y.shifts(method.points) is not None


def _band(method: Series, x: Scale, y: Scale) -> dict[str, Any]:
    """Shade where a method's curve lies over the range of denied risks."""
    points = method.points.iloc[x.of(method.points).argsort(kind="stable")]
    along, (low, high) = x.of(points).tolist(), y.ends(points)
    return {
        "type": "scatter",
        "mode": "none",
        "x": along + along[::-1],
        "y": [*low, *high[::-1]],
        "fill": "toself",
        "fillcolor": theme.faded(method.color, 0.15),
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _hover(setting: str, point: Mapping[str, Any]) -> str:
    trivial = " (trivial)" if point["trivial"] else ""
    return f"{theme.label(setting + trivial, 60)}<br>Approved: {point['approval_rate']:.1%}"


def _axis(scale: Scale, points: pd.DataFrame) -> dict[str, Any]:
    """Return an axis that spans the points, starting from the ideal if it is a disparity's."""
    values = pd.concat(scale.ends(points)).dropna()
    low, high = (values.min(), values.max()) if len(values) else (0.0, 1.0)
    is_money = scale.column.startswith("profit")
    least = scale.least_span * (max(abs(high), 1) if is_money else scale.times)
    if scale.ideal is None:
        low = min(low, high - least)
        ends = [low - 0.1 * (high - low), high + 0.1 * (high - low)]
    else:
        reach = min(low - 1, -least) if scale.ideal else max(high, least)
        ends = [scale.ideal - 0.03 * reach, scale.ideal + 1.08 * reach]
    return theme.axis(scale.title, range=ends, tickformat=scale.ticks)


def _error_bars(series: Series, scale: Scale) -> dict[str, Any] | None:
    """Return error bars for the chosen points, or None if the column has no intervals."""
    if f"{(name := scale.column)}_low" not in series.points:
        return None
    points = scale.times * series.points[[name, f"{name}_low", f"{name}_high"]]
    points = points.where(series.points["chosen"])
    return {
        "array": (points[f"{name}_high"] - points[name]).tolist(),
        "arrayminus": (points[name] - points[f"{name}_low"]).tolist(),
        "color": theme.faded(series.color, 0.6),
        "thickness": 1,
        "width": 0,
    }
