"""Each party's choice, and the price of the rule."""

from collections.abc import Collection

import pandas as pd

from fairness_core.questions.deeper.stakeholders import charts
from fairness_core.questions.deeper.stakeholders.result import Party, Stakeholders
from fairness_core.render import wording
from fairness_core.render.display import Display, Field
from fairness_core.render.fields import GAPS, NOTE, PROFIT, WORST_DI, with_warnings
from fairness_core.render.parts import Chart, Folded, Parts, Text, aside
from fairness_core.render.wording import Term

_BREAKS_EVEN = "within the rule and at no loss to the lender"
_PARTIES: dict[Party, Term] = {
    "unruled": Term("Lender, with no rule", "The most profit."),
    "lender": Term("Lender", "The most profit that the rule allows."),
    "regulator": Term(
        "Regulator", "The most profit with an approval gap of at most 1 point in training."
    ),
    "utilitarian": Term(
        "Utilitarian", "The largest total of profit and applicants' value, within the rule."
    ),
    "rawlsian": Term("Rawlsian", f"The most for the worst-off group, {_BREAKS_EVEN}."),
    "nash": Term(
        "Nash bargaining",
        "The largest product of every party's gain over no lending, within the rule.",
    ),
}


def _term(game: Stakeholders, party: Party) -> Term:
    """Return a party's name, and what it seeks."""
    if isinstance(party, int):
        title = game.start.study.cohort.titles[party]
        return Term(f"Best for {title}", f"The most value to that group, {_BREAKS_EVEN}.")
    return _PARTIES[party]


def named_choices(game: Stakeholders, only: Collection[Party] = ()) -> pd.DataFrame:
    """Return the choices with each party's name and goal, for `only` some parties if given."""
    terms = pd.DataFrame([_term(game, party) for party in game.choices["party"]])
    choices = game.choices.join(terms)
    return choices[choices["party"].isin(only)] if only else choices


def price_of_the_rule(game: Stakeholders) -> str:
    """Say what the regulator's rule costs the lender, and how it changes each group's loans."""
    free, ruled = game.choices.iloc[0], game.choices.iloc[1]
    if free["option"] == ruled["option"]:
        return (
            "The regulator's rule costs nothing: the lender's favorite thresholds already meet it."
        )
    cost, titles = free["profit"] - ruled["profit"], game.start.study.cohort.titles
    share = f" ({abs(cost) / free['profit']:.1%} of its best profit)" if free["profit"] > 0 else ""
    moved = [group for group in game.players if round(ruled[f"change {group}"])]
    changes = ", ".join(f"{ruled[f'change {group}']:+,.0f} for {titles[group]}" for group in moved)
    price = f"costs the lender {cost:,.0f}" if cost >= 0 else f"happens to gain it {-cost:,.0f}"
    noise = "" if game.price.is_beyond_chance else ", which is within noise"
    return (
        f"The regulator's rule {price}{share}{noise}. It changes the number of loans by "
        f"{ruled['loans'] - free['loans']:+z,.0f}: {changes or 'none for any group'}."
    )


def present_payoffs(game: Stakeholders) -> Parts:
    """Show the price of the rule, and chart profit against the value to applicants."""
    figure = charts.payoffs_figure(game, named_choices(game))
    return [
        Text(price_of_the_rule(game), "info"),
        Text("What can the lender and the applicants get?", "heading"),
        Chart(figure, "Profit against the value to applicants, with each choice"),
    ]


def allowed_rates_chart(game: Stakeholders, group: int) -> Chart:
    return Chart(
        charts.allowed_rates_figure(game, named_choices(game), group),
        "The Pareto set and the allowed approval rates",
        "On the purple dots, no party can gain unless another loses. Green is what the rule "
        f"allows. Choices are made on the training rows. {wording.judged_on(game.start.study)}",
    )


def present_choices(game: Stakeholders) -> Parts:
    """Show the figures for each party's choice, overall and by group."""
    choices, titles = named_choices(game), game.start.study.cohort.titles
    whose = Field("name", "Whose choice")
    fields = [
        Field("meaning", "What it seeks"),
        PROFIT,
        Field("welfare", "Value to applicants", ",.0f"),
        Field("loans", "Loans", ",.0f"),
        WORST_DI,
        GAPS[0],
        NOTE,
    ]
    by_group = [
        Field(f"{key} {group}", f"{titles[group]}: {heading}", spec)
        for group in game.players
        for key, heading, spec in (("rate", "approved", ".1%"), ("utility", "value each", ",.0f"))
    ]
    unserved = ", ".join(_term(game, party).name for party in game.unserved)
    return [
        Display("Choices", with_warnings(choices), [whose, *fields]),
        aside(
            "Each party chooses how much to lend as well as to whom, so the rule's price compares "
            "the most profitable thresholds with it and without it.",
            wording.profit_basis(game.payoffs, game.start.study.roles),
            wording.outcome_caution(game.start.study) * bool(game.start.study.assumed),
            unserved and f"No allowed thresholds are worth the lender's while for: {unserved}.",
        ),
        Folded("By group", [Display("Choices by group", choices, [whose, *by_group])]),
    ]
