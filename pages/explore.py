"""Explore: drag lambda and the thresholds, and watch accuracy and the gaps move."""

import streamlit as st

from fairness_core import wording
from fairness_core.errors import listed
from fairness_core.tables.results import groups_display
from pages.common import live_panel, state, text, widgets

scenario = state.scenario()

with st.container(horizontal=True, vertical_alignment="center", key="top"):
    st.title("What does fairness cost?", anchor=False, width="stretch")
    if not scenario.roles.decision:
        with st.container(horizontal=True, vertical_alignment="center", width=380, wrap=False):
            st.markdown("Gap to close", width="content")
            widgets.criterion(label_visibility="collapsed")
        if scenario.split.test_size:
            st.toggle("Training rows", **state.setting("show_training"))

analysis = state.analysis()
if scenario.roles.decision:
    text.notice(
        "A recorded decision has no threshold to move. Here is how it treats each group. To "
        "explore trade-offs, choose a score or train a model on the Data page."
    )
    widgets.table(groups_display(analysis.audit_of_decisions()))
else:
    live_panel.show(analysis)
    if unseen := analysis.groups_without_a_rule():
        text.notice(f"No threshold was set for {listed(unseen)}, so the shared one applies.")
    widgets.outcome_caution(scenario)
with st.expander("What do these words mean?"):
    text.facts(wording.GLOSSARY, "fl-glossary")
    st.page_link("pages/lessons.py", label="Learn them in the lessons", icon=":material/school:")
widgets.data_notes(analysis.table, analysis.cohort)
