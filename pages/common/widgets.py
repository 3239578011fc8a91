"""Controls and displays that more than one page uses."""

import re
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from fairness_core import wording
from fairness_core.analysis import Analysis
from fairness_core.charts import theme
from fairness_core.tables.display import Display
from pages.common import state, text


def criterion(**look: Any) -> None:
    st.selectbox(
        "Which gap to close",
        list(wording.CRITERIA),
        format_func=lambda name: wording.CRITERIA[name].name,
        filter_mode=None,
        **state.setting("model.criterion"),
        **look,
    )


def reference(analysis: Analysis, **look: Any) -> None:
    cohort = analysis.cohort
    titles = dict(zip(cohort.groups, cohort.titles, strict=True))
    tied = state.setting("roles.protected.reference", shown=cohort.groups[cohort.reference])
    st.selectbox("Reference group", titles, format_func=titles.__getitem__, **tied, **look)


def table(display: Display, key: str = "") -> None:
    """A result table, and its download."""
    name = re.sub(r"[^a-z0-9]+", "-", display.title.lower()).strip("-")[:60] or "table"
    with st.container(gap=None):
        st.html(display.html())
        st.download_button(
            "CSV",
            display.csv,
            f"{name}.csv",
            "text/csv",
            key=f"download {name} {key}",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )


def chart(figure: go.Figure, alt: str, **behavior: Any) -> Any:
    return st.plotly_chart(figure, config=theme.CONFIG, alt=alt, **behavior)


def data_notes(analysis: Analysis) -> None:
    """What was left out, which every view states alike."""
    cohort, layout = analysis.cohort, analysis.table.layout
    reasons = "; ".join(f"{reason}: {count:,}" for reason, count in cohort.excluded.items())
    left_out = f" Left out: {reasons}." if reasons else ""
    text.aside(f"{cohort.size:,} applicants in use.{left_out} {layout.note if layout else ''}")
