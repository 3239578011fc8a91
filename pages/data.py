"""Data: choose a source, say what its columns are for, and see who is in and who is left out."""

import streamlit as st

from fairness_core.errors import InputError
from fairness_core.scenario import File
from fairness_core.tables.data import columns_display, sizes_display
from pages.common import draft, sources, state, text, widgets
from pages.forms import reading, roles, source

st.title("Which loans, and whose?", anchor=False)
problem = draft.settle()
st.session_state["helped with"] = draft.source()
source.choose()

table = None
try:
    table = sources.table_for(draft.source())
except InputError as error:
    problem = error

with st.container():
    if isinstance(problem, sources.FileNeededError):
        text.notice(str(problem))
    elif problem:
        text.notice(f"{problem} Until then, the data and settings in the sidebar stay.", "error")
        st.button("Undo this change", on_click=draft.discard, icon=":material/undo:")
    if isinstance(chosen := draft.source(), File) and not isinstance(
        problem, sources.FileNeededError
    ):
        reading.review(chosen, table, problem)

if table is None or draft.roles() is None:
    st.stop()

analysis = None if problem else state.analysis()
choices, results = st.columns(2, gap="large")
with choices:
    roles.choose(table, analysis)
with results:
    if analysis:
        st.header("Who is in", anchor=False)
        widgets.table(sizes_display(analysis))
        widgets.data_notes(analysis)
        for note in analysis.study.notes():
            text.notice(note, "warning")
        st.page_link(
            "pages/explore.py", label="Explore the trade-off", icon=":material/arrow_forward:"
        )
        if analysis.study.trains_a_model:
            left_out = columns_display(analysis)
            if len(left_out.frame):
                st.header("Columns to know about", anchor=False)
                st.caption("Any column that is left out can be put back in the list of features.")
                with st.container(
                    height=330 if len(left_out.frame) > 8 else "content", border=False
                ):
                    widgets.table(left_out)

st.header("First rows", anchor=False)
st.dataframe(table.sample().head(100), height=250, placeholder="", alt="The first rows of the data")
