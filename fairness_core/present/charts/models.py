"""What drives a gap or one applicant's score, and who a challenger swaps in and out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairness_core.base.arrays import Floats
from fairness_core.present.charts import theme
from fairness_core.present.wording import number

_HELPS = "#009E73"
_TOTAL = "#5B7DB1"


def _bars(
    name: str, color: str, rows: Sequence[int], lengths: Floats, **more: Any
) -> dict[str, Any]:
    look = {"textposition": "outside", "cliponaxis": False, "hoverinfo": "skip"}
    place = {"orientation": "h", "y": list(rows), "x": lengths.tolist(), "showlegend": bool(rows)}
    return {"type": "bar", "name": name, "marker": {"color": color}, **place, **look, **more}


def _with_room(ends: Floats) -> list[float]:
    """A range that holds 0, and the labels past each end."""
    low, high = np.nanmin(np.append(ends, 0)), np.nanmax(np.append(ends, 0))
    room = 0.24 * (high - low or 1)
    return [low - room, high + room]


def _zero_line(x: dict[str, Any]) -> dict[str, Any]:
    return x | {"zeroline": True, "zerolinecolor": theme.NEUTRAL, "zerolinewidth": 1}


def waterfall_figure(steps: pd.Series, title: str, spec: str, direction: int) -> go.Figure:
    """Each step starts where the last one ended. The last is the unexplained part."""
    ends = steps.to_numpy().cumsum()
    lengths, starts = np.append(steps, ends[-1]), np.append([0, *ends[:-1]], 0)
    kinds = np.append(np.where(direction * steps[:-1] < 0, 0, 1), [2, 3])
    looks = {
        "Counts against the group": theme.WARNING,
        "Counts for it": _HELPS,
        "Unexplained": theme.NEUTRAL,
        "The whole gap": _TOTAL,
    }
    labels = [*steps.index, "The whole gap"]
    if not steps.iloc[-1]:  # the features explain it all
        lengths, starts, kinds = (np.delete(one, -2) for one in (lengths, starts, kinds))
        del labels[-2]
    traces = []
    for kind, (name, color) in enumerate(looks.items()):
        rows = np.flatnonzero(kinds == kind).tolist()
        text = [number(one, spec) for one in lengths[rows]]
        traces.append(
            _bars(name, color, rows, lengths[rows], base=starts[rows].tolist(), text=text)
        )
    return theme.figure(
        traces,
        x=_zero_line(theme.axis(theme.wrapped(title), range=_with_room(ends))),
        y=theme.rows_axis(labels),
        barmode="overlay",
        height=theme.rows_height(len(labels), 32),
    )


def effects_figure(effects: pd.Series, title: str) -> go.Figure:
    values, traces = effects.to_numpy(), []
    for name, color, which in ("Counts against", theme.WARNING, -1), ("Counts for", _HELPS, 1):
        rows = np.flatnonzero(np.sign(values) == which).tolist()
        text = [number(one, "+.3g") for one in values[rows]]
        # Every bar runs rightward, so that its number cannot meet the row's label.
        starts = np.minimum(values[rows], 0).tolist()
        traces.append(_bars(name, color, rows, np.abs(values[rows]), base=starts, text=text))
    return theme.figure(
        traces,
        x=_zero_line(theme.axis(theme.wrapped(title), range=_with_room(values))),
        y=theme.rows_axis(effects.index),
        barmode="overlay",
        height=theme.rows_height(len(effects), 30),
    ).update_layout(margin_r=48)


def reasons_figure(shares: pd.DataFrame, titles: Sequence[str]) -> go.Figure:
    """`shares` is by feature and group number."""
    traces = [
        _bars(
            theme.label(titles[group]),
            theme.color(group),
            range(len(shares)),
            own.to_numpy(),
            texttemplate="%{x:.0%}",
        )
        for group, own in shares.items()
    ]
    x = theme.axis("Share of the group's denials", tickformat=".0%")
    return theme.figure(
        traces,
        x=x | {"range": [0, 1.12 * shares.max(axis=None)]},
        y=theme.rows_axis(shares.index),
        height=theme.rows_height(len(shares), 14 + 17 * len(traces)),
    )


def swaps_figure(groups: pd.DataFrame, titles: Sequence[str]) -> go.Figure:
    """As shares of each group, so that a small group's gain or loss can be seen."""
    sides = {
        "swapped_out": ("Swapped out: lose their approval", theme.WARNING, -1),
        "swapped_in": ("Swapped in: gain an approval", _HELPS, 1),
    }
    shares = groups[list(sides)].div(groups["n"], axis=0).fillna(0)
    traces = [
        _bars(
            name,
            color,
            range(len(groups)),
            sign * shares[key].to_numpy(),
            text=[f"{count:,.0f}" for count in groups[key]],
            width=0.6,
        )
        for key, (name, color, sign) in sides.items()
    ]
    net = (groups["swapped_in"] - groups["swapped_out"]).to_numpy()
    labels = [
        f"{theme.label(title, 24)}<br><b>net {number(one, '+,.0f')}</b>"
        for title, one in zip(titles, net, strict=True)
    ]
    reach = 1.25 * (shares.max(axis=None) or 0.01)
    x = theme.axis("Share of the group's applicants", range=[-reach, reach], tickformat=".1~%")
    return theme.figure(
        traces,
        x=_zero_line(x),
        y=theme.rows_axis(titles) | {"ticktext": labels},
        barmode="overlay",
        height=theme.rows_height(len(groups), 56),
    )
