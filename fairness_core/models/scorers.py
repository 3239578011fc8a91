"""Where scores come from: a recorded column, or a model trained on one fold's training rows."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fairness_core.base.arrays import Floats, Ints
from fairness_core.base.caching import cached, cached_by_rows
from fairness_core.data.assumed import AssumedOutcomes
from fairness_core.data.cohort import Cohort
from fairness_core.data.samples import Fold, Sample
from fairness_core.measure.counts import Counts
from fairness_core.models.fitted import Fitted, Sum, as_scores
from fairness_core.models.repair import Repair
from fairness_core.models.task import Task

_ROWS_TO_RECALIBRATE = 20_000


class FitFacts(NamedTuple):
    objective: float = 0.0  # on the training rows
    converged: bool = True
    flat: bool = False  # whether every applicant gets the same score


class Scorer(ABC):
    """A source of scores for a cohort's rows, at any lambda."""

    def __init__(self, cohort: Cohort, fold: Fold) -> None:
        self.cohort, self.fold = cohort, fold

    @abstractmethod
    def score_rows(self, penalty: float, rows: Ints) -> Floats:
        """Return a new array with a score for each of these rows of the cohort."""

    def scores(self, penalty: float, sample: Sample) -> Floats:
        """Return a new array with a score for each row of one of the samples in `fold`."""
        return self.score_rows(penalty, sample.rows)

    def facts(self, penalty: float) -> FitFacts:
        return FitFacts()

    @cached_by_rows(
        lambda counts: counts.rows * (4 if counts.on_record else 1),
        budget=120_000_000,
        fewest=4,
        most=64,
    )
    def counts(self, penalty: float, sample: Sample, assumed: AssumedOutcomes | None) -> Counts:
        """Count one of the samples in `fold` by score, with any `assumed` outcomes filled in."""
        scores, lower_is_better = self.scores(penalty, sample), self.cohort.lower_is_better
        if assumed is None:
            return sample.counts(scores, lower_is_better)
        completed, positions = assumed.completed(sample)
        counts = completed.counts(scores[positions], lower_is_better)
        return replace(counts, on_record=sample.counts(scores, lower_is_better))


class RecordedScorer(Scorer):
    def score_rows(self, penalty: float, rows: Ints) -> Floats:
        assert self.cohort.score is not None
        return self.cohort.score.take(rows)


class TrainedScorer(Scorer):
    """A scorer whose model is trained on the fold's training rows.

    A kind of model is a subclass that fits in `__init__`, and an entry in `fitting.MODELS`.
    """

    def __init__(self, task: Task) -> None:
        # Rows with equal features may differ in their assumed outcomes.
        is_merged = not (task.repair or task.assumed)
        fold = task.fold.map(lambda rows: rows.merged(task.features)) if is_merged else task.fold
        super().__init__(task.cohort, fold)
        self.task, self.features = task, task.features

    @property
    def training(self) -> Sample:
        """The rows that it learns from, with any assumed outcomes filled in."""
        assumed, on_record = self.task.assumed, self.fold.training
        if assumed:
            return assumed.completed(on_record).sample
        needs_outcomes = not self.task.repair or self.task.model.criterion != "demographic-parity"
        return on_record if needs_outcomes else on_record.without_outcomes

    def _has_the_training_rows(self, sample: Sample) -> bool:
        """Say whether a sample has just the rows of `training`, in the same order."""
        return sample.rows is self.training.rows

    @abstractmethod
    def penalties(self) -> list[float]:
        """Return the lambdas that the slider offers."""

    def schedule(self) -> list[float]:
        """Return the lambdas that were fitted, for the cross-fitted folds to follow."""
        return self.penalties()

    @abstractmethod
    def _sum(self, penalty: float) -> Sum: ...

    @abstractmethod
    def _totals_of(self, penalty: float, sample: Sample) -> Floats:
        """Return the model's totals as a new array, for a sample that every lambda scores.

        The sample is one of those in `fold`.
        """

    @cached(size=256)
    def repair(self, penalty: float) -> Repair | None:
        """Return the scale of a correction to the lender's score, recalibrated for this lambda."""
        repair, scores, train = self.task.repair, self.cohort.score, self.fold.training
        if not (repair and repair.is_probability and penalty) or scores is None:
            return repair
        at, weight = train.thinned(_ROWS_TO_RECALIBRATE // len(train.strata))
        corrections = self._totals_of(penalty, train)[at]
        return repair.recalibrated(scores[train.rows[at]], corrections, weight)

    def fitted(self, penalty: float) -> Fitted:
        features = [feature.take(np.empty(0, int)) for feature in self.features]
        return Fitted(features, self._sum(penalty), self.repair(penalty))

    def score_rows(self, penalty: float, rows: Ints) -> Floats:
        return self.fitted(penalty).scores(self.features, rows, self.cohort.score)

    def scores(self, penalty: float, sample: Sample) -> Floats:
        totals = self._totals_of(penalty, sample)
        return as_scores(totals, self.repair(penalty), sample.rows, self.cohort.score)
