"""Where scores come from: a recorded column, or a model trained on a study's features."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np

from fairness_core.arrays import Floats, Ints
from fairness_core.data.cohort import FAVORABLE, UNFAVORABLE
from fairness_core.data.samples import Sample
from fairness_core.data.values import Feature
from fairness_core.errors import InputError
from fairness_core.measure.counts import Counts
from fairness_core.mitigate.boosting import Trees
from fairness_core.mitigate.features import BLOCK_ROWS, Block, Encoding
from fairness_core.mitigate.logistic import Fit, PenaltyPath
from fairness_core.mitigate.objective import Objective, probabilities
from fairness_core.mitigate.reweighing import cell_weights
from fairness_core.scenario import Model
from fairness_core.study import TEST, TRAIN, Study
from fairness_core.work import Memo, Result, in_parallel, progress, remembered

# Equal applicants must tie, though BLAS rounds the same sum differently at different positions.
_SCORE_DECIMALS = 9
_SCORES_KEPT = 60_000_000


class Scorer(ABC):
    takes_penalty = False

    def __init__(self, study: Study) -> None:
        self.study = study  # or one that differs from it only in the reference group
        self.samples = study.samples()
        sizes = [int(np.clip(_SCORES_KEPT // len(one.rows), 2, 32)) for one in self.samples]
        self._counts = [Memo(size) for size in sizes]

    @staticmethod
    def of(study: Study, model: Model) -> "Scorer":
        if study.cohort.score is not None:
            return study.scorers.get(None, lambda: RecordedScorer(study))
        if model.kind == "boosted":  # it has no penalty or ridge, so they make no new model
            model = Model(kind="boosted", reweigh=model.reweigh, dropped=model.dropped)
            return study.scorers.get(model, lambda: BoostedScorer(study, model))
        return study.scorers.get(model, lambda: LogisticScorer(study, model))

    @abstractmethod
    def score_rows(self, penalty: float, rows: Ints) -> Floats:
        """A new array with a score for each of these rows of the cohort."""

    def scores(self, penalty: float, part: int) -> Floats:
        return self.score_rows(penalty, self.samples[part].rows)

    def stops(self) -> list[float]:
        return [0.0]

    def fit(self, penalty: float) -> Fit | None:
        return None

    def counts(self, penalty: float, part: int) -> Counts:
        if self.samples[TEST] is self.samples[TRAIN]:
            part = TRAIN
        lower_is_better = self.study.cohort.lower_is_better
        return self._counts[part].get(
            penalty,
            lambda: Counts.of(self.samples[part], self.scores(penalty, part), lower_is_better),
        )

    @remembered(size=256)
    def share_threshold(self, penalty: float) -> float:
        """Where the favorable share of the training rows is approved; half, with no outcomes."""
        totals = self.samples[TRAIN].sizes.sum(axis=0)
        known = totals[FAVORABLE] + totals[UNFAVORABLE]
        share = totals[FAVORABLE] / known if known else 0.5
        return self.counts(penalty, TRAIN).threshold_approving(share)


class RecordedScorer(Scorer):
    def score_rows(self, penalty: float, rows: Ints) -> Floats:
        assert self.study.cohort.score is not None
        return self.study.cohort.score.take(rows)


class TrainedScorer(Scorer):
    def __init__(self, study: Study, model: Model) -> None:
        super().__init__(study)
        self.features: list[Feature] = [
            feature for feature in study.features() if feature.name not in model.dropped
        ]
        if not self.features:
            raise InputError("Every feature has been dropped. Put at least one back.")
        study.require_both_outcomes()
        self.reweighing = cell_weights(self.samples[TRAIN].sizes) if model.reweigh else None
        self.samples = _for_both(self.samples, lambda sample: sample.merged(self.features))

    @abstractmethod
    def margins(self, penalty: float, features: Sequence[Feature], rows: Ints) -> Floats:
        """The log-odds for these rows of any applicants, described like `self.features`."""

    def predict(self, penalty: float, features: Sequence[Feature], rows: Ints) -> Floats:
        pieces = np.array_split(rows, -(-len(rows) // BLOCK_ROWS))
        margins = np.concatenate([self.margins(penalty, features, piece) for piece in pieces])
        return probabilities(margins).round(_SCORE_DECIMALS)

    def score_rows(self, penalty: float, rows: Ints) -> Floats:
        return self.predict(penalty, self.features, rows)


class BoostedScorer(TrainedScorer):
    def __init__(self, study: Study, model: Model) -> None:
        super().__init__(study, model)
        progress("Training the boosted model", 0.2)
        train = study.samples()[TRAIN]
        weight = np.ones(len(train.rows)) if train.weight is None else train.weight
        if self.reweighing is not None:
            weight = weight * self.reweighing.ravel()[train.cell]
        outcome = study.cohort.outcome[train.rows]
        self._trees = Trees(self.features, train.rows, outcome == FAVORABLE, weight)

    def margins(self, penalty: float, features: Sequence[Feature], rows: Ints) -> Floats:
        return self._trees.margins(features, rows)


class LogisticScorer(TrainedScorer):
    takes_penalty = True

    def __init__(self, study: Study, model: Model) -> None:
        super().__init__(study, model)
        progress("Preparing the features", 0.0)
        train = self.samples[TRAIN]
        self.encoding = Encoding.learn(self.features, train)
        self._blocks = _for_both(self.samples, lambda one: self.encoding.blocks(self.features, one))
        objective = Objective(
            self._blocks[TRAIN],
            sizes=train.sizes,
            scales=self.encoding.scales,
            ridge=model.ridge,
            criterion=model.criterion,
            compared=study.compared,
            reweighing=self.reweighing,
        )
        self._path = PenaltyPath(objective)

    def stops(self) -> list[float]:
        return list(self._path.stops())

    def fit(self, penalty: float) -> Fit:
        return self._path.fit(penalty)

    def margins(self, penalty: float, features: Sequence[Feature], rows: Ints) -> Floats:
        block = Block(0, slice(None), *self.encoding.encode(features, rows), None)
        return block.margins(self.fit(penalty).point.coefficients)

    def scores(self, penalty: float, part: int) -> Floats:
        coefficients = self.fit(penalty).point.coefficients
        scores = np.empty(len(self.samples[part].rows))

        def fill(block: Block) -> None:
            np.round(
                probabilities(block.margins(coefficients)), _SCORE_DECIMALS, scores[block.rows]
            )

        in_parallel(fill, self._blocks[part], len(scores))
        return scores


def _for_both(
    samples: tuple[Sample, Sample], job: Callable[[Sample], Result]
) -> tuple[Result, Result]:
    """With nothing held out the two samples are one, and so are the results."""
    train, test = samples
    first = job(train)
    return first, first if test is train else job(test)
