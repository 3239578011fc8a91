"""What does a smaller gap cost? The options that lambda and thresholds by group can reach."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairness_core.base.arrays import Floats
from fairness_core.base.caching import cached
from fairness_core.base.progress import progress
from fairness_core.evaluation.applicants import GroupInference, share_changed
from fairness_core.evaluation.cutoffs import Goal, goal_of
from fairness_core.evaluation.evaluation import (
    BY_GROUP,
    PRESET_GAP,
    Evaluation,
    Judged,
    batches,
    judge_all,
    judged,
    trained,
)
from fairness_core.evaluation.study import Study
from fairness_core.evaluation.summaries import SAME_SHARE, summary, with_swaps
from fairness_core.evaluation.swaps import Swaps, swaps_between
from fairness_core.measure.confusion import Confusion
from fairness_core.questions.cutoff import lacks_cutoff
from fairness_core.scenario import Option, Payoffs, Policy

_GAPS_TRIED = 25


class Candidate(NamedTuple):
    """One point that a method can reach."""

    method: str
    setting: float | tuple[str, ...] | None  # what tells it from the method's other points
    option: Option


class Measured(NamedTuple):
    """The results and AUCs of several options, which lie along the first axis of each field."""

    trained: Confusion
    judged: Judged
    auc: Floats
    group_auc: Floats  # from `GroupInference`
    swaps: list[Swaps | None]

    @classmethod
    def joined(cls, parts: "Sequence[Measured]") -> "Measured":
        trained, judged, auc, group_auc, swaps = zip(*parts, strict=True)
        areas = np.concatenate(auc), np.concatenate(group_auc)
        return cls(Confusion.joined(trained), Judged.joined(judged), *areas, [*chain(*swaps)])


@dataclass(frozen=True, eq=False)
class Frontier:
    """The options that can be reached from `start`, with each one's gap and performance."""

    start: Evaluation
    points: pd.DataFrame  # a row for each candidate, with its `summary`, AUCs and changes
    payoffs: Payoffs | None

    @classmethod
    def of(
        cls,
        start: Evaluation,
        candidates: Sequence[Candidate],
        measured: Measured,
        numbers: pd.DataFrame,
        payoffs: Payoffs | None,
    ) -> "Frontier":
        """Build a frontier from candidates, their measurements and their `summary` in `numbers`."""
        unfixed = summary(start, judge_all([start]), payoffs).iloc[0]
        numbers = numbers.assign(
            accuracy_change=numbers["accuracy"] - unfixed["accuracy"],
            profit_change=numbers["profit"] - unfixed["profit"],
            auc=measured.auc,
            group_auc=measured.group_auc,
            train_gap=measured.trained.gap(start.criterion, start.study.compared),
        )
        numbers = with_swaps(numbers, measured.swaps, start.study, payoffs)
        return cls(start, pd.DataFrame(candidates, dtype=object).join(numbers), payoffs)


def measure(start: Evaluation, candidates: Sequence[Candidate]) -> Measured:
    """Measure each candidate on the training rows and on the judged rows."""
    return _measure(start.study, start.option, tuple(candidate.option for candidate in candidates))


@cached(size=64)
def _measure(study: Study, start: Option, options: tuple[Option, ...]) -> Measured:
    """Measure the options in batches. It is cached, so a new target or payoffs refit no model."""
    inference = GroupInference(before := Evaluation(study, start))
    return Measured.joined(
        [
            Measured(
                trained(batch),
                judged(batch),
                np.full(len(batch), batch[0].counts().overall_auc()),
                np.array([inference.auc(evaluation) for evaluation in batch]),
                [swaps_between(before, evaluation) for evaluation in batch],
            )
            for batch in batches([Evaluation(study, option) for option in options])
        ]
    )


def frontier_of(
    start: Evaluation, methods: Sequence[list[Candidate]], payoffs: Payoffs | None
) -> Frontier:
    """Measure each method's list of candidates, and put them all on one frontier."""
    measured = Measured.joined([measure(start, reached) for reached in methods if reached])
    candidates = [candidate for reached in methods for candidate in reached]
    return Frontier.of(
        start, candidates, measured, summary(start, measured.judged, payoffs), payoffs
    )


def trace_frontier(
    start: Evaluation, payoffs: Payoffs | None, for_profit: bool = False
) -> Frontier:
    """Trace the frontier of no fix, thresholds by group and the penalty, as the data allows."""
    start, has_outcomes = start.unpenalized(), start.study.dataset.has_both_outcomes
    by_group = (
        thresholds_by_group(start, (), payoffs if for_profit else None) if has_outcomes else []
    )
    return frontier_of(start, [no_fix(start), by_group, penalized(start)], payoffs)


def no_fix(start: Evaluation) -> list[Candidate]:
    """Return the starting option as the only candidate."""
    return [Candidate("none", None, start.option)]


def penalized(start: Evaluation, penalties: Sequence[float] | None = None) -> list[Candidate]:
    """Return a candidate for each lambda, or none if the option cannot take a penalty."""
    if not start.takes_penalty:
        return []
    return [
        Candidate("penalty", penalty, start.option.but(penalty=penalty))
        for penalty in penalties or start.penalties()
    ]


def thresholds_by_group(
    start: Evaluation, max_gaps: Sequence[float] | None = None, payoffs: Payoffs | None = None
) -> list[Candidate]:
    """Return a candidate with the best thresholds by group for each limit on the training gap.

    The best is by the cutoff rule or, with `payoffs`, by profit. A gap that cannot be met at the
    share that the rule keeps is left out.
    """
    if start.study.cohort.is_estimated:  # nobody's threshold could be chosen
        return []
    start.study.dataset.require_both_outcomes()
    goal = goal_of(start.study, payoffs)
    return _thresholds_by_group(start.study, start.option, tuple(max_gaps or ()), goal)


@cached(size=16)
def _thresholds_by_group(
    study: Study, option: Option, max_gaps: tuple[float, ...], goal: Goal
) -> list[Candidate]:
    """Search every fold for thresholds. With no `max_gaps`, try a range of evenly spaced gaps."""
    start, by_fold = Evaluation(study, option), []
    search, gaps = start.search(), list(max_gaps)
    if not gaps:
        (free,) = search.best("demographic-parity", [1.0], *goal)
        widest = search.counts.decide(free).gap(start.criterion, search.compared)
        steps = np.linspace(PRESET_GAP, np.fmax(widest, PRESET_GAP), _GAPS_TRIED)
        gaps = np.unique(np.ceil(steps * 1000 - 1e-9) / 1000).tolist()
    for in_fold in (folds := start.every_fold()):
        progress("Searching for the best thresholds", in_fold.fold / len(folds))
        by_fold.append(in_fold.search().best(start.criterion, gaps, *goal))
    is_kept = np.ones(len(gaps), bool)
    if search.keeps_share:  # with ties or a small group, a rate moves in steps and may not fit
        leeway = SAME_SHARE if max_gaps else SAME_SHARE / 2
        for in_fold, rules in zip(folds, by_fold, strict=True):
            counts = in_fold.counts(training=True)
            share = counts.at(in_fold.shared_threshold()).overall_rate
            is_kept &= np.abs(counts.under(rules).overall_rate - share) <= leeway
    return [
        Candidate("thresholds", gap, start.with_rules(rules))
        for gap, kept, *rules in zip(gaps, is_kept, *by_fold, strict=True)
        if kept
    ]


def penalty_table(
    start: Evaluation, payoffs: Payoffs, penalties: Sequence[float] | None
) -> pd.DataFrame:
    """Tabulate each lambda's threshold, fit and results. It is empty if no penalty applies."""
    policy = start.option.policy
    start = start.but(
        penalty=0, policy=policy if policy.preset == "half" else Policy(shared=policy.shared)
    )
    if not (candidates := penalized(start, penalties)):
        return pd.DataFrame()
    rows = []
    for candidate in candidates:
        evaluation = Evaluation(start.study, candidate.option)
        facts = evaluation.scorer.facts(evaluation.penalty)._asdict()
        rows.append(
            {
                "lambda": candidate.setting,
                "threshold": evaluation.shared_threshold(),
                **facts,
                "changed": share_changed(evaluation),
            }
        )
    return pd.DataFrame(rows).join(_numbers(start, candidates, payoffs))


def thresholds_table(
    start: Evaluation, payoffs: Payoffs, max_gaps: Sequence[float] | None, for_profit: bool
) -> pd.DataFrame:
    """Tabulate the best thresholds by group, and their results, for each limit on the gap."""
    study, policy = start.study, start.option.policy
    study.cohort.require_recorded(BY_GROUP)
    if for_profit:
        study.dataset.require_repayment()
    if (
        lacks_cutoff(study.roles) and study.cutoff_rule == "same-approvals"
    ):  # there is no share to keep
        rule = "most-profitable" if for_profit else "most-accurate"
        study = Study.of(study.table, study.settings.but(cutoff_rule=rule, payoffs=payoffs))
    start = Evaluation(
        study,
        start.option.but(
            penalty=0, policy=Policy(shared=0.5 if policy.preset == "half" else policy.shared)
        ),
    )
    candidates = thresholds_by_group(start, max_gaps, payoffs if for_profit else None)
    rules = [
        [fold.rule() for fold in Evaluation(study, candidate.option).every_fold()]
        for candidate in candidates
    ]
    return _numbers(start, candidates, payoffs).assign(
        max_gap=[candidate.setting for candidate in candidates],
        rule=pd.Series([by_fold[0] for by_fold in rules], dtype=object),
        fold_rules=pd.Series([by_fold[1:] for by_fold in rules], dtype=object),
    )


def _numbers(start: Evaluation, candidates: list[Candidate], payoffs: Payoffs) -> pd.DataFrame:
    """Return a row of figures for each candidate, or only the columns if there are none."""
    points = frontier_of(start, [candidates or no_fix(start)], payoffs).points
    for_charts = points.filter(regex="_shifts$|^swaps$")
    return points[: len(candidates)].drop(columns=[*Candidate._fields, *for_charts])
