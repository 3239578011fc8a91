"""What a model is asked to learn."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fairness_core.base.arrays import Bools, Floats
from fairness_core.data.assumed import AssumedOutcomes
from fairness_core.data.cohort import Cohort
from fairness_core.data.samples import Fold, Sample
from fairness_core.files.values import Feature
from fairness_core.measure.confusion import OUTCOMES, UNKNOWN
from fairness_core.models.repair import Repair
from fairness_core.scenario import Model, Payoffs

if TYPE_CHECKING:
    from fairness_core.models.scorers import TrainedScorer


class OperatingPoint(NamedTuple):
    """Where decisions will be made: so as to approve a share, or earn the most, or else at 0.5."""

    share: float | None = None
    payoffs: Payoffs | None = None
    cutoff: float | None = None  # on the lender's score, in a repair


@dataclass(frozen=True, eq=False)
class Task:
    """All that a model needs to be trained: its rows, features, settings and fix."""

    cohort: Cohort
    fold: Fold
    features: list[Feature]
    model: Model
    compared: Bools  # the groups that enter the penalty
    operating_point: OperatingPoint = OperatingPoint()
    reweighing: Floats | None = None  # by group and outcome
    repair: Repair | None = None  # to correct the lender's score, and not to predict the outcome
    schedule: Callable[[], list[float]] | None = None  # the lambdas, if another fit sets them
    plain: "Callable[[], TrainedScorer] | None" = None  # for a fix, the same model without it
    assumed: AssumedOutcomes | None = None

    @property
    def loss_weights(self) -> Floats:
        """How much a row counts in the loss, by group and outcome."""
        weights = np.ones((len(self.compared), OUTCOMES))
        if self.repair:
            return weights
        weights[:, UNKNOWN] = 0
        return weights if self.reweighing is None else weights * np.nan_to_num(self.reweighing)

    @property
    def directions(self) -> list[int]:
        """For each feature, 1 if more of it may only help, -1 if it may only hurt, and else 0."""
        rising, falling = self.model.rising, self.model.falling
        return [(feature.name in rising) - (feature.name in falling) for feature in self.features]

    def margins(self, sample: Sample) -> Floats | None:
        """Return how far each row's score is past the lender's cutoff, or None if not a repair."""
        if self.repair is None or self.cohort.score is None:
            return None
        return self.repair.margins(self.cohort.score.take(sample.rows))
