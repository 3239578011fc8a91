"""Logistic regression and the scorecard: one objective and one solver, on different terms."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import pandas as pd

from fairness_core.base.arrays import Floats
from fairness_core.base.caching import cached
from fairness_core.base.parallel import in_parallel
from fairness_core.base.progress import progress
from fairness_core.data.samples import Sample
from fairness_core.files.values import Feature
from fairness_core.models.blas import one_blas_thread
from fairness_core.models.blocks import Block, work
from fairness_core.models.encoding import Encoding, Form
from fairness_core.models.fitted import LinearSum
from fairness_core.models.objective import Objective, RepairObjective
from fairness_core.models.path import PenaltyPath
from fairness_core.models.scorers import FitFacts, TrainedScorer
from fairness_core.models.solver import Solver
from fairness_core.models.task import Task

_MANY_TERMS = 600
_POINTS_TO_DOUBLE = 20.0  # the odds; the usual scale
_LEAST_SPREAD = 50.0  # in points; with less, too many applicants would tie


@dataclass(frozen=True, eq=False)
class _Design:
    """Some features' terms for the rows of a fold."""

    features: list[Feature]
    encoding: Encoding

    @cached(size=3)
    def blocks(self, sample: Sample) -> list[Block]:
        return self.encoding.blocks(self.features, sample)


class LogisticScorer(TrainedScorer):
    """Scores from logistic regression, at any lambda.

    A fix starts from the plain model and shares its design, with dropped terms held at 0.
    """

    form: Form = "guarded"

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        plain = cast("LogisticScorer", task.plain()) if task.plain else None
        self.fold = plain.fold if plain else self.fold
        progress("Preparing the features", 0.0)
        self.encoding = Encoding.learn(task.features, self.fold.training, self.form)
        self._design: _Design = plain._design if plain else _Design(self.features, self.encoding)
        kept = {feature.name for feature in self.features}
        is_kept = np.array([*(feature.name in kept for feature in self._design.features), True])
        self._free = is_kept[self._design.encoding.owners]
        is_rough = self.form == "binned" or task.repair is not None
        progress("Fitting the model", 0.0)
        solver = Solver(self._objective(), is_rough, plain.path.solver if plain else None)
        self.path: PenaltyPath = PenaltyPath(solver, given=task.schedule)

    def _objective(self) -> Objective:
        """Build the training objective, with its ridge and its constraints on the coefficients."""
        task, train, scales = self.task, self.training, self._design.encoding.scales
        blocks, own_order = self._design.blocks(train), self.encoding.order(task.directions)
        order = np.zeros((len(own_order), len(scales)))
        order[:, self._free] = own_order
        if (margins := task.margins(train)) is not None:
            blocks = [replace(block, margin=margins[block.rows]) for block in blocks]
            # The correction averages 0, so that it cannot narrow a gap by lifting everyone.
            totals = sum(block.term_sums(block.weighted(block.dense[0])) for block in blocks)
            order = np.vstack([order, totals / train.sizes.sum(), -totals / train.sizes.sum()])
        # With this many terms a model would memorize its rows, so the ridge grows with them.
        ridge = task.model.ridge * max((self._free.sum() - _MANY_TERMS) / 2, 1)
        return (RepairObjective if task.repair else Objective)(
            blocks,
            sizes=train.sizes,
            scales=scales,
            # A scorecard's ridge is on the points themselves, so that a rare bin earns few.
            ridge=ridge * (np.sign(scales) if self.form == "binned" else scales**2),
            criterion=task.model.criterion,
            compared=task.compared,
            loss_weights=task.loss_weights,
            order=order,
            free=self._free,
        )

    def penalties(self) -> list[float]:
        return list(self.path.fits())

    def facts(self, penalty: float) -> FitFacts:
        fit = self.path.fit(penalty)
        return FitFacts(fit.objective, fit.converged, fit.flat and not self.task.repair)

    def coefficients(self, penalty: float) -> Floats:
        return self.path.fit(penalty).point.coefficients[self._free]

    def table(self, penalty: float) -> pd.DataFrame:
        """Tabulate what each value of each feature adds to the log-odds, as `Encoding.table`."""
        return self.encoding.table(self.features, self.coefficients(penalty))

    def _sum(self, penalty: float) -> LinearSum:
        return LinearSum(self.encoding, self.coefficients(penalty))

    def _totals_of(self, penalty: float, sample: Sample) -> Floats:
        coefficients, log_odds = np.zeros(len(self._free)), np.empty(len(sample.rows))
        coefficients[self._free] = self.coefficients(penalty)

        sample = self.training if self._has_the_training_rows(sample) else sample

        def fill(block: Block) -> None:
            log_odds[block.rows] = block.log_odds(coefficients)

        with one_blas_thread():
            in_parallel(
                fill, self._design.blocks(sample), work(len(log_odds), len(coefficients)) // 4
            )
        return log_odds


class ScorecardScorer(LogisticScorer):
    """Scores from logistic regression on binned features.

    Coefficients are rounded to whole points, so that the printed card is the model.
    """

    form: Form = "binned"

    def point(self, penalty: float) -> float:
        """Return what one point adds to the log-odds. A flatter model gets finer points."""
        exact, point = super().coefficients(penalty), np.log(2) / _POINTS_TO_DOUBLE
        spread = np.linalg.norm(exact * self.encoding.scales) / point
        return point / 2 ** max(np.ceil(np.log2(_LEAST_SPREAD / spread)), 0) if spread else point

    def coefficients(self, penalty: float) -> Floats:
        point = self.point(penalty)
        return (super().coefficients(penalty) / point).round(4).round() * point
