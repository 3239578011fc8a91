"""The rates where two attributes cross, as a heat map."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairness_core.measure.disparity import TOO_FEW
from fairness_core.render.charts.marks import are_drawn
from fairness_core.render.charts.matrix import heat_figure


def intersection_figure(cells: pd.DataFrame) -> go.Figure:
    """Draw a heat map of the rates in a `segment_table`, with the small cells marked."""
    shape = cells["segment"].nunique(), -1
    shown = cells["rate"].where(are_drawn(cells["n"], cells["small"]))
    texts = list(map(_cell_text, shown, cells["n"], cells["small"]))
    rates = cells["rate"].mask(cells["small"]).to_numpy().reshape(shape).T
    values = pd.DataFrame(rates, cells["group"].unique(), cells["segment"].unique())
    return heat_figure(values, np.reshape(texts, shape).T)


def _cell_text(rate: float, size: float, is_small: bool) -> str:
    if not size > 0:  # nobody, or withheld
        return ""
    heading = "" if np.isnan(rate) else f"<b>{rate:.1%}</b><br>"
    note = f", {TOO_FEW}" if is_small else ", withheld" * bool(np.isnan(rate))
    return f"{heading}n = {size:,.0f}{note}"
