"""Who gains and who pays: each party's favorite thresholds, and the price of the rule."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from fairness_core.base.arrays import Bools, Floats, Ints, quotient
from fairness_core.base.caching import cached
from fairness_core.base.errors import InputError
from fairness_core.base.progress import progress
from fairness_core.evaluation.applicants import paired
from fairness_core.evaluation.evaluation import BY_GROUP, PRESET_GAP, Evaluation, judge_all
from fairness_core.evaluation.study import Study
from fairness_core.evaluation.summaries import summary_against_first
from fairness_core.measure.confusion import FAVORABLE, UNFAVORABLE, Confusion
from fairness_core.measure.counts import Rule, fixed_rule
from fairness_core.measure.paired import Change
from fairness_core.mitigate.bargaining import Game
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.cutoff import require_cutoff
from fairness_core.scenario import Option, Payoffs, Policy, Stakes

_MENU_STEPS, _MENU_BUDGET = 100, 600  # more groups get coarser menus

# An integer is a group's position, and stands for that group as a party.
Party = Literal["unruled", "lender", "regulator", "utilitarian", "rawlsian", "nash"] | int


@dataclass(frozen=True, eq=False)
class Stakeholders:
    """The thresholds that each party would choose, and what the rule costs the lender.

    Choices are made on the training rows, and described on the rows that are judged.
    """

    start: Evaluation
    payoffs: Payoffs
    stakes: Stakes
    players: list[int]  # the groups with enough rows and outcomes to have thresholds of their own
    choices: pd.DataFrame  # a row for each `party` with an `option`; the lender's two come first
    price: Change  # in the lender's profit, from having to keep to the rule
    unserved: list[Party]  # the parties for whom no allowed thresholds will do
    possible: pd.DataFrame  # the edge of what thresholds can give the applicants and the lender
    allowed: pd.DataFrame  # the same, within the rule
    pareto_rates: dict[int, Floats]  # by player, its approval rates in every party's Pareto set


def utilities(results: Confusion, stakes: Stakes) -> Floats:
    """Return each group's mean value of the decisions, over known and assumed outcomes."""
    repaid, defaulted = results.approved[..., FAVORABLE], results.approved[..., UNFAVORABLE]
    wronged = results.total[:, FAVORABLE] - repaid
    value = stakes.approval * (repaid + defaulted) - stakes.default * defaulted
    return quotient(value - stakes.wrongful_denial * wronged, results.known)


def require_players(study: Study) -> None:
    """Raise InputError unless the data has the recorded groups and repayment to bargain over."""
    study.cohort.require_recorded(f"{BY_GROUP}, which the parties bargain over,")
    study.dataset.require_repayment()


def bargain(analysis: Analysis) -> Stakeholders:
    """Find the thresholds by group that the lender, each group and a regulator would choose."""
    scenario, start = analysis.scenario, analysis.current.but(policy=Policy())
    analysis.study.dataset.require_both_outcomes()
    require_players(analysis.study)
    require_cutoff(analysis.study)
    return _bargain(analysis.study, start.option, scenario.payoffs, scenario.stakes)


@cached(size=8)
def _bargain(study: Study, option: Option, payoffs: Payoffs, stakes: Stakes) -> Stakeholders:
    """Find each party's favorite thresholds in every fold, and measure them on the judged rows."""
    start = Evaluation(study, option)
    folds, players = start.every_fold(), _players(study)
    by_fold = []
    for evaluation in folds:
        progress("Finding each party's favorite", evaluation.fold / len(folds))
        by_fold.append(_Menus(evaluation, players, payoffs, stakes))
    menus, favorites = by_fold[0], [fold_menus.favorites() for fold_menus in by_fold]
    options = {
        party: start.with_rules([in_fold[party] for in_fold in favorites])
        for party in favorites[0]
        if all(party in in_fold for in_fold in favorites)
    }
    everyone: list[Party] = [
        "unruled",
        "lender",
        *players,
        "regulator",
        "utilitarian",
        "rawlsian",
        "nash",
    ]
    results, expected = judged = judge_all(
        [Evaluation(study, choice) for choice in options.values()]
    )
    by_group = {"rate": results.rate, "utility": utilities(expected, stakes)}
    is_bound = [party not in ("unruled", "regulator") for party in options]
    choices = summary_against_first(start, judged, payoffs).assign(
        party=pd.Series(list(options), dtype=object),
        option=pd.Series(list(options.values()), dtype=object),
        levels_down=False,
        other_share=False,  # how much to lend is part of each choice
        loans=results.approvals.sum(axis=1),
        welfare=_welfare(expected, stakes),
        missed_rule=~_meets_rule(results, stakes, players, study.cohort.reference) & is_bound,
    )
    group_columns = {
        f"{kind} {group}": values[:, group]
        for kind, values in by_group.items()
        for group in players
    }
    choices = choices.join(pd.DataFrame(group_columns))
    return Stakeholders(
        start,
        payoffs,
        stakes,
        players,
        choices,
        price=paired(*(Evaluation(study, options[party]) for party in everyone[:2])).in_profit(
            payoffs
        ),
        unserved=[party for party in everyone if party not in options],
        possible=menus.outline(menus.game.unruled()),
        allowed=menus.outline(menus.allowed),
        pareto_rates={group: menus.pareto_rates(group) for group in players},
    )


def _players(study: Study) -> list[int]:
    """Return the groups with enough rows and outcomes to have thresholds of their own."""
    by_fold = [
        fold.training.sizes[:, [UNFAVORABLE, FAVORABLE]].any(axis=1)
        for fold in study.dataset.folds()
    ]
    players = np.flatnonzero(study.compared & np.all(by_fold, axis=0)).tolist()
    if study.cohort.reference not in players or len(players) < 2:
        raise InputError(
            "This needs the reference and one other group with enough rows and outcomes. "
            "Choose another attribute, or lower the smallest group size.",
            "min_group_size",
        )
    return players


class _Menus:
    """The thresholds that each group can be given, and the `Game` that they make."""

    def __init__(
        self, start: Evaluation, players: list[int], payoffs: Payoffs, stakes: Stakes
    ) -> None:
        self.judged, self.payoffs, self.stakes = start.counts(), payoffs, stakes
        counts = start.counts(training=True)
        known = counts.total[:, [UNFAVORABLE, FAVORABLE]].sum(axis=1)
        self.players = players
        steps = int(np.clip(_MENU_BUDGET // len(players), 20, _MENU_STEPS))
        self.thresholds = np.full((steps + 1, len(known)), start.shared_threshold())
        for group in players:
            shares = np.linspace(0, 1, steps + 1)
            self.thresholds[:, group] = [
                counts.threshold_approving(share, group) for share in shares
            ]
        self.thresholds[0, players] = np.inf * counts.direction

        results = counts.at(self.thresholds)
        profit, utility = results.profit_by_group(payoffs), utilities(results, stakes)
        other_profit = float(np.delete(profit[0], players).sum())
        rate, profit, utility = (values.T[players] for values in (results.rate, profit, utility))
        self.game = Game(rate, profit, utility, known[players], other_profit)
        if stakes.rule == "min-di":
            reference = players.index(start.study.cohort.reference)
            self.allowed = self.game.at_least_di(stakes.min_di, reference)
        else:
            self.allowed = self.game.within_gap(stakes.max_gap)

    def favorites(self) -> dict[Party, Rule]:
        """Return the thresholds that each party likes best.

        A party for whom no allowed thresholds will do is left out.
        """
        game, allowed = self.game, self.allowed
        choices: dict[Party, Ints | None] = {
            "unruled": game.lender(game.unruled()),
            "lender": game.lender(allowed),
            **{group: game.favorite(allowed, at) for at, group in enumerate(self.players)},
            "regulator": game.lender(game.within_gap(PRESET_GAP)),
            "utilitarian": game.utilitarian(allowed),
            "rawlsian": game.rawlsian(allowed),
            "nash": game.nash(allowed),
        }
        return {party: self.rule(choice) for party, choice in choices.items() if choice is not None}

    def rule(self, choice: Ints) -> Rule:
        """Turn a choice, which is a position in each player's menu, into thresholds by group."""
        thresholds = self.thresholds[0].copy()
        thresholds[self.players] = self.thresholds[choice, self.players]
        return fixed_rule(thresholds)

    def outline(self, boxes: Bools) -> pd.DataFrame:
        """Return welfare and profit around the edge of what the choices in `boxes` can reach."""
        choices, efficient = zip(*self.game.outline(boxes), strict=True)
        results = self.judged.under([self.rule(choice) for choice in choices])
        welfare, profit = _welfare(results, self.stakes), results.profit(self.payoffs)
        return pd.DataFrame({"welfare": welfare, "profit": profit, "efficient": efficient})

    def pareto_rates(self, group: int) -> Floats:
        """Return a group's approval rates at its Pareto-efficient thresholds."""
        positions = self.game.pareto_positions(self.players.index(group))
        return self.judged.at(self.thresholds[positions]).rate[:, group]


def _meets_rule(results: Confusion, stakes: Stakes, players: list[int], reference: int) -> Bools:
    """Mark the results whose approval rates keep to the regulator's rule on the gap or on DI."""
    if stakes.rule == "max-gap":
        return np.ptp(results.rate[:, players], axis=1) <= stakes.max_gap + 1e-9
    rates, usual = results.rate[:, players], results.rate[:, [reference]]
    ratios = quotient(np.minimum(rates, usual), np.maximum(rates, usual))
    return np.min(ratios, axis=1) >= stakes.min_di - 1e-9


def _welfare(results: Confusion, stakes: Stakes) -> Floats:
    """Return the total value of the decisions to all with a known or assumed outcome."""
    return np.nansum(utilities(results, stakes) * results.known, axis=-1)
