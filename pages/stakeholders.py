"""Stakeholders: fairness as a game among the lender, each group and a regulator."""

import streamlit as st

from fairness_core.inspection.first_look import holds_numbers
from fairness_core.questions import law
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.deeper.stakeholders.result import (
    Stakeholders,
    bargain,
    require_players,
)
from fairness_core.questions.deeper.stakeholders.words import (
    allowed_rates_chart,
    named_choices,
    present_choices,
    present_payoffs,
)
from fairness_core.render import wording
from pages.common import draft, state, text, widgets
from pages.common.layout import place

_RULES = {"min-di": "A minimum ratio (DI)", "max-gap": "A maximum gap"}


def stakes(analysis: Analysis) -> None:
    """Ask what the lender and an applicant stand to gain or lose, and for the regulator's rule."""
    scenario, table = analysis.scenario, analysis.table

    regulator, lender, applicant = (st.container(border=True) for _ in range(3))
    with lender:
        st.markdown("**The lender**")
        widgets.payoffs(analysis)
        widgets.denied_risk(analysis)
        amount = state.controlled(
            "amount", scenario.roles.amount, lambda new: draft.change_roles(amount=new)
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
        widgets.money("Value of an approval", "stakes.approval")
        widgets.money("Harm of a default", "stakes.default")
        widgets.money(
            "Harm of a wrongful denial",
            "stakes.wrongful_denial",
            "A denial of someone who would have repaid.",
        )
    with regulator:
        st.markdown("**The regulator**")
        widgets.one_of("Requires", _RULES, **state.setting("stakes.rule"))
        if scenario.stakes.rule == "min-di":
            st.slider(
                "Lowest approval ratio",
                0.0,
                1.0,
                step=0.01,
                help="Of a group's approval rate and the reference's, the lower over the higher.",
                **state.setting("stakes.min_di"),
            )
        else:
            widest = state.setting_in_points("stakes.max_gap")
            st.slider("Widest approval gap, in points", 0.0, 100.0, step=1.0, format="%g", **widest)


def charts(game: Stakeholders) -> None:
    """Show each party's payoffs, and the approval rates allowed for a chosen group."""
    place(present_payoffs(game))
    text.heading("At which approval rates?")
    cohort = game.start.study.cohort
    others = [group for group in game.players if group != cohort.reference]
    group = others[0]
    if len(others) > 1:
        group = st.selectbox("Group", others, format_func=cohort.titles.__getitem__)
    place([allowed_rates_chart(game, group)])


def choices(game: Stakeholders) -> None:
    """Show each party's choice of thresholds, with buttons to adopt them."""
    text.heading("Each choice, as a what-if")
    place(present_choices(game))
    named = named_choices(game)
    widgets.adopt_one_of(dict(zip(named["name"], named["option"], strict=True)))


st.title("Who gets their way?", anchor=False)
in_force = state.analysis()
require_players(in_force.study)
inputs, results = st.columns([1, 3], gap="medium")
with inputs:
    stakes(in_force)
stakeholders = bargain(in_force)
with results:
    charts(stakeholders)
choices(stakeholders)
text.aside(law.PER_GROUP_CAUTION, wording.outcome_caution(in_force.study))
