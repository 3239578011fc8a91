"""Stakeholders: fairness as a game among the lender, each group and a regulator."""

import streamlit as st

from fairness_core import wording
from fairness_core.analysis import Analysis
from fairness_core.charts.stakeholders import allowed_rates_figure, payoffs_figure
from fairness_core.data.guessing import holds_numbers
from fairness_core.scenario import Payoffs, Scenario
from fairness_core.stakeholders import Stakeholders
from fairness_core.tables.options import choices_display, shares_display
from pages.common import state, text, widgets

_RULES = {"min-di": "A minimum ratio (DI)", "max-gap": "A maximum gap"}
_PER_UNIT_LENT = Payoffs(gain=0.1, loss=0.2)


def money(label: str, path: str, meaning: str | None = None, step: float = 100.0) -> None:
    st.number_input(label, 0.0, 1e12, step=step, format="%g", help=meaning, **state.setting(path))


def stakes(analysis: Analysis) -> None:
    scenario, table = analysis.scenario, analysis.table

    def with_amount(column: str | None) -> Scenario:
        payoffs = scenario.payoffs
        if bool(column) != bool(scenario.roles.amount):  # the old numbers are in other units
            payoffs = _PER_UNIT_LENT if column else Payoffs()
        return analysis.but(roles=scenario.roles.but(amount=column), payoffs=payoffs).scenario

    regulator, lender, applicant = (st.container(border=True) for _ in range(3))
    with lender:
        st.markdown("**The lender**")
        step = 0.01 if scenario.roles.amount else 100.0
        money("Gain on a repaid loan", "payoffs.gain", step=step)
        money("Loss on a default", "payoffs.loss", step=step)
        amount = state.controlled(
            "amount", scenario.roles.amount, lambda new: state.attempt(lambda: with_amount(new))
        )
        numeric = [name for name in table.names if holds_numbers(table, name)]
        st.selectbox(
            "Times the loan amount in",
            numeric,
            None,
            placeholder="No: flat for each loan",
            **amount,
        )
    with applicant:
        st.markdown("**An applicant**")
        money("Value of an approval", "stakes.approval")
        money("Harm of a default", "stakes.default")
        money(
            "Harm of a wrongful denial",
            "stakes.wrongful_denial",
            "A denial of someone who would have repaid.",
        )
    with regulator:
        st.markdown("**The regulator**")
        widgets.one_of("Requires", _RULES, "stakes.rule")
        if scenario.stakes.rule == "min-di":
            st.slider(
                "Lowest approval ratio", 0.0, 1.0, step=0.01, **state.setting("stakes.min_di")
            )
        else:
            widest = state.setting_in_points("stakes.max_gap")
            st.slider("Widest approval gap, in points", 0.0, 100.0, step=1.0, format="%g", **widest)


def charts(game: Stakeholders) -> None:
    analysis, cohort = game.analysis, game.analysis.cohort
    text.notice(game.price_of_the_rule())
    st.subheader("What can the lender and the applicants get?", anchor=False)
    widgets.chart(payoffs_figure(game), "Profit against the value to applicants, with each choice")

    st.subheader("At which approval rates?", anchor=False)
    others = [group for group in game.players if group != cohort.reference]
    group = others[0]
    if len(others) > 1:
        group = st.selectbox("Group", others, format_func=cohort.titles.__getitem__)
    figure = allowed_rates_figure(game, group)
    widgets.chart(figure, "The Pareto set and the allowed approval rates")
    text.aside(
        "On the purple dots, no party can gain unless another loses. Green is what the rule "
        "allows. Choices are made on the training rows.",
        analysis.judged_on(),
    )


def choices(game: Stakeholders, analysis: Analysis) -> None:
    st.header("Each choice", anchor=False)
    widgets.table(choices_display(game))
    if lacking := [choice.name for choice in game.choices() if choice.rule is None]:
        text.aside(f"No allowed thresholds are worth the lender's while for: {', '.join(lacking)}.")
    rules = {choice.name: choice.rule for choice in game.choices() if choice.rule}
    widgets.adopt_one_of(
        {
            name: analysis.scenario.but(policy=analysis.policy_for(one))
            for name, one in rules.items()
        }
    )
    with st.expander("By group"):
        widgets.table(shares_display(game))


st.title("Who gets their way?", anchor=False)
in_force = state.analysis()
in_force.study.require_scores()
inputs, results = st.columns([1, 3], gap="medium")
with inputs:
    stakes(in_force)
stakeholders = Stakeholders.of(in_force)
with results:
    charts(stakeholders)
choices(stakeholders, in_force)
text.aside(wording.PER_GROUP_CAUTION)
widgets.outcome_caution(in_force.scenario)
