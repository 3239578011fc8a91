"""The disparity in each period."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairness_core.measure.disparity import FLAGGED, NOT_FLAGGED
from fairness_core.questions.audit.disparity.result import Audit
from fairness_core.render.charts import theme

_MOST_TICKS = 8


def trend_figure(by: pd.DataFrame, audit: Audit, measure: str, title: str) -> go.Figure:
    """Draw `measure` over time, with a line for each group in the periods when it can be judged."""
    values, traces = by["value"].unique(), []
    others = audit.cohort.others
    for group, offset in zip(others, np.linspace(-0.12, 0.12, len(others) + 2)[1:-1], strict=True):
        rows = by[by["group"] == audit.cohort.titles[group]]
        shown = rows[measure].where(rows["finding"].isin([FLAGGED, NOT_FLAGGED]))
        if shown.isna().all():
            continue
        trace = {
            "name": theme.label(audit.cohort.titles[group]),
            "mode": "lines+markers",
            "x": (np.arange(len(values)) + offset).tolist(),
            "y": shown.tolist(),
            "line": {"color": theme.color(group)},
            "marker": theme.marker(group),
            "hovertemplate": "%{y:.3f}",
        }
        if measure == "di":
            reach = {
                "array": (rows["di_high"] - shown).tolist(),
                "arrayminus": (shown - rows["di_low"]).tolist(),
            }
            trace["error_y"] = {**reach, "color": theme.faded(theme.color(group), 0.5), "width": 0}
        traces.append(trace)
    traces.append(theme.line([-0.4, len(values) - 0.6], [1, 1]))
    ticks = range(0, len(values), -(-len(values) // _MOST_TICKS))
    x = theme.axis(tickvals=list(ticks), ticktext=[theme.label(values[tick], 16) for tick in ticks])
    band = {"xref": "paper", "x0": 0, "x1": 1, "yref": "y", "y0": audit.screening.low, "y1": 1}
    shapes = [theme.band(0, 1) | band] if measure == "di" else []
    return theme.figure(traces, x=x, y=theme.axis(title), shapes=shapes, height=300)
