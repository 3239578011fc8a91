"""Rows of a cohort in order of group and outcome, and the seeded split into folds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fairness_core.base.arrays import Applicants, Bools, Floats, Ints, quotient
from fairness_core.data.cohort import Cohort
from fairness_core.data.grouping import EstimatedGroups
from fairness_core.files.values import Categories, Feature
from fairness_core.measure.confusion import OUTCOMES, EstimationNoise
from fairness_core.measure.counts import Counts
from fairness_core.measure.estimated_counts import EstimatedCounts
from fairness_core.measure.membership import Membership, products_by_outcome
from fairness_core.measure.tallies import tally_by_codes, tally_by_weights
from fairness_core.scenario import Split
from fairness_core.scenario.study import CROSS_FITTED_BELOW, FOLDS, USUAL_TEST_SIZE

_SHUFFLED_ROWS = 10


@dataclass(frozen=True, eq=False)
class Sample:
    """Some of a cohort's rows, sorted by cell, where a cell is one group and one outcome.

    The rows of a cell are therefore a slice.

    A stratum is the rows that are known to share a group. Here each group is one, but the rows of
    an `EstimatedSample` are a single stratum.
    """

    rows: Ints  # positions in the cohort
    bounds: Ints  # where each cell starts, and where the last one ends
    weight: Applicants | None
    lent: Floats | None  # to all the applicants in each row

    @staticmethod
    def of(cohort: Cohort) -> "Sample":
        """Return all of a cohort's rows as a sample."""
        cell = cohort.grouping.cells(cohort.outcome)
        rows = np.argsort(cell, kind="stable")
        starts = np.arange(len(cohort.groups) * OUTCOMES + 1, dtype=cell.dtype)
        bounds = np.searchsorted(cell, starts, sorter=rows)
        return Sample.of_rows(
            cohort, rows, bounds, None if cohort.weight is None else cohort.weight[rows]
        )

    @staticmethod
    def of_rows(cohort: Cohort, rows: Ints, bounds: Ints, weight: Applicants | None) -> "Sample":
        """Return a sample of rows that are already in order of their cells."""
        lent = None
        if cohort.amount is not None:
            lent = cohort.amount[rows] * (1 if weight is None else weight)
        if isinstance(cohort.grouping, EstimatedGroups):
            membership = cohort.grouping.membership
            group_weights = membership.weights.take(rows, axis=1)
            return EstimatedSample(rows, bounds, weight, lent, group_weights, membership)
        return Sample(rows, bounds, weight, lent)

    @property
    def cells(self) -> list[slice]:
        """The slice of the rows that each cell takes up."""
        return [slice(start, stop) for start, stop in pairwise(self.bounds.tolist())]

    @cached_property
    def sizes(self) -> Floats:
        """The number of applicants, by group and outcome."""
        by_cell = np.diff(self.bounds) if self.weight is None else self.sums(self.applicants)
        return by_cell.reshape(-1, OUTCOMES).astype(float)

    def sums(self, values: Floats | Bools) -> Floats:
        """Sum the rows' `values` within each cell."""
        return np.array([values[cell].sum() for cell in self.cells], float)

    def spread(self, by_cell: Floats) -> Floats:
        """Give each row the value of its cell. This goes the opposite way to `sums`."""
        return np.repeat(by_cell, np.diff(self.bounds))

    def tally(self, codes: Ints, levels: int, times: Floats | Ints | None) -> Floats:
        """Sum `times`, or count the rows, by level and group."""
        return tally_by_codes(codes, levels, times, self.stratum, len(self.sizes))

    def in_groups(self, at: Ints) -> Floats | Bools:
        """Return how much the row at each of these positions counts, by group and position."""
        return self.stratum[at] == np.arange(len(self.sizes))[:, None]

    def members(self, group: int, most: int | None = None) -> tuple[Ints, Floats]:
        """Return the positions that count in a group, and how much each one counts.

        With `most`, only about that many are returned, evenly spaced.
        """
        return self._spaced(self.strata[group], most)

    def _spaced(self, span: slice, most: int | None) -> tuple[Ints, Floats]:
        """Return a span's positions, or about `most` evenly spaced ones, and their applicants."""
        step = (span.stop - span.start) // most + 1 if most else 1
        at = np.arange(span.start, span.stop, step)
        return at, np.ones(len(at)) if self.weight is None else self.weight[at].astype(float)

    @property
    def effective_sizes(self) -> Floats:
        """For each group, the number of known members that would give results as precise."""
        return self.sizes.sum(axis=1)

    @cached_property
    def cell(self) -> Ints:
        """The number of the cell that each row is in."""
        return np.repeat(np.arange(len(self.bounds) - 1, dtype=np.int16), np.diff(self.bounds))

    @cached_property
    def stratum(self) -> Ints:
        """For each row, the position of its stratum in `strata`."""
        return self.cell // OUTCOMES

    @property
    def strata(self) -> list[slice]:
        """The runs of rows that are known to share a group."""
        return [slice(start, stop) for start, stop in pairwise(self.bounds[::OUTCOMES].tolist())]

    @property
    def _stratum_sizes(self) -> Floats:
        return self.sizes.sum(axis=1)

    @property
    def applicants(self) -> Floats:
        """The number of applicants that each row stands for."""
        return np.ones(len(self.rows)) if self.weight is None else self.weight.astype(float)

    def thinned(self, rows_a_stratum: int) -> tuple[Ints, Floats]:
        """Pick evenly spaced positions, with weights that make them stand for their strata."""
        spans = self.strata
        steps = [-(-(span.stop - span.start) // rows_a_stratum) or 1 for span in spans]
        at = np.concatenate(
            [
                np.arange(span.start, span.stop, step)
                for span, step in zip(spans, steps, strict=True)
            ]
        )
        stratum, weight = self.stratum[at], self.applicants[at]
        kept = np.bincount(stratum, weight, len(spans))
        return at, weight * quotient(self._stratum_sizes, kept)[stratum]

    def counts(self, scores: Floats, lower_is_better: bool = False) -> Counts:
        """Count the applicants by score, so that any threshold's results can be looked up.

        `scores` has one entry for each row, and is reordered in place.
        """
        return Counts.of(
            scores, self.cells, weight=self.weight, lent=self.lent, lower_is_better=lower_is_better
        )

    def part(self, cohort: Cohort, weight: Ints) -> "Sample":
        """Return a smaller sample that takes `weight` applicants from each row."""
        kept = np.flatnonzero(weight)
        bounds, taken = np.searchsorted(kept, self.bounds), weight[kept]
        return Sample.of_rows(
            cohort, self.rows[kept], bounds, None if self.weight is None else taken
        )

    @cached_property
    def without_outcomes(self) -> "Sample":
        """The same rows in the same order, with each stratum in one cell, which is quicker."""
        starts = np.repeat(self.bounds[:-1:OUTCOMES], OUTCOMES)
        return replace(self, bounds=np.append(starts, self.bounds[-1]))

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


@dataclass(frozen=True, eq=False)
class EstimatedSample(Sample):
    """Rows whose groups are estimated. They lie in order of outcome, and count in every group."""

    group_weights: Floats  # by group and row
    membership: Membership  # the cohort's, which those weights are from

    @property
    def _outcomes(self) -> list[slice]:
        return self.cells[:OUTCOMES]

    @cached_property
    def sizes(self) -> Floats:
        return self.sums(self.applicants).reshape(-1, OUTCOMES)

    def sums(self, values: Floats | Bools) -> Floats:
        by_outcome = [self.group_weights[:, rows] @ values[rows] for rows in self._outcomes]
        return np.ravel(by_outcome, "F")

    def spread(self, by_cell: Floats) -> Floats:
        outcomes = enumerate(self._outcomes)
        return np.concatenate(
            [by_cell[outcome::OUTCOMES] @ self.group_weights[:, rows] for outcome, rows in outcomes]
        )

    def tally(self, codes: Ints, levels: int, times: Floats | Ints | None) -> Floats:
        return tally_by_weights(codes, levels, times, self.group_weights)

    def in_groups(self, at: Ints) -> Floats:
        return self.group_weights.take(at, axis=1)

    def members(self, group: int, most: int | None = None) -> tuple[Ints, Floats]:
        at, applicants = self._spaced(self.strata[0], most)
        return at, applicants * self.group_weights[group, at]

    @cached_property
    def _noise(self) -> EstimationNoise:
        products = products_by_outcome(self.group_weights, self.applicants, self.cell)
        return EstimationNoise(self.membership.estimable, products)

    @property
    def effective_sizes(self) -> Floats:
        return quotient(self.sizes.sum(axis=1) ** 2, np.diag(self._noise.products.sum(axis=0)))

    @property
    def strata(self) -> list[slice]:
        return [slice(0, len(self.rows))]

    @property
    def _stratum_sizes(self) -> Floats:
        return np.array([self.sizes.sum()])

    def counts(self, scores: Floats, lower_is_better: bool = False) -> Counts:
        return EstimatedCounts.by_weights(
            scores,
            self._outcomes,
            self.group_weights,
            self._noise,
            weight=self.weight,
            lent=self.lent,
            lower_is_better=lower_is_better,
        )

    def merged(self, features: Sequence[Feature]) -> Sample:
        """Return the rows as they are, since rows with equal features differ in their weights."""
        return self


class Fold(NamedTuple):
    """The rows that models and thresholds are fitted on, and those that judge them.

    With nothing held out, both are the same object.
    """

    training: Sample
    held_out: Sample

    def map(self, change: Callable[[Sample], Sample]) -> "Fold":
        """Apply `change` to both samples, and only once if they are the same object."""
        training = change(self.training)
        return Fold(training, training if self.held_out is self.training else change(self.held_out))


def split_sample(cohort: Cohort, whole: Sample, split: Split) -> list[Fold]:
    """Split a sample into folds of training rows and held-out rows.

    The first is the fold whose model is shown and handed over. If that is trained on every row, any
    cross-fitted folds follow, and they judge it. A weighted row may feed several folds.
    """
    if split.test_size == 0:
        return [Fold(whole, whole)]
    if is_cross_fitted := split.test_size is None and round(whole.sizes.sum()) < CROSS_FITTED_BELOW:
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
    applicants = 1 if whole.weight is None else whole.weight
    folds = [
        Fold(whole.part(cohort, applicants - held_out), whole.part(cohort, held_out))
        for held_out in (drawn if is_cross_fitted else drawn[:1])
        if held_out.any()
    ]
    return [Fold(whole, whole), *folds] if is_cross_fitted and folds else folds


def _lots(rows: int, seed: int) -> NDArray[np.float32]:
    """Draw a number from 0 to 1 for each row of the file, evenly spread in each short run.

    It depends on the row's place alone, so no attribute, outcome or filter moves a row's fold.
    """
    order, start = np.random.default_rng(seed).spawn(2)
    runs = -(-rows // _SHUFFLED_ROWS)
    places = np.tile(np.arange(_SHUFFLED_ROWS, dtype=np.float32), (runs, 1))
    order.permuted(places, axis=1, out=places)
    places += start.uniform(0.001, 0.999, (runs, 1)).astype(np.float32)
    places /= _SHUFFLED_ROWS
    return places.ravel()
