"""Report: the pinned options side by side, a recommendation, and the files to hand over."""

from functools import partial
from typing import Any

import streamlit as st

from fairness_core.analysis import Analysis
from fairness_core.charts.options import explore_series, tradeoff_figure
from fairness_core.errors import InputError, listed
from fairness_core.report.exports import EXPORTS
from fairness_core.report.options import NAME, PinnedOptions
from fairness_core.review import Review
from fairness_core.tables.options import changes_display
from pages.common import reviews, state, text, widgets
from pages.forms import saved


def tied(name: str, value: Any) -> dict[str, Any]:
    def change(new: Any) -> None:
        reviews.change(lambda review: review.but(**{name: new}))

    return state.controlled(f"review {name}", value, change)


def side_by_side(analysis: Analysis, review: Review) -> None:
    options = PinnedOptions(analysis, review)
    if not review.pins:
        text.notice(
            "Nothing is pinned yet. Set up an option on Explore or Compare fixes, then choose "
            '"Pin this scenario" in the sidebar.'
        )
    widgets.table(options.numbers())
    if len(options.frame) > 1:
        numbers, chart = st.columns(2, gap="large")
        with numbers:
            st.caption("Who gains or loses approvals, against the baseline")
            widgets.table(changes_display(options.frame[1:], NAME, analysis.cohort.titles))
            widgets.table(options.descriptions())
        with chart:
            series = [*explore_series(options.base), *options.series()]
            widgets.chart(tradeoff_figure(options.base, series), "The options on the frontier")


def manage(review: Review) -> None:
    fitting = [pin.name for pin in review.pins if pin.fits(review.scenario)]
    if others := [pin.name for pin in review.pins if pin.name not in fitting]:
        text.notice(f"Pinned on other data or roles, so not compared here: {listed(others)}.")
    with st.expander("Open or remove a pinned option"):
        for at, pin in enumerate(review.pins):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(pin.name, width="stretch")
                st.button(
                    "Put in force", f"open pin {at}", on_click=state.adopt, args=(pin.scenario,)
                )
                st.button(
                    "Remove",
                    f"remove pin {at}",
                    on_click=reviews.change,
                    args=(partial(Review.without, name=pin.name),),
                )
    choice, reason = st.columns([1, 2])
    recommended = review.recommended if review.recommended in fitting else None
    choice.selectbox(
        "Recommend",
        fitting,
        None,
        placeholder="No recommendation",
        **tied("recommended", recommended),
    )
    reason.text_input(
        "Because", max_chars=2_000, disabled=not recommended, **tied("reason", review.reason)
    )


def downloads(analysis: Analysis, review: Review) -> None:
    def export(label: str, name: str, **look: Any) -> None:
        content = partial(EXPORTS[name[name.rindex(".") :]], analysis, review)
        st.download_button(
            label, content, name, on_click="ignore", icon=":material/download:", **look
        )

    st.text_input("Title", max_chars=200, **tied("title", review.title))
    with st.container(horizontal=True):
        export("Report (HTML)", "review.html", type="primary")
        export("Workbook", "review.xlsx")
        st.download_button(
            "Save the review",
            review.to_json(),
            "review.json",
            on_click="ignore",
            icon=":material/save:",
        )
        try:
            analysis.study.require_rows()
            analysis.study.require_scores()
            analysis.rule()
        except InputError:
            pass  # the reason is shown above, with the options
        else:
            export("Each applicant's score (CSV)", "decisions.csv")
    st.caption("The report opens offline and prints to PDF. Only the CSV holds rows of applicants.")


st.title("What do we tell the committee?", anchor=False)
in_review = reviews.current()
with widgets.explained():
    in_force = state.analysis()
    if in_review.carried_over:
        text.notice(in_review.carried_over, "warning")
    with widgets.explained():
        side_by_side(in_force, in_review)
    if in_review.pins:
        manage(in_review)
    st.header("Hand it over", anchor=False)
    downloads(in_force, in_review)
st.header("Pick up where you left off", anchor=False)
saved.open_review()
