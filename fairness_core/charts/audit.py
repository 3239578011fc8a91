"""The charts of an audit."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairness_core.auditing import Audit
from fairness_core.charts import theme

_SHADES = [[0, "#F3F8FB"], [1, "#7DB9E0"]]  # pale enough for dark text in either theme
_INK = "#1A1A1A"


def rows_axis(labels: Sequence[str], width: int = 30) -> dict[str, Any]:
    """Rows by position, so that a label such as "5" or "2020-01" stays a label."""
    ticks: dict[str, Any] = {
        "tickvals": list(range(len(labels))),
        "ticktext": [theme.label(one, width) for one in labels],
    }
    return theme.axis(**ticks, range=[len(labels) - 0.5, -0.5], showgrid=False)


def rows_height(rows: int, each: int = 38) -> int:
    return 100 + each * rows


def forest_figure(audit: Audit) -> go.Figure:
    """DI against the screening band and SPD against zero, each with its 95% interval."""
    table, band, traces = audit.table(), audit.screening, []
    for at, group in enumerate(table.to_dict("records")):
        marker = theme.marker(at, 11)
        marker["symbol"] += "" if audit.compared[at] else "-open"
        for name, axis in ("di", "x"), ("spd", "x2"):
            ends = [group[f"{name}_low"], group[f"{name}_high"]]
            traces.append(theme.line(ends, [at, at], theme.color(at), "solid", xaxis=axis))
            point = {"x": [group[name]], "y": [at], "marker": marker, "xaxis": axis}
            traces.append({"mode": "markers", "hovertemplate": "%{x:.3f}<extra></extra>", **point})
    judged = table[audit.compared] if audit.compared.any() else table
    impacts = np.append(judged[["di_low", "di", "di_high"]], [band.low, band.high])
    low, high = np.nanmin(impacts), np.nanmax(impacts[np.isfinite(impacts)])
    everything = {"yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    guide = {"type": "line", "line": {"color": theme.NEUTRAL, "width": 1}, **everything}
    return theme.figure(
        traces,
        x=theme.axis(
            "Ratio to the reference (DI), and the band",
            domain=[0, 0.55],
            range=[low - 0.06, high + 0.06],
        ),
        y=rows_axis(audit.cohort.titles),
        xaxis2=theme.axis("Difference (SPD)", domain=[0.62, 1], anchor="y"),
        shapes=[
            theme.band(band.low, band.high),
            {"x0": 1, "x1": 1, **guide},
            {"x0": 0, "x1": 0, "xref": "x2", **guide},
        ],
        showlegend=False,
        height=rows_height(len(table)),
    )


def frequency_figure(counts: pd.DataFrame) -> go.Figure:
    """Each group's applicants, divided among the outcome's own categories."""
    shares = counts.to_numpy() / counts.to_numpy().sum(axis=1, keepdims=True)
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": theme.label(name),
            "x": shares[:, at].tolist(),
            "y": list(range(len(counts))),
            "marker": {"color": theme.CATEGORY_COLORS[at % len(theme.CATEGORY_COLORS)]},
            "text": [f"{share:.0%}" * int(share >= 0.05) for share in shares[:, at]],
            "textposition": "inside",
            "insidetextanchor": "middle",
            "hovertemplate": "%{x:.1%}",
        }
        for at, name in enumerate(counts.columns)
    ]
    x = theme.axis("Share of the group", range=[0, 1], tickformat=".0%")
    height = rows_height(len(counts)) + 30
    return theme.figure(traces, x=x, y=rows_axis(counts.index), barmode="stack", height=height)


def heat_figure(values: pd.DataFrame, texts: np.ndarray) -> go.Figure:
    """A matrix with its text in each cell. A NaN is left unshaded."""
    grid = {"type": "heatmap", "xgap": 3, "ygap": 3, "showscale": False, "hoverinfo": "skip"}
    plain = [[0, "#E4E4E4"], [1, "#E4E4E4"]]
    words = {
        "text": texts.tolist(),
        "texttemplate": "%{text}",
        "textfont": {"color": _INK, "size": 13},
    }
    traces = [
        {**grid, "z": np.ones(values.shape).tolist(), "colorscale": plain},
        {**grid, "z": values.to_numpy().tolist(), "colorscale": _SHADES, **words},
    ]
    columns = rows_axis(values.columns, 18) | {
        "side": "top",
        "range": [-0.5, values.shape[1] - 0.5],
    }
    return theme.figure(
        traces, x=columns, y=rows_axis(values.index), height=rows_height(len(values), 54)
    )


def intersection_figure(cells: pd.DataFrame) -> go.Figure:
    """From `strata.segment_table`: rates by group and second attribute, small cells marked."""
    shape = cells["segment"].nunique(), -1
    texts = [
        ""
        if not cell.n
        else f"<b>{cell.rate:.1%}</b><br>n = {cell.n:,.0f}" + ", too few rows" * cell.small
        for cell in cells.itertuples()
    ]
    rates = cells["rate"].mask(cells["small"]).to_numpy().reshape(shape).T
    values = pd.DataFrame(rates, cells["group"].unique(), cells["segment"].unique())
    return heat_figure(values, np.reshape(texts, shape).T)


def segments_figure(cells: pd.DataFrame) -> go.Figure:
    """From `strata.segment_table`: each group's rate in each segment. Small cells are hollow."""
    labels, traces = cells["segment"].unique(), []
    for at, (title, own) in enumerate(cells.groupby("group", sort=False)):
        marker = theme.marker(at, 11)
        marker["symbol"] = [marker["symbol"] + "-open" * small for small in own["small"]]
        points = {
            "x": own["rate"].tolist(),
            "y": list(range(len(own))),
            "customdata": own["n"].tolist(),
        }
        hover = "%{x:.1%} of %{customdata:,}"
        traces.append(
            {
                "mode": "markers",
                "name": theme.label(title),
                "marker": marker,
                "hovertemplate": hover,
                **points,
            }
        )
    y = rows_axis(labels) | {"showgrid": True}
    return theme.figure(
        traces,
        x=theme.axis("Rate", tickformat=".0%"),
        y=y,
        height=rows_height(len(labels), 34) + 30,
    )


def proxies_figure(strengths: pd.DataFrame) -> go.Figure:
    bars = {
        "group_auc": ("Predicts the group", theme.WARNING),
        "outcome_auc": ("Predicts the outcome", theme.NEUTRAL),
    }
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "base": 0.5,
            "x": (strengths[key] - 0.5).clip(lower=0).tolist(),
            "y": list(range(len(strengths))),
            "marker": {"color": color},
            "hoverinfo": "skip",
        }
        for key, (name, color) in bars.items()
    ]
    x = theme.axis("AUC of the feature alone (0.5 is a coin toss)")
    return theme.figure(
        traces, x=x, y=rows_axis(strengths["feature"]), height=rows_height(len(strengths), 34)
    )
