"""What does each of a review's options change, against the baseline?"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairness_core.evaluation.applicants import GroupInference
from fairness_core.evaluation.evaluation import Evaluation, judge_all
from fairness_core.evaluation.summaries import changes_from, summary_against_first
from fairness_core.scenario import Axes, Option, Payoffs, Review
from fairness_core.scenario.review import BASELINE, IN_FORCE
from fairness_core.topics.analysis import Analysis
from fairness_core.topics.axes import axes_for, frontier_for
from fairness_core.topics.composition import protected_features
from fairness_core.topics.cutoff import lacks_cutoff
from fairness_core.topics.frontier import Frontier


@dataclass(frozen=True, eq=False)
class ReviewedOptions:
    """The baseline, each pin that fits, and the current option if it is new.

    There is no baseline while the lender's cutoff is not known.
    """

    evaluations: list[Evaluation]
    table: pd.DataFrame  # a row for each, with its `name` and the `remark` it was pinned with
    recommended: int | None
    payoffs: Payoffs
    frontier: Frontier | None  # None without a baseline, or without both outcomes
    axes: Axes

    @property
    def has_baseline(self) -> bool:
        return self.table["name"][0] == BASELINE


def recommendable(analysis: Analysis, review: Review) -> dict[str, Option]:
    """By name: the baseline, then each pin that is about these applicants."""
    pins = {pin.name: pin.scenario.option for pin in review.pins if pin.fits(analysis.scenario)}
    return (
        pins if lacks_cutoff(analysis.study.roles) else {BASELINE: analysis.baseline.option} | pins
    )


def compare_options(analysis: Analysis, review: Review) -> ReviewedOptions:
    study, payoffs = analysis.study, analysis.scenario.payoffs
    options = recommendable(analysis, review)
    if analysis.current.option not in options.values():
        options[IN_FORCE] = analysis.current.option
    names, notes = list(options), {pin.name: pin.note for pin in review.pins}
    results = judge_all(study, list(options.values()))
    table = summary_against_first(analysis.current, results, payoffs).assign(
        name=names, remark=[notes.get(name, "") for name in names]
    )
    evaluations = [Evaluation(study, option) for option in options.values()]
    table = table.join(changes_from(evaluations[0], list(options.values()), payoffs))
    inference = GroupInference(evaluations[0])
    table["group_auc"] = [
        inference.auc(one) if BASELINE in options else np.nan for one in evaluations
    ]
    table["auc"] = [one.counts().overall_auc() for one in evaluations]
    table[["levels_down", "other_share"]] &= BASELINE in options
    has_frontier = BASELINE in options and study.dataset.has_both_outcomes
    return ReviewedOptions(
        evaluations,
        table,
        names.index(review.recommended) if review.recommended in names else None,
        payoffs,
        frontier_for(analysis, analysis.baseline) if has_frontier else None,
        axes_for(analysis),
    )


def option_to_export(analysis: Analysis, review: Review) -> tuple[str, Evaluation]:
    """The recommended option, or else the current one."""
    analysis.study.dataset.require_rows()
    options = recommendable(analysis, review)
    if review.recommended in options:
        return review.recommended, Evaluation(analysis.study, options[review.recommended])
    is_baseline = analysis.current.option == options.get(BASELINE)
    return BASELINE if is_baseline else IN_FORCE, analysis.current


class AttributeUse(NamedTuple):
    in_training: bool
    in_the_decision: bool


def attribute_use(evaluation: Evaluation) -> AttributeUse:
    study, option = evaluation.study, evaluation.option
    is_trained = study.dataset.trains_a_model
    return AttributeUse(
        in_training=bool(evaluation.penalty) or (is_trained and option.model.reweigh),
        in_the_decision=bool(protected_features(evaluation)) or len(set(evaluation.rule())) > 1,
    )
