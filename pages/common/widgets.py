"""Controls that more than one page uses."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import streamlit as st

from fairness_core.base.errors import CodesError, InputError
from fairness_core.data.groups import parse_cuts
from fairness_core.files.columns import Column
from fairness_core.files.table import Table
from fairness_core.files.versions import FileChangedError
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.cutoff import CutoffNeededError, require_cutoff
from fairness_core.render import wording
from fairness_core.scenario import Option, Reading, Subject
from pages.common import draft, menu, remedies, sources, state, text

_ON_THE_DATA_PAGE: dict[str | None, str] = {
    "cuts": "the cut points",
    "outcome": "the outcome",
    "outcome_kind": "what the outcome records",
    "decision": "the recorded decision",
    "score": "the baseline",
    "features": "the features",
    "test_size": "the held-out share",
    "test_from": "the date to test from",
    "min_group_size": "the smallest group to judge",
    "lower_is_better": "which way the score runs",
    **dict.fromkeys(Reading.model_fields, "how the file is read"),
}
_set_reference = state.setter("roles.protected.reference")


def criterion(**look: Any) -> None:
    """Draw the select box for the fairness criterion."""
    names = {key: term.name for key, term in wording.CRITERIA.items()}
    one_of("Which gap to close", names, **state.setting("model.criterion"), **look)


def one_of(label: str, names: Mapping[Any, str], **binding: Any) -> None:
    """Draw a select box whose options are the keys of `names`, shown by their values."""
    st.selectbox(label, list(names), format_func=names.__getitem__, filter_mode=None, **binding)


def reference(
    analysis: Analysis,
    label: str = "Reference group",
    on_change: Callable[[str], None] = _set_reference,
) -> None:
    """Draw the select box for the reference group."""
    cohort = analysis.study.cohort
    titles = dict(zip(cohort.groups, cohort.titles, strict=True))
    binding = state.controlled(
        "roles.protected.reference", cohort.groups[cohort.reference], on_change
    )
    st.selectbox(label, titles, format_func=titles.__getitem__, **binding)


def cutoff(analysis: Analysis, on_change: Callable[[float | None], None]) -> None:
    """Draw the input for the lender's cutoff. Until it is given, suggest one from the record."""
    likely, score = None, analysis.scenario.roles.score
    try:
        require_cutoff(analysis.study)
    except CutoffNeededError as question:
        text.notice(str(question), "warning")
        likely = question.proposal
    with st.container(horizontal=True, vertical_alignment="bottom"):
        look: dict[str, Any] = {"format": "%g", "placeholder": "Not given", "width": 220}
        binding = state.controlled("cutoff", score and score.cutoff, on_change)
        st.number_input("The lender's cutoff", value=None, **look, **binding)
        if likely:
            st.button(f"Use {likely.cutoff:.12g}", on_click=on_change, args=(likely.cutoff,))


def cut_points(
    label: str,
    column: Column,
    cuts: Sequence[float],
    on_change: Callable[[list[float]], None],
    with_none: str = "None: each value is a group",
) -> None:
    """Draw a text box for a column's cut points, and hand them to `on_change` as numbers."""

    def change(typed: str) -> None:
        try:
            on_change(parse_cuts(typed, column))
        except InputError as error:
            state.report_problem(error)

    st.text_input(
        label,
        placeholder=with_none,
        help='62 makes the groups "under 62" and "62 and over".',
        **state.controlled(label, ", ".join(f"{cut:.12g}" for cut in cuts), change),
    )


def subject(analysis: Analysis, path: str, offered: Sequence[Subject], shown: Subject) -> None:
    """Choose whose results a view is of: the record's, the baseline's or the current option's."""
    if len(offered) > 1:
        st.segmented_control(
            "Whose results",
            offered,
            format_func=partial(wording.subject_name, roles=analysis.scenario.roles),
            required=True,
            label_visibility="collapsed",
            **state.setting(path, shown=shown),
        )


def denied_risk(analysis: Analysis) -> None:
    """Ask for the denied risk, if some of the denied have no outcome."""
    if analysis.study.denied_risks:
        meaning = "A denied applicant's odds of default, as a multiple of a like borrower's."
        binding = state.setting("denied_risk")
        st.number_input(
            "Denied risk", 0.1, 100.0, step=0.5, format="%g", help=meaning, width=130, **binding
        )


def money(
    label: str, path: str, meaning: str | None = None, step: float = 100.0, width: Any = "stretch"
) -> None:
    """Draw an input for an amount of money, bound to the setting at `path`."""
    st.number_input(
        label, 0.0, 1e12, step=step, format="%g", help=meaning, width=width, **state.setting(path)
    )


def payoffs(analysis: Analysis, width: Any = "stretch") -> None:
    """Ask for the lender's gain and loss."""
    step = 0.01 if analysis.scenario.roles.amount else 100.0
    money("Gain on a repaid loan", "payoffs.gain", step=step, width=width)
    money("Loss on a default", "payoffs.loss", step=step, width=width)


def adopt_one_of(options: Mapping[str, Option]) -> None:
    """Draw a button that adopts each option, with the current one highlighted."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown("Use this option:", width="content")
        for name, option in options.items():
            look: Any = "primary" if option == state.scenario().option else "secondary"
            st.button(text.literal(name), on_click=state.use_option, args=(option,), type=look)


def tabs(parts: Mapping[str, Callable[[], None]]) -> None:
    """Draw tabs, computing only the open one. A link or a reload opens the same tab."""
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
    except (FileChangedError, CodesError) as error:
        remedies.offer(error)
    except CutoffNeededError:
        text.say("This needs the lender's cutoff.")
    except InputError as error:
        text.notice(str(error), "warning")
        what = _ON_THE_DATA_PAGE.get(error.setting, "the data or its roles")
        st.page_link(menu.path("data"), label=f"Change {what}", icon=":material/database:")


def values_of(table: Table, column: str, chosen: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return a column's values to pick from, and the chosen ones as the column labels them."""
    try:
        values = table.column(column).categories()
    except InputError:  # too many; the message is shown when the choice is tried
        return list(chosen), list(chosen)
    labels = list(dict.fromkeys(values.label_for(value) or value for value in chosen))
    return list(dict.fromkeys([*values.labels, *labels])), labels
