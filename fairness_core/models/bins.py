"""A number cut into a scorecard's bins, at round values with about as many applicants in each."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from fairness_core.base.arrays import Applicants, Floats, Ints, edges_reached
from fairness_core.models.imputation import ORDINARY, NumberImputer

_FEWEST_BINS, _MOST_BINS, _APPLICANTS_A_BIN = 3, 10, 150
_TAIL = 0.02  # risk often turns sharply at the ends, so these get bins if they are large enough
_SAMPLED_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class Bins:
    """The bins into which a scorecard cuts one numeric feature.

    A level is a range, in ascending order, or after those a kind of value that is set apart.
    """

    edges: Floats  # each belongs to the bin above it
    imputer: NumberImputer

    @classmethod
    def learn(cls, values: Floats, weight: Floats, imputer: NumberImputer) -> "Bins":
        rows = np.flatnonzero((weight > 0) & imputer.odd.ordinary(values))
        sampled = rows[:: max(len(rows) // _SAMPLED_ROWS, 1)]
        edges = _edges(values[sampled], weight[sampled], weight[rows].sum())
        sizes = np.bincount(edges_reached(values[rows], edges), weight[rows], len(edges) + 1)
        return cls(_without_small_bins(edges, sizes, imputer.fewest), imputer)

    @property
    def read_as(self) -> Ints:
        """Return, for each level and then blank, the level that the model takes it for."""
        typical = np.searchsorted(self.edges, self.imputer.typical, "right")
        kinds = self.imputer.read_as[ORDINARY + 1 :]
        set_apart = np.where(kinds == ORDINARY, typical, kinds + len(self.edges))
        return np.append(np.arange(len(self.edges) + 1), set_apart)

    def levels(self, values: Floats) -> Ints:
        levels, kinds = edges_reached(values, self.edges), self.imputer.levels(values)
        set_apart = np.flatnonzero(kinds > ORDINARY)
        levels[set_apart] = kinds[set_apart] + len(self.edges)
        return levels

    def names(self) -> list[str]:
        """Name each level. A level that no value can have gets an empty name."""
        odd = self.imputer.odd
        ranges = pairwise([odd.low, *self.edges, odd.high])
        far_out = (-np.inf, odd.low), (odd.high, np.inf)
        _ordinary, _far_below, _far_above, *codes = odd.names()
        return [*(_range_name(*ends) for ends in (*ranges, *far_out)), *codes]


def _edges(values: Floats, weight: Floats, applicants: float) -> Floats:
    """Choose round edges that put about equally many applicants in each bin."""
    count = int(np.clip(applicants // _APPLICANTS_A_BIN, _FEWEST_BINS, _MOST_BINS))
    if len(distinct := np.unique(values)) <= count:
        return distinct[1:]
    tails = [_TAIL, 1 - _TAIL] if applicants * _TAIL >= _APPLICANTS_A_BIN else []
    shares = np.union1d(np.linspace(0, 1, count + 1), tails)
    cuts = np.unique(np.quantile(values, shares, method="inverted_cdf", weights=weight))
    leeway = np.minimum(np.diff(cuts)[:-1], np.diff(cuts)[1:]) / 5
    edges = list(map(_rounded, cuts[1:-1], leeway))
    # A lowest or highest value that many share, such as 0, is a bin in itself.
    usual = [np.average(values == end, weights=weight) > 1 / count for end in cuts[[0, -1]]]
    return np.unique([*edges, *distinct[[1, -1]][usual]])


def _without_small_bins(edges: Floats, sizes: Applicants, fewest: int) -> Floats:
    """Join each bin that has too few applicants to the one above, and the last to the one below."""
    kept, in_the_bin = [], 0.0
    for edge, size, above in zip(edges, sizes, sizes.sum() - sizes.cumsum(), strict=False):
        if (in_the_bin := in_the_bin + size) >= fewest and above >= fewest:
            kept.append(edge)
            in_the_bin = 0
    return np.array(kept, float)


def _range_name(low: float, high: float) -> str:
    """Name a range of values as a scorecard prints it.

    >>> [_range_name(*ends) for ends in pairwise([-np.inf, -5, 700, np.inf])]
    ['under -5', 'from -5 to under 700', '700 and over']
    """
    if low == high:
        return ""
    if low == -np.inf:
        return "any value" if high == np.inf else f"under {high:.12g}"
    name = f"{low:.12g} and over" if high == np.inf else f"{low:.12g} to under {high:.12g}"
    return f"from {name}" if low < 0 else name  # a spreadsheet takes a leading minus for a formula


def _rounded(value: float, leeway: float) -> float:
    """Round a value to the fewest digits that keep it within `leeway`."""
    near = (float(f"{value:.{digits}g}") for digits in range(1, 13))
    return next((rounded for rounded in near if abs(rounded - value) <= leeway), value)
