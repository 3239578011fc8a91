"""A scenario applied to a table: the rule in force, its results, and the frontier around it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from fairness_core import wording
from fairness_core.arrays import Bools, defined
from fairness_core.auditing import Audit, audit_cohort
from fairness_core.data.samples import Sample
from fairness_core.data.table import Table
from fairness_core.measure import intervals
from fairness_core.measure.confusion import ACCURACY, Confusion
from fairness_core.measure.counts import Counts, Rule, approval_chances, fixed_rule
from fairness_core.measure.disparity import group_table
from fairness_core.mitigate.rules import RuleSearch
from fairness_core.scenario import (
    Criterion,
    Example,
    GroupRule,
    Policy,
    Scenario,
    Screening,
    Simulation,
    Step,
)
from fairness_core.scorers import Scorer
from fairness_core.study import TEST, TRAIN, Study
from fairness_core.work import progress, remembered

PRESET_GAP = 0.01  # exact parity often leaves only approve-all
_FRONTIER_POINTS = 25


class Analysis:
    """Cheap to make: whatever is slow is kept with the table, and shared between scenarios."""

    def __init__(self, table: Table, scenario: Scenario) -> None:
        self.table, self.scenario = table, scenario
        size = scenario.screening.min_group_size
        self.study = Study.of(table, scenario.roles, scenario.split, size)
        self.cohort = self.study.cohort

    def but(self, **changes: object) -> "Analysis":
        return Analysis(self.table, self.scenario.but(**changes))

    def unmitigated(self) -> "Analysis":
        """The same data and kind of model with no fix: the baseline for every comparison."""
        model = self.scenario.model.but(reweigh=False, dropped=())
        return self.but(model=model, penalty=0, policy=Policy())

    @property
    def scorer(self) -> Scorer:
        return Scorer.of(self.study, self.scenario.model)

    @property
    def compared(self) -> Bools:
        return self.study.compared

    @property
    def penalty(self) -> float:
        """The lambda in force, which is 0 where there is nothing to penalize."""
        return self.scenario.penalty if self.scorer.takes_penalty else 0.0

    @property
    def _judged_part(self) -> int:
        return TRAIN if self.scenario.show_training else TEST

    def counts(self, penalty: float) -> Counts:
        """The scores of the rows that results are judged on."""
        return self.scorer.counts(penalty, self._judged_part)

    @property
    def starts_at_half(self) -> bool:
        """Whether the shared threshold starts at 0.5, and not at the share of favorable rows."""
        source = self.scenario.source
        is_made_up = isinstance(source, Simulation) or source == Example(name="textbook")
        return is_made_up and self.cohort.score is None

    def starting_threshold(self, penalty: float) -> float:
        return 0.5 if self.starts_at_half else self.scorer.share_threshold(penalty)

    def shared_threshold(self, penalty: float) -> float:
        policy = self.scenario.policy
        if policy.preset == "half":
            return 0.5
        return self.starting_threshold(penalty) if policy.shared is None else policy.shared

    def search(self, penalty: float = 0.0) -> RuleSearch:
        counts = self.scorer.counts(penalty, TRAIN)
        return RuleSearch(counts, self.compared, self.shared_threshold(penalty))

    def rule(self, penalty: float | None = None) -> Rule:
        """The policy in force, as thresholds for the model at this lambda."""
        penalty = self.penalty if penalty is None else penalty
        policy, shared = self.scenario.policy, self.shared_threshold(penalty)
        if policy.preset in ("accurate", "equal-rates", "equal-opportunity"):
            return _preset_rule(self.scorer, penalty, policy, shared)
        nobody = -np.inf if self.cohort.lower_is_better else np.inf
        own = {
            rule.group: tuple(
                (nobody if step.threshold is None else step.threshold, step.probability)
                for step in rule.steps
            )
            for rule in policy.rules
        }
        return tuple(
            own[group] if group in own and is_large else ((shared, 1.0),)
            for group, is_large in zip(self.cohort.groups, self.compared, strict=True)
        )

    def groups_without_a_rule(self) -> list[str]:
        """Groups that the policy's own thresholds do not name, and that take the shared one."""
        named = {rule.group for rule in self.scenario.policy.rules}
        return [group for group in self.cohort.groups if named and group not in named]

    def policy_for(self, rule: Rule) -> Policy:
        """A rule as settings that a scenario can hold."""
        rules = [
            GroupRule(
                group=group,
                steps=[Step(threshold=defined(at), probability=chance) for at, chance in steps],
            )
            for group, steps in zip(self.cohort.groups, rule, strict=True)
        ]
        return Policy(preset="custom", rules=rules, shared=self.scenario.policy.shared)

    def result(self, penalty: float | None = None) -> Confusion:
        penalty = self.penalty if penalty is None else penalty
        return self.counts(penalty).decide(self.rule(penalty))

    def group_table(self) -> pd.DataFrame:
        cohort, band = self.cohort, self.scenario.screening
        return group_table(self.result(), cohort.groups, cohort.reference, self.compared, band)

    @property
    def judged(self) -> Sample:
        return self.study.samples()[self._judged_part]

    def gap_by_chance(self) -> float:
        return intervals.gap_by_chance(self.result(), self.scenario.model.criterion, self.compared)

    def judged_on(self, with_chance: bool = False) -> str:
        """In words: which rows the results describe, and how wide a gap chance could give."""
        chance = self.gap_by_chance() if with_chance else np.nan
        return wording.judged_on(self.scenario, self.judged.sizes.sum(), chance)

    def audit_of_outcomes(self) -> Audit:
        """The recorded outcomes, on every row that has one."""
        roles = self.scenario.roles.but(decision=None, score=None)
        return _audit_of_cohort(self.but(roles=roles).study, self.scenario.screening)

    def audit_on_record(self) -> Audit:
        """What the file itself shows: its decisions or scores, or else its outcomes."""
        has_decisions = self.cohort.score is not None
        return self.audit_of_decisions() if has_decisions else self.audit_of_outcomes()

    def audit_of_decisions(self) -> Audit:
        """The decisions in force: a column's on every row, and a model's on the judged rows."""
        if self.scenario.roles.decision:
            return _audit_of_cohort(self.study, self.scenario.screening)
        rows = None if self.scenario.roles.score else self.judged
        return _audit_under(
            self.scorer, self.study, self.penalty, self.rule(), rows, self.scenario.screening
        )

    def summary(self, results: Confusion) -> pd.DataFrame:
        """The headline numbers of one or more rules, a row each."""
        criterion, compared = self.scenario.model.criterion, self.compared
        numbers = {
            "accuracy": results.accuracy,
            "gap": results.gap(criterion, compared),
            "approval_rate": results.overall_rate,
            "profit": results.profit(self.scenario.payoffs),
            "trivial": results.trivial,
        }
        return pd.DataFrame({name: np.atleast_1d(values) for name, values in numbers.items()})

    def penalty_frontier(self, penalties: Sequence[float] | None = None) -> pd.DataFrame:
        """Each lambda's model at the shared threshold. The objective is on the training rows."""
        penalties = (penalties or self.scorer.stops()) if self.scorer.takes_penalty else []
        rows = []
        for done, penalty in enumerate(penalties):
            progress("Scoring each model", done / len(penalties))
            fit, threshold = self.scorer.fit(penalty), self.shared_threshold(penalty)
            assert fit is not None
            facts = {"lambda": penalty, "objective": fit.objective, "threshold": threshold}
            numbers = self.summary(self.counts(penalty).at(threshold)).iloc[0].to_dict()
            rows.append(facts | numbers | {"converged": fit.converged, "flat": fit.flat})
        return pd.DataFrame(rows)

    def shared_frontier(self, steps: int = 100) -> pd.DataFrame:
        """The unpenalized scores under one threshold for everyone, from lowest to highest."""
        thresholds = self.scorer.counts(0, TRAIN).quantiles(steps)
        return self.summary(self.counts(0).at(thresholds[:, None])).assign(threshold=thresholds)

    def threshold_frontier(
        self,
        max_gaps: Sequence[float] | None = None,
        for_profit: bool = False,
        criterion: Criterion | None = None,
    ) -> pd.DataFrame:
        """The best per-group rule on the unpenalized scores for each gap allowed in training."""
        self.study.require_both_outcomes()
        progress("Searching for the best thresholds", 0.5)
        search, criterion = self.search(), criterion or self.scenario.model.criterion
        payoffs = self.scenario.payoffs if for_profit else ACCURACY
        if not max_gaps:
            (free,) = search.best("demographic-parity", [1.0], payoffs, for_profit)
            widest = float(np.nan_to_num(search.counts.decide(free).gap(criterion, self.compared)))
            steps = np.linspace(PRESET_GAP, max(widest, PRESET_GAP), _FRONTIER_POINTS)
            max_gaps = np.unique(np.ceil(steps * 1000 - 1e-9) / 1000).tolist()
        rules = search.best(criterion, max_gaps, payoffs, for_profit)
        return self.summary(self.counts(0).under(rules)).assign(
            max_gap=max_gaps,
            train_gap=search.counts.under(rules).gap(criterion, self.compared),
            rule=pd.Series(rules, dtype=object),
        )


@remembered(size=512)
def _preset_rule(scorer: Scorer, penalty: float, policy: Policy, shared: float) -> Rule:
    search = RuleSearch(scorer.counts(penalty, TRAIN), scorer.study.compared, shared)
    if policy.preset == "equal-rates":
        now = float(search.counts.at(shared).overall_rate) if policy.share is None else policy.share
        return search.equal_rates(now)
    if not search.counts.at(shared).known.any():  # nothing to be accurate about
        return fixed_rule([shared] * len(search.compared))
    if policy.preset == "accurate":
        return search.best("demographic-parity", [1.0], ACCURACY)[0]
    return search.best("equal-opportunity", [PRESET_GAP], ACCURACY)[0]


@remembered(size=2)
def _audit_of_cohort(study: Study, screening: Screening) -> Audit:
    return audit_cohort(study.cohort, screening)


@remembered(size=2)
def _audit_under(
    scorer: Scorer,
    study: Study,
    penalty: float,
    rule: Rule,
    rows: Sample | None,
    screening: Screening,
) -> Audit:
    cohort, compared = study.cohort, None
    if rows is not None:
        scores = scorer.score_rows(penalty, rows.rows)
        cohort = replace(cohort.subset(rows.rows, rows.weight), score=scores)
        compared = study.compared
    assert cohort.score is not None
    chances = approval_chances(rule, cohort.group, cohort.score, cohort.lower_is_better)
    return Audit(cohort, chances, screening, large_in_training=compared)
