"""A number cut into a scorecard's bins, at round values with about as many applicants in each."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from fairness_core.base.arrays import Floats, Ints, edges_reached
from fairness_core.data.odd_values import suspected_codes
from fairness_core.files.values import Numbers

_FEWEST_BINS, _MOST_BINS, _APPLICANTS_A_BIN = 3, 10, 150
_TAIL = 0.02  # risk often turns sharply at the ends, so these get bins if they are large enough
_MOST_CODES = 5
_SAMPLED_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class Bins:
    edges: Floats  # each belongs to the bin above it
    codes: Floats  # such as 8888: each has a bin of its own

    @classmethod
    def learn(cls, numbers: Numbers, weight: Floats) -> "Bins":
        found = suspected_codes(numbers, weight)
        codes = np.array(sorted(sorted(found, key=lambda code: -found[code])[:_MOST_CODES]))
        rows = np.flatnonzero((weight > 0) & ~np.isnan(numbers.values))
        rows = rows[~np.isin(numbers.values[rows], codes)]
        applicants, rows = weight[rows].sum(), rows[:: max(len(rows) // _SAMPLED_ROWS, 1)]
        if not len(rows):
            return cls(np.empty(0), codes)
        values = numbers.values[rows]
        count = int(np.clip(applicants // _APPLICANTS_A_BIN, _FEWEST_BINS, _MOST_BINS))
        if len(distinct := np.unique(values)) <= count:
            return cls(distinct[1:], codes)
        tails = [_TAIL, 1 - _TAIL] if applicants * _TAIL >= _APPLICANTS_A_BIN else []
        shares = np.union1d(np.linspace(0, 1, count + 1), tails)
        cuts = np.unique(np.quantile(values, shares, method="inverted_cdf", weights=weight[rows]))
        leeway = np.minimum(np.diff(cuts)[:-1], np.diff(cuts)[1:]) / 5
        edges = list(map(_rounded, cuts[1:-1], leeway))
        # A lowest or highest value that many share, such as 0, is a bin in itself.
        usual = [
            np.average(values == end, weights=weight[rows]) > 1 / count for end in cuts[[0, -1]]
        ]
        edges += distinct[[1, -1]][usual].tolist()
        return cls(np.unique(edges), codes)

    @property
    def count(self) -> int:
        return len(self.edges) + 1 + len(self.codes)

    def levels(self, values: Floats) -> Ints:
        """-1 for blank, then the ranges in ascending order, then the codes."""
        levels = edges_reached(values, self.edges)
        for level, code in enumerate(self.codes, start=len(self.edges) + 1):
            levels[values == code] = level
        return levels

    def names(self) -> list[str]:
        """
        >>> Bins(np.array([600.0, 700.0]), np.array([8888.0])).names()
        ['under 600', '600 to under 700', '700 and over', 'code 8888']
        """
        edges = [f"{edge:.12g}" for edge in self.edges]
        middle = [f"{low} to under {high}" for low, high in pairwise(edges)]
        ranges = [f"under {edges[0]}", *middle, f"{edges[-1]} and over"] if edges else ["any value"]
        # A spreadsheet would take a leading minus for a formula.
        ranges = [f"from {one}" if one.startswith("-") else one for one in ranges]
        return [*ranges, *(f"code {code:.12g}" for code in self.codes)]


def _rounded(value: float, leeway: float) -> float:
    near = (float(f"{value:.{digits}g}") for digits in range(1, 13))
    return next((one for one in near if abs(one - value) <= leeway), value)
