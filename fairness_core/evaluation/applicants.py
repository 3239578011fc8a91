"""Options compared applicant by applicant, on the rows that judge them."""

from dataclasses import replace

import numpy as np

from fairness_core.base.arrays import Bools, Floats, Ints, quotient
from fairness_core.base.caching import cached
from fairness_core.data.cohort import Cohort
from fairness_core.data.samples import Sample
from fairness_core.evaluation.evaluation import Evaluation
from fairness_core.evaluation.study import Study
from fairness_core.measure.paired import Paired
from fairness_core.measure.ranking import auc
from fairness_core.models.repair import are_probabilities, on_scale
from fairness_core.scenario import Option, Policy

_MOST_ROWS = 20_000  # of a group, for `group_auc`


def judged_applicants(evaluation: Evaluation, as_expected: bool = False) -> tuple[Cohort, Floats]:
    """Return the judged rows with their scores, and their chances of approval, in a fixed order.

    These are the decisions behind the option's `result` or, `as_expected`, behind its accuracy and
    profit. In a small file they can be other folds', so count them and never show them.
    """
    return _applicants(evaluation.judging_folds(), _deciding_folds(evaluation, as_expected))


def ruled_applicants(evaluation: Evaluation) -> tuple[Cohort, Floats]:
    """Return the same for the one rule that would be handed over, to show anyone's decision."""
    return _applicants([evaluation], [evaluation])


def _deciding_folds(evaluation: Evaluation, as_expected: bool) -> list[Evaluation]:
    """Return the evaluation that decides each judging fold's rows."""
    folds = evaluation.judging_folds()
    return [evaluation] * len(folds) if evaluation.is_counted_apart and not as_expected else folds


def _applicants(folds: list[Evaluation], deciding: list[Evaluation]) -> tuple[Cohort, Floats]:
    samples, cohort = list(map(_sample, folds)), folds[0].study.cohort
    scores, chances = zip(*map(_decisions, deciding, samples), strict=True)
    weights = [sample.weight for sample in samples if sample.weight is not None]
    rows = np.concatenate([sample.rows for sample in samples])
    judged = cohort.subset(rows, np.concatenate(weights) if weights else None)
    return replace(judged, score=np.concatenate(scores)), np.concatenate(chances)


def _decisions(evaluation: Evaluation, sample: Sample) -> tuple[Floats, Floats]:
    """Return a sample's scores and chances of approval."""
    scores, cohort = evaluation.scorer.scores(evaluation.penalty, sample), evaluation.study.cohort
    return scores, cohort.approval_chances(evaluation.rule(), scores, sample.rows)


def applicants_approved(evaluation: Evaluation, as_expected: bool) -> Floats:
    """Return how many judged applicants an option approves in each row of the cohort."""
    return _applicants_approved(evaluation.study, evaluation.option, as_expected)


@cached(size=4)  # so that a baseline is decided once, however many are compared with it
def _applicants_approved(study: Study, option: Option, as_expected: bool) -> Floats:
    evaluation, approved = Evaluation(study, option), np.zeros(study.cohort.row_count)
    samples = map(_sample, evaluation.judging_folds())
    for deciding, sample in zip(_deciding_folds(evaluation, as_expected), samples, strict=True):
        approved[sample.rows] += _decisions(deciding, sample)[1] * sample.applicants
    return approved


def paired(
    before: Evaluation,
    after: Evaluation,
    *,
    only: Bools | None = None,
    file_rows: Ints | None = None,
    as_expected: bool = True,
) -> Paired:
    """Pair each applicant's results under two options.

    With `only`, other groups are left out, or else with `file_rows`, other rows.
    """
    (cohort, old), (_, new) = (judged_applicants(side, as_expected) for side in (before, after))
    is_kept = None if file_rows is None else np.isin(cohort.file_rows, file_rows)
    if only is not None:
        is_kept = only[cohort.require_recorded("Figures for some of the groups").codes]
    if is_kept is not None:
        kept = np.flatnonzero(is_kept)
        cohort = cohort.subset(kept, None if cohort.weight is None else cohort.weight[kept])
        old, new = old[kept], new[kept]
    if assumed := before.study.assumed:
        cohort, rows = assumed.completed_cohort(cohort)
        old, new = old[rows], new[rows]
    return cohort.paired(old, new)


def share_changed(evaluation: Evaluation) -> float:
    """Return the share of decisions that a correction to the lender's score changes.

    That is the correction's cost where no outcome is known. With no lender's score, it is NaN.
    """
    if not evaluation.study.roles.score:
        return np.nan
    if not evaluation.penalty:
        return 0.0
    sides = evaluation.unpenalized(), evaluation.but(policy=Policy())
    before, after = (applicants_approved(side, as_expected=True) for side in sides)
    return float(np.abs(after - before).sum() / evaluation.study.judged().sizes.sum())


class GroupInference:
    """A measure of how well a fix's change in score tells one `group` from the reference.

    That group is the one furthest from the reference before the fix. Scores are standardized first,
    so that flattening them all alike counts as no change.
    """

    def __init__(self, before: Evaluation) -> None:
        self._reference = before.study.cohort.reference
        self.group = before.result().most_affected(self._reference, before.study.compared)
        groups = [group for group in (self._reference, self.group) if group is not None]
        # By fold, the positions and the weights of the reference's rows and then the group's.
        self._members = [
            [_sample(fold).members(group, _MOST_ROWS) for group in groups]
            for fold in before.judging_folds()
        ]
        self._rows = [np.concatenate([at for at, _ in members]) for members in self._members]
        self._before = self._standard_scores(before)

    def auc(self, after: Evaluation) -> float:
        """Return the AUC with which the change made by a fix predicts an applicant's group.

        It is 0.5 for a change that ignores the group, and 1 for one that sorts people by it, as
        different thresholds do.
        """
        if self.group is None:
            return np.nan
        if (rule := after.rule())[self.group] != rule[self._reference]:
            return 1.0
        return self._auc_of_change(after.but(policy=Policy()))

    @cached()
    def _auc_of_change(self, after: Evaluation) -> float:
        """Return the AUC of the change in score alone, or NaN if no score changed."""
        change = (self._standard_scores(after) - self._before).round(9)
        if not change.any() or np.isnan(change).any():
            return np.nan
        is_group = np.concatenate(
            [np.repeat([0, 1], [len(at) for at, _ in members]) for members in self._members]
        )
        weight = np.concatenate([weight for members in self._members for _, weight in members])
        area = float(np.clip(auc(change, is_group == 1, weight), 0, 1))
        return max(area, 1 - area)

    def _standard_scores(self, evaluation: Evaluation) -> Floats:
        """Return the chosen rows' scores, standardized in each fold so that higher is better."""
        by_fold = []
        for fold, rows in zip(evaluation.judging_folds(), self._rows, strict=True):
            scores = fold.scorer.scores(fold.penalty, _sample(fold))[rows]
            scores = on_scale(scores, are_probabilities(scores)) * fold.study.cohort.direction
            by_fold.append(quotient(scores - scores.mean(), scores.std()) if len(rows) else scores)
        return np.concatenate(by_fold)


def _sample(evaluation: Evaluation) -> Sample:
    """Return the rows that judge one fold, from the dataset, since a scorer may merge its own."""
    training, held_out = evaluation.study.dataset.folds()[evaluation.fold]
    return training if evaluation.study.on_training else held_out
