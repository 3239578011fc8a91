"""Individuals: similar applicants, the same applicant in another group, and one applicant."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from fairness_core.base.arrays import defined
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.files.sheet_rows import sheet_rows
from fairness_core.files.values import Categories, Feature, Value
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit import audit_choices
from fairness_core.questions.deeper.counterfactuals import result as counterfactuals
from fairness_core.questions.deeper.counterfactuals.charts import causal_graph
from fairness_core.questions.deeper.counterfactuals.words import present_replay
from fairness_core.questions.deeper.individuals import result as individuals
from fairness_core.questions.deeper.individuals.result import Neighborhood
from fairness_core.questions.deeper.individuals.words import (
    pair_display,
    present_consistency,
    row_on_record,
)
from fairness_core.questions.models.reasons import result as reasons
from fairness_core.questions.models.reasons.words import present_explanation
from pages.common import menu, state, text, widgets
from pages.common.layout import place

_QUESTIONS = "Look-alikes and counterfactuals"


def or_else_the_audit(draw: Callable[[Analysis], None], analysis: Analysis) -> None:
    """Draw a question, or link to the Audit page if the data cannot answer it."""
    with widgets.explained():
        draw(analysis)
        return
    label = 'Compare like with like on Audit, under "After controls?"'
    st.page_link(menu.path("audit"), label=label, icon=":material/fact_check:")


def similar(analysis: Analysis) -> None:
    """Draw the tab that looks for similar applicants with different decisions or scores."""
    study, choices = analysis.study, analysis.scenario.individuals
    study.dataset.require_rows()
    usable = individuals.matched_on(analysis)
    names = usable if choices.similar_in is None else [n for n in choices.similar_in if n in usable]
    binding = state.setting("individuals.similar_in", shown=names)
    st.multiselect(
        "Two applicants are similar when they are close in", usable, wrap=True, **binding
    )
    if usable and not names:
        text.notice("Choose at least one feature above that makes two applicants similar.")
        return
    offered = individuals.decision_subjects(analysis)
    shown = audit_choices.among(offered, choices.subject) or offered[0]
    widgets.subject(analysis, "individuals.subject", offered, shown)
    audit = audit_choices.audit_of(analysis, shown, by_name=True)
    near = individuals.neighborhood(audit, study, tuple(names))

    place(present_consistency(near))
    alike, steep = st.columns(2, gap="large")
    with alike:
        text.heading("Look-alikes, treated differently")
        text.aside("From different groups, one denied and one approved. The closest come first.")
        pair(near, near.look_alikes(), "Look-alikes", "Try other features above.")
    with steep:
        text.heading("Small difference, big change in score")
        if near.cohort.score is None:
            text.say("A recorded decision has no score. Choose the baseline above to see this.")
            return
        label = "Change in score allowed for a distance of 1 (Lipschitz bound)"
        bound = st.slider(label, 0.0, 1.0, step=0.01, **state.setting("individuals.lipschitz"))
        worst, share = near.violations(bound)
        text.aside(f"{share:.1%} of similar pairs differ by more. The worst come first.")
        pair(near, worst, "Violations", "Try allowing a smaller change.")


def pair(near: Neighborhood, pairs: pd.DataFrame, title: str, if_none: str) -> None:
    """Let the user pick one of these pairs of applicants, and show the two side by side."""
    if pairs.empty:
        text.say(f"There is no such pair. {if_none}")
        return
    distances = pairs["distance"].tolist()
    at = st.selectbox(
        title,
        range(len(pairs)),
        format_func=lambda at: f"Pair {at + 1}, at a distance of {distances[at]:.2f}",
        label_visibility="collapsed",
    )
    place([pair_display(near, pairs["first"].iloc[at], pairs["second"].iloc[at], title)])


def causal(analysis: Analysis) -> None:
    """Draw the tab that replays each simulated applicant as a member of another group."""
    legitimate = analysis.scenario.individuals.legitimate
    replay = counterfactuals.replay_in_other_groups(analysis.current, legitimate)
    graph, choice = st.columns([3, 2], gap="large")
    with graph:
        st.graphviz_chart(
            causal_graph(replay.source, replay.features, replay.legitimate),
            alt="The simulator's causal graph",
        )
    with choice:
        text.say(
            "We know what causes what here, so we can replay each applicant in another group with "
            "the same luck. The group changes whatever its arrows reach, and the decision may flip."
        )
        binding = state.setting("individuals.legitimate", shown=replay.legitimate)
        st.multiselect(
            "Features that you accept as legitimate", replay.features, wrap=True, **binding
        )
    place(present_replay(replay))


def one_applicant(analysis: Analysis) -> None:
    """Draw the tab that explains one applicant's score and decision."""
    analysis.study.dataset.require_rows()
    cohort, current = analysis.study.cohort, analysis.current
    # Kept in this visit alone, since a link holds no applicant's values.
    kept = st.session_state.setdefault("one applicant", {}).setdefault(analysis.scenario.source, {})
    form, result = st.columns(2, gap="large")
    with form:
        at = _chosen_applicant(analysis, kept)
        if analysis.study.roles.score:
            explanation = reasons.explain_row(current, at)
            features = analysis.study.dataset.features(current.option.features)
            text.facts(
                {"Group": cohort.titles[cohort.require_recorded(_QUESTIONS).codes[at]]}
                | {feature.name: feature.describe(at) for feature in features}
            )
        else:
            explanation = _with_other_values(current, at, kept.setdefault(cohort.file_rows[at], {}))
    with result:
        text.say(row_on_record(analysis.study, at))
        place(present_explanation(explanation))


def _chosen_applicant(analysis: Analysis, kept: dict[Any, Any]) -> int:
    """Ask for a row, and in a folder for its file. Return its position in the cohort."""
    sheet, rows, file = sheet_rows(analysis.table), analysis.study.cohort.file_rows, None
    if sheet.files is not None:
        files = sheet.files.gather(rows).unique(maintain_order=True).to_list()
        file = kept["file"] if kept.get("file") in files else files[0]
        st.selectbox(
            "File", files, **state.controlled("file", file, partial(kept.__setitem__, "file"))
        )
    row = kept.get("row", int(sheet.numbers[rows[sheet.nearest(1, file, rows)]]))
    binding = state.controlled("row", row, partial(kept.__setitem__, "row"))
    st.number_input(
        "Start from this row of the file", 1, help="As a spreadsheet numbers it.", **binding
    )
    return individuals.applicant_at(analysis.study, row, file)


def _with_other_values(
    current: Evaluation, at: int, edits: dict[str | None, Any]
) -> reasons.Explanation:
    """Let the user edit an applicant's group and features, and explain the edited applicant.

    `edits` holds the changed values by feature, and the group under the key None.
    """
    cohort = current.study.cohort
    with st.grid(2):
        titles = dict(zip(cohort.groups, cohort.titles, strict=True))
        on_record = cohort.groups[cohort.require_recorded(_QUESTIONS).codes[at]]
        group = edits[None] if edits.get(None) in titles else on_record
        binding = state.controlled("own group", group, partial(edits.__setitem__, None))
        st.selectbox("Group", titles, format_func=titles.__getitem__, **binding)
        values = {feature.name: _edited(feature, at, edits) for feature in current.model.features}
    if edits:
        st.button("Back to the file's values", on_click=edits.clear, icon=":material/undo:")
    return reasons.explain(current, cohort.groups.index(group), values)


def _edited(feature: Feature, at: int, edits: dict[str | None, Any]) -> Value:
    """Draw the input for one of an applicant's features, and return its value."""
    label, remember = text.literal(feature.name), partial(edits.__setitem__, feature.name)
    if isinstance(feature, Categories):
        value = edits.get(feature.name, (*feature.labels, None)[feature.codes[at]])
        binding = state.controlled(f"own {feature.name} category", value, remember)
        return st.selectbox(label, feature.labels, None, placeholder="Blank", **binding)
    value = edits.get(feature.name, defined(feature.values[at]))
    step = 10.0 ** np.floor(np.log10(abs(feature.typical() or 0) or 1) - 1)
    binding = state.controlled(f"own {feature.name} number", value, remember)
    return st.number_input(
        label, -1e100, 1e100, None, step, "%.10g", placeholder="Blank", **binding
    )


def questions(analysis: Analysis) -> None:
    """Draw the page's tabs, all of which need each applicant's recorded group."""
    analysis.study.cohort.require_recorded(_QUESTIONS)
    widgets.tabs(
        {
            "Similar applicants": lambda: similar(analysis),
            "In another group": lambda: or_else_the_audit(causal, analysis),
            "One applicant": lambda: one_applicant(analysis),
        }
    )


st.title("Are similar people treated alike?", anchor=False)
or_else_the_audit(questions, state.analysis())
