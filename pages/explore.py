"""Explore: drag lambda and the thresholds, and watch accuracy and the gaps move."""

import streamlit as st

from fairness_core.base.errors import listed
from fairness_core.questions.cutoff import require_cutoff
from fairness_core.questions.data.composition.result import composition
from fairness_core.questions.data.composition.words import leak_caution, rows_in_brief
from fairness_core.questions.explore.panel.words import correction_features, whose_numbers
from fairness_core.questions.explore.sharing.words import shared_page
from fairness_core.render import wording
from fairness_core.render.parts import Text, aside
from pages.common import live_panel, menu, sources, state, text, widgets
from pages.common.layout import place
from pages.forms import model

scenario = state.scenario()

with st.container(horizontal=True, vertical_alignment="center", key="top"):
    st.title("What does fairness cost?", anchor=False, width="stretch")
    sharing = st.container(width="content")

analysis = sources.analysis_for(scenario)
require_cutoff(analysis.study)
with (above_the_panel := st.container(key="whose")):
    place([Text(whose_numbers(analysis.study), "info")])
live_panel.show(analysis)
with above_the_panel:  # only now, since the panel shows the progress of the fit
    place([Text(leak_caution(analysis.current), "warning")])
with sharing:
    st.download_button(
        "Share as one file",
        sources.later(scenario.but(show_training=False), shared_page),
        "explore.html",
        help="This page, live, in a file that works offline. It holds counts, and no rows.",
        on_click="ignore",
        icon=":material/ios_share:",
        disabled=not analysis.study.compared[analysis.study.cohort.reference],
    )
if scenario.split.test_size != 0 or scenario.split.test_from:
    st.toggle("Show the rows that the model was trained on", **state.setting("show_training"))
if unseen := analysis.current.groups_without_a_rule():
    text.notice(f"No threshold was set for {listed(unseen)}, so the shared one applies.")
corrected = analysis.study.roles.score and correction_features(
    composition(analysis, with_repair=True)
)
place([aside(corrected or "", wording.outcome_caution(analysis.study))])
if analysis.current.takes_penalty:
    with (
        (shown := st.expander("See the model", key="model", on_change="rerun")),
        widgets.explained(),
    ):
        if shown.open:
            model.written_out(analysis)
with st.expander("What do these words mean?"):
    text.facts(wording.GLOSSARY, "fl-glossary")
    st.page_link(menu.path("lessons"), label="Learn them in the lessons", icon=":material/school:")
place([rows_in_brief(analysis.table, analysis.study.cohort)])
