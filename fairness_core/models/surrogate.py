"""A stand-in for a score whose model is not at hand, fitted to it from the features.

The group is fitted too, as the last feature. Left out, its own effect would be credited to the
features that go with it (Jann 2008).
"""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import scipy

from fairness_core.base.arrays import Floats, Ints, means_by, quotient
from fairness_core.base.errors import InputError
from fairness_core.base.progress import progress
from fairness_core.data.samples import EstimatedSample, Fold, Sample
from fairness_core.files.values import Feature, Numbers
from fairness_core.models import trees
from fairness_core.models.blocks import in_pieces
from fairness_core.models.encoding import Encoding
from fairness_core.models.fitted import LinearSum, Sum, TreeSum
from fairness_core.models.objective import LeastSquares
from fairness_core.models.repair import are_probabilities, on_scale
from fairness_core.models.solver import Solver

_RIDGE = 0.01  # only to choose among features that repeat each other
_LEAST_TREE_GAIN = 0.01  # in fidelity, for trees to be added
_TURNS = 4  # each leaves the share of the error that the features predict of the group
_TREES, _TREE_ROWS = 150, 100_000
_ROW_HESSIAN = 0.05  # so that leaves are as large as they are for a yes-or-no outcome


@dataclass(frozen=True, eq=False)
class Surrogate:
    sums: tuple[Sum, ...]  # which add up to the score, or to its log-odds
    is_log_odds: bool
    fidelity: float = np.nan  # the share of the variance within groups that it reproduces

    def totals(self, features: list[Feature], rows: Ints) -> Floats:
        pieces = in_pieces(rows, len(features))
        return np.concatenate(
            [sum(part.totals(features, piece) for part in self.sums) for piece in pieces]
        )


def fit_surrogate(features: list[Feature], scores: Floats, fold: Fold) -> Surrogate:
    """Fit a linear model to the scores, adding boosted trees if they come clearly closer.

    `fidelity` is on the held-out rows.
    """
    progress("Fitting a stand-in to the score", 0.1)
    train, held_out = fold
    actual, weight, group = scores[held_out.rows], held_out.applicants, held_out.stratum
    spread = _within_groups(actual, group, weight)
    variation = weight @ spread**2 * (np.ptp(spread) > 1e-9 * np.ptp(actual))

    def judged(surrogate: Surrogate) -> Surrogate:
        totals = surrogate.totals(features, held_out.rows)
        missed = actual - (scipy.special.expit(totals) if surrogate.is_log_odds else totals)
        errors = weight @ _within_groups(missed, group, weight) ** 2
        return replace(surrogate, fidelity=float(np.fmax(1 - quotient(errors, variation), 0)))

    encoding = Encoding.learn(features, train)
    scales = (False, True) if are_probabilities(scores) else (False,)
    fits = [
        judged(Surrogate((_fitted(features, encoding, train, on_scale(scores, as_logs)),), as_logs))
        for as_logs in scales
    ]
    linear = max(fits, key=lambda surrogate: surrogate.fidelity)
    if linear.fidelity < 1 - _LEAST_TREE_GAIN:
        with suppress(InputError):  # where there can be no trees
            target = on_scale(scores, linear.is_log_odds)
            boosted = judged(_with_trees(linear, features, train, target))
            return boosted if boosted.fidelity > linear.fidelity + _LEAST_TREE_GAIN else linear
    return linear


def _fitted(
    features: list[Feature], encoding: Encoding, train: Sample, target: Floats
) -> LinearSum:
    """Fit a linear model to `target`, allowing for the groups' own effects.

    Estimated groups are no feature, so their effects and the features' are fitted in turn.
    """
    linear = _linear(features, encoding, train, target := target[train.rows])
    if not isinstance(train, EstimatedSample):
        return linear
    for _ in range(_TURNS):
        missed = (
            target - Surrogate((linear,), False).totals(features, train.rows)
        ) * train.applicants
        effects = quotient(train.group_weights @ missed, train.sizes.sum(axis=1))
        effects = np.where(train.membership.estimable, effects, 0)
        linear = _linear(features, encoding, train, target - effects @ train.group_weights)
    return linear


def _linear(
    features: list[Feature], encoding: Encoding, train: Sample, target: Floats
) -> LinearSum:
    """Fit `target`, given for the training rows, by least squares with a slight ridge."""
    mean, deviation = target.mean(), target.std() or 1.0
    blocks = [
        replace(block, margin=(target[block.rows] - mean) / deviation)
        for block in encoding.blocks(features, train)
    ]
    ridge = _RIDGE * encoding.scales**2 * (encoding.owners != len(features) - 1)
    objective = LeastSquares(blocks, sizes=train.sizes, scales=encoding.scales, ridge=ridge)
    coefficients = Solver(objective).unpenalized.coefficients * deviation
    coefficients[0] += mean
    return LinearSum(encoding, coefficients)


def _with_trees(
    linear: Surrogate, features: list[Feature], train: Sample, target: Floats
) -> Surrogate:
    """Add boosted trees that fit what the linear surrogate misses.

    Each tree fits differences within groups, and may not split on the group.
    """
    some = slice(None, None, -(-len(train.rows) // _TREE_ROWS))
    rows, weight, group = train.rows[some], train.applicants[some], train.stratum[some]
    missed, hessian = target[rows] - linear.totals(features, rows), _ROW_HESSIAN * weight
    blank = Numbers(features[-1].name, np.zeros(len(target)))
    booster, inputs = trees.new_booster(
        [*features[:-1], blank], rows, None, weight, (), _ROW_HESSIAN
    )

    def derivatives(sums: Floats, _: object) -> tuple[Floats, Floats]:
        return _within_groups(sums - missed, group, weight) * hessian, hessian

    for grown in range(_TREES):
        progress("Fitting a stand-in to the score", grown / _TREES)
        if booster.update(fobj=derivatives):
            break
    booster.free_dataset()
    boosted = TreeSum(booster, inputs, booster.current_iteration())
    return replace(linear, sums=(*linear.sums, boosted))


def _within_groups(values: Floats, group: Ints, weight: Floats) -> Floats:
    """Subtract its group's mean from each value."""
    return values - means_by(group, int(group.max()) + 1, values, weight)[group]
