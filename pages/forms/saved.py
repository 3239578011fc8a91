"""Open a saved review. Until it works on some data, the current work stays."""

from contextlib import suppress
from functools import partial

import streamlit as st

from fairness_core.base.errors import CodesError, InputError, quoted
from fairness_core.hosting import intake
from fairness_core.hosting.table_cache import NoRoomError
from fairness_core.scenario import File, Review
from pages.common import draft, reviews, sources, state, text

_WAITING, _OPENED = "review waiting for its data", "reviews opened"


def _try_to_open(review: Review) -> None:
    """Open a review if its scenario works on the data, and otherwise report why not."""
    try:
        with suppress(CodesError):  # the draft asks
            sources.analysis_for(review.scenario)
        before = reviews.of(review.scenario)
        merged = review.with_pins_of(before)  # unsaved pins are not lost
    except (InputError, NoRoomError) as error:
        state.report_problem(error)
        return
    in_force = state.scenario()

    def restore() -> None:
        reviews.keep(before)
        state.adopt(in_force)

    reviews.keep(merged)
    st.session_state.pop(_WAITING, None)
    message = f"Opened {quoted(review.title)}, with its settings and its recommendation."
    draft.open_scenario(review.scenario, partial(state.offer_undo, message, restore))


def _receive(key: str) -> None:
    """Read an uploaded review and open it, or hold it until its data file is uploaded."""
    if not (file := st.session_state.get(key)):
        return
    st.session_state[_OPENED] = st.session_state.get(_OPENED, 0) + 1
    try:
        review = Review.from_json((upload := intake.redeem(file)).path.read_bytes())
        upload.scratch.close()
        sources.table_for(review.scenario.source)
    except sources.FileNeededError:
        st.session_state[_WAITING] = review
    except (InputError, NoRoomError) as error:
        state.report_problem(error)
    else:
        _try_to_open(review)


def open_review() -> None:
    """Draw the uploader for a saved review, and ask for its data file if that is not open."""
    key = f"review file {st.session_state.get(_OPENED, 0)}"
    st.file_uploader(
        "Open a saved review", key=key, on_change=_receive, args=(key,), max_upload_size=2
    )
    review: Review | None = st.session_state.get(_WAITING)
    if review is None or not isinstance(saved := review.scenario.source, File):
        return

    def go_on_with(file: File) -> None:
        _try_to_open(review.on(file.but(reading=saved.reading)))

    text.notice(
        f"This review was made on {quoted(saved.name)}, which is not the data that is open. Upload "
        "that file for the same numbers, or a newer one to carry the review over to it."
    )
    draft.uploader("Upload the loan file", go_on_with)
    if isinstance(loaded := state.scenario().source, File):
        st.button(
            f"Go on with {text.literal(loaded.name)}",
            on_click=_try_to_open,
            args=(review.on(loaded),),
        )
