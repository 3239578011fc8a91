"""Audit: how large the disparity is, for whom, whether it is real, and what carries it."""

from collections.abc import Callable

import streamlit as st

from fairness_core.present.audit import MISSING_DATA, OVERRIDES, PROXIES
from fairness_core.present.composition import rows_in_brief
from fairness_core.present.findings import what_is_audited
from fairness_core.topics import audit_choices
from fairness_core.topics.analysis import Analysis
from fairness_core.topics.disparity import Audit
from pages.audit_tabs import causes, groups, overview
from pages.common import state, text, widgets
from pages.common.layout import place

st.title("Is there a disparity?", anchor=False)
analysis = state.analysis()


def of_the_chosen(draw: Callable[[Analysis, Audit], None]) -> Callable[[], None]:
    """For a tab that can be of the record, the baseline or the current option."""

    def choose_and_draw() -> None:
        offered, shown = audit_choices.subjects(analysis), audit_choices.chosen_subject(analysis)
        widgets.subject(analysis, "audit.subject", offered, shown)
        audit = audit_choices.audit_of(analysis, shown)
        if draw is not groups.show:  # whose findings say it
            text.aside(what_is_audited(audit))
        draw(analysis, audit)
        whole = analysis.study.cohort if audit.is_of_a_model else audit.cohort
        place([rows_in_brief(analysis.table, whole)])

    return choose_and_draw


def proxies() -> None:
    st.toggle("Also try all the features together", **state.setting("audit.joint_proxies"))
    place(PROXIES.parts(analysis))


overrides = (
    {"Overrides": lambda: place(OVERRIDES.parts(analysis))} if OVERRIDES.applies(analysis) else {}
)
widgets.tabs(
    {
        "Groups": of_the_chosen(groups.show),
        **overrides,
        "Overview": lambda: overview.show(analysis),
        "Missing data": lambda: place(MISSING_DATA.parts(analysis)),
        "Intersections": of_the_chosen(causes.intersections),
        "Like for like": of_the_chosen(causes.like_for_like),
        "Proxies": proxies,
    }
)
