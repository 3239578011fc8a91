"""Rows of a cohort in order of group and outcome, and the seeded split into folds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fairness_core.base.arrays import Floats, Ints, quotient
from fairness_core.data.cohort import Cohort
from fairness_core.files.values import Categories, Feature
from fairness_core.measure.confusion import OUTCOMES
from fairness_core.measure.counts import Counts
from fairness_core.scenario import Split
from fairness_core.scenario.study import CROSS_FITTED_BELOW, FOLDS, USUAL_TEST_SIZE

_SHUFFLED_ROWS = 10


@dataclass(frozen=True, eq=False)
class Sample:
    """A cell is one group and one outcome. Each cell's rows are adjacent, so it is a slice."""

    rows: Ints  # positions in the cohort
    bounds: Ints  # where each cell starts, and where the last one ends
    weight: Ints | None
    lent: Floats | None  # to all the applicants in each row

    @classmethod
    def of(cls, cohort: Cohort) -> "Sample":
        cell = cohort.cell
        rows = np.argsort(cell, kind="stable")
        starts = np.arange(len(cohort.groups) * OUTCOMES + 1, dtype=cell.dtype)
        bounds = np.searchsorted(cell, starts, sorter=rows)
        return cls._from(
            cohort, rows, bounds, None if cohort.weight is None else cohort.weight[rows]
        )

    @classmethod
    def _from(cls, cohort: Cohort, rows: Ints, bounds: Ints, weight: Ints | None) -> "Sample":
        lent = None
        if cohort.amount is not None:
            lent = cohort.amount[rows] * (1 if weight is None else weight)
        return cls(rows, bounds, weight, lent)

    @property
    def cells(self) -> list[slice]:
        return [slice(start, stop) for start, stop in pairwise(self.bounds.tolist())]

    @property
    def sizes(self) -> Floats:
        """Applicants by group and outcome."""
        if self.weight is None:
            return np.diff(self.bounds).reshape(-1, OUTCOMES).astype(float)
        return np.array([self.weight[cell].sum() for cell in self.cells], float).reshape(
            -1, OUTCOMES
        )

    @cached_property
    def cell(self) -> Ints:
        return np.repeat(np.arange(len(self.bounds) - 1, dtype=np.int16), np.diff(self.bounds))

    @property
    def group(self) -> Ints:
        return self.cell // OUTCOMES

    @property
    def applicants(self) -> Floats:
        """In each row."""
        return np.ones(len(self.rows)) if self.weight is None else self.weight.astype(float)

    @property
    def group_spans(self) -> list[slice]:
        return [slice(start, stop) for start, stop in pairwise(self.bounds[::OUTCOMES].tolist())]

    def thinned(self, rows_a_group: int) -> tuple[Ints, Floats]:
        """Evenly spaced positions, and weights with which they stand for each whole group."""
        spans = self.group_spans
        steps = [-(-(one.stop - one.start) // rows_a_group) or 1 for one in spans]
        at = np.concatenate(
            [np.arange(one.start, one.stop, step) for one, step in zip(spans, steps, strict=True)]
        )
        group, weight = self.group[at], self.applicants[at]
        return at, weight * quotient(
            self.sizes.sum(axis=1), np.bincount(group, weight, len(spans))
        )[group]

    def counts(self, scores: Floats, lower_is_better: bool = False) -> Counts:
        """`scores` has one entry for each row, and is reordered in place."""
        return Counts.of(
            scores, self.cells, weight=self.weight, lent=self.lent, lower_is_better=lower_is_better
        )

    def part(self, cohort: Cohort, weight: Ints) -> "Sample":
        """With this many applicants from each row."""
        kept = np.flatnonzero(weight)
        bounds, own = np.searchsorted(kept, self.bounds), weight[kept]
        return Sample._from(cohort, self.rows[kept], bounds, None if self.weight is None else own)

    def merged(self, features: Sequence[Feature]) -> "Sample":
        """If every feature is a category, merge equal rows into weighted ones, to fit faster."""
        categories = [feature for feature in features if isinstance(feature, Categories)]
        if len(categories) < len(features):
            return self
        keys = {f"feature {at}": feature.codes[self.rows] for at, feature in enumerate(categories)}
        frame = pl.DataFrame({"cell": self.cell, "row": self.rows, **keys}).with_columns(
            weight=pl.lit(1, pl.Int64) if self.weight is None else pl.Series(self.weight),
            lent=pl.lit(0.0) if self.lent is None else pl.Series(self.lent),
        )
        totals = pl.col("row").min(), pl.col("weight", "lent").sum()
        frame = frame.group_by("cell", *keys).agg(*totals).sort("cell", "row")
        return Sample(
            frame["row"].to_numpy(),
            np.searchsorted(frame["cell"].to_numpy(), np.arange(len(self.bounds))),
            frame["weight"].to_numpy(),
            None if self.lent is None else frame["lent"].to_numpy(),
        )


class Fold(NamedTuple):
    """The rows that models and thresholds are fitted on, and those that judge them.

    With nothing held out, both are the same object.
    """

    training: Sample
    held_out: Sample

    def map(self, change: Callable[[Sample], Sample]) -> "Fold":
        training = change(self.training)
        return Fold(training, training if self.held_out is self.training else change(self.held_out))


def split_sample(cohort: Cohort, whole: Sample, split: Split) -> list[Fold]:
    """First the fold whose model is shown and handed over, then any cross-fitted ones.

    Those judge it, when it is trained on every row. A weighted row may feed several folds.
    """
    if split.test_size == 0:
        return [Fold(whole, whole)]
    if is_cross_fitted := split.test_size is None and whole.sizes.sum() < CROSS_FITTED_BELOW:
        shares = [1 / FOLDS] * FOLDS
    else:
        shares = [share := split.test_size or USUAL_TEST_SIZE, 1 - share]
    if whole.weight is None:
        in_file = whole.rows if isinstance(cohort.rows, slice) else cohort.rows[whole.rows]
        lots = _lots(int(in_file.max()) + 1, split.seed)[in_file]
        parts = np.searchsorted(np.cumsum(shares, dtype=lots.dtype)[:-1], lots, "right")
        drawn = (parts == np.arange(len(shares))[:, None]).view(np.int8)
    else:
        drawn, in_order = np.empty((len(shares), len(whole.rows)), int), np.argsort(whole.rows)
        rng = np.random.default_rng(split.seed)
        drawn[:, in_order] = rng.multinomial(whole.weight[in_order], shares).T
    every = 1 if whole.weight is None else whole.weight
    folds = [
        Fold(whole.part(cohort, every - held_out), whole.part(cohort, held_out))
        for held_out in (drawn if is_cross_fitted else drawn[:1])
        if held_out.any()
    ]
    return [Fold(whole, whole), *folds] if is_cross_fitted and folds else folds


def _lots(rows: int, seed: int) -> NDArray[np.float32]:
    """A lot from 0 to 1 for each row of the file, evenly spread within each short run of rows.

    It depends on the row's place alone, so no attribute, outcome or filter moves a row's fold.
    """
    order, start = np.random.default_rng(seed).spawn(2)
    runs = -(-rows // _SHUFFLED_ROWS)
    places = np.tile(np.arange(_SHUFFLED_ROWS, dtype=np.float32), (runs, 1))
    order.permuted(places, axis=1, out=places)
    places += start.uniform(0.001, 0.999, (runs, 1)).astype(np.float32)
    places /= _SHUFFLED_ROWS
    return places.ravel()
