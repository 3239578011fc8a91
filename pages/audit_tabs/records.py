"""Every attribute against every outcome, and missing data."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from fairness_core import audit_choices
from fairness_core import overview as core
from fairness_core.analysis import Analysis
from fairness_core.charts.audit import frequency_figure
from fairness_core.data import guessing
from fairness_core.findings import ungrouped_finding
from fairness_core.scenario import Attribute, Outcome
from fairness_core.tables.audit import matrix_display, missing_display, overview_display
from pages.common import state, text, widgets


def overview(analysis: Analysis) -> None:
    pairs = core.pairs(analysis)
    left, right = st.columns(2, gap="large")
    with left:
        _choose_attributes(analysis, pairs)
    with right:
        _choose_outcomes(analysis)
    if not pairs:
        text.notice("Add an outcome to see every attribute against it.")
        return

    band = analysis.scenario.screening
    widgets.table(overview_display(pairs))
    meanings = "; ".join(one.meaning for one in audit_choices.chosen_outcomes(analysis))
    text.aside(f"Counted: {meanings}. Flagged: DI outside {band.low:g} to {band.high:g}.")
    for at, pair in enumerate(pairs):
        with st.expander(
            text.literal(pair.title), at == 0, key=f"pair {at}", on_change="rerun"
        ) as box:
            if pair.frequencies is None:
                text.notice(pair.problem, "warning")
            elif box.open:
                widgets.chart(
                    frequency_figure(pair.frequencies), "Outcomes by group", key=f"bars {at}"
                )
                widgets.table(
                    matrix_display(pair.title, pair.frequencies, "Group", ",.0f"), str(at)
                )
                text.aside(*audit_choices.laws_covering(analysis.table, pair.attribute))


def _tied(key: str, value: Any, changes: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
    def change(new: Any) -> None:
        scenario = state.scenario()
        state.attempt(lambda: scenario.but(audit=scenario.audit.but(**changes(new))))

    return state.controlled(key, value, change)


def _choose_attributes(analysis: Analysis, pairs: list[core.Pair]) -> None:
    table, (own, *others) = analysis.table, audit_choices.chosen_attributes(analysis)

    def with_names(names: list[str]) -> dict[str, Any]:
        known = {one.name: one for one in others}
        return {
            "attributes": [
                known.get(name) or guessing.default_attribute(table, name) for name in names
            ]
        }

    def with_reference(attribute: Attribute) -> Callable[[str], dict[str, Any]]:
        return lambda new: {
            "attributes": [one.but(reference=new) if one == attribute else one for one in others]
        }

    st.multiselect(
        f"Attributes besides {text.literal(own.name)}",
        [name for name in table.names if (name,) != own.columns],
        max_selections=7,
        select_all=False,
        wrap=True,
        **_tied("attributes", [one.name for one in others], with_names),
    )
    with st.expander("Reference groups"):
        widgets.reference(analysis, f"Reference for {text.literal(own.name)}")
        for attribute in others:
            if audit := next(
                (p.audit for p in pairs if p.audit and p.attribute == attribute), None
            ):
                groups, at = audit.cohort.groups, audit.cohort.reference
                tied = _tied(f"reference {attribute.name}", groups[at], with_reference(attribute))
                st.selectbox(f"Reference for {text.literal(attribute.name)}", groups, **tied)


def _choose_outcomes(analysis: Analysis) -> None:
    table, roles = analysis.table, analysis.scenario.roles
    own = [part.column for part in (roles.outcome, roles.decision) if part]
    others = [one for one in audit_choices.chosen_outcomes(analysis) if one.column not in own]

    def with_names(names: list[str]) -> dict[str, Any]:
        known = {one.column: one for one in others}
        return {
            "outcomes": [known.get(name) or guessing.default_outcome(table, name) for name in names]
        }

    def tied(outcome: Outcome, name: str, value: Any) -> dict[str, Any]:
        def changes(new: Any) -> dict[str, Any]:
            edited = outcome.but(**{name: new}, unfavorable=())
            return {"outcomes": [edited if one == outcome else one for one in others]}

        return _tied(f"{name} {outcome.column}", value, changes)

    st.multiselect(
        f"Outcomes besides {text.literal(own[0])}" if own else "Outcomes",
        [name for name in table.names if name not in own],
        max_selections=4,
        select_all=False,
        wrap=True,
        **_tied("outcomes", [one.column for one in others], with_names),
    )
    with st.expander("What counts in each"):
        st.caption("The outcome in force is defined on the Data page.")
        for outcome in others:
            name = text.literal(outcome.column)
            if outcome.favorable:
                options, chosen = widgets.values_of(table, outcome.column, outcome.favorable)
                st.multiselect(
                    f"Counted in {name}",
                    options,
                    select_all=False,
                    **tied(outcome, "favorable", chosen),
                )
                continue
            for end, bound in ("at_least", outcome.at_least), ("at_most", outcome.at_most):
                label = f"{name} {end.replace('_', ' ')}"
                st.number_input(
                    label,
                    value=None,
                    format="%g",
                    placeholder="No limit",
                    **tied(outcome, end, bound),
                )


def missing(analysis: Analysis) -> None:
    study = analysis.study
    if analysis.table.origin.two_way_counts:
        text.say(
            "The published tables leave out loans with a missing value, so a group's total differs "
            "from table to table. A large difference points to uneven missing data."
        )
        own = [one for one in core.pairs(analysis) if one.attribute == study.roles.protected]
        totals = {
            one.outcome.column: one.frequencies.sum(axis=1)
            for one in own
            if one.frequencies is not None
        }
        widgets.table(matrix_display("Loans in each table", pd.DataFrame(totals), "Group", ",.0f"))
        return
    if (on_record := analysis.audit_on_record()).cohort.ungrouped[1]:
        st.subheader("Whose group is missing?", anchor=False)
        text.say(ungrouped_finding(on_record))
    if study.roles.outcome:
        outcomes = core.missing_outcomes(study)
        st.subheader("Whose outcome is missing or left out?", anchor=False)
        if outcomes["missing"].any():
            text.say(
                f"From {outcomes['share'].min():.1%} to {outcomes['share'].max():.1%} of a group's "
                "rows have no outcome. Uneven gaps can make or hide a disparity: the last two "
                "columns show DI if all of them had gone one way."
            )
            widgets.table(missing_display(outcomes))
        else:
            text.say("Nobody's: every row with a group has an outcome.")
    if study.trains_a_model:
        st.subheader("Whose features are blank?", anchor=False)
        if len(blanks := core.missing_features(study.cohort, study.features())):
            widgets.table(matrix_display("Blank features", blanks, "Feature", ".1%"))
        else:
            text.say("Nobody's: every feature has a value in every row.")
    elif not study.roles.outcome:
        text.say("There is no outcome here. Rows with no score or decision are counted below.")
