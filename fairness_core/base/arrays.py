"""Array types and the few array helpers that every layer uses."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Applicants = NDArray[Any]  # in each row: whole numbers, unless assumed outcomes divide a row


def quotient(numerator: ArrayLike, denominator: ArrayLike) -> Floats:
    """Divide, giving NaN for a zero denominator: such a rate is undefined, never 0 or infinite.

    >>> quotient([1, 1], [2, 0])
    array([0.5, nan])
    """
    return np.divide(numerator, np.where(np.equal(denominator, 0), np.nan, denominator))


def compact(codes: ArrayLike, levels: int) -> Ints:
    """Store codes from -1 to `levels` in the narrowest signed type."""
    return np.asarray(codes, np.min_scalar_type(-levels - 1))


def defined(value: float) -> float | None:
    """Return a number as JSON can hold it, with None for NaN and infinity."""
    return float(value) if np.isfinite(value) else None


def means_by(codes: Ints, levels: int, values: Floats, weight: Floats) -> Floats:
    """Return the weighted mean of `values` at each level, and NaN at one that has none.

    >>> means_by(np.array([0, 0, 2]), 3, np.array([1.0, 4, 5]), np.array([2.0, 1, 1]))
    array([ 2., nan,  5.])
    """
    return quotient(np.bincount(codes, weight * values, levels), np.bincount(codes, weight, levels))


def distinct_counts(values: Floats, weight: Floats | Ints | Bools | None) -> tuple[Floats, Floats]:
    """Return the finite values that have any weight, ascending, and the total weight of each.

    >>> distinct_counts(np.array([2, np.nan, 1, 2, 3]), np.array([1, 1, 4, 1, 0]))
    (array([1., 2.]), array([4., 2.]))
    """
    kept = np.isfinite(values) if weight is None else np.isfinite(values) & (weight > 0)
    # A plain sort is many times faster than one that tracks each row, and most weights are 1.
    distinct, rows = np.unique(values.compress(kept), return_counts=True)
    if weight is None:
        return distinct, rows.astype(float)
    others = np.flatnonzero(kept & (weight != 1))
    extra = np.bincount(distinct.searchsorted(values[others]), weight[others] - 1.0, len(distinct))
    return distinct, rows + extra.astype(float)


def edges_reached(values: Floats, edges: Floats) -> Ints:
    """Count how many of a few `edges` each value is at or above, and -1 for NaN.

    >>> edges_reached(np.array([0, 1, 5, np.nan]), np.array([1.0, 2.0])).tolist()
    [0, 1, 2, -1]
    """
    reached = -np.isnan(values).view(np.int8)
    for edge in edges:  # several times faster than a binary search for each value
        reached += (values >= edge).view(np.int8)
    return reached


def quantiles(values: Floats, weight: Floats, shares: Floats) -> Floats:
    """Return the lowest value that each share of the weight is at or below.

    Weights may be negative.

    >>> quantiles(np.array([3.0, 1, 2]), np.array([2.0, 1, 1]), np.array([0.25, 0.5, 0.75]))
    array([1., 2., 3.])
    """
    is_plain = (weight == 1).all()  # a plain sort is many times faster
    order = slice(None) if is_plain else np.argsort(values)
    reached = np.maximum.accumulate(np.cumsum(weight[order])) / weight.sum()
    at = np.searchsorted(reached, shares - 1e-12).clip(max=len(values) - 1)
    return (np.sort(values) if is_plain else values[order])[at]
