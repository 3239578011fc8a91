"""Problems that one click settles, on whichever page they come up."""

from contextlib import suppress

import streamlit as st

from fairness_core.base.errors import CodesError, InputError
from fairness_core.files.versions import FileChangedError
from fairness_core.scenario import File
from pages.common import draft, reviews, sources, text

_ASKED = "codes asked about"


def start_afresh() -> None:
    """The shell calls this at the start of every run."""
    st.session_state.pop(_ASKED, None)


def offer(problem: FileChangedError | CodesError) -> None:
    text.notice(str(problem), "warning")
    if isinstance(problem, CodesError):
        ask_about(problem.markers)
    elif newer := sources.reloaded(draft.source()):
        st.button("Reload the file", on_click=_go_on_with, args=(newer,), icon=":material/refresh:")


def ask_about(markers: tuple[str, ...], is_named: bool = False) -> None:
    def answer(field: str) -> None:
        source = draft.source()
        assert isinstance(source, File)
        every = (*getattr(source.reading, field), *markers)
        _go_on_with(source.with_setting(f"reading.{field}", every))

    if markers[0] in (asked := st.session_state.setdefault(_ASKED, set())):
        return  # by another part of this page
    asked.add(markers[0])
    with st.container(horizontal=True, vertical_alignment="center"):
        if is_named:
            st.text(", ".join(markers[:5]))
        for label, field in ("They mean missing", "missing"), ("They are real", "not_missing"):
            st.button(label, key=f"{field} {markers[0]}", on_click=answer, args=(field,))


def _go_on_with(source: File) -> None:
    """Pins and the recommendation go with the settings."""
    with suppress(InputError):
        reviews.keep(reviews.of(draft.scenario()).on(source))
    draft.propose(source=source)
