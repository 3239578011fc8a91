"""How likely is an applicant with no outcome to default? A model of the loans on record says.

The lender may have denied people for reasons that the file lacks, so their odds of default are
then multiplied by the study's denied risk.
"""

import numpy as np

from fairness_core.base.arrays import Bools
from fairness_core.base.caching import cached
from fairness_core.base.progress import as_one_step
from fairness_core.data.assumed import AssumedOutcomes, DefaultOdds
from fairness_core.data.dataset import Dataset
from fairness_core.files.values import Feature, Numbers
from fairness_core.measure.confusion import UNFAVORABLE, UNKNOWN
from fairness_core.measure.counts import passes
from fairness_core.models.linear import LogisticScorer
from fairness_core.models.repair import are_probabilities, on_scale
from fairness_core.models.task import Task
from fairness_core.scenario import Model
from fairness_core.scenario.study import DENIED_RISKS

_SUREST = 1e-6  # no chance is nearer than this to 0 or 1


@cached(size=len(DENIED_RISKS) + 2)
def assumed_outcomes(dataset: Dataset, denied_risk: float) -> AssumedOutcomes | None:
    """Return the outcomes to assume, or None if none is missing or there is nothing to go by."""
    odds = _default_odds(dataset)
    return AssumedOutcomes(dataset.cohort, odds, denied_risk) if odds else None


@cached()
def _default_odds(dataset: Dataset) -> DefaultOdds | None:
    """Fit logistic regression to the training rows that have an outcome, and apply it to all."""
    cohort, outcome = dataset.cohort, dataset.roles.outcome
    is_unknown = cohort.outcome == UNKNOWN
    if not (outcome and dataset.roles.has_repayment and is_unknown.any()):
        return None
    if not dataset.has_both_outcomes or not (features := _features(dataset)):
        return None
    with as_one_step("Estimating the missing outcomes", 0.2):
        task = Task(cohort, dataset.folds()[0], features, Model(), dataset.compared())
        repays = LogisticScorer(task).score_rows(0.0, np.arange(cohort.row_count))
    repays, rows = (
        repays.clip(_SUREST, 1 - _SUREST),
        len(dataset.table.column(outcome.column).codes),
    )
    in_use = (1 - repays) / repays
    odds, is_denied = np.full(rows, np.median(in_use)), np.zeros(rows, bool)
    odds[cohort.rows], is_denied[cohort.rows] = in_use, is_unknown & _denied(dataset)
    return DefaultOdds(odds, is_denied, [feature.name for feature in features])


def _features(dataset: Dataset) -> list[Feature]:
    """Return the lender's score, if there is one, and every column that passes the checks."""
    features = dataset.features(None) if dataset.has_features(None) else []
    if (scores := dataset.cohort.score) is None or dataset.roles.score is None:
        return features
    on_its_scale = on_scale(scores, are_probabilities(scores))
    return [Numbers(dataset.roles.score.column, on_its_scale), *features]


def _denied(dataset: Dataset) -> Bools:
    """Mark who was denied, by the decisions or else the cutoff. With neither, anyone may be."""
    cohort, score = dataset.cohort, dataset.roles.score
    if cohort.decision is not None:
        return cohort.decision == UNFAVORABLE
    if cohort.score is None or score is None or score.cutoff is None:
        return np.ones(cohort.row_count, bool)
    return ~passes(cohort.score, score.cutoff, cohort.lower_is_better)
