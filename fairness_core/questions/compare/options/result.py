"""What does each of a review's options change, against the baseline?"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairness_core.evaluation.applicants import GroupInference
from fairness_core.evaluation.evaluation import Evaluation, judge_all
from fairness_core.evaluation.rescoring import on_common_rows, rescored
from fairness_core.evaluation.summaries import changes_from, summary_against_first
from fairness_core.questions.analysis import Analysis
from fairness_core.questions.cutoff import lacks_cutoff, require_cutoff
from fairness_core.questions.data.composition.result import protected_features
from fairness_core.questions.explore.frontier.axes import axes_for, frontier_for, goal_metric
from fairness_core.questions.explore.frontier.result import Frontier
from fairness_core.scenario import Axes, Metric, Payoffs, Pin, Review
from fairness_core.scenario.review import BASELINE, UNPINNED


@dataclass(frozen=True, eq=False)
class ReviewedOptions:
    """The options that a review compares, and the figures for each.

    They are the baseline, each comparable pin, and the current option if it is new. There is no
    baseline while the lender's cutoff is not known.
    """

    evaluations: list[Evaluation]
    table: pd.DataFrame  # a row for each, with its `name` and the `remark` it was pinned with
    recommended: int | None
    payoffs: Payoffs | None  # None unless a profit was asked for
    metric: Metric  # what the fixes maximize
    frontier: Frontier | None  # None without a baseline, or without both outcomes
    axes: Axes
    lacking_a_score: int  # applicants left out, since a pin is on a score that they do not have

    @property
    def has_baseline(self) -> bool:
        return self.table["name"][0] == BASELINE


def pinned_evaluation(analysis: Analysis, pin: Pin) -> Evaluation:
    """Evaluate a comparable pin's option on the score that it was pinned with."""
    study, score = analysis.study, pin.scenario.roles.score
    if score and pin.has_another_score(analysis.scenario):
        study = rescored(study, score)
    return Evaluation(study, pin.scenario.option)


def recommendable(analysis: Analysis, review: Review) -> dict[str, Evaluation]:
    """Return the options that can be recommended, by name.

    They are the baseline, if its cutoff is known, and then each pin that is about these applicants.
    """
    comparable = (pin for pin in review.pins if pin.is_comparable(analysis.scenario))
    pins = {pin.name: pinned_evaluation(analysis, pin) for pin in comparable}
    return pins if lacks_cutoff(analysis.study.roles) else {BASELINE: analysis.baseline} | pins


def compare_options(analysis: Analysis, review: Review) -> ReviewedOptions:
    """Measure the baseline, the pins and the current option on the applicants that they share."""
    options, payoffs = recommendable(analysis, review), analysis.scenario.asked_payoffs
    if analysis.current not in options.values():
        options[UNPINNED] = analysis.current
    names, notes = list(options), {pin.name: pin.note for pin in review.pins}
    *evaluations, current = on_common_rows([*options.values(), analysis.current])
    study = current.study
    table = summary_against_first(current, judge_all(evaluations), payoffs).assign(
        name=names, remark=[notes.get(name, "") for name in names]
    )
    table = table.join(changes_from(evaluations[0], evaluations, payoffs))
    inference = GroupInference(evaluations[0])
    table["group_auc"] = [
        inference.auc(evaluation) if BASELINE in options else np.nan for evaluation in evaluations
    ]
    table["auc"] = [evaluation.counts().overall_auc() for evaluation in evaluations]
    table[["levels_down", "other_share"]] &= BASELINE in options
    has_frontier = BASELINE in options and study.dataset.has_both_outcomes
    return ReviewedOptions(
        evaluations,
        table,
        names.index(review.recommended) if review.recommended in names else None,
        payoffs,
        goal_metric(study, analysis.scenario.target),
        frontier_for(analysis, evaluations[0]) if has_frontier else None,
        axes_for(analysis),
        analysis.study.cohort.size - study.cohort.size,
    )


def option_to_export(analysis: Analysis, review: Review) -> tuple[str, Evaluation]:
    """Return the name and evaluation of the recommended option, or else of the current one."""
    analysis.study.dataset.require_rows()
    options = recommendable(analysis, review)
    if review.recommended in options:
        return review.recommended, options[review.recommended]
    if analysis.current.option.policy.preset == "start":  # it would be an invented cutoff
        require_cutoff(analysis.study)
    is_baseline = analysis.current == options.get(BASELINE)
    return BASELINE if is_baseline else UNPINNED, analysis.current


class AttributeUse(NamedTuple):
    in_training: bool
    in_the_decision: bool


def attribute_use(evaluation: Evaluation) -> AttributeUse:
    """Say whether an option uses the protected attribute in training, and in the decision."""
    return AttributeUse(
        in_training=evaluation.is_trained_on_groups,
        in_the_decision=bool(protected_features(evaluation)) or len(set(evaluation.rule())) > 1,
    )
