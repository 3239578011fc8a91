"""For each of some rows, the first few of some others that are no better on any factor."""

import numpy as np

from fairness_core.base.arrays import Bools, Ints

_COMPARISONS = 2_000_000  # in one step
_FEWEST_AT_A_TIME = 24
_BATCH_ROWS = 500


def no_better(rows: Ints, cells: Ints, others: Ints, other_cells: Ints, wanted: int) -> Ints:
    """By row, the positions of the first `wanted` such `others` in the same cell, and then -1.

    `rows` and `others` are ranks by factor and row, and a greater rank is better. `others` must be
    in an order in which none comes after one that is better on some factor and no worse on any.

    >>> no_better(np.array([[2, 0]]), np.zeros(2, int), np.array([[1, 2, 3]]), np.zeros(3, int), 2)
    array([[ 0,  1],
           [-1, -1]])
    """
    found = np.full((len(cells), wanted), -1)
    # Small cells are searched several at once, with the cell as a factor that runs both ways.
    sizes = np.bincount(np.append(cells, other_cells))
    batch = np.cumsum(np.minimum(sizes, _BATCH_ROWS) * (1 + (sizes > _BATCH_ROWS))) // _BATCH_ROWS
    for own, theirs in zip(
        _split(batch[cells], batch), _split(batch[other_cells], batch), strict=True
    ):
        if len(own) and len(theirs):
            left, right = rows[:, own], others[:, theirs]
            if np.ptp(np.append(cells[own], other_cells[theirs])):
                left = np.vstack([left, cells[own], -cells[own]])
                right = np.vstack([right, other_cells[theirs], -other_cells[theirs]])
            found[own] = np.append(theirs, -1)[_search(left, right, wanted)]
    return found


def _split(batches: Ints, every: Ints) -> list[Ints]:
    order = np.argsort(batches, kind="stable")
    return np.split(order, np.searchsorted(batches[order], np.unique(every)[1:]))


def _search(rows: Ints, others: Ints, wanted: int) -> Ints:
    """Once `wanted` others are no better than another, that one is among no row's first few."""
    found, counts = np.full((rows.shape[1], wanted), -1), np.zeros(rows.shape[1], int)
    unsettled, remaining = np.arange(rows.shape[1]), np.arange(others.shape[1])
    outdone = np.zeros(len(remaining), int)
    while len(unsettled) and len(remaining):
        step = max(_COMPARISONS // (len(unsettled) + len(remaining)), _FEWEST_AT_A_TIME)
        (tried, remaining), outdone = np.split(remaining, [step]), outdone[step:]
        hits = _at_least(rows.take(unsettled, axis=1), others[:, tried])
        active = np.flatnonzero(hits.any(axis=0))
        hits, at = np.ascontiguousarray(hits[:, active].T), unsettled[active]
        for _ in range(wanted):
            first = hits.argmax(axis=1)
            is_new = hits[np.arange(len(at)), first] & (counts[at] < wanted)
            found[at[is_new], counts[at[is_new]]] = tried[first[is_new]]
            counts[at[is_new]] += 1
            hits[np.arange(len(at)), first] = False
        unsettled = unsettled[counts[unsettled] < wanted]
        outdone += _at_least(others.take(remaining, axis=1), others[:, tried]).sum(
            axis=0, dtype=np.int32
        )
        remaining, outdone = remaining[outdone < wanted], outdone[outdone < wanted]
    return found


def _at_least(rows: Ints, others: Ints) -> Bools:
    """By other and row, whether the row is at least as good on every factor."""
    result = rows[0] >= others[0, :, None]
    for own, theirs in zip(rows[1:], others[1:], strict=True):
        result &= own >= theirs[:, None]
    return result
