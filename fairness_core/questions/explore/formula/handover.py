"""An option taken away: each applicant's decision under it, in this file or in a new one."""

from dataclasses import dataclass

import numpy as np

from fairness_core.base.arrays import Floats, Ints
from fairness_core.data.groups import group_rows
from fairness_core.data.new_rows import recoded
from fairness_core.evaluation.applicants import applicants_approved
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.files.table import Table
from fairness_core.measure.counts import approval_chances
from fairness_core.models.scorers import TrainedScorer


def own_decisions(evaluation: Evaluation) -> dict[str, np.ndarray]:
    """Return the one rule's score and decision for each row of the study's own file."""
    cohort, (training, held_out) = evaluation.study.cohort, evaluation.study.dataset.folds()[0]
    scores = evaluation.scorer.score_rows(evaluation.penalty, np.arange(cohort.row_count))
    judged = np.zeros(cohort.row_count, np.int64)
    if held_out is not training or evaluation.study.dataset.is_cross_fitted:
        judged[held_out.rows] = held_out.applicants
    return {
        "applicants": cohort.applicants.astype(np.int64),
        "held_out": judged,
        "score": scores,
        "approved": cohort.approval_chances(evaluation.rule(), scores),
    }


def cross_validated(evaluation: Evaluation) -> dict[str, np.ndarray]:
    """Return what lies behind the figures that are expected on new applicants, if any are.

    A weighted row that is divided among the folds gets their mean, and a `fold` of 0.
    """
    cohort, dataset = evaluation.study.cohort, evaluation.study.dataset
    if not evaluation.study.is_cross_validated:
        return {}
    fold, scores = np.zeros(cohort.row_count, np.int64), np.zeros(cohort.row_count)
    for in_fold in evaluation.judging_folds():
        sample = dataset.folds()[in_fold.fold].held_out
        share = sample.applicants / cohort.applicants[sample.rows]
        fold[sample.rows] = in_fold.fold * (share == 1)
        scores[sample.rows] += share * in_fold.scorer.scores(in_fold.penalty, sample)
    approved = applicants_approved(evaluation, as_expected=True) / cohort.applicants
    return {"fold": fold, "cross_validated_score": scores, "cross_validated_approved": approved}


@dataclass(frozen=True, eq=False)
class NewDecisions:
    """The score and decision for every row of a new file.

    Both are NaN where the lender's score is missing.
    """

    scores: Floats
    approved: Floats
    notes: list[str]  # on the values that the model never saw
    without_a_threshold: int  # rows whose group has no threshold, and so took the shared one


def decide_new_file(evaluation: Evaluation, table: Table) -> NewDecisions:
    """Score and decide every row of a new file under an option.

    The file needs the features and the lender's score. It needs the protected attribute only if the
    decision uses it.
    """
    study, scorer, rule = evaluation.study, evaluation.scorer, evaluation.rule()
    scores = study.score_source.recorded_in(table)
    notes: list[str] = []
    if isinstance(scorer, TrainedScorer):
        fitted = scorer.fitted(evaluation.penalty)
        features = fitted.read(table)
        notes = [note for feature in features for note in feature.notes]
        scores = fitted.scores(features, np.arange(len(features[0])), scores)
    assert scores is not None
    group: Ints = np.zeros(len(scores), np.int8)
    if len(set(rule)) > 1:
        group, _ = recoded(group_rows(table, study.roles.protected), study.cohort.groups)
        rule = (*rule, ((evaluation.shared_threshold(), 1.0),))  # for code -1
    approved = approval_chances(rule, group, scores, study.cohort.lower_is_better)
    approved[np.isnan(scores)] = np.nan
    return NewDecisions(scores, approved, notes, int((group < 0).sum()))
