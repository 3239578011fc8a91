"""ROC curves and the accuracy-fairness frontier."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairness_core.charts import theme
from fairness_core.measure.confusion import Confusion


@dataclass(frozen=True, eq=False)
class Series:
    """One method's points: a frame with `gap`, `accuracy` and `trivial`, and a name for each."""

    name: str
    points: pd.DataFrame
    settings: Sequence[str]
    color: str
    symbol: str = "circle"
    size: int = 6
    shown_whole: bool = True  # False for a curve that runs far down, to denying everyone


def roc_figure(curves: Confusion, titles: Sequence[str], dash: str = "solid") -> go.Figure:
    """`curves` holds every group's results along a run of thresholds."""
    traces = [theme.line([0, 1], [0, 1], theme.GRID, "solid")]
    for group, title in enumerate(titles):
        points = np.column_stack([curves.fpr[:, group], curves.tpr[:, group]])
        if not np.isnan(points).any():
            x, y = np.unique(np.vstack([(0, 0), points.round(4), (1, 1)]), axis=0).T.tolist()
            name = theme.label(title)
            traces.append(theme.line(x, y, theme.color(group), dash, name=name, showlegend=True))
    return theme.figure(
        traces,
        x=theme.axis("False positive rate (FPR)", range=[-0.02, 1.02], tickformat=".0%"),
        y=theme.axis("True positive rate (TPR)", range=[-0.02, 1.02], tickformat=".0%"),
    )


def frontier_figure(
    series: Sequence[Series], gap_name: str, accuracy_name: str, floor: float
) -> go.Figure:
    """Accuracy against the gap. The axis reaches down to `floor`, what needs no model at all."""
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": theme.label(one.name),
            "x": one.points["gap"].tolist(),
            "y": one.points["accuracy"].tolist(),
            "text": [
                theme.label(setting) + " (trivial)" * trivial
                for setting, trivial in zip(one.settings, one.points["trivial"], strict=True)
            ],
            "line": {"color": one.color, "width": 1.5},
            "marker": {
                "color": one.color,
                "size": one.size,
                "symbol": [one.symbol + "-open" * trivial for trivial in one.points["trivial"]],
            },
            "hovertemplate": "%{text}<br>gap %{x:.1%}, accuracy %{y:.1%}<extra></extra>",
        }
        for one in series
    ]
    points = pd.concat([one.points for one in series]).dropna(subset=["gap", "accuracy"])
    widest = max(points["gap"].max(), 0.02) if len(points) else 1.0
    best = points["accuracy"].max() if len(points) else 1.0
    worst = [one.points["accuracy"].min() for one in series if one.shown_whole]
    lowest = np.nanmin([floor, best - 0.02, *worst])
    pad = (best - lowest) * 0.1
    return theme.figure(
        traces,
        x=theme.axis(gap_name, range=[-0.03 * widest, 1.08 * widest], tickformat=".1~%"),
        y=theme.axis(accuracy_name, range=[lowest - pad, best + pad], tickformat=".1~%"),
    )
