"""Compare fixes: every method on one frontier, and whether reweighing survives training."""

from typing import Any

import streamlit as st

from fairness_core.base.errors import InputError
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.audit import audit_choices
from fairness_core.questions.audit.overview.result import overview
from fairness_core.questions.compare.alternatives.result import search_alternatives
from fairness_core.questions.compare.alternatives.words import present_alternatives
from fairness_core.questions.compare.fixes.result import compare_fixes, pairwise_rates
from fairness_core.questions.compare.fixes.words import (
    best_in_words,
    cheapest_fix,
    fixes_chart,
    fixes_warnings,
    option_in_brief,
    present_changes,
    present_fixes,
    present_lending,
    present_pairwise,
)
from fairness_core.questions.compare.reweighing.result import reweighing_stages
from fairness_core.questions.compare.reweighing.words import present_reweighing
from fairness_core.questions.data.composition.words import rows_in_brief
from fairness_core.questions.explore.frontier.axes import axes_for, goal_metric, metrics
from fairness_core.questions.explore.frontier.words import option_at
from fairness_core.render import wording
from fairness_core.render.parts import Text
from fairness_core.render.score_words import score_words
from pages.common import state, text, widgets
from pages.common.layout import chart, place


def goals(analysis: Analysis) -> None:
    """Draw the controls for the gap to close, the cutoff rule and what to maximize."""
    study = analysis.study
    widgets.criterion(width=290)
    rules = {rule: wording.CUTOFF_RULES[rule].name for rule in study.cutoff_rules}
    widgets.one_of(
        "Compare every fix at", rules, width=230, **state.setting("cutoff_rule", study.cutoff_rule)
    )
    if study.roles.has_repayment and study.cutoff_rule in ("same-approvals", "half"):
        names = {False: wording.words_for(study.roles).accuracy, True: "Profit"}
        widgets.one_of("Maximize", names, width=130, **state.setting("target.for_profit"))
    if goal_metric(study, analysis.scenario.target) == "profit":
        widgets.payoffs(analysis, width=170)
    widgets.denied_risk(analysis)


def all_methods(analysis: Analysis) -> None:
    """Draw the tab that puts every fix on one frontier, and compares each method's best."""
    study = analysis.study
    with st.container(horizontal=True):
        goals(analysis)
        target = state.setting_in_points("target.max_gap")
        st.number_input(
            "Target gap, in points", 0.0, 100.0, step=1.0, format="%g", width=160, **target
        )
        if analysis.baseline.takes_penalty:
            label = score_words(study.roles).model_label
            widgets.one_of(
                label, wording.MODEL_NAMES, width=220, **state.baseline_setting("model.kind")
            )

    fixes, axes = compare_fixes(analysis), axes_for(analysis)

    # A chart reports only a change of selection, so each click gets a fresh one.
    clicks = st.session_state.get("clicks on the fixes", 0)

    def adopt_clicked() -> None:
        st.session_state["clicks on the fixes"] = clicks + 1
        for point in st.session_state[f"fixes {clicks}"].selection.points[:1]:
            option = option_at(fixes.frontier, point["curve_number"], point["point_index"])
            state.use_option(option)

    place([Text(cheapest_fix(fixes), "info"), *fixes_warnings(fixes)])
    chart(
        fixes_chart(fixes, axes),
        key=f"fixes {clicks}",
        on_select=adopt_clicked,
        selection_mode="points",
    )
    with st.container(horizontal=True):
        names = {metric: wording.metric_name(metric, study.roles) for metric in metrics(study)}
        widgets.one_of("Show", names, width=220, **state.setting("axes.merit", axes.merit))
        widgets.one_of("Against", wording.DISPARITIES, width=220, **state.setting("axes.disparity"))
    text.heading("Each method's best at the target")
    place(present_fixes(fixes))
    best = best_in_words(fixes).drop("shared")
    widgets.adopt_one_of(dict(zip(best["method"], best["option"], strict=True)))
    text.notice(option_in_brief(analysis.current))
    text.heading("Who gains and who pays")
    place(present_changes(fixes))
    text.heading("Or lend more, or less")
    place(present_lending(fixes))
    if analysis.study.compared.sum() >= 3:
        text.heading("Every pair of groups")
        place(present_pairwise(analysis.study, pairwise_rates(analysis.current)))


def search(analysis: Analysis) -> None:
    """Draw the tab that searches for a less discriminatory alternative within an accepted loss."""
    others = score_words(analysis.study.roles).other_fixes
    text.say(
        "This looks for the smallest gap between groups that costs no more than you accept. It "
        f"tries each kind of model at every strength of the fairness penalty (lambda){others}."
    )
    target, set_loss = analysis.scenario.target, state.setter("target.accepted_loss")
    metric = goal_metric(analysis.study, target)
    unit = (
        "% of profit"
        if metric == "profit"
        else f"points of {wording.metric_name(metric, analysis.study.roles).lower()}"
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        goals(analysis)
        label = f"Loss to accept, in {unit}"
        look: dict[str, Any] = {"step": 0.5, "format": "%g", "width": 280}
        if target.accepted_loss is None:
            st.number_input(label, 0.0, 100.0, 1.0, key="loss to accept", **look)
            st.button(
                "Search",
                type="primary",
                on_click=lambda: set_loss(round(st.session_state["loss to accept"] / 100, 10)),
            )
        else:
            st.number_input(
                label, 0.0, 100.0, **look, **state.setting_in_points("target.accepted_loss")
            )
            button_slot = st.empty()
    st.checkbox(
        "Let a feature count against its evident direction",
        help="Such as marking applicants down for a higher income, which validators reject.",
        **state.setting("target.any_direction"),
    )
    if target.accepted_loss is None:
        if analysis.study.is_cross_validated:
            text.aside(
                "A search needs applicants who play no part in it. Until you clear it, every page "
                "holds out the same 30%, so that the rule you hand over is the one that was judged."
            )
        return
    button_slot.button("Cancel", on_click=set_loss, args=(None,))
    result = search_alternatives(analysis)
    assert result is not None
    button_slot.button(
        "Clear",
        on_click=set_loss,
        args=(None,),
        help="The report includes the search until you clear it.",
    )
    place(present_alternatives(result))
    if result.judged is not None and result.verdict in ("found", "inconclusive"):
        widgets.adopt_one_of({"This alternative": result.judged["option"][1]})
        text.notice(option_in_brief(analysis.current))


def reweighing(analysis: Analysis) -> None:
    """Draw the tab that shows whether a model trained on reweighed data decides evenly."""
    text.say(
        "Reweighing counts some past applicants more and others less, until every group has the "
        "same share of favorable outcomes. That evens out the data. The question is whether a "
        "model trained on it decides evenly."
    )
    roles = analysis.scenario.roles
    unlearned = [
        outcome for outcome in audit_choices.own_outcomes(roles) if outcome != roles.target
    ]
    pairs = [pair for pair in overview(analysis).pairs if pair.outcome not in unlearned]
    if not pairs:
        raise InputError("Reweighing needs an outcome. Choose one.", "outcome")
    if len(pairs) > 1 and not st.toggle(f"Run it for all {len(pairs)} pairs chosen on Audit"):
        pairs = pairs[:1]
    for at, pair in enumerate(pairs):
        text.lead(f"{pair.outcome.meaning}, by {wording.plain_name(pair.attribute.name)}")
        with widgets.explained():
            first_roles = roles.but(protected=pair.attribute, outcome=pair.outcome)
            later_roles = roles.comparing(pair.attribute, pair.outcome)
            stages = reweighing_stages(analysis.but(roles=later_roles if at else first_roles))
            place(present_reweighing(stages), str(at))
    text.aside(
        "The original data is every row, and the reweighted data is the training rows. Both models "
        "are trained here, and judged on the same rows, under the same cutoff rule."
    )


st.title("Which fix costs least?", anchor=False)
in_force = state.analysis()
widgets.tabs(
    {
        "All methods": lambda: all_methods(in_force),
        "Search for an alternative": lambda: search(in_force),
        "Does reweighing survive training?": lambda: reweighing(in_force),
    }
)
place([rows_in_brief(in_force.table, in_force.study.cohort)])
