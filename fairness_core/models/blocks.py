"""A linear model's terms for a run of rows. Numbers are dense, and indicators are sparse."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import scipy

from fairness_core.base.arrays import Floats, Ints
from fairness_core.measure.confusion import OUTCOMES

_BLOCK_ROWS, _BLOCK_CELLS = 32_768, 2**19  # a block and its working arrays stay in the cache


def work(rows: int, terms: int) -> int:
    """Estimate the cost of one pass over the data, in rows of ten terms."""
    return rows * max(terms // 10, 1)


def block_rows(features: int) -> int:
    """Return how many rows a block can hold and still stay in the processor's cache."""
    return int(np.clip(_BLOCK_CELLS // features, 1_024, _BLOCK_ROWS))


def in_pieces(rows: Ints, features: int) -> list[Ints]:
    """Split rows into pieces of at most one block each."""
    return np.array_split(rows, -(-len(rows) // block_rows(features)) or 1)


@dataclass(frozen=True, eq=False)
class Block:
    """The terms of some adjacent rows from one cell (group and outcome) of a sample."""

    cell: int
    rows: slice
    dense: Floats  # (intercept and numbers, row)
    indicators: "scipy.sparse.csc_array | None"  # (indicator, row)
    weight: Floats | None
    margin: Floats | None = None  # of the lender's score over its cutoff, in a repair

    @cached_property
    def cells(self) -> list[int]:
        """The cells (group and outcome) in which this block's rows count."""
        return [self.cell]

    @cached_property
    def sizes(self) -> Floats:
        return self.cell_sums(self.weighted(self.dense[0]))

    def cell_sums(self, values: Floats) -> Floats:
        return values.sum(keepdims=True)

    def cell_term_sums(self, values: Floats) -> Floats:
        """Sum each term times `values` over the block's rows, by cell and term."""
        return self.term_sums(values)[None]

    @cached_property
    def _by_row(self) -> "scipy.sparse.csr_array":
        assert self.indicators is not None
        return self.indicators.T  # a view, but as slow to make as to use on a small block

    def all_dense(self) -> "Block":
        """Return the same terms, with the indicators among the dense ones."""
        if self.indicators is None:
            return self
        dense = np.vstack([self.dense, self.indicators.toarray()])
        return replace(self, dense=dense, indicators=None)

    def weighted(self, values: Floats) -> Floats:
        return values if self.weight is None else values * self.weight

    def log_odds(self, coefficients: Floats) -> Floats:
        log_odds = np.dot(coefficients[: len(self.dense)], self.dense)
        if self.indicators is not None:
            log_odds += self._by_row @ coefficients[len(self.dense) :]
        return log_odds

    def term_sums(self, values: Floats) -> Floats:
        """Sum each term times `values` over the block's rows."""
        sums = np.dot(self.dense, values)  # unlike @, it lets other threads run
        return sums if self.indicators is None else np.append(sums, self.indicators @ values)

    def leverage(self, scales: Floats) -> Floats:
        """Return each row's squared length in standardized terms.

        It is large for outliers and rare levels.
        """
        length = np.einsum("ij,ij->j", self.dense, self.dense)
        if self.indicators is not None:
            length += self._by_row @ scales[len(self.dense) :] ** -2
        return self.weighted(length)

    def quadratic_forms(self, matrix: Floats) -> Floats:
        """Return x'(matrix)x for each row's terms x."""
        dense = len(self.dense)
        forms = np.einsum("ir,ir->r", self.dense, np.dot(matrix[:dense, :dense], self.dense))
        if self.indicators is not None:
            across = self._by_row @ matrix[dense:]
            forms += 2 * np.einsum("ri,ir->r", across[:, :dense], self.dense)
            forms += self._by_row.multiply(across[:, dense:]).sum(axis=1)
        return forms

    def subset(self, rows: Ints, chances: Floats) -> "Block":
        """Keep rows that were drawn with these chances, weighted to stand for the whole block."""
        weight = (1 if self.weight is None else self.weight[rows]) / chances
        indicators = None if self.indicators is None else self.indicators[:, rows]
        margin = None if self.margin is None else self.margin[rows]
        dense = self.dense.take(rows, axis=1)
        return Block(self.cell, self.rows, dense, indicators, weight, margin)

    def joined_with(self, others: Sequence[Self]) -> "Block":
        """Join this weighted block and the `others` of its cell into one."""
        blocks = [self, *others]
        parts = [block.indicators for block in blocks if block.indicators is not None]
        margins = [block.margin for block in blocks if block.margin is not None]
        return Block(
            blocks[0].cell,
            slice(blocks[0].rows.start, blocks[-1].rows.stop),
            np.hstack([block.dense for block in blocks]),
            scipy.sparse.hstack(parts, format="csc") if parts else None,
            np.concatenate([block.weight for block in blocks if block.weight is not None]),
            np.concatenate(margins) if margins else None,
        )

    def products(self, weights: Floats, terms: int) -> Floats:
        """Sum each pair of the first `terms` terms times `weights` over the block's rows."""
        root = np.sqrt(weights)
        dense = self.dense * root
        if self.indicators is None:
            return np.dot(dense, dense.T)
        indicators = self.indicators[: terms - len(dense)].multiply(root).tocsr()
        across = indicators @ dense.T
        within = (indicators @ indicators.T).toarray()
        return np.block([[np.dot(dense, dense.T), across.T], [across, within]])


@dataclass(frozen=True, eq=False)
class EstimatedBlock(Block):
    """Adjacent rows with one outcome, each of which counts in every estimated group."""

    group_weights: Floats = field(kw_only=True)  # (group, row)

    @classmethod
    def of(cls, block: Block, group_weights: Floats) -> Self:
        """Return the same rows and terms, counted in each group by these weights."""
        terms = block.dense, block.indicators
        return cls(
            block.cell, block.rows, *terms, block.weight, block.margin, group_weights=group_weights
        )

    @cached_property
    def cells(self) -> list[int]:
        return [self.cell + OUTCOMES * group for group in range(len(self.group_weights))]

    def cell_sums(self, values: Floats) -> Floats:
        return self.group_weights @ values

    def cell_term_sums(self, values: Floats) -> Floats:
        return np.array([self.term_sums(weighted) for weighted in self.group_weights * values])

    def subset(self, rows: Ints, chances: Floats) -> Self:
        return self.of(super().subset(rows, chances), self.group_weights.take(rows, axis=1))

    def joined_with(self, others: Sequence[Self]) -> Self:
        group_weights = np.hstack([block.group_weights for block in (self, *others)])
        return self.of(super().joined_with(others), group_weights)
