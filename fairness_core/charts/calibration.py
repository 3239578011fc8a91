"""Reliability curves, and the impossibility theorem."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairness_core.arrays import Bools
from fairness_core.charts import theme
from fairness_core.scorecard import QUESTIONS

_FEWEST_DRAWN = 15
_CRITERION_LINES = {
    "parity": ("#8A6FD1", "solid"),
    "odds": ("#009E73", "dash"),
    "calibration": ("#D55E00", "dashdot"),
}


def reliability_figure(bins: pd.DataFrame, shown: Bools) -> go.Figure:
    """From `Reliability.table`. A calibrated score lies on the diagonal."""
    is_probability = bins["predicted"].notna().all()
    traces = [theme.line([0, 1], [0, 1])] if is_probability else []
    # A handful of applicants in a bin would draw only noise.
    drawn = bins[shown[bins["index"]] & (bins["n"] >= min(_FEWEST_DRAWN, bins["n"].median()))]
    for index, own in drawn.groupby("index"):
        errors = {
            "array": (own["observed_high"] - own["observed"]).tolist(),
            "arrayminus": (own["observed"] - own["observed_low"]).tolist(),
        }
        traces.append(
            {
                "mode": "lines+markers",
                "name": theme.label(own["group"].iloc[0], 24),
                "x": own["predicted" if is_probability else "score"].tolist(),
                "y": own["observed"].tolist(),
                "customdata": own["n"].tolist(),
                "marker": theme.marker(index),
                "line": {"color": theme.color(index), "width": 1.5},
                "error_y": {**errors, "color": theme.faded(theme.color(index), 0.45), "width": 0},
                "hovertemplate": "%{y:.1%} of %{customdata:,}",
            }
        )
    shares = {"range": [-0.02, 1.02], "tickformat": ".0%"}
    x = (
        theme.axis("The chance that the score states", **shares)
        if is_probability
        else theme.axis("Score")
    )
    return theme.figure(
        traces, x=x, y=theme.axis("Observed favorable rate", **shares), legend=theme.LEGEND_BESIDE
    )


def impossibility_figure(gaps: pd.DataFrame, shift: float) -> go.Figure:
    """Each criterion's gap as B's scores are shifted. They reach zero in different places."""
    traces, width = [], {"width": 2.5}
    for key, (color, dash) in _CRITERION_LINES.items():
        curve = theme.line(
            gaps.index.tolist(), gaps[key].tolist(), name=QUESTIONS[key][0], showlegend=True
        )
        traces.append(curve | {"line": {"color": color, "dash": dash, **width}})
        here = {"x": [shift], "y": [np.interp(shift, gaps.index, gaps[key])]}
        traces.append(
            {
                "mode": "markers",
                "marker": {"color": color, "size": 13},
                "showlegend": False,
                "hoverinfo": "y",
                **here,
            }
        )
    lows = [
        min(gaps.index[gaps[key] <= gaps[key].min() + 1e-6], key=abs) for key in _CRITERION_LINES
    ]
    now = {
        "type": "line",
        "x0": shift,
        "x1": shift,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "layer": "below",
    }
    return theme.figure(
        traces,
        x=theme.axis(
            "Shift in group B's scores (log-odds)",
            range=[min(*lows, shift) - 1, max(*lows, shift) + 1],
        ),
        y=theme.axis("Gap", range=[-0.02, 0.62], tickformat=".0%"),
        shapes=[{**now, "line": {"color": theme.NEUTRAL, "width": 1}}],
    )
