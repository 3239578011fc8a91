"""Controls and displays that more than one page uses."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from fairness_core import limits, wording
from fairness_core.analysis import Analysis
from fairness_core.charts import theme
from fairness_core.charts.legend import legend_html
from fairness_core.data.cohort import Cohort
from fairness_core.data.table import Table
from fairness_core.errors import InputError
from fairness_core.scenario import Scenario
from fairness_core.tables.display import Display
from pages.common import draft, sources, state, text


def criterion(**look: Any) -> None:
    names = {key: term.name for key, term in wording.CRITERIA.items()}
    one_of("Which gap to close", names, "model.criterion", **look)


def one_of(label: str, names: Mapping[Any, str], setting: str, **look: Any) -> None:
    """Choose one setting of the scenario from a few."""
    tied = state.setting(setting)
    st.selectbox(
        label, list(names), format_func=names.__getitem__, filter_mode=None, **tied, **look
    )


def outcome_caution(scenario: Scenario) -> None:
    if scenario.roles.outcome and scenario.roles.outcome.kind == "decision":
        text.aside(wording.PAST_DECISION_CAUTION)


def reference(analysis: Analysis, label: str = "Reference group") -> None:
    cohort = analysis.cohort
    titles = dict(zip(cohort.groups, cohort.titles, strict=True))
    tied = state.setting("roles.protected.reference", shown=cohort.groups[cohort.reference])
    st.selectbox(label, titles, format_func=titles.__getitem__, **tied)


def adopt_one_of(scenarios: Mapping[str, Scenario]) -> None:
    """A button for each, with the one in force marked."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown("Adopt:", width="content")
        for name, scenario in scenarios.items():
            look: Any = "primary" if scenario == state.scenario() else "secondary"
            st.button(text.literal(name), on_click=state.adopt, args=(scenario,), type=look)


def table(display: Display, key: str = "") -> None:
    """A result table, and its download."""
    name = re.sub(r"[^a-z0-9]+", "-", display.title.lower()).strip("-")[:60] or "table"
    with st.container(gap=None):
        st.html(display.html())
        st.download_button(
            "CSV",
            display.csv(),  # a deferred download is lost if the click also starts a rerun
            f"{name}.csv",
            "text/csv",
            key=f"download {name} {key}",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )


def chart(figure: go.Figure, alt: str, **behavior: Any) -> None:
    with st.container(gap=None):
        st.html(legend_html(figure))
        st.plotly_chart(figure, config=theme.CONFIG, alt=alt, **behavior)


def tabs(parts: Mapping[str, Callable[[], None]]) -> None:
    """Only the open tab is computed, and a link or a reload opens the same one."""
    containers = st.tabs(list(parts), key="tab", on_change="rerun", bind="query-params")
    for container, draw in zip(containers, parts.values(), strict=True):
        if container.open:
            with container, explained():
                draw()


@contextmanager
def explained() -> Iterator[None]:
    """Show why one part of a page cannot be drawn, and carry on with the rest."""
    try:
        yield
    except sources.FileNeededError as error:
        text.notice(str(error))
        draft.uploader("Upload the file")
    except InputError as error:
        text.notice(str(error), "warning")
        st.page_link(
            "pages/data.py", label="Change the data or its roles", icon=":material/database:"
        )


def values_of(table: Table, column: str, chosen: Sequence[str]) -> tuple[list[str], list[str]]:
    """A column's values to pick from, and the chosen ones by their labels."""
    try:
        values = table.column(column).categories()
    except InputError:  # too many; the message is shown when the choice is tried
        return list(chosen), list(chosen)
    labels = list(dict.fromkeys(values.label_for(value) or value for value in chosen))
    return list(dict.fromkeys([*values.labels[: limits.CATEGORY_LEVELS], *labels])), labels


def data_notes(table: Table, cohort: Cohort) -> None:
    """What was left out, which every view states alike."""
    remarks = [table.layout.note if table.layout else "", *table.origin.notes]
    reasons = "; ".join(f"{reason}: {count:,}" for reason, count in cohort.excluded.items())
    left_out = f"Left out: {reasons}." if reasons else ""
    text.aside(f"{cohort.size:,} applicants in use.", left_out, *remarks)
