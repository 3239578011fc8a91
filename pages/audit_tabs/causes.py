"""Where a disparity sits and what carries it: intersections, like for like, and proxies."""

import streamlit as st

from fairness_core import audit_choices, findings, wording
from fairness_core.analysis import Analysis
from fairness_core.auditing import Audit
from fairness_core.charts import audit as charts
from fairness_core.charts.matrix import intersection_figure
from fairness_core.data import guessing
from fairness_core.data.feature_choice import load_features
from fairness_core.data.groups import group_rows, segments
from fairness_core.like_for_like import mantel_haenszel, odds_ratios, segment_table
from fairness_core.proxies import SAMPLED_ROWS, feature_strengths, is_sampled, joint_strengths
from fairness_core.scenario import Attribute, Policy, Scenario
from fairness_core.tables import audit as tables
from pages.common import state, text, widgets

_MOST_CHARTED = 10


def intersections(analysis: Analysis, audit: Audit) -> None:
    table, scenario, free = analysis.table, analysis.scenario, audit_choices.free_columns(analysis)
    name = audit_choices.crossed_with(analysis)
    tied = state.setting("audit.crossed_with", shown=name)
    st.selectbox(
        "Cross the groups with", free, None, placeholder="Choose a column", width=320, **tied
    )
    if name is None:
        text.say("Two attributes can each look even while one of their combinations does not.")
        return
    own, second = scenario.roles.protected, guessing.default_attribute(table, name)
    cells = segment_table(audit, group_rows(table, second).take(audit.cohort.rows))
    widgets.chart(intersection_figure(cells), "The rate in each combination of two attributes")

    text.aside(f"Each cell has its {audit.rate_name}, darker where it is higher.")

    def crossed() -> Scenario:
        both = Attribute(columns=[*own.columns, name], cuts=[*own.cuts, *second.cuts])
        roles = scenario.roles.but(protected=both).without_features_in_roles()
        return analysis.but(roles=roles, policy=Policy()).scenario

    st.button("Use this intersection on every page", on_click=state.attempt, args=(crossed,))
    with st.expander("As a table"):
        widgets.table(tables.segments_display(cells, "Intersections", name))


def like_for_like(analysis: Analysis, audit: Audit) -> None:
    table, free = analysis.table, audit_choices.free_columns(analysis)
    st.subheader("Does the gap remain within segments?", anchor=False)
    name = audit_choices.segment(analysis)
    tied = state.setting("audit.segment", shown=name)
    st.selectbox(
        "Segment by", free, None, placeholder="A product, state or income", width=320, **tied
    )
    if name:
        parts = segments(table.column(name), audit.cohort.rows)
        cells = segment_table(audit, parts)
        widgets.table(tables.summary_display(mantel_haenszel(audit, parts)))
        widgets.chart(charts.segments_figure(cells), "Each group's rate in each segment")
        with st.expander("As a table"):
            widgets.table(tables.segments_display(cells, "Segments", name))

    st.subheader("Does it remain after legitimate factors?", anchor=False)
    controls = audit_choices.controls(analysis)
    tied = state.setting("audit.controls", shown=controls)
    st.multiselect(
        "Factors that you accept as legitimate", free, select_all=False, wrap=True, **tied
    )
    if controls:
        features = load_features(table, analysis.scenario.roles, audit.cohort, controls)
        widgets.table(tables.odds_display(odds_ratios(audit, features)))
        text.aside(wording.ODDS_CAUTION)


def proxies(analysis: Analysis) -> None:
    study = analysis.study
    strengths, joint = feature_strengths(study), joint_strengths(study)
    if joint["auc"].isna().all():
        text.notice("No group has enough rows to be told apart from the reference.")
        return
    text.say(findings.proxy_finding(study, strengths, joint))
    widgets.chart(charts.proxies_figure(strengths.head(_MOST_CHARTED)), "Each feature as a proxy")
    alone, together = st.columns([3, 2], gap="large")
    with alone:
        widgets.table(tables.proxies_display(strengths))
    with together:
        widgets.table(tables.joint_display(joint))
    judged = "held-out rows" if study.split.test_size else "the training rows"
    sampled = f"The joint figure uses a sample of up to {SAMPLED_ROWS:,} rows a group."
    text.aside(f"Judged on {judged}.", sampled if is_sampled(study) else "")
