"""Where scores come from: a recorded column, or a model trained on one fold's training rows."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fairness_core.base.arrays import Floats, Ints
from fairness_core.base.caching import cached_by_rows
from fairness_core.data.cohort import Cohort
from fairness_core.data.samples import Fold, Sample
from fairness_core.files.values import Feature
from fairness_core.measure.counts import Counts
from fairness_core.models.blocks import block_rows
from fairness_core.models.objective import probabilities
from fairness_core.models.task import Task

# Equal applicants must tie, though BLAS rounds the same sum differently at different positions.
_SCORE_DECIMALS = 9


class FitFacts(NamedTuple):
    objective: float = 0.0  # on the training rows
    converged: bool = True
    flat: bool = False  # whether every applicant gets the same score


class Scorer(ABC):
    def __init__(self, cohort: Cohort, fold: Fold) -> None:
        self.cohort, self.fold = cohort, fold

    @abstractmethod
    def score_rows(self, penalty: float, rows: Ints) -> Floats:
        """A new array with a score for each of these rows of the cohort."""

    def scores(self, penalty: float, sample: Sample) -> Floats:
        """The same for one of the samples in `fold`."""
        return self.score_rows(penalty, sample.rows)

    def facts(self, penalty: float) -> FitFacts:
        return FitFacts()

    @cached_by_rows(lambda counts: counts.rows, budget=120_000_000, fewest=4, most=64)
    def counts(self, penalty: float, sample: Sample) -> Counts:
        return sample.counts(self.scores(penalty, sample), self.cohort.lower_is_better)


class RecordedScorer(Scorer):
    def score_rows(self, penalty: float, rows: Ints) -> Floats:
        assert self.cohort.score is not None
        return self.cohort.score.take(rows)


class TrainedScorer(Scorer):
    """A kind of model is a subclass that fits in `__init__`, and an entry in `fitting.MODELS`."""

    def __init__(self, task: Task) -> None:
        fold = task.fold if task.repair else task.fold.map(lambda one: one.merged(task.features))
        super().__init__(task.cohort, fold)
        self.task, self.features = task, task.features

    @abstractmethod
    def penalties(self) -> list[float]:
        """The lambdas that the slider stops at."""

    def schedule(self) -> list[float]:
        """The lambdas that were fitted, for the cross-fitted folds to follow."""
        return self.penalties()

    @abstractmethod
    def log_odds(self, penalty: float, features: Sequence[Feature], rows: Ints) -> Floats:
        """For these rows of any applicants, described like `features`. A repair's correction."""

    @abstractmethod
    def _log_odds_of(self, penalty: float, sample: Sample) -> Floats:
        """The same, as a new array, for a sample in `fold`, which is scored at every lambda."""

    def predict(
        self,
        penalty: float,
        features: Sequence[Feature],
        rows: Ints,
        recorded: Floats | None = None,
    ) -> Floats:
        """A repair needs the `recorded` scores of the applicants that `features` describe."""
        pieces = np.array_split(rows, -(-len(rows) // block_rows(len(features))) or 1)
        log_odds = np.concatenate([self.log_odds(penalty, features, piece) for piece in pieces])
        return self._as_scores(log_odds, rows, recorded)

    def score_rows(self, penalty: float, rows: Ints) -> Floats:
        return self.predict(penalty, self.features, rows, self.cohort.score)

    def scores(self, penalty: float, sample: Sample) -> Floats:
        return self._as_scores(self._log_odds_of(penalty, sample), sample.rows, self.cohort.score)

    def _as_scores(self, log_odds: Floats, rows: Ints, recorded: Floats | None) -> Floats:
        if self.task.repair is None:
            return np.round(probabilities(log_odds), _SCORE_DECIMALS, log_odds)
        assert recorded is not None
        return self.task.repair.corrected(recorded[rows], log_odds.round(_SCORE_DECIMALS))
