"""Which way does each feature evidently point? A validator rejects a model that reverses one."""

import numpy as np
import pandas as pd

from fairness_core.base.arrays import Floats, Ints, quotient
from fairness_core.data.dataset import Dataset
from fairness_core.files.values import Numbers
from fairness_core.inspection import vocabulary
from fairness_core.inspection.odd_values import odd_values
from fairness_core.measure.confusion import UNKNOWN
from fairness_core.measure.intervals import Z
from fairness_core.scenario import Option

_MOST_ROWS = 20_000


def with_evident_directions(dataset: Dataset, option: Option) -> Option:
    """Hold each number to its evident direction, unless the option gives it one already."""
    model, evident = option.model, evident_directions(dataset, option.features)
    for name in (*model.rising, *model.falling):
        evident.pop(name, None)
    rising = [*model.rising, *(name for name, sign in evident.items() if sign > 0)]
    falling = [*model.falling, *(name for name, sign in evident.items() if sign < 0)]
    return option.but(model=model.but(rising=rising, falling=falling))


def evident_directions(dataset: Dataset, chosen: tuple[str, ...] | None) -> dict[str, int]:
    """Return 1 for each number of which more is evidently better, and -1 where it is worse.

    The evidence is the training rows' scores, decisions or outcomes, whichever first shows a trend.
    Only where none does is the feature's name asked.
    """
    cohort, train = dataset.cohort, dataset.training
    at = slice(None, None, -(-len(train.rows) // _MOST_ROWS))
    rows, weight = train.rows[at], train.applicants[at]
    numbers = [feature for feature in dataset.features(chosen) if isinstance(feature, Numbers)]
    values = pd.DataFrame({feature.name: _ordinary(feature.values[rows]) for feature in numbers})
    results = [
        None if cohort.score is None else cohort.direction * cohort.score[rows],
        None if cohort.decision is None else _known(cohort.decision[rows]),
        _known(cohort.outcome[rows]),
    ]
    evidence = [_trends(values, result, weight) for result in results if result is not None]
    evidence.append(np.array([_direction_by_name(name) for name in values]))
    return {
        name: next((int(sign) for sign in signs if sign), 0)
        for name, *signs in zip(values, *evidence, strict=True)
    }


def _ordinary(values: Floats) -> Floats:
    return odd_values(values).blanked(values)


def _known(codes: Ints) -> Floats:
    return np.where(codes == UNKNOWN, np.nan, codes)


def _trends(values: pd.DataFrame, result: Floats, weight: Floats) -> Floats:
    """Return the sign of each feature's rank correlation with a result, if it is beyond chance.

    It is 0 if the trend reverses once the other features are held equal.
    """
    if not (is_known := ~np.isnan(result)).any() or values.empty:
        return np.zeros(values.shape[1])
    weight, columns = weight[is_known], np.column_stack([values, result])[is_known]
    ranks = pd.DataFrame(columns).rank(pct=True).fillna(0.5).to_numpy()
    covariance = np.cov(ranks.T, aweights=weight, ddof=0)
    alone = _with_the_last(covariance)
    held_equal = -_with_the_last(np.linalg.pinv(covariance, hermitian=True))
    by_chance = Z / np.sqrt(weight.sum())
    is_evident = (np.abs(alone) > by_chance) & ~(held_equal * np.sign(alone) < -by_chance)
    return np.where(is_evident, np.sign(alone), 0)


def _with_the_last(matrix: Floats) -> Floats:
    """Scale a covariance's last column to correlations. Its inverse gives minus partial ones."""
    scales = np.sqrt(np.diag(matrix).clip(0))
    return quotient(matrix[:-1, -1], scales[:-1] * scales[-1])


def _direction_by_name(name: str) -> int:
    if vocabulary.named(vocabulary.MORE_IS_RISKIER, name):  # first, for "debt to income"
        return -1
    return int(vocabulary.named(vocabulary.MORE_IS_SAFER, name))
