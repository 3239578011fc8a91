"""Who gains and who pays: each party's favorite thresholds, and the price of the rule."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairness_core.analysis import PRESET_GAP, Analysis
from fairness_core.arrays import Bools, Floats, Ints, quotient
from fairness_core.comparison import outcomes_against
from fairness_core.data.cohort import FAVORABLE, UNFAVORABLE
from fairness_core.errors import InputError
from fairness_core.measure.confusion import Confusion
from fairness_core.measure.counts import Rule, fixed_rule
from fairness_core.mitigate.bargaining import Game
from fairness_core.scenario import Scenario, Stakes
from fairness_core.scorers import Scorer
from fairness_core.study import TRAIN
from fairness_core.work import progress, remembered

UNRULED, RULED, REGULATOR = "Lender, with no rule", "Lender", "Regulator"
_FREE = (UNRULED, REGULATOR)  # of the rule
_MENU_STEPS, _MENU_BUDGET = 100, 600  # more groups get coarser menus


@dataclass(frozen=True)
class Choice:
    name: str
    meaning: str
    rule: Rule | None  # None when no allowed thresholds fit the description


def utilities(results: Confusion, stakes: Stakes) -> Floats:
    """By group, the average value of the decisions to the applicants whose outcome is known."""
    repaid, defaulted = results.approved[..., FAVORABLE], results.approved[..., UNFAVORABLE]
    wronged = results.total[:, FAVORABLE] - repaid
    value = stakes.approval * (repaid + defaulted) - stakes.default * defaulted
    return quotient(value - stakes.wrongful_denial * wronged, results.known)


class Stakeholders:
    """Choices are made on the training rows, and described on the rows that are judged."""

    def __init__(self, analysis: Analysis) -> None:
        analysis.study.require_both_outcomes()
        progress("Finding each party's favorite", 0.3)
        self.analysis, self.stakes = analysis, analysis.scenario.stakes
        counts = analysis.scorer.counts(analysis.penalty, TRAIN)
        reference = analysis.cohort.reference
        known = counts.total[:, [UNFAVORABLE, FAVORABLE]].sum(axis=1)
        self.players = np.flatnonzero(analysis.compared & (known > 0)).tolist()
        if reference not in self.players or len(self.players) < 2:
            raise InputError(
                "This needs the reference and one other group with enough rows and outcomes. "
                "Choose another attribute, or lower the smallest group size, on the Data page."
            )
        steps = int(np.clip(_MENU_BUDGET // len(self.players), 20, _MENU_STEPS))
        self.menus = np.full((steps + 1, len(known)), analysis.shared_threshold(analysis.penalty))
        for group in self.players:
            shares = np.linspace(0, 1, steps + 1)
            self.menus[:, group] = [counts.threshold_approving(share, group) for share in shares]
        self.menus[0, self.players] = np.inf * counts.direction

        results = counts.at(self.menus)
        profit = results.profit_by_group(analysis.scenario.payoffs)
        utility, mine = utilities(results, self.stakes), self.players
        other_profit = float(np.delete(profit[0], self.players).sum())
        self.game = Game(
            results.rate.T[mine], profit.T[mine], utility.T[mine], known[mine], other_profit
        )
        if self.stakes.rule == "min-di":
            self.allowed = self.game.at_least_di(self.stakes.min_di, self.players.index(reference))
        else:
            self.allowed = self.game.within_gap(self.stakes.max_gap)

    @staticmethod
    def of(analysis: Analysis) -> "Stakeholders":
        key = analysis.scenario.on_data("model", "penalty", "payoffs", "stakes")
        return _stakeholders(analysis.scorer, key)

    def _rule(self, positions: Ints) -> Rule:
        thresholds = self.menus[0].copy()
        thresholds[self.players] = self.menus[positions, self.players]
        return fixed_rule(thresholds)

    def _judged(self, rules: list[Rule]) -> Confusion:
        return self.analysis.counts(self.analysis.penalty).under(rules)

    @remembered()
    def choices(self) -> list[Choice]:
        game, allowed, titles = self.game, self.allowed, self.analysis.cohort.titles
        even = "within the rule and at no loss to the lender"
        found = [
            (UNRULED, "The most profit.", game.lender(game.unruled())),
            (RULED, "The most profit that the rule allows.", game.lender(allowed)),
            *(
                (
                    f"Best for {titles[group]}",
                    f"The most value to that group, {even}.",
                    game.favorite(allowed, at),
                )
                for at, group in enumerate(self.players)
            ),
            (
                REGULATOR,
                "The most profit with an approval gap of at most 1 point in training.",
                game.lender(game.within_gap(PRESET_GAP)),
            ),
            (
                "Utilitarian",
                "The largest total of profit and applicants' value, within the rule.",
                game.utilitarian(allowed),
            ),
            ("Rawlsian", f"The most for the worst-off group, {even}.", game.rawlsian(allowed)),
            (
                "Nash bargaining",
                "The largest product of every party's gain over no lending, within the rule.",
                game.nash(allowed),
            ),
        ]
        return [
            Choice(name, meaning, None if positions is None else self._rule(positions))
            for name, meaning, positions in found
        ]

    @remembered()
    def table(self) -> pd.DataFrame:
        """A row for each choice that exists, the lender's two first."""
        choices = [choice for choice in self.choices() if choice.rule]
        results = self._judged([choice.rule for choice in choices if choice.rule])
        by_group = {"rate": results.rate, "utility": utilities(results, self.stakes)}
        return outcomes_against(self.analysis, results, results[0]).assign(
            name=[choice.name for choice in choices],
            meaning=[choice.meaning for choice in choices],
            loans=results.approvals.sum(axis=1),
            welfare=self._welfare(results),
            missed_rule=~self._meets_rule(results) & [one.name not in _FREE for one in choices],
            **{
                f"{kind} {at}": values[:, at]
                for kind, values in by_group.items()
                for at in self.players
            },
        )

    def _meets_rule(self, results: Confusion) -> Bools:
        if self.stakes.rule == "max-gap":
            return np.ptp(results.rate[:, self.players], axis=1) <= self.stakes.max_gap + 1e-9
        impacts = results.disparate_impact(self.analysis.cohort.reference)[:, self.players]
        return np.min(impacts, axis=1) >= self.stakes.min_di - 1e-9

    def _welfare(self, results: Confusion) -> Floats:
        return np.nansum(utilities(results, self.stakes) * results.known, axis=-1)

    @remembered(size=2)
    def outline(self, under_rule: bool) -> pd.DataFrame:
        """The edge of what thresholds can give the applicants together and the lender."""
        boxes: Bools = self.allowed if under_rule else self.game.unruled()
        positions, efficient = zip(*self.game.outline(boxes), strict=True)
        results = self._judged([self._rule(one) for one in positions])
        profit = results.profit(self.analysis.scenario.payoffs)
        return pd.DataFrame(
            {"welfare": self._welfare(results), "profit": profit, "efficient": efficient}
        )

    def pareto_rates(self, group: int) -> Floats:
        """The group's approval rates within the Pareto set of the lender and every group."""
        positions = self.game.pareto_positions(self.players.index(group))
        return self.analysis.counts(self.analysis.penalty).at(self.menus[positions]).rate[:, group]

    def price_of_the_rule(self) -> str:
        free, ruled = self.table().iloc[0], self.table().iloc[1]
        if self.choices()[0].rule == self.choices()[1].rule:
            return "The rule costs nothing: the lender's favorite thresholds already meet it."
        cost, titles = free["profit"] - ruled["profit"], self.analysis.cohort.titles
        share = (
            f" ({abs(cost) / free['profit']:.1%} of its best profit)" if free["profit"] > 0 else ""
        )
        moved = [at for at in self.players if round(ruled[f"change {at}"])]
        changes = ", ".join(f"{ruled[f'change {at}']:+,.0f} for {titles[at]}" for at in moved)
        price = f"costs the lender {cost:,.0f}" if cost >= 0 else f"happens to gain it {-cost:,.0f}"
        return (
            f"The rule {price}{share}. It changes the number of loans by "
            f"{ruled['loans'] - free['loans']:+z,.0f}: {changes or 'none for any group'}."
        )


@remembered(size=8)
def _stakeholders(scorer: Scorer, scenario: Scenario) -> Stakeholders:
    return Stakeholders(Analysis(scorer.study.table, scenario))
