"""Every way to close a gap, on the same data and the same split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairness_core.analysis import Analysis
from fairness_core.measure import intervals
from fairness_core.measure.confusion import NEGATIVES, POSITIVES, Confusion
from fairness_core.measure.counts import Rule, fixed_rule
from fairness_core.proxies import feature_strengths
from fairness_core.scenario import Model, Policy, Scenario
from fairness_core.scorers import Scorer
from fairness_core.study import TRAIN, Study
from fairness_core.work import progress, remembered

_MOST_DROPPED = 6
_SHARED_STEPS = 100
_ROUNDING = 1e-9


class Method(NamedTuple):
    name: str
    uses_attribute: str


METHODS = {
    "none": Method("No fix", "nowhere"),
    "reweighing": Method("Reweighing", "in training"),
    "penalty": Method("Penalty", "in training"),
    "thresholds": Method("Thresholds by group", "in the decision"),
    "shared": Method("One threshold", "to pick the threshold"),
    "dropping": Method("Drop proxies", "to pick the features"),
}


@dataclass(frozen=True, eq=False)
class Option:
    """One point that a method can reach, and the settings that put it in force."""

    method: str
    setting: str
    model: Model
    penalty: float
    policy: Policy
    trained: Confusion
    judged: Confusion

    def applied_to(self, scenario: Scenario) -> Scenario:
        return scenario.but(model=self.model, penalty=self.penalty, policy=self.policy)


class Comparison:
    """Options are chosen on the training rows, and described on the rows that are judged."""

    def __init__(self, analysis: Analysis) -> None:
        self.base = analysis.unmitigated()
        scenario, study = self.base.scenario, self.base.study
        study.require_both_outcomes()
        self.baseline = _option("none", "the starting threshold", self.base)
        refits = _refits(study, scenario.on_data("model")) if study.trains_a_model else []
        searches = _searches(study, scenario.on_data("model", "payoffs", "target"))
        self.options = [self.baseline, *refits, *searches]

    @remembered()
    def best_of_each(self) -> list[Option]:
        """Each method's best option within the target gap or, failing that, its closest."""
        scenario, chosen = self.base.scenario, []
        for method in METHODS:
            options = [one for one in self.options if one.method == method]
            if options:
                trained = self.base.summary(Confusion.stacked([one.trained for one in options]))
                excess = (trained["gap"] - scenario.target.max_gap - _ROUNDING).clip(lower=0)
                worth = trained["profit" if scenario.target.for_profit else "accuracy"]
                chosen.append(options[np.lexsort([-worth, excess.fillna(0)])[0]])
        return chosen

    def noise_warning(self) -> str:
        """Empty unless the judged rows are too few to show whether there is a gap to close."""
        criterion, compared = self.base.scenario.model.criterion, self.base.compared
        result, target = self.baseline.judged, self.base.scenario.target.max_gap
        if not self.base.gap_by_chance() >= max(float(result.gap(criterion, compared)), target):
            return ""
        return (
            f"With only {result.size.sum():,.0f} applicants to judge on, the gap with no fix is "
            "within what chance could give, and a fix can seem to widen it by luck."
        )

    def describe(self, options: Sequence[Option]) -> pd.DataFrame:
        scenario, compared = self.base.scenario, self.base.compared
        criterion = scenario.model.criterion
        judged = Confusion.stacked([one.judged for one in options])
        trained = Confusion.stacked([one.trained for one in options])
        frame = outcomes_against(self.base, judged, self.baseline.judged).assign(
            method=[METHODS[one.method].name for one in options],
            uses_attribute=[METHODS[one.method].uses_attribute for one in options],
            setting=[one.setting for one in options],
            train_gap=trained.gap(criterion, compared),
        )
        frame["out_of_reach"] = frame["train_gap"] > scenario.target.max_gap + _ROUNDING
        missed = frame["gap"] > scenario.target.max_gap + _ROUNDING
        frame["missed_target"] = missed & ~frame["out_of_reach"]
        frame["gap_low"], frame["gap_high"] = intervals.gap_intervals(judged, criterion, compared)
        frame["accuracy_low"], frame["accuracy_high"] = intervals.accuracy_intervals(judged)
        return frame


def outcomes_against(analysis: Analysis, results: Confusion, baseline: Confusion) -> pd.DataFrame:
    """For each result: its headline numbers, every gap, and each group's change in approvals."""
    compared, reference = analysis.compared, analysis.cohort.reference
    frame, change = analysis.summary(results), results.approvals - baseline.approvals
    worst = [results[at].most_affected(reference, compared) for at in range(len(frame))]

    def of_worst(values: Any) -> list[float]:
        return [
            np.nan if group is None else row[group]
            for row, group in zip(values, worst, strict=True)
        ]

    narrowed = frame["gap"] < baseline.gap(analysis.scenario.model.criterion, compared) - _ROUNDING
    return frame.assign(
        furthest=["" if group is None else analysis.cohort.titles[group] for group in worst],
        di=of_worst(results.disparate_impact(reference)),
        spd=of_worst(results.parity_difference(reference)),
        approval_gap=results.gap("demographic-parity", compared),
        tpr_gap=results.spread(POSITIVES, compared),
        fpr_gap=results.spread(NEGATIVES, compared),
        levels_down=narrowed & (change[:, compared] <= 0).all(axis=1),
        **{f"change {at}": column for at, column in enumerate(change.T)},
    )


def gap_allowed(gap: float) -> str:
    return f"training gap up to {100 * gap:.4g} points"


def _option(method: str, setting: str, analysis: Analysis) -> Option:
    scenario, rule = analysis.scenario, analysis.rule()
    trained = analysis.scorer.counts(analysis.penalty, TRAIN).decide(rule)
    settings = scenario.model, scenario.penalty, scenario.policy
    return Option(method, setting, *settings, trained, analysis.result())


@remembered(size=8)
def _refits(study: Study, scenario: Scenario) -> list[Option]:
    """The options that need another model."""
    base, model = Analysis(study.table, scenario), scenario.model
    changes: list[tuple[str, str, dict[str, Any]]] = [
        ("penalty", f"lambda {penalty:g}", {"penalty": penalty})
        for penalty in (base.scorer.stops() if base.scorer.takes_penalty else [])
    ]
    changes.append(
        ("reweighing", "weights by group and outcome", {"model": model.but(reweigh=True)})
    )
    ranked = feature_strengths(study)["feature"].tolist()
    for count in range(1, min(len(ranked), _MOST_DROPPED + 1)):
        dropped = {"model": model.but(dropped=ranked[:count])}
        changes.append(("dropping", f"without {', '.join(ranked[:count])}", dropped))

    options = []
    for done, (method, setting, change) in enumerate(changes):
        progress(f"Trying {METHODS[method].name.lower()}", done / len(changes))
        options.append(_option(method, setting, base.but(**change)))
        Scorer.of(study, model)  # so that the trial models do not push the main one out of memory
    return options


@remembered(size=8)
def _searches(study: Study, scenario: Scenario) -> list[Option]:
    """The options that only move thresholds."""
    base, target = Analysis(study.table, scenario), scenario.target
    trained, judged = base.scorer.counts(0, TRAIN), base.counts(0)

    def options(method: str, named: dict[str, tuple[Rule, Policy]]) -> Iterator[Option]:
        rules = [rule for rule, _ in named.values()]
        before, after = trained.under(rules), judged.under(rules)
        for at, (setting, (_, policy)) in enumerate(named.items()):
            yield Option(method, setting, scenario.model, 0.0, policy, before[at], after[at])

    frontier = pd.concat(
        base.threshold_frontier(gaps, target.for_profit) for gaps in (None, [target.max_gap])
    ).sort_values("max_gap")
    own = {
        gap_allowed(gap): (rule, base.policy_for(rule))
        for gap, rule in zip(frontier["max_gap"], frontier["rule"], strict=True)
    }
    groups = len(base.cohort.groups)
    shared = {
        f"threshold {at:.4g}": (fixed_rule([at] * groups), Policy(preset="custom", shared=at))
        for at in np.union1d(trained.quantiles(_SHARED_STEPS), trained.extremes).tolist()
    }
    return [*options("thresholds", own), *options("shared", shared)]
