"""What each column is for. The form edits the draft's roles, which are plain dicts until valid."""

from datetime import date

import numpy as np
import streamlit as st

from fairness_core.files.table import Table
from fairness_core.inspection.column_kinds import dates_in, is_date
from fairness_core.inspection.first_look import holds_numbers
from fairness_core.inspection.score_proposal import ScoreProposal, propose_score
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.data.inspection.words import score_evidence
from fairness_core.render import wording
from fairness_core.scenario.study import USUAL_TEST_SIZE
from pages.common import draft, proposed, state, text, widgets
from pages.common.proposed import Fields
from pages.forms import attribute, filters, model, results

_DIRECTIONS = {False: "Higher is better", True: "Lower is better"}


def choose(table: Table, roles: Fields, analysis: Analysis | None) -> None:
    """Draw the questions about the columns' roles, then the filters and advanced settings."""
    for title, draw in _QUESTIONS.items():
        st.header(title, anchor=False)
        draw(table, roles, analysis)
    _rows_and_counts(table, roles)
    with st.expander("Advanced settings"):
        _advanced(table)


def confirm(table: Table, roles: Fields, trial: Analysis | None) -> None:
    """Draw the questions about the roles side by side, so that they fit on one screen."""
    for place, (title, draw) in zip(
        [*st.columns(2, border=True), *st.columns(2, border=True)], _QUESTIONS.items(), strict=True
    ):
        with place:
            st.subheader(title, anchor=False)
            draw(table, roles, trial)
    _rows_and_counts(table, roles)


def _baseline(table: Table, roles: Fields, analysis: Analysis | None) -> None:
    """Ask for the lender's score with its direction and cutoff, or else for a stand-in model."""
    score = roles["score"]

    def proposal_for(name: str) -> ScoreProposal:
        against = (proposed.finished(roles, role) for role in ("outcome", "decision"))
        return propose_score(table, name, *against)

    def with_column(name: str | None) -> Fields:
        return {"score": name and proposed.score(proposal_for(name))}

    left, right = st.columns(2, vertical_alignment="bottom") if score else (st.container(),) * 2
    column = score and score["column"]
    left.selectbox(
        "The lender's score",
        [
            name
            for name in results.free(table, roles, "score")
            if name == column or holds_numbers(table, name)
        ],
        None,
        placeholder="None: train a stand-in model",
        **draft.binding("score", column, with_column),
    )
    if score:
        binding = draft.binding(
            "lower",
            score["lower_is_better"],
            lambda new: {"score": score | {"lower_is_better": new}},
        )
        with right:
            widgets.one_of(
                "Which way it runs", _DIRECTIONS, index=None, placeholder="Choose", **binding
            )
        results.evidence(table, lambda: score_evidence(proposal_for(column)))
        if (
            analysis
            and (seen := proposal_for(column).direction)
            and seen.lower_is_better != score["lower_is_better"]
        ):
            text.notice("The file suggests that this score runs the other way.", "warning")
        if analysis:
            widgets.cutoff(analysis, lambda new: draft.change_roles(score=score | {"cutoff": new}))
        if analysis and not table.origin.no_rows and not draft.is_unconfirmed():
            label = "What lambda may correct the score from"
            with (shown := st.expander(label, key="correction", on_change="rerun")):
                if shown.open:
                    _model(table, analysis)
    elif analysis and analysis.study.score_source.trains_a_model:
        _model(table, analysis)


def _model(table: Table, analysis: Analysis) -> None:
    """Ask for the baseline's features and, once the roles are confirmed, its kind of model."""
    names = analysis.study.dataset.feature_names(analysis.features)
    target = analysis.study.roles.target
    bisg = analysis.study.roles.protected.clues
    barred = target and target.column, bisg and bisg.surname
    choices = [name for name in table.names if name not in barred]
    if draft.is_unconfirmed():
        st.multiselect(
            "Features",
            choices,
            wrap=True,
            **draft.binding("features", names, lambda new: {"features": new}),
        )
        return
    st.multiselect("Features", choices, wrap=True, **state.baseline_setting("features", names))
    widgets.one_of("Model", wording.MODEL_NAMES, **state.baseline_setting("model.kind"))
    if names and analysis.scenario.baseline_option.model.kind == "scorecard":
        with widgets.explained():
            model.directions(analysis, analysis.scenario.baseline_option, state.baseline_setting)


def _rows_and_counts(table: Table, roles: Fields) -> None:
    """Ask for filters on the rows, and for a column that counts each row's applicants."""
    with st.expander("Filters and counts", expanded=bool(roles["filters"])):
        filters.choose(table, list(roles["filters"]))
        st.selectbox(
            "Applicants in each row",
            table.names,
            None,
            placeholder="One",
            help="For files of counts. Not survey weights.",
            **draft.binding("weight", roles["weight"], lambda new: {"weight": new}),
        )


def _advanced(table: Table) -> None:
    """Draw the settings for the split, the ridge penalty and the flagging of groups."""
    with st.grid(2):
        usual = "Five folds below 10,000 applicants, and otherwise 0.3."
        binding = state.setting("split.test_size")
        st.number_input(
            "Held-out share", 0.0, 0.9, None, 0.05, help=usual, placeholder="Automatic", **binding
        )
        st.number_input("Seed of the split", 0, 2**32 - 1, **state.setting("split.seed"))
        _test_from(table)
        st.number_input("Smallest group to judge", 1, **state.setting("screening.min_group_size"))
        st.number_input("Ridge", 0.0, step=1.0, **state.baseline_setting("model.ridge"))
        st.number_input("Flag a DI below", 0.01, 1.0, step=0.05, **state.setting("screening.low"))
        st.number_input("Flag a DI above", 1.0, 100.0, step=0.05, **state.setting("screening.high"))


def _test_from(table: Table) -> None:
    """Ask for a date from which applicants are held out, if the file has dates."""
    if not (dated := [name for name in table.names if is_date(table, name)]):
        return
    later, set_later = state.scenario().split.test_from, state.setter("split.test_from")

    def choose(name: str | None) -> None:
        days = dates_in(table, name) if name else np.array([], "datetime64[D]")
        if len(days := np.sort(days[~np.isnat(days)])):
            since = days[int(len(days) * (1 - USUAL_TEST_SIZE))].astype("datetime64[D]").item()
            set_later({"column": name, "since": since})
        else:
            set_later(None)

    meaning = "Train on earlier applicants and judge on later ones, in place of a random share."
    binding = state.controlled("test column", later and later.column, choose)
    st.selectbox(
        "Test on later applicants, by", dated, None, placeholder="No", help=meaning, **binding
    )
    if later:
        st.date_input(
            "Test from",
            min_value=date.min,
            max_value=date.max,
            **state.setting("split.test_from.since"),
        )


_QUESTIONS = {
    "Who is compared?": attribute.choose,
    "What is a good outcome?": results.choose_outcome,
    "What did the lender decide?": results.choose_decision,
    "What is the baseline?": _baseline,
}
