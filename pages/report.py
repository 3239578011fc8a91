"""Report: the pinned options side by side, a recommendation, and the files to hand over."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from fairness_core.base.errors import InputError, listed, quoted
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit.disparity.findings import what_is_audited
from fairness_core.questions.audit.disparity.result import audit_for_findings
from fairness_core.questions.compare.options.result import (
    ReviewedOptions,
    compare_options,
    option_to_export,
    recommendable,
)
from fairness_core.questions.compare.options.words import present_options
from fairness_core.questions.explore.formula.result import write_out
from fairness_core.questions.explore.formula.words import formula_file, how_to_use
from fairness_core.render.parts import Text, aside
from fairness_core.render.wording import joined
from fairness_core.reporting.exports import EXPORTS
from fairness_core.reporting.first_page import brief, first_page, plain_headline
from fairness_core.reporting.provenance import carried_over, changed_figures
from fairness_core.scenario import Pin, Review
from pages.common import reviews, sources, state, text, widgets
from pages.common.layout import place
from pages.forms import saved


def binding(name: str, value: Any) -> dict[str, Any]:
    """Return arguments that bind a widget to one field of the current review."""

    def change(new: Any) -> None:
        reviews.change(lambda review: review.but(**{name: new}))

    return state.controlled(f"review {name}", value, change)


def opening(analysis: Analysis) -> None:
    """Show the headline finding with which the report opens."""
    findings = audit_for_findings(analysis.study)
    note = aside(what_is_audited(findings), "The report opens with this, whatever options you try.")
    place([Text(plain_headline(findings), "lead"), note])


def side_by_side(options: ReviewedOptions, review: Review) -> None:
    """Show the options side by side, and say how to pin one if none is pinned."""
    if not review.pins:
        text.notice(
            "Nothing is pinned yet. Set up an option on Explore or Compare fixes, then choose "
            '"Pin this option" in the sidebar.'
        )
    place(present_options(options))


def manage_pins(review: Review) -> None:
    """List the pinned options, each with buttons to open it and to remove it."""
    if others := [pin.name for pin in review.pins if not pin.is_comparable(review.scenario)]:
        text.notice(f"Pinned on other data or roles, so not compared here: {listed(others)}.")
    with st.expander("Open or remove a pinned option"):
        for at, pin in enumerate(review.pins):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(pin.name, width="stretch")
                if pin.fits(review.scenario):
                    option = (pin.scenario.option,)
                    st.button(
                        "Use this option", f"open {at}", on_click=state.use_option, args=option
                    )
                else:
                    what = "score" if pin.has_another_score(review.scenario) else "data"
                    st.button(
                        f"Go back to its {what}", f"open {at}", on_click=go_back_to, args=(pin,)
                    )
                st.button("Remove", f"remove {at}", on_click=remove, args=(pin.name,))


def go_back_to(pin: Pin) -> None:
    """Adopt a pin's option with the data, roles and split that it was made on. Offer an undo."""
    before, pinned = state.scenario(), pin.scenario
    study = {
        "source": pinned.source,
        "roles": pinned.roles,
        "split": pinned.split,
        "baseline": pinned.baseline,
    }
    state.adopt(before.but(**study, model=pinned.model).with_option(pinned.option))
    message = f"The data, roles and split are now those of {quoted(pin.name)}."
    state.offer_undo(message, partial(state.adopt, before))


def remove(name: str) -> None:
    before = reviews.current()
    reviews.keep(before.without(name))
    state.offer_undo(f"Removed {quoted(name)}.", partial(reviews.keep, before))


def recommend(name: str | None) -> None:
    """Recommend an option, and offer an undo if that clears the reason given for another."""
    before = reviews.current()
    reviews.keep(before.recommending(name))
    if before.recommended and before.reason:
        message = f"The reason was for {quoted(before.recommended)}, so it is cleared."
        state.offer_undo(message, partial(reviews.keep, before))


def write_up(analysis: Analysis, review: Review) -> None:
    """Ask for the report's title, the option to recommend and the reason."""
    recommended = review.recommended
    names = dict.fromkeys(filter(None, [*recommendable(analysis, review), recommended]))
    st.text_input("Title", max_chars=200, **binding("title", review.title))
    choice, reason = st.columns([1, 2])
    chosen = state.controlled("recommended", recommended, recommend)
    choice.selectbox("Recommend", names, None, placeholder="Nothing", **chosen)
    because = binding("reason", review.reason)
    reason.text_input("Because", max_chars=2_000, disabled=not recommended, **because)


# A download button beside a text box would fire before the text just typed had reached the server.
@st.dialog("Download", width="medium")
def downloads(review: Review) -> None:
    """Offer the report, the workbook, the review, the scores and the model in a dialog."""
    analysis = state.analysis()

    def offer(label: str, name: str, about: str) -> None:
        export = EXPORTS[Path(name).suffix]
        content = sources.later(analysis.scenario, lambda fresh: export(fresh, review))
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.download_button(label, content, name, on_click="ignore", width=190)
            text.aside(about)

    offer("Report (HTML)", "review.html", "Opens offline and prints to PDF. It holds no rows.")
    offer("Workbook", "review.xlsx", "The report's tables, as numbers.")
    offer("Save the review", "review.json", "The settings and pins, to open here again.")
    with suppress(InputError):  # the page gives the reason, with the options
        name, option = option_to_export(analysis, review)
        option.rule()
        offer("Scores (CSV)", "decisions.csv", f"Each applicant's decision under: {name}.")
        offer("Model package", "model.zip", "A scorer, test rows and a model card, for engineers.")
        file, content = formula_file(formula := write_out(option))
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.download_button("The model", content, file, on_click="ignore", width=190)
            text.aside(how_to_use(formula))


st.title("What do we tell the committee?", anchor=False)
in_review = reviews.current()
with widgets.explained():
    in_force, compared = state.analysis(), None
    warning = joined(carried_over(in_review), changed_figures(in_review))
    place([Text(warning, "warning")])
    if in_force.scenario.roles.has_results:
        with widgets.explained():
            opening(in_force)
        with widgets.explained():
            compared = compare_options(in_force, in_review)
            side_by_side(compared, in_review)
    else:
        text.say("The report compares the prices, as you left them on Audit.")
    if in_review.pins:
        manage_pins(in_review)
    st.header("Hand it over", anchor=False)
    write_up(in_force, in_review)
    if st.button("Download…", type="primary", icon=":material/download:"):
        downloads(in_review)
    st.header("Page one, as it stands", anchor=False)
    with st.container(border=True, key="page-one"):
        summary = brief(in_force, in_review, compared)
        place([*first_page(summary), aside("A block for signatures follows.")])
st.header("Pick up where you left off", anchor=False)
saved.open_review()
