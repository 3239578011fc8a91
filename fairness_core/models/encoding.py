"""Features as the terms of a linear model.

The terms are the intercept, each number standardized, and indicators: one for each category but the
most common, and one for each kind of value that a number's `Imputer` sets apart. Indicators are
0 and 1, and sparse unless the rows are few. `Encoding.scales` holds the standard deviation that the
ridge measures them by.

A scorecard bins every number, so that all its terms but the intercept are indicators.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
import scipy

from fairness_core.base import limits
from fairness_core.base.arrays import Floats, Ints
from fairness_core.base.caching import cached
from fairness_core.base.parallel import in_parallel
from fairness_core.data.samples import EstimatedSample, Sample
from fairness_core.files.values import Feature
from fairness_core.models.bins import Bins
from fairness_core.models.blocks import Block, EstimatedBlock, block_rows, work
from fairness_core.models.imputation import (
    ORDINARY,
    CategoryImputer,
    Imputer,
    NumberImputer,
    SetApart,
    cells_of,
    learn_imputer,
    tally_levels,
)

# Up to both of these, calling a sparse product costs more than it saves.
_DENSE_ROWS, _DENSE_CELLS = 20_000, 500_000
EACH_UNIT, BLANK = "each unit", "blank"

# How a number enters: with its odd values set apart, in bins, or as it is.
Form = Literal["guarded", "binned", "plain"]
_SET_APART: dict[Form, SetApart] = {
    "guarded": "codes and far-out values",
    "binned": "codes",
    "plain": "nothing",
}


@dataclass(frozen=True, eq=False)
class _Standardized:
    """How a number becomes a term with mean 0 and standard deviation 1."""

    imputer: NumberImputer
    deviation: float

    @property
    def mean(self) -> float:
        return self.imputer.typical


@dataclass(frozen=True, eq=False)
class _Indicated:
    """How a feature's levels become indicator terms."""

    position: Ints  # for each level (blank last), which of this feature's indicators it sets, or -1
    shares: Floats
    coding: Imputer | Bins  # how a value becomes a level


@dataclass(frozen=True, eq=False)
class Encoding:
    """How each feature becomes terms, learned from the training rows. Keys are positions."""

    imputers: list[Imputer]
    numbers: dict[int, _Standardized]
    indicated: dict[int, _Indicated]

    @classmethod
    def learn(
        cls, features: Sequence[Feature], train: Sample, form: Form = "guarded"
    ) -> "Encoding":
        """Learn each feature's terms from the training rows."""
        learned = in_parallel(
            lambda feature: _learn(train, feature, form), features, len(train.rows)
        )
        return cls(
            [imputer for imputer, _, _ in learned],
            {at: number for at, (_, number, _) in enumerate(learned) if number},
            {at: indicated for at, (_, _, indicated) in enumerate(learned) if indicated},
        )

    @cached_property
    def scales(self) -> Floats:
        """What each coefficient is multiplied by to give a standardized slope."""
        deviations = [
            np.sqrt(indicators.shares * (1 - indicators.shares))
            for indicators in self.indicated.values()
        ]
        return np.concatenate([[0.0], np.ones(len(self.numbers)), *deviations])

    @cached_property
    def _by_number(self) -> Floats:
        """Columns of the means, the deviations, and the lowest and highest ordinary values."""
        facts = [
            (number.mean, number.deviation, number.imputer.odd.low, number.imputer.odd.high)
            for number in self.numbers.values()
        ]
        return np.reshape(facts, (-1, 4)).T[..., None]

    @property
    def owners(self) -> Ints:
        """The feature that each term comes from, and -1 for the intercept."""
        sizes = [len(indicators.shares) for indicators in self.indicated.values()]
        return np.array([-1, *self.numbers, *np.repeat(list(self.indicated), sizes)], int)

    @cached_property
    def _level_terms(self) -> dict[int, Ints]:
        """By feature, the term that each of its levels sets, or -1. Blank is last."""
        sizes = [len(indicators.shares) for indicators in self.indicated.values()]
        starts = 1 + len(self.numbers) + np.cumsum([0, *sizes])
        return {
            feature: np.where(indicators.position < 0, -1, indicators.position + start)
            for (feature, indicators), start in zip(self.indicated.items(), starts, strict=False)
        }

    def edges(self, feature: int) -> Floats:
        """Return where a number's term changes, ascending. Each edge starts the range above it."""
        imputer, indicators = self.imputers[feature], self.indicated.get(feature)
        assert isinstance(imputer, NumberImputer)
        coding = indicators.coding if indicators else None
        bins = coding.edges if isinstance(coding, Bins) else np.empty(0)
        edges = np.unique([imputer.odd.low, *bins, np.nextafter(imputer.odd.high, np.inf)])
        return edges[np.isfinite(edges)]

    def level_terms(self, feature: int, levels: int) -> Floats:
        """Return a row for each of a feature's levels, with a 1 under any term that it sets."""
        terms = self._level_terms.get(feature, np.full(levels, -1))[:levels]
        return (terms[:, None] == np.arange(len(self.scales))).astype(float)

    def order(self, directions: Sequence[int]) -> Floats:
        """Return the constraints that keep features rising (1) or falling (-1).

        Each is a row, and holds while `row @ coefficients >= 0`.
        """
        terms = np.arange(len(self.scales))
        rows = [
            directions[feature] * (terms == at)
            for at, feature in enumerate(self.numbers, start=1)
            if directions[feature]
        ]
        for feature, indicators in self.indicated.items():
            if directions[feature] and isinstance(indicators.coding, Bins):
                ranges = self.level_terms(feature, len(indicators.coding.edges) + 1)
                rows += list(directions[feature] * np.diff(ranges, axis=0))
        return np.array([row for row in rows if row.any()], float).reshape(-1, len(terms))

    def table(self, features: Sequence[Feature], coefficients: Floats) -> pd.DataFrame:
        """Tabulate what each `value` of each `feature` `adds` to the log-odds.

        The first row is the intercept, which everyone gets.

        A number adds its amount for each unit unless another of its rows names its value.
        """
        raw = np.append(self.unstandardized(coefficients), 0)  # so that term -1 adds nothing
        slopes = dict(zip(self.numbers, raw[1:], strict=False))
        rows = [("", "everyone", raw[0])]
        for at in sorted({*self.numbers, *self.indicated}):
            feature, slope, number = features[at], slopes.get(at, 0.0), self.numbers.get(at)
            names = (number.imputer if number else self.indicated[at].coding).names()
            adds = raw[self._level_terms.get(at, np.full(len(names) + 1, -1))]
            entries = list(zip([*names, BLANK], adds, strict=True))
            if number:  # the other levels stand in for the mean
                others = [(name, amount + slope * number.mean) for name, amount in entries[1:]]
                entries = [(EACH_UNIT, slope), *(entries[:1] if adds[0] else []), *others]
            rows += [(feature.name, *entry) for entry in entries if entry[0]]
        return pd.DataFrame(rows, columns=["feature", "value", "adds"])

    def unstandardized(self, coefficients: Floats) -> Floats:
        """Convert the coefficients so that they apply to the numbers in their own units."""
        raw = coefficients.copy()
        for at, number in enumerate(self.numbers.values(), start=1):
            raw[at] /= number.deviation
            raw[0] -= raw[at] * number.mean
        return raw

    def blocks(self, features: Sequence[Feature], sample: Sample) -> list[Block]:
        """Encode a sample's rows as blocks, each of which lies within one of its cells."""
        step = block_rows(len(features))
        spans = [
            (cell, slice(start, min(start + step, rows.stop)))
            for cell, rows in enumerate(sample.cells)
            for start in range(rows.start, rows.stop, step)
        ]

        def block(span: tuple[int, slice]) -> Block:
            cell, rows = span
            weight = None if sample.weight is None else sample.weight[rows].astype(float)
            plain = Block(cell, rows, *self.encode(features, sample.rows[rows]), weight)
            if (
                len(sample.rows) * len(self.scales) <= _DENSE_CELLS
                and len(sample.rows) <= _DENSE_ROWS
            ):
                plain = plain.all_dense()
            if isinstance(sample, EstimatedSample):
                return EstimatedBlock.of(plain, sample.group_weights[:, rows])
            return plain

        return in_parallel(block, spans, work(len(sample.rows), len(features)))

    def encode(
        self, features: Sequence[Feature], rows: Ints
    ) -> "tuple[Floats, scipy.sparse.csc_array | None]":
        """Return these rows' dense terms and sparse indicators, each by term and row."""
        dense = np.empty((1 + len(self.numbers), len(rows)))
        dense[0] = 1
        # Each step is one call for all the numbers, so that a wide block is quick in any thread.
        values, (means, deviations, lows, highs) = dense[1:], self._by_number
        for term, feature in zip(values, self.numbers, strict=True):
            cells_of(features[feature]).take(rows, out=term, mode="clip")
        is_odd = ~((values >= lows) & (values <= highs))
        values -= means
        values *= 1 / deviations
        values[is_odd] = 0
        if not self.indicated:
            return dense, None
        columns, count = np.empty((len(rows), len(self.indicated)), np.int32), 0
        for at, (feature, indicators) in enumerate(self.indicated.items()):
            levels = indicators.coding.levels(cells_of(features[feature]).take(rows))
            columns[:, at] = np.where(indicators.position < 0, -1, indicators.position + count)[
                levels
            ]
            count += len(indicators.shares)
        is_set = columns >= 0
        starts = np.append(0, np.cumsum(is_set.sum(axis=1))).astype(np.int32)
        ones = np.ones(starts[-1])
        return dense, scipy.sparse.csc_array(
            (ones, columns[is_set], starts), shape=(count, len(rows))
        )


@cached(size=2 * limits.COLUMNS)
def _learn(
    train: Sample, feature: Feature, form: Form
) -> tuple[Imputer, _Standardized | None, _Indicated | None]:
    """Learn one feature's imputer, and its standardized term and indicators if it has them.

    The result is kept with the sample, since fixes refit on nearly the same features.
    """
    weight, cells = _weight_by_row(train, len(feature)), cells_of(feature)
    imputer = learn_imputer(feature, weight, _SET_APART[form])
    if isinstance(imputer, CategoryImputer):
        return imputer, None, _indicators(imputer, imputer.applicants)
    if form == "binned":
        bins = Bins.learn(cells, weight, imputer)
        applicants = tally_levels(bins.levels(cells), len(bins.names()), weight)
        # The ridge draws every bin toward the base, which must not be a code's or a blank's.
        base = int(applicants[: len(bins.edges) + 1].argmax())
        return imputer, None, _indicators(bins, applicants, base)
    return imputer, _standardized(cells, weight, imputer), _indicators(imputer, imputer.applicants)


@cached()
def _weight_by_row(train: Sample, rows: int) -> Floats:
    """Return the training weight of every row in the file, which is 0 outside the sample.

    Statistics need no order, and reading a column straight through is several times faster.
    """
    weight = np.zeros(rows)
    weight[train.rows] = 1 if train.weight is None else train.weight
    return weight


def _standardized(values: Floats, weight: Floats, imputer: NumberImputer) -> _Standardized | None:
    """Learn a number's scale, or return None if it hardly varies in training."""
    if not imputer.applicants[ORDINARY]:
        return None
    centered = imputer.filled(values) - imputer.typical
    squares = np.einsum("i,i,i", centered, centered, weight)
    deviation = float(np.sqrt(squares / imputer.applicants.sum()))
    # A value that all but a handful share is sure to be the middle one of a sample.
    usual = np.median(centered[:: -(-len(centered) // 1_001)])
    is_constant = deviation <= 1e-12 * abs(imputer.typical)
    is_constant |= weight @ (centered != usual) < imputer.fewest
    return None if is_constant else _Standardized(imputer, deviation)


def _indicators(
    coding: Imputer | Bins, applicants: Floats, base: int | None = None
) -> _Indicated | None:
    """Give a term to each level that is learned, but for the `base` or else the most common."""
    shares = np.bincount(coding.read_as, applicants, len(applicants)) / applicants.sum()
    has_term = (shares > 0) & (shares < 1)
    has_term[shares.argmax() if base is None else base] = False
    position = np.where(has_term, np.cumsum(has_term) - 1, -1)[coding.read_as]
    return _Indicated(position, shares[has_term], coding) if has_term.any() else None
