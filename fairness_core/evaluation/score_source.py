"""Where a study's scores come from: the lender's own column, or a stand-in model trained here."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from fairness_core.base.arrays import Floats
from fairness_core.base.errors import InputError
from fairness_core.data.assumed import AssumedOutcomes
from fairness_core.data.dataset import Dataset
from fairness_core.evaluation.fitting import recorded_scorer, trained_scorer
from fairness_core.evaluation.reject_inference import assumed_outcomes
from fairness_core.files.table import Table
from fairness_core.inspection.doubts import require_no_codes
from fairness_core.measure.counts import Counts
from fairness_core.models.scorers import TrainedScorer
from fairness_core.models.task import OperatingPoint
from fairness_core.scenario import Criterion, CutoffRule, Model, Option, Score

# Finding each fold's operating point can take a fit, so it waits until a model needs it.
OperatingPoints = Callable[[], tuple[OperatingPoint, ...]]


@dataclass(frozen=True, eq=False)
class ScoreSource(ABC):
    """The source of the scores that the baseline and every option decide by.

    Wherever a method takes `features`, None means every column that passes the checks.
    """

    dataset: Dataset
    denied_risk: float

    cutoff_rules: ClassVar[tuple[CutoffRule, ...]]  # those that make sense, given the outcomes
    fixed_range: ClassVar[tuple[float, float] | None]  # of the scores; None if only the data says

    @property
    @abstractmethod
    def has_scores(self) -> bool:
        """Whether there are scores, or the rows and results to train a model for them."""

    @property
    @abstractmethod
    def trains_a_model(self) -> bool:
        """Whether the baseline is trained here, so that a fix can reweigh it or drop features."""

    @property
    @abstractmethod
    def stated_cutoff(self) -> float | None:
        """The baseline's cutoff if it is given, and None if it must be found from the record."""

    @abstractmethod
    def takes_penalty(self, features: tuple[str, ...] | None) -> bool:
        """Return whether the fairness penalty can change the scores."""

    @abstractmethod
    def is_as_recorded(self, penalty: float) -> bool:
        """Return whether the scores at this penalty are the lender's column, unchanged."""

    @abstractmethod
    def model(self, option: Option, operating_points: OperatingPoints, fold: int) -> TrainedScorer:
        """Return what the penalty trains for one fold: a stand-in, or a correction to the score."""

    @abstractmethod
    def baseline_counts(self, fold: int, criterion: Criterion) -> Counts:
        """Count a fold's training rows by the score that they get with no fix."""

    @abstractmethod
    def recorded_in(self, table: Table) -> Floats | None:
        """Read the lender's scores from a new file. Return None if the study uses none."""

    @property
    def assumed(self) -> AssumedOutcomes | None:
        """The outcomes that are assumed for applicants who have none."""
        return assumed_outcomes(self.dataset, self.denied_risk)

    def notes(self, features: tuple[str, ...] | None) -> list[str]:
        """Return what was odd in the columns behind the baseline, a model's features included."""
        notes = self.dataset.cohort.notes
        try:
            used = self.dataset.features(features) if self.trains_a_model else []
        except InputError as error:
            return [*notes, str(error)]
        return [*notes, *(note for feature in used for note in feature.notes)]


@dataclass(frozen=True, eq=False)
class LendersScore(ScoreSource):
    """A column of the lender's scores. The penalty trains a correction to them."""

    score: Score

    cutoff_rules = ("same-approvals", "most-accurate", "most-profitable")
    fixed_range = None

    @property
    def has_scores(self) -> bool:
        return True

    @property
    def trains_a_model(self) -> bool:
        return False

    @property
    def stated_cutoff(self) -> float | None:
        return self.score.cutoff

    def takes_penalty(self, features: tuple[str, ...] | None) -> bool:
        """Return whether a correction can be trained, which needs a cutoff and features."""
        return self.score.cutoff is not None and self.dataset.has_features(features)

    def is_as_recorded(self, penalty: float) -> bool:
        return not penalty

    def model(self, option: Option, operating_points: OperatingPoints, fold: int) -> TrainedScorer:
        # A correction learns from no outcome, so it has none to reweigh.
        model = option.model.but(reweigh=False)
        # Only a gap in error rates depends on outcomes, so others keep their fits at any risk.
        assumed = None if model.criterion == "demographic-parity" else self.assumed
        by_fold = operating_points()
        return trained_scorer(self.dataset, model, option.features, by_fold, assumed, fold)

    def baseline_counts(self, fold: int, criterion: Criterion) -> Counts:
        scorer = recorded_scorer(self.dataset, fold)
        return scorer.counts(0.0, scorer.fold.training, self.assumed)

    def recorded_in(self, table: Table) -> Floats:
        require_no_codes(table, self.score.column, None)
        return table.column(self.score.column).require_numbers("A score").values


@dataclass(frozen=True, eq=False)
class StandInModel(ScoreSource):
    """A model trained here to stand in for the lender. Its scores are probabilities."""

    is_made_up: bool  # whether the data is, so that there is no lender to copy

    cutoff_rules = ("same-approvals", "most-accurate", "most-profitable", "half")
    fixed_range = (0.0, 1.0)

    @property
    def has_scores(self) -> bool:
        return self.dataset.roles.has_results and not self.dataset.table.origin.no_rows

    @property
    def trains_a_model(self) -> bool:
        return self.has_scores

    @property
    def stated_cutoff(self) -> float | None:
        return 0.5 if self.is_made_up else None

    def takes_penalty(self, features: tuple[str, ...] | None) -> bool:
        return True

    def is_as_recorded(self, penalty: float) -> bool:
        return False

    def model(self, option: Option, operating_points: OperatingPoints, fold: int) -> TrainedScorer:
        # Only the trees' penalty works on decisions. A linear model is the same at any cutoff.
        by_fold = operating_points() if option.model.kind == "boosted" else ()
        return trained_scorer(
            self.dataset, option.model, option.features, by_fold, self.assumed, fold
        )

    def baseline_counts(self, fold: int, criterion: Criterion) -> Counts:
        # The criterion changes no score at lambda 0, but this way the fit is usually at hand.
        plain = trained_scorer(
            self.dataset, Model(criterion=criterion), None, (), self.assumed, fold
        )
        return plain.counts(0.0, plain.fold.training, self.assumed)

    def recorded_in(self, table: Table) -> None:
        return None
