"""A model at one lambda, apart from the rows that it learned from, so that it can be pickled."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fairness_core.base.arrays import Floats, Ints
from fairness_core.data.new_rows import read_like
from fairness_core.files.table import Table
from fairness_core.files.values import Feature
from fairness_core.models import trees
from fairness_core.models.blocks import Block, in_pieces
from fairness_core.models.encoding import Encoding
from fairness_core.models.imputation import Imputer, as_the_model_reads
from fairness_core.models.objective import probabilities
from fairness_core.models.repair import Repair
from fairness_core.models.tree_inputs import TreeInputs

if TYPE_CHECKING:
    from lightgbm import Booster

# Equal applicants must tie, though BLAS rounds the same sum differently at different positions.
_SCORE_DECIMALS = 9


@dataclass(frozen=True, eq=False)
class LinearSum:
    """A fitted linear function of the features."""

    encoding: Encoding
    coefficients: Floats

    @property
    def imputers(self) -> list[Imputer]:
        """How each feature's blanks and codes are read, in the order of the features."""
        return self.encoding.imputers

    def totals(self, features: Sequence[Feature], rows: Ints) -> Floats:
        block = Block(0, slice(None), *self.encoding.encode(features, rows), None)
        return block.log_odds(self.coefficients)

    def slope(self, feature: int) -> float:
        """Return what each unit of a feature's ordinary values adds, which for bins is 0."""
        raw = self.encoding.unstandardized(self.coefficients)
        return float(dict(zip(self.encoding.numbers, raw[1:], strict=False)).get(feature, 0.0))

    def contributions(self, features: Sequence[Feature], rows: Ints) -> Floats:
        """Return what each feature adds to each row's total, by row and feature.

        A row's contributions add up to its total, less a constant.
        """
        dense, indicators = self.encoding.encode(features, rows)
        owners, by_feature = self.encoding.owners, np.zeros((len(features), len(rows)))
        by_feature[owners[1 : len(dense)]] = dense[1:] * self.coefficients[1 : len(dense), None]
        if indicators is not None:  # a row sets at most one of a feature's indicators
            terms, at = indicators.nonzero()
            by_feature[owners[len(dense) + terms], at] += self.coefficients[len(dense) + terms]
        return by_feature.T


@dataclass(frozen=True, eq=False)
class TreeSum:
    """A fitted sum of boosted trees."""

    booster: "Booster"
    inputs: TreeInputs
    count: int  # of its trees, from the first

    @property
    def imputers(self) -> list[Imputer]:
        """How each feature's blanks and codes are read, in the order of the features."""
        return self.inputs.imputers

    def totals(self, features: Sequence[Feature], rows: Ints) -> Floats:
        return trees.tree_sums(self.booster, self.inputs.matrix(features, rows), 0, self.count)

    def contributions(self, features: Sequence[Feature], rows: Ints) -> Floats:
        values = self.inputs.matrix(features, rows)
        return self.inputs.by_feature(trees.shapley_values(self.booster, values, self.count))


Sum = LinearSum | TreeSum


@dataclass(frozen=True, eq=False)
class Fitted:
    """A trained model that can score any applicants.

    Its methods take features that are described like its own `features`, which have no rows.
    """

    features: list[Feature]
    sum: Sum  # the log-odds, or a repair's correction
    repair: Repair | None

    def read(self, table: Table) -> list[Feature]:
        """Return new applicants' features. Each one's notes name what the model never saw in it."""
        columns = zip(self.sum.imputers, read_like(self.features, table), strict=True)
        return [as_the_model_reads(imputer, *column) for imputer, column in columns]

    def scores(
        self, features: Sequence[Feature], rows: Ints, recorded: Floats | None = None
    ) -> Floats:
        """Score these rows. A repair also needs the same applicants' `recorded` scores."""
        totals = [self.sum.totals(features, piece) for piece in in_pieces(rows, len(features))]
        return as_scores(np.concatenate(totals), self.repair, rows, recorded)


def as_scores(totals: Floats, repair: Repair | None, rows: Ints, recorded: Floats | None) -> Floats:
    """Turn a model's totals into probabilities, or in a repair into corrected scores.

    `totals` may be overwritten.
    """
    if repair is None:
        return np.round(probabilities(totals), _SCORE_DECIMALS, totals)
    assert recorded is not None
    return repair.corrected(recorded[rows], totals.round(_SCORE_DECIMALS)).round(_SCORE_DECIMALS)
