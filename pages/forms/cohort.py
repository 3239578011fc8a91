"""What the roles lead to: the groups, the rows left out and the columns left out."""

import streamlit as st

from fairness_core.analysis import Analysis
from fairness_core.tables.data import columns_display, sizes_display
from pages.common import text, widgets


def describe(analysis: Analysis) -> None:
    st.header("Who is in", anchor=False)
    widgets.table(sizes_display(analysis))
    widgets.data_notes(analysis.table, analysis.cohort)
    for note in analysis.study.notes():
        text.notice(note, "warning")
    st.page_link("pages/explore.py", label="Explore the trade-off", icon=":material/arrow_forward:")
    if analysis.study.trains_a_model and len((columns := columns_display(analysis)).frame):
        st.header("Columns to know about", anchor=False)
        st.caption("Any column that is left out can be put back in the list of features.")
        with st.container(height=330 if len(columns.frame) > 8 else "content", border=False):
            widgets.table(columns)
