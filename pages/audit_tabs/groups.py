"""The group table, the forest plot, and differences in scores or prices."""

import streamlit as st

from fairness_core import audit_choices, findings
from fairness_core.analysis import Analysis
from fairness_core.audit_choices import laws_covering
from fairness_core.auditing import Audit
from fairness_core.charts.audit import forest_figure
from fairness_core.like_for_like import mean_differences
from fairness_core.tables.audit import differences_display
from fairness_core.tables.results import groups_display
from pages.common import state, text, widgets

_LONGEST_NOTICE = 260  # characters; more is folded away


def show(analysis: Analysis, audit: Audit) -> None:
    cohort, table = audit.cohort, analysis.table
    headline, *details = findings.audit_findings(audit)
    text.heading(headline)
    text.say(" ".join(details))

    titles = dict(zip(cohort.groups, map(text.literal, cohort.titles), strict=True))
    tied = state.setting("roles.protected.reference", shown=cohort.groups[cohort.reference])
    st.pills(
        "Reference group",
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        wrap=True,
        **tied,
    )
    if changes := findings.reference_findings(audit):
        if len(sentences := " ".join(changes)) <= _LONGEST_NOTICE:
            text.notice(f"The reference matters here. {sentences}", "warning")
        else:
            with st.expander("The reference matters here: another choice would change a flag"):
                for change in changes:
                    text.say(change)
    widgets.chart(forest_figure(audit), "Each group's DI and SPD, with 95% intervals")
    widgets.table(groups_display(audit))
    laws = laws_covering(table, analysis.scenario.roles.protected)
    text.aside(
        *laws,
        "This is information, not legal advice." if laws else "",
        "Four-fifths is a screening convention borrowed from employment law. The finding is about "
        "size, and p is about chance.",
    )
    _prices(analysis, audit)


def _prices(analysis: Analysis, audit: Audit) -> None:
    table, cohort, roles = analysis.table, audit.cohort, analysis.scenario.roles
    numeric = audit_choices.numeric_columns(analysis)
    has_score = cohort.score is not None and not roles.decision
    if not numeric and not has_score:
        return
    st.subheader("Do scores or prices differ?", anchor=False)
    name = audit_choices.price(analysis, guess=not has_score)
    st.selectbox(
        "A column of numbers",
        numeric,
        None,
        placeholder="The score" if has_score else "Choose one",
        width=320,
        **state.setting("audit.price", shown=name),
    )
    values = table.column(name).numbers().values[cohort.rows] if name else cohort.score
    if values is not None and (name or has_score):
        widgets.table(differences_display(mean_differences(audit, values)))
