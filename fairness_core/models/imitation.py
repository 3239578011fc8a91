"""A stand-in for a score whose model is not at hand, fitted to it from the features.

The group is fitted too, as the last feature. Left out, its own effect would be credited to the
features that go with it (Jann 2008).
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from fairness_core.base.arrays import Floats, Ints, means_by, quotient
from fairness_core.base.progress import progress
from fairness_core.data.samples import Fold, Sample
from fairness_core.files.values import Feature
from fairness_core.models import trees
from fairness_core.models.blocks import in_pieces
from fairness_core.models.encoding import Encoding
from fairness_core.models.fitted import LinearSum, Sum, TreeSum
from fairness_core.models.objective import LeastSquares
from fairness_core.models.repair import are_probabilities, on_scale
from fairness_core.models.solver import Solver

_RIDGE = 0.01  # only to choose among features that repeat each other
_WORTH_TREES = 0.01  # a gain in fidelity
_TREES, _TREE_ROWS = 150, 100_000
_ROW_HESSIAN = 0.05  # so that leaves are as large as they are for a yes-or-no outcome


@dataclass(frozen=True, eq=False)
class Imitation:
    sums: tuple[Sum, ...]  # which add up to the score, or to its log-odds
    is_log_odds: bool
    fidelity: float = np.nan  # the share of the variance within groups that it reproduces

    def totals(self, features: list[Feature], rows: Ints) -> Floats:
        pieces = in_pieces(rows, len(features))
        return np.concatenate([sum(one.totals(features, at) for one in self.sums) for at in pieces])


def imitate(features: list[Feature], scores: Floats, fold: Fold) -> Imitation:
    """Linear, with boosted trees for what that misses if they are clearly closer.

    `fidelity` is on the held-out rows.
    """
    progress("Fitting a stand-in to the score", 0.1)
    train, held_out = fold
    actual, weight, group = scores[held_out.rows], held_out.applicants, held_out.group
    usual = means_by(group, len(held_out.sizes), actual, weight)[group]
    variation = weight @ (actual - usual) ** 2 * (np.ptp(actual - usual) > 1e-9 * np.ptp(actual))

    def judged(one: Imitation) -> Imitation:
        totals = one.totals(features, held_out.rows)
        errors = weight @ (actual - (expit(totals) if one.is_log_odds else totals)) ** 2
        return replace(one, fidelity=float(np.fmax(1 - quotient(errors, variation), 0)))

    encoding = Encoding.learn(features, train)
    scales = (False, True) if are_probabilities(scores) else (False,)
    fits = [
        judged(Imitation((_linear(features, encoding, train, on_scale(scores, one)),), one))
        for one in scales
    ]
    linear = max(fits, key=lambda one: one.fidelity)
    if linear.fidelity >= 1 - _WORTH_TREES:
        return linear
    boosted = judged(_with_trees(linear, features, train, on_scale(scores, linear.is_log_odds)))
    return boosted if boosted.fidelity > linear.fidelity + _WORTH_TREES else linear


def _linear(features: list[Feature], encoding: Encoding, train: Sample, aim: Floats) -> LinearSum:
    aim = aim[train.rows]
    mean, deviation = aim.mean(), aim.std() or 1.0
    blocks = [
        replace(block, margin=(aim[block.rows] - mean) / deviation)
        for block in encoding.blocks(features, train)
    ]
    ridge = _RIDGE * encoding.scales**2 * (encoding.owners != len(features) - 1)
    objective = LeastSquares(blocks, sizes=train.sizes, scales=encoding.scales, ridge=ridge)
    coefficients = Solver(objective).unpenalized.coefficients * deviation
    coefficients[0] += mean
    return LinearSum(encoding, coefficients)


def _with_trees(
    linear: Imitation, features: list[Feature], train: Sample, aim: Floats
) -> Imitation:
    some = slice(None, None, -(-len(train.rows) // _TREE_ROWS))
    rows, weight = train.rows[some], train.applicants[some]
    missed, hessian = aim[rows] - linear.totals(features, rows), _ROW_HESSIAN * weight
    booster = trees.new_booster(features, rows, None, weight)
    for grown in range(_TREES):
        progress("Fitting a stand-in to the score", grown / _TREES)
        if booster.update(fobj=lambda sums, _: ((sums - missed) * hessian, hessian)):
            break
    booster.free_dataset()
    return replace(linear, sums=(*linear.sums, TreeSum(booster, booster.current_iteration())))
