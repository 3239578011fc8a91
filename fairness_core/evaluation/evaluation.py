"""An option applied to a study: its scores, its thresholds and who it approves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from fairness_core.base.caching import cached
from fairness_core.base.progress import as_one_step, progress
from fairness_core.data.assumed import AssumedOutcomes
from fairness_core.evaluation.cutoffs import goal_of, operating_points, threshold_by_rule
from fairness_core.evaluation.fitting import recorded_scorer
from fairness_core.evaluation.reject_inference import assumed_outcomes
from fairness_core.evaluation.study import Study
from fairness_core.measure.confusion import Confusion
from fairness_core.measure.counts import Counts, Rule, Steps, fixed_rule, steps_fields
from fairness_core.mitigate.rules import RuleSearch
from fairness_core.models.scorers import Scorer, TrainedScorer
from fairness_core.scenario import Criterion, GroupRule, Model, Option, Policy

PRESET_GAP = 0.01  # exact parity often leaves only approve-all
BY_GROUP = "Thresholds by group"


@dataclass(frozen=True)
class Evaluation:
    """An option applied to a study, from which its scores, thresholds and results follow.

    It is a plain value and cheap to make, since fits are kept with the study's dataset.

    Its scorer and its rule are one fold's: by default, the one rule that is shown and handed over.
    In a small file, that rule has seen every row, so other folds estimate how it would do.
    """

    study: Study
    option: Option
    fold: int = 0

    def but(self, **changes: object) -> "Evaluation":
        """Return this evaluation with some of its option's fields changed."""
        return replace(self, option=self.option.but(**changes))

    def unpenalized(self) -> "Evaluation":
        """Return the same model with no penalty, at the starting threshold."""
        return self.but(penalty=0, policy=Policy())

    def every_fold(self) -> "list[Evaluation]":
        return [replace(self, fold=fold) for fold in range(len(self.study.dataset.folds()))]

    def judging_folds(self) -> "list[Evaluation]":
        """Return the evaluations that estimate this one: each cross-fitted fold, or just itself."""
        return self.every_fold()[1:] if self.study.is_cross_validated and not self.fold else [self]

    @property
    def is_counted_apart(self) -> bool:
        """Whether `result` is a count by hand that may differ from what the folds expect.

        That is so on the lender's own score, where anyone can check what a threshold approves.
        """
        return self.uses_recorded_scores and self.study.is_cross_validated and not self.fold

    def counted_folds(self) -> "list[Evaluation]":
        """Return the evaluations whose decisions make up `result`."""
        return [self] if self.is_counted_apart else self.judging_folds()

    @property
    def criterion(self) -> Criterion:
        return self.option.model.criterion

    @property
    def takes_penalty(self) -> bool:
        return self.study.score_source.takes_penalty(self.option.features)

    @property
    def penalty(self) -> float:
        """The lambda in force, which is 0 where there is nothing to penalize."""
        return self.option.penalty if self.option.penalty and self.takes_penalty else 0.0

    @property
    def uses_recorded_scores(self) -> bool:
        """Whether it decides by the lender's scores as they are, with no correction."""
        return self.study.score_source.is_as_recorded(self.penalty)

    @property
    def uses_features(self) -> bool:
        """Whether its scores are made from the features, by a stand-in model or a correction."""
        return self.study.score_source.trains_a_model or bool(self.penalty)

    @property
    def is_trained_on_groups(self) -> bool:
        """Whether the applicants' groups shaped its scores, through a penalty or reweighing."""
        is_reweighed = self.study.score_source.trains_a_model and self.option.model.reweigh
        return bool(self.penalty) or is_reweighed

    @property
    def model(self) -> TrainedScorer:
        """The model that lambda trains: a stand-in, or a correction to the lender's score."""
        by_fold = partial(operating_points, self.study, self.criterion)
        return self.study.score_source.model(self.option, by_fold, self.fold)

    @property
    def scorer(self) -> Scorer:
        """The source of this option's scores: the lender's column as it is, or else `model`."""
        if self.uses_recorded_scores:
            return recorded_scorer(self.study.dataset, self.fold)
        return self.model

    def penalties(self) -> list[float]:
        """Return the lambdas that the slider offers."""
        return _penalties(self.study, self.unpenalized().option) if self.takes_penalty else [0.0]

    def counts(self, training: bool = False) -> Counts:
        """Count the judged rows by score, or with `training` the training rows."""
        if not training and len(self.counted_folds()) > 1:
            return _pooled_counts(self.study, self.option.but(policy=Policy()))
        return self._counts_assuming(self.study.assumed, training)

    def _counts_assuming(self, assumed: AssumedOutcomes | None, training: bool = False) -> Counts:
        fold = (scorer := self.scorer).fold
        sample = fold.training if training or self.study.on_training else fold.held_out
        return scorer.counts(self.penalty, sample, assumed)

    def shared_threshold(self) -> float:
        """Return the threshold for every group that has none of its own."""
        policy = self.option.policy
        if policy.preset == "half":
            return 0.5
        if policy.shared is not None:
            return policy.shared
        option = self.option
        return _ruled_threshold(self.study, option.model, option.features, self.penalty, self.fold)

    def search(self) -> RuleSearch:
        """Set up a search for thresholds by group, on the training rows."""
        counts, keeps_share = self.counts(training=True), self.study.cutoff_rule == "same-approvals"
        return RuleSearch(counts, self.study.compared, self.shared_threshold(), keeps_share)

    def rule(self) -> Rule:
        """Turn the option's policy into thresholds, group by group."""
        policy, study = self.option.policy, self.study
        if policy.is_by_group:
            study.cohort.require_recorded(BY_GROUP)
        if policy.preset in ("accurate", "equal-rates", "equal-opportunity"):
            return _preset_rule(study, self.option, self.fold)
        nobody = -np.inf if study.cohort.lower_is_better else np.inf
        has_fold_steps = self.fold and policy.folds == study.dataset.checksum()

        def steps(rule: GroupRule) -> Steps:
            by_fold = rule.by_fold[self.fold - 1 :] if has_fold_steps else ()
            return tuple(
                (nobody if step.threshold is None else step.threshold, step.probability)
                for step in (by_fold[0] if by_fold else rule.steps)
            )

        by_group = {rule.group: steps(rule) for rule in policy.rules}
        shared = ((self.shared_threshold(), 1.0),)
        return tuple(
            by_group.get(group, shared) if is_large else shared
            for group, is_large in zip(study.cohort.groups, study.compared, strict=True)
        )

    def groups_without_a_rule(self) -> list[str]:
        """List the groups that the policy's thresholds leave out, which take the shared one."""
        named = {rule.group for rule in self.option.policy.rules}
        return [group for group in self.study.cohort.groups if named and group not in named]

    def with_rules(self, rules: Sequence[Rule]) -> Option:
        """Return this option with other thresholds, as settings that can be saved.

        `rules` has one rule for each of `every_fold`.
        """
        by_group = [
            GroupRule(
                group=group, steps=steps_fields(shown), by_fold=list(map(steps_fields, others))
            )
            for group, shown, *others in zip(self.study.cohort.groups, *rules, strict=True)
        ]
        policy, folds = self.option.policy, self.study.dataset.checksum() if rules[1:] else None
        shared = 0.5 if policy.preset == "half" else policy.shared
        return self.option.but(
            policy=Policy(preset="custom", rules=by_group, shared=shared, folds=folds)
        )

    def result(self, denied_risk: float | None = None) -> Confusion:
        """Tally the option's decisions on the judged rows, by group and outcome.

        Another `denied_risk` than the study's measures the same decisions under that assumption.
        """
        risk = denied_risk or self.study.settings.denied_risk
        assumed, folds = assumed_outcomes(self.study.dataset, risk), self.counted_folds()
        return Confusion.summed(
            [fold._counts_assuming(assumed).decide(fold.rule()) for fold in folds]
        )


class Judged(NamedTuple):
    """Several options' results on the judged rows, along the first axis of each."""

    results: Confusion  # as `Evaluation.result`, which says who is approved
    expected: Confusion  # on new applicants, which gives accuracy and profit

    @classmethod
    def joined(cls, parts: "Sequence[Judged]") -> "Judged":
        return cls(*(Confusion.joined(side) for side in zip(*parts, strict=True)))


def judge_all(evaluations: Sequence[Evaluation]) -> Judged:
    """Return the results of some options on the same applicants."""
    return Judged.joined([judged(batch) for batch in batches(evaluations)])


def batches(evaluations: Sequence[Evaluation]) -> Iterator[list[Evaluation]]:
    """Yield runs of options that differ only in thresholds, so their scores are counted once."""
    done, scores = 0, attrgetter("study", "option.model", "option.features", "option.penalty")
    for _, same_scores in groupby(evaluations, scores):
        progress("Scoring each option", done / len(evaluations))
        done += len(batch := list(same_scores))
        yield batch


def trained(batch: list[Evaluation]) -> Confusion:
    """Return a batch's results on the training rows."""
    return batch[0].counts(training=True).under([evaluation.rule() for evaluation in batch])


def judged(batch: list[Evaluation]) -> Judged:
    """Return a batch's results on the judged rows."""

    def under_their_rules(in_fold: Sequence[Evaluation]) -> Confusion:
        return in_fold[0].counts().under([evaluation.rule() for evaluation in in_fold])

    by_fold = zip(*(evaluation.judging_folds() for evaluation in batch), strict=True)
    expected = Confusion.summed(list(map(under_their_rules, by_fold)))
    return Judged(under_their_rules(batch) if batch[0].is_counted_apart else expected, expected)


@cached(size=16)
def _penalties(study: Study, option: Option) -> list[float]:
    """Fit every fold's path of models, and return the lambdas that are usable in all of them.

    A constant model ranks nobody, so it cannot keep to a share of approvals and its lambda is left
    out. It stays in if the cutoff is fixed at 0.5.
    """
    shown, *others = folds = Evaluation(study, option).every_fold()
    penalties = shown.model.penalties()
    for done, fold in enumerate(others):
        with as_one_step("Fitting each fold's models", done / len(others)):
            fold.model.penalties()
    if study.cutoff_rule == "half":
        return penalties
    return [
        penalty
        for penalty in penalties
        if not penalty or not any(fold.model.facts(penalty).flat for fold in folds)
    ]


@cached(size=64)
def _pooled_counts(study: Study, option: Option) -> Counts:
    first, *others = (fold.counts() for fold in Evaluation(study, option).judging_folds())
    return first.pooled_with(others)


@cached(size=2048)
def _ruled_threshold(
    study: Study, model: Model, features: tuple[str, ...] | None, penalty: float, fold: int
) -> float:
    """Return the threshold that the study's cutoff rule gives one model in one fold."""
    evaluation = Evaluation(study, Option(model=model, features=features, penalty=penalty), fold)
    return threshold_by_rule(study, evaluation.counts(training=True), fold, evaluation.criterion)


@cached(size=1024)
def _preset_rule(study: Study, option: Option, fold: int) -> Rule:
    """Search one fold's training rows for the thresholds by group that a preset asks for."""
    search, policy = Evaluation(study, option, fold).search(), option.policy
    start = search.counts.at(search.shared)
    if policy.preset == "equal-rates":
        return search.equal_rates(
            float(start.overall_rate) if policy.share is None else policy.share
        )
    if not start.known.any():  # nothing to be accurate about
        return fixed_rule([search.shared] * len(search.compared))
    if policy.preset == "accurate":
        return search.best("demographic-parity", [1.0], *goal_of(study))[0]
    return search.best("equal-opportunity", [PRESET_GAP], *goal_of(study))[0]
