"""Individuals: similar applicants, the same applicant in another group, and one applicant."""

import numpy as np
import pandas as pd
import streamlit as st

from fairness_core import counterfactuals, individuals, wording
from fairness_core.analysis import Analysis
from fairness_core.charts.individuals import causal_graph, drivers_figure
from fairness_core.data.values import Categories, Feature
from fairness_core.individuals import Neighborhood
from fairness_core.scenario import Simulation
from fairness_core.tables import individuals as tables
from fairness_core.tables.results import steps_in_words
from pages.common import state, text, widgets

_DRIVERS_SHOWN = 12


def similar(analysis: Analysis) -> None:
    study, choices = analysis.study, analysis.scenario.individuals
    study.require_rows()
    usable = study.feature_names
    names = usable if choices.similar_in is None else [n for n in choices.similar_in if n in usable]
    tied = state.setting("individuals.similar_in", shown=names)
    st.multiselect("Two applicants are similar when they are close in", usable, wrap=True, **tied)
    audit = analysis.audit_of_decisions()
    near = individuals.neighborhood(audit, study, tuple(names))

    st.subheader("Do neighbors get the same decision?", anchor=False)
    widgets.table(tables.consistency_display(near))
    sample = f"A random sample of {near.cohort.size:,} of the {audit.cohort.size:,} is used."
    text.aside(
        f"Each applicant is set against the {individuals.NEIGHBORS} nearest. Distance counts a "
        "number in standard deviations, and a different category as 1.",
        sample if near.cohort.size < audit.cohort.size else "",
    )
    alike, steep = st.columns(2, gap="large")
    with alike:
        st.subheader("Look-alikes, treated differently", anchor=False)
        text.aside("From different groups, one denied and one approved. The closest come first.")
        pair(near, near.look_alikes(), "Look-alikes")
    with steep:
        st.subheader("Small difference, big change in score", anchor=False)
        label = "Lipschitz bound: the change in score allowed for a distance of 1"
        bound = st.slider(label, 0.0, 1.0, step=0.01, **state.setting("individuals.lipschitz"))
        worst, share = near.violations(bound)
        text.aside(f"{share:.1%} of neighboring pairs exceed it. The worst come first.")
        pair(near, worst, "Violations")


def pair(near: Neighborhood, pairs: pd.DataFrame, title: str) -> None:
    if pairs.empty:
        text.say("There is no such pair.")
        return
    distances = pairs["distance"].tolist()
    at = st.selectbox(
        title,
        range(len(pairs)),
        format_func=lambda at: f"Pair {at + 1}, at a distance of {distances[at]:.2f}",
        label_visibility="collapsed",
    )
    widgets.table(
        tables.pair_display(near, pairs["first"].iloc[at], pairs["second"].iloc[at], title)
    )


def causal(analysis: Analysis) -> None:
    source, legitimate = analysis.scenario.source, analysis.scenario.individuals.legitimate
    flips = counterfactuals.replay_in_other_groups(analysis, legitimate)
    assert isinstance(source, Simulation)
    names = [feature.name for feature in counterfactuals.trained_scorer(analysis).features]
    graph, choice = st.columns([3, 2], gap="large")
    with graph:
        st.graphviz_chart(
            causal_graph(source, names, legitimate), alt="The simulator's causal graph"
        )
    with choice:
        text.say(
            "We know what causes what here, so we can replay each applicant in another group with "
            "the same luck. The group changes whatever its arrows reach, and the decision may flip."
        )
        tied = state.setting("individuals.legitimate", shown=[n for n in legitimate if n in names])
        st.multiselect("Features that you accept as legitimate", names, wrap=True, **tied)
    widgets.table(tables.flips_display(flips))
    sample = f"At most {counterfactuals.REPLAYED_APPLICANTS:,} applicants are replayed."
    text.aside(
        "Flips that remain with the legitimate features fixed come through a proxy, or through "
        "thresholds by group.",
        sample if len(analysis.judged.rows) > counterfactuals.REPLAYED_APPLICANTS else "",
    )


def one_applicant(analysis: Analysis) -> None:
    cohort, features = analysis.cohort, counterfactuals.trained_scorer(analysis).features
    form, result = st.columns(2, gap="large")
    with form, st.grid(2):
        row = st.number_input("Start from applicant", 1, len(cohort.group)) - 1
        titles, own = cohort.titles, int(cohort.group[row])
        group = st.selectbox(
            "Group", range(len(titles)), own, titles.__getitem__, key=f"group of {row}"
        )
        values = {feature.name: _edited(feature, row) for feature in features}
    explanation = counterfactuals.explain(analysis, group, values)
    with result:
        decision = wording.capitalized(wording.decision(explanation.approved))
        text.heading(f"{decision}, with a score of {explanation.score:.3f}")
        text.aside(
            f"The threshold for {titles[group]} is {steps_in_words(analysis.rule()[group])}."
        )
        widgets.chart(
            drivers_figure(explanation.drivers.head(_DRIVERS_SHOWN)), "What drove the score"
        )


def _edited(feature: Feature, row: int) -> counterfactuals.Value:
    label = text.literal(feature.name)
    if isinstance(feature, Categories):
        code = int(feature.codes[row])
        key = f"applicant {row} {feature.name} {code}"
        return st.selectbox(
            label, feature.labels, None if code < 0 else code, key=key, placeholder="Blank"
        )
    value = None if np.isnan(feature.values[row]) else float(feature.values[row])
    step = 10.0 ** np.floor(np.log10(abs(feature.typical() or 0) or 1) - 1)
    key = f"applicant {row} {feature.name} {value}"
    return st.number_input(label, -1e100, 1e100, value, step, "%.10g", key, placeholder="Blank")


st.title("Are similar people treated alike?", anchor=False)
in_force = state.analysis()
widgets.tabs(
    {
        "Similar applicants": lambda: similar(in_force),
        "In another group": lambda: causal(in_force),
        "One applicant": lambda: one_applicant(in_force),
    }
)
