"""Logistic regression and the scorecard: one objective and one solver, on different terms."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from fairness_core.base.arrays import Floats, Ints
from fairness_core.base.caching import cached
from fairness_core.base.parallel import in_parallel
from fairness_core.base.progress import progress
from fairness_core.data.samples import Sample
from fairness_core.files.values import Feature
from fairness_core.models.blocks import Block
from fairness_core.models.encoding import Encoding
from fairness_core.models.objective import Objective, RepairObjective
from fairness_core.models.path import PenaltyPath
from fairness_core.models.scorers import FitFacts, TrainedScorer
from fairness_core.models.task import Task

_MANY_TERMS = 600
_POINTS_TO_DOUBLE = 20.0  # the odds; the usual scale
_LEAST_SPREAD = 50.0  # in points; with less, too many applicants would tie


class LogisticScorer(TrainedScorer):
    is_binned = False

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        progress("Preparing the features", 0.0)
        self.encoding = Encoding.learn(task.features, self.fold.training, self.is_binned)
        self.path = PenaltyPath(
            self._objective(),
            given=task.schedule,
            is_rough=self.is_binned or task.repair is not None,
        )

    def _objective(self) -> Objective:
        task, train, scales = self.task, self.fold.training, self.encoding.scales
        blocks, order = self._blocks(train), self.encoding.order(task.directions)
        if (margins := task.margins(train)) is not None:
            blocks = [replace(block, margin=margins[block.rows]) for block in blocks]
            # The correction averages 0, so that it cannot narrow a gap by lifting everyone.
            totals = sum(one.term_sums(one.weighted(one.dense[0])) for one in blocks)
            order = np.vstack([order, totals / train.sizes.sum(), -totals / train.sizes.sum()])
        # With this many terms a model would memorize its rows, so the ridge grows with them.
        ridge = task.model.ridge * max((len(scales) - _MANY_TERMS) / 2, 1)
        return (RepairObjective if task.repair else Objective)(
            blocks,
            sizes=train.sizes,
            scales=scales,
            # A scorecard's ridge is on the points themselves, so that a rare bin earns few.
            ridge=ridge * (np.sign(scales) if self.is_binned else scales**2),
            criterion=task.model.criterion,
            compared=task.compared,
            loss_weights=task.loss_weights,
            order=order,
        )

    @cached(size=3)
    def _blocks(self, sample: Sample) -> list[Block]:
        return self.encoding.blocks(self.features, sample)

    def penalties(self) -> list[float]:
        return list(self.path.stops())

    def facts(self, penalty: float) -> FitFacts:
        fit = self.path.fit(penalty)
        return FitFacts(fit.objective, fit.converged, fit.flat and not self.task.repair)

    def coefficients(self, penalty: float) -> Floats:
        return self.path.fit(penalty).point.coefficients

    def table(self, penalty: float) -> pd.DataFrame:
        """As `Encoding.table`."""
        return self.encoding.table(self.features, self.coefficients(penalty))

    def log_odds(self, penalty: float, features: Sequence[Feature], rows: Ints) -> Floats:
        block = Block(0, slice(None), *self.encoding.encode(features, rows), None)
        return block.log_odds(self.coefficients(penalty))

    def _log_odds_of(self, penalty: float, sample: Sample) -> Floats:
        coefficients, log_odds = self.coefficients(penalty), np.empty(len(sample.rows))

        def fill(block: Block) -> None:
            log_odds[block.rows] = block.log_odds(coefficients)

        in_parallel(fill, self._blocks(sample), len(log_odds))
        return log_odds


class ScorecardScorer(LogisticScorer):
    """Coefficients are rounded to whole points, so that the printed card is the model."""

    is_binned = True

    def point(self, penalty: float) -> float:
        """What one point adds to the log-odds. A flatter model gets finer points."""
        exact, point = self.path.fit(penalty).point.coefficients, np.log(2) / _POINTS_TO_DOUBLE
        spread = np.linalg.norm(exact * self.encoding.scales) / point
        return point / 2 ** max(np.ceil(np.log2(_LEAST_SPREAD / spread)), 0) if spread else point

    def coefficients(self, penalty: float) -> Floats:
        point = self.point(penalty)
        return (super().coefficients(penalty) / point).round(4).round() * point
