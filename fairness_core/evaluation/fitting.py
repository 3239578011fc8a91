"""The scorers for an option, one for each fold: fitted on first use, and kept with the dataset."""

from dataclasses import dataclass

from fairness_core.base.caching import cached, cached_by_rows
from fairness_core.base.errors import InputError, quoted
from fairness_core.data.assumed import AssumedOutcomes
from fairness_core.data.dataset import Dataset
from fairness_core.files.values import Feature, Numbers
from fairness_core.mitigate.dropping import strongest_proxies
from fairness_core.mitigate.reweighing import cell_weights
from fairness_core.models.boosting import BoostedScorer
from fairness_core.models.linear import LogisticScorer, ScorecardScorer
from fairness_core.models.repair import Repair
from fairness_core.models.scorers import RecordedScorer, Scorer, TrainedScorer
from fairness_core.models.task import OperatingPoint, Task
from fairness_core.scenario import Model, ModelKind, Option
from fairness_core.scenario.study import FOLDS

MODELS: dict[ModelKind, type[TrainedScorer]] = {
    "logistic": LogisticScorer,
    "scorecard": ScorecardScorer,
    "boosted": BoostedScorer,
}
_ROWS_KEPT = 4_000_000


@cached(size=1 + FOLDS)
def recorded_scorer(dataset: Dataset, fold: int) -> Scorer:
    """Return the scorer that gives the lender's own scores, for one fold."""
    return RecordedScorer(dataset.cohort, dataset.folds()[fold])


def trained_scorer(
    dataset: Dataset,
    model: Model,
    features: tuple[str, ...] | None,
    operating_points: tuple[OperatingPoint, ...],
    assumed: AssumedOutcomes | None,
    fold: int,
) -> TrainedScorer:
    """Return one fold's scorer for a model, from the cache if it has been fitted before.

    Give an operating point for each fold, or none if the model is the same at any cutoff.
    """
    fits = (_with_a_fix if model.has_fix else _with_no_fix)(
        dataset, model, features, operating_points, assumed
    )
    return fits.scorer(fold)


@cached(size=2)
def ranked_proxies(dataset: Dataset, chosen: tuple[str, ...] | None) -> list[str]:
    """Rank the features by how much they reveal the group, in the training rows."""
    return strongest_proxies(dataset.features(chosen), dataset.training, dataset.compared())


def features_dropped(dataset: Dataset, option: Option) -> list[str]:
    """List the features that an option drops, by name or as the strongest proxies."""
    count = option.model.proxies_dropped
    proxies = ranked_proxies(dataset, option.features)[:count] if count else []
    return list(dict.fromkeys([*option.model.dropped, *proxies]))


@dataclass(eq=False)
class _Fits:
    """One model's scorers, one for each fold, each built on first use."""

    dataset: Dataset
    model: Model
    chosen: tuple[str, ...] | None
    operating_points: tuple[OperatingPoint, ...]
    assumed: AssumedOutcomes | None

    @property
    def size(self) -> int:
        """The memory that the fits hold, counted in rows of ten features.

        A fix to a linear model holds no features of its own.
        """
        is_shared = self.model.has_fix and self.model.kind != "boosted"
        features = 0 if is_shared else len(self.dataset.feature_names(self.chosen))
        return self.dataset.cohort.row_count * len(self.dataset.folds()) * max(features // 10, 1)

    @cached(size=1 + FOLDS)
    def scorer(self, at: int) -> TrainedScorer:
        """Build the scorer for the fold at this position."""
        dataset, cohort, model = self.dataset, self.dataset.cohort, self.model
        fold, operating_point, repair = (
            dataset.folds()[at],
            self.operating_points[at] if self.operating_points else OperatingPoint(),
            None,
        )
        features = self._features()
        if cohort.score is not None and operating_point.cutoff is not None:
            scores, weight = cohort.score.take(fold.training.rows), fold.training.weight
            repair = Repair.learn(scores, weight, operating_point.cutoff, cohort.lower_is_better)
        else:
            dataset.require_both_outcomes()
        if model.reweigh:
            cohort.require_recorded("Reweighing's weights")
        training = self.assumed.completed(fold.training).sample if self.assumed else fold.training
        reweighing = cell_weights(training.sizes) if model.reweigh else None
        task = Task(
            cohort,
            fold,
            features,
            model,
            dataset.compared(),
            operating_point,
            reweighing,
            repair,
            schedule=(lambda: self.scorer(0).schedule()) if at else None,
            plain=(lambda: self._plain().scorer(at)) if model.has_fix else None,
            assumed=self.assumed,
        )
        return MODELS[model.kind](task)

    def _plain(self) -> "_Fits":
        """Return the fits of the same model with no fix."""
        return _with_no_fix(
            self.dataset,
            self.model.without_fixes(),
            self.chosen,
            self.operating_points,
            self.assumed,
        )

    def _features(self) -> list[Feature]:
        """Return the features that are left, and refuse a direction for a category."""
        option = Option(model=self.model, features=self.chosen)
        dropped = features_dropped(self.dataset, option)
        features = [
            feature for feature in self.dataset.features(self.chosen) if feature.name not in dropped
        ]
        if not features:
            raise InputError("Every feature has been dropped. Put at least one back.", "features")
        for feature in features:
            if feature.name in self.model.rising + self.model.falling and not isinstance(
                feature, Numbers
            ):
                raise InputError(
                    f"{quoted(feature.name)} holds categories, which have no order to rise or "
                    "fall in.",
                    "features",
                )
        return features


def _new_fits(
    dataset: Dataset,
    model: Model,
    chosen: tuple[str, ...] | None,
    operating_points: tuple[OperatingPoint, ...],
    assumed: AssumedOutcomes | None,
) -> _Fits:
    return _Fits(dataset, model, chosen, operating_points, assumed)


# Two caches, so that trying a run of fixes never pushes out the model that they are compared with.
_with_no_fix = cached_by_rows(lambda fits: fits.size, budget=_ROWS_KEPT, fewest=2, most=24)(
    _new_fits
)
_with_a_fix = cached_by_rows(lambda fits: fits.size, budget=_ROWS_KEPT, fewest=1, most=24)(
    _new_fits
)
