"""Boosted trees with the penalty inside the objective.

Plain trees come first. More are then grown on the loss plus lambda times the gap in decisions, and
lambda rises with each one. So one booster holds the whole path: the model at a lambda is the trees
that were grown before lambda passed it. A repair has no plain trees.
"""

from bisect import bisect_right

import numpy as np

from fairness_core.base.arrays import Floats
from fairness_core.base.caching import cached
from fairness_core.base.progress import progress
from fairness_core.data.samples import Sample
from fairness_core.measure.confusion import FAVORABLE, OUTCOMES
from fairness_core.models import trees
from fairness_core.models.fitted import TreeSum
from fairness_core.models.lagrangian import LagrangianObjective
from fairness_core.models.path import PATH_LENGTH
from fairness_core.models.scorers import FitFacts, TrainedScorer
from fairness_core.models.task import Task
from fairness_core.models.tree_export import lightgbm_text

_FEWEST_TREES, _MOST_TREES, _APPLICANTS_A_TREE = 50, 150, 100
_PENALIZED_RATE, _PENALIZED_LEAVES = 0.2, 10


class BoostedScorer(TrainedScorer):
    """Scores from boosted trees, in which a larger lambda uses more of the penalized trees."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        train = self.training
        weight = task.loss_weights.ravel()[train.cell] * (
            1 if train.weight is None else train.weight
        )
        self._booster, self._inputs = trees.new_booster(
            task.features,
            train.rows,
            None if task.repair else train.cell % OUTCOMES == FAVORABLE,
            None if (weight == 1).all() else weight,
            task.directions,
            hessian=1.0 if task.repair else 0.25,
        )
        wanted = int(np.clip(weight.sum() // _APPLICANTS_A_TREE, _FEWEST_TREES, _MOST_TREES))
        for grown in range(0 if task.repair else wanted):
            progress("Growing the trees", grown / wanted)
            if self._booster.update():  # no split is left to make
                break
        self._plain = self._booster.current_iteration()
        self._grown: list[tuple[float, float]] = []
        self._latest: dict[Sample, tuple[int, Floats]] = {}
        self._plain_training = trees.training_sums(self._booster)

    @cached()
    def _lagrangian(self) -> LagrangianObjective:
        """Switch the booster to its settings for penalized trees, and return their objective."""
        schedule = self.task.schedule() if self.task.schedule else None
        self._booster.reset_parameter(
            {
                "learning_rate": _PENALIZED_RATE,
                "num_leaves": min(self._booster.params["num_leaves"], _PENALIZED_LEAVES),
            }
        )
        return LagrangianObjective(self.task, self.training, schedule)

    @cached()
    def _path(self) -> tuple[list[float], Floats]:
        """Grow the penalized trees: their lambdas, and the gap before each and after the last.

        If a user stops this, the next call carries on from the same tree.
        """
        booster, lagrangian, grown = self._booster, self._lagrangian(), self._grown
        while not lagrangian.is_done:
            progress("Growing trees along lambda", lagrangian.share_done)
            booster.update(fobj=lambda sums, _: lagrangian.derivatives(sums))
            if booster.current_iteration() > self._plain + len(grown):
                grown.append((lagrangian.penalty, lagrangian.gaps[-1]))
        booster.free_dataset()
        gaps = np.array([*(gap for _, gap in grown), lagrangian.gaps[-1]])
        # Trees past the narrowest gap would make a larger lambda less fair.
        kept = len(grown) if self.task.schedule else int(gaps.argmin())
        return [penalty for penalty, _ in grown[:kept]], gaps[: kept + 1]

    def schedule(self) -> list[float]:
        return self._path()[0]

    def penalties(self) -> list[float]:
        """Return lambdas up to the one with the narrowest gap, at about even steps in the gap."""
        penalties, gaps = self._path()
        if not (last := int(gaps.argmin())):
            return [0.0]
        closed = (gaps[0] - np.minimum.accumulate(gaps[: last + 1])) / (gaps[0] - gaps[last])
        along = 0.75 * closed + 0.25 * np.linspace(0, 1, last + 1)
        counts = np.unique(
            np.interp(np.linspace(0, 1, PATH_LENGTH), along, np.arange(last + 1)).round()
        )
        return [0.0, *(penalties[int(count) - 1] for count in counts[1:])]

    def tree_count(self, penalty: float) -> int:
        return self._plain + (bisect_right(self.schedule(), penalty) if penalty else 0)

    def facts(self, penalty: float) -> FitFacts:
        return FitFacts(np.nan)  # boosting stops short of any optimum, by design

    def text(self, penalty: float) -> str:
        """Return the trees in LightGBM's own format, taking the features' own values."""
        return lightgbm_text(self._booster, self.tree_count(penalty), self._inputs, self.features)

    def _sum(self, penalty: float) -> TreeSum:
        return TreeSum(self._booster, self._inputs, self.tree_count(penalty))

    def _totals_of(self, penalty: float, sample: Sample) -> Floats:
        """Return the trees' sum at this lambda for each of the sample's rows.

        Lambdas are mostly asked for in order, so only the trees since the last are applied.
        """
        count, (values, plain) = self.tree_count(penalty), self._prepared(sample)
        start, sums = self._latest.get(sample, (self._plain, plain))
        if start > count:
            start, sums = self._plain, plain
        sums = sums + trees.tree_sums(self._booster, values, start, count)
        self._latest[sample] = count, sums
        return sums.copy()

    @cached(size=3)
    def _prepared(self, sample: Sample) -> tuple[Floats, Floats]:
        """Return a sample's inputs to the trees, and the plain trees' sum for each row."""
        values = np.ascontiguousarray(self._inputs.matrix(self.features, sample.rows))
        if self._has_the_training_rows(sample):
            return values, self._plain_training
        return values, trees.tree_sums(self._booster, values, 0, self._plain)
