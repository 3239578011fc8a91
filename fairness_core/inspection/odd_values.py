"""Codes and far-out cells in a column of numbers, such as 8888 among credit scores.

Each side of a column is read outward from its middle, and values are odd from the first break on.
Distinct values set the middle and the spread, so that a code may fill most of the rows.
"""

from dataclasses import dataclass

import numpy as np

from fairness_core.base.arrays import Bools, Floats, Ints, distinct_counts
from fairness_core.files.values import Numbers

Weight = Floats | Ints | Bools | None

_REPEATED_DIGITS = [int(digit * length) for digit in "1789" for length in range(4, 13)]
_NINES = [10**length - short for length in range(2, 13) for short in (1, 2, 3, 4)]  # 99 to 96
_POSITIVE_CODES = np.array([777, 888, *_REPEATED_DIGITS, *_NINES], float)
USUAL_CODES = np.concatenate([_POSITIVE_CODES, -_POSITIVE_CODES, np.arange(-9.0, 0)])

_BREAK = 5  # a value this many times as far out as the one before it is cut off from the rest
_BELL = 3  # how far a bell curve reaches in a small sample, in median deviations
_STEP, _NEIGHBORS = 3, 10  # for a usual code, a gap this many times any nearby gap is enough
_SHEER = 8  # the same for 0, where it is not far from the middle
_STRAY = 2  # a price this many times as far out as the one before it may be a slip
_STRAY_ROWS = 0.05  # the most of a column that may be slips
_TIGHT, _OFF_SCALE = 1.25, 6  # as ratios to the median: for half the values, and for a slip
_FENCE = 10  # with no break, far out is this many times as far as all but the last 2% of a side
_FEW_CODES, _FEW_ROWS, _VARIED = 5, 0.01, 10
_SAMPLED_ROWS = 10_000


@dataclass(frozen=True, eq=False)
class OddValues:
    """The ordinary range of a column, from `low` to `high`, and the `codes` that stand apart."""

    low: float
    high: float
    codes: Floats  # the most common first

    @property
    def count(self) -> int:
        """The number of levels: ordinary, far below, far above, and one for each common code."""
        return 3 + min(len(self.codes), 2 * _FEW_CODES)

    def names(self) -> list[str]:
        """Name each of the `levels`. A level that no value can have gets an empty name."""
        below = f"under {self.low:.12g}" if self.low > -np.inf else ""
        above = f"over {self.high:.12g}" if self.high < np.inf else ""
        names = ["any other value", below, above]
        return [*names, *(f"code {code:.12g}" for code in self.codes)][: self.count]

    def ordinary(self, values: Floats) -> Bools:
        return (values >= self.low) & (values <= self.high)

    def blanked(self, values: Floats) -> Floats:
        """Return the values, with NaN in place of the odd ones."""
        return np.where(self.ordinary(values), values, np.nan)

    def levels(self, values: Floats) -> Ints:
        """Return each value's level, which says whether and how it is odd.

        It is -1 for blank, 0 for ordinary, 1 for far below, 2 for far above, and from 3 on a code.
        """
        levels = -np.isnan(values).astype(np.int8)
        odd = np.flatnonzero((values < self.low) | (values > self.high))
        levels[odd] = 1 + (values[odd] > self.high)
        for level, code in zip(range(3, self.count), self.codes, strict=False):
            levels[odd[values[odd] == code]] = level
        return levels


NONE_ODD = OddValues(-np.inf, np.inf, np.empty(0))


def odd_values(values: Floats, weight: Weight = None) -> OddValues:
    """Find the ordinary range of `values` and the codes outside it.

    A row with no weight is not looked at.

    >>> odd_values(np.array([*range(600, 800, 10), 8888, 8888, -9.0])).codes.tolist()
    [8888.0, -9.0]
    """
    distinct, rows = _tally(values, weight)
    plain = distinct[~np.isin(distinct, USUAL_CODES)]
    if len(plain) < 2:
        return NONE_ODD
    middle = float(np.median(plain))
    spread = float(np.median(np.abs(plain - middle)))
    kept = ~_negative_codes(distinct)
    for outward in 1, -1:
        while len(cut_off := _past_a_break(distinct[kept], rows[kept], middle, spread, outward)):
            kept[np.flatnonzero(kept)[cut_off]] = False

    def bound(outward: int) -> float:
        reach = outward * (distinct - middle)
        side = kept & (reach >= 0)
        most = _quantile(reach[side], rows[side], 0.98) if side.any() else 0.0
        first_code = reach[~kept & (reach > 0)].min(initial=np.inf)
        halfway = (reach[kept].max() + first_code) / 2
        return middle + outward * float(min(_FENCE * max(most, spread), halfway))

    return OddValues(bound(-1), bound(1), distinct[~kept][np.argsort(-rows[~kept], kind="stable")])


def suspected_codes(numbers: Numbers, weight: Weight = None) -> dict[float, int]:
    """Return the values that may stand for "none" or "unknown", and how many rows hold each.

    The long tail of a column such as income holds none, however far it runs.
    """
    coded = np.isin(numbers.values, odd_values(numbers.values, weight).codes)
    counts = rows_by_value(numbers.values, coded, weight)
    return {value: rows for value, rows in counts.items() if _reads_as_a_code(value, rows)}


def rows_by_value(values: Floats, chosen: Bools, weight: Weight) -> dict[float, int]:
    """Return how many of the `chosen` rows hold each value."""
    distinct, rows = distinct_counts(values[chosen], None if weight is None else weight[chosen])
    return dict(zip(distinct.tolist(), rows.astype(int).tolist(), strict=True))


def is_usual_code(value: float) -> bool:
    """Return whether files often use this number for "none" or "unknown", as they do 99 and -9."""
    return value in USUAL_CODES


def isolated_values(values: Floats) -> Bools:
    """Return which rows lie past a gap at the far ends, whether or not they read as codes.

    >>> isolated_values(np.array([*np.linspace(3, 8, 40), 45.5])).nonzero()[0].tolist()
    [40]
    """
    reach = np.abs(values - np.median(values))
    most = min(max(_FEW_CODES, int(_STRAY_ROWS * len(values))), len(values) // _VARIED)
    furthest = np.sort(np.partition(reach, -most - 1)[-most - 1 :])
    past_a_gap = furthest[1:][(furthest[1:] > _STRAY * furthest[:-1]) & (furthest[:-1] > 0)]
    return reach >= float(past_a_gap.min(initial=np.inf))


def off_scale(values: Floats) -> Bools:
    """Mark the values that are several times above or below a tight majority, however many.

    A slipped decimal point or a monthly rate lands there.

    >>> off_scale(np.array([6.1, 6.5, 0.52, 7.0, 5.9, 64.0])).nonzero()[0].tolist()
    [2, 5]
    """
    if not (middle := np.median(values)) > 0:
        return np.zeros(len(values), bool)
    times = np.abs(np.log(np.where(values > 0, values, middle) / middle))
    return (times > np.log(_OFF_SCALE)) & (np.median(times) < np.log(_TIGHT))


def _reads_as_a_code(value: float, rows: int) -> bool:
    """Return whether a far-out value looks like a code for missing.

    It does if it is 0, a usual code, all nines (99.99), or a whole number that is long or keeps
    coming back.
    """
    is_nines = set(f"{value:.12g}") <= set("-9.")
    is_marked = value % 1 == 0 and (rows >= 3 or abs(value) >= 1000)
    return value == 0 or is_usual_code(value) or is_nines or is_marked


def _tally(values: Floats, weight: Weight) -> tuple[Floats, Floats]:
    """Return the distinct values and the rows with each.

    A long column's ends are exact, and its middle is sampled.
    """
    step = len(values) // _SAMPLED_ROWS
    if step < 2:
        return distinct_counts(values, weight)
    inner, rows = distinct_counts(values[::step], None if weight is None else weight[::step])
    if not len(plain := inner[~np.isin(inner, USUAL_CODES)]):
        return distinct_counts(values, weight)
    low, high = np.quantile(plain, 0.01, method="higher"), np.quantile(plain, 0.99, method="lower")
    at_an_end = (values < low) | (values > high)
    sampled = (inner >= low) & (inner <= high)
    for common in inner[~sampled & (rows > 0.05 * rows.sum())]:  # such as 0, and slow to sort
        at_an_end &= values != common
        sampled |= inner == common
    ends = np.flatnonzero(at_an_end)
    outer, outer_rows = distinct_counts(values[ends], None if weight is None else weight[ends])
    return distinct_counts(
        np.append(inner[sampled], outer), np.append(step * rows[sampled], outer_rows)
    )


def _quantile(values: Floats, rows: Floats, share: float) -> float:
    order = np.argsort(values)
    return float(values[order[np.searchsorted(np.cumsum(rows[order]), share * rows.sum())]])


def _negative_codes(distinct: Floats) -> Bools:
    """Mark codes such as -7, -8 and -9 in a column that is otherwise never negative.

    None is marked if -1 occurs, since a real scale would include it.
    """
    negative = distinct < 0
    usual = np.isin(distinct[negative], USUAL_CODES).all() and -1 not in distinct
    return negative & bool(usual and negative.sum() <= _FEW_CODES < (~negative).sum())


def _past_a_break(
    distinct: Floats, rows: Floats, middle: float, spread: float, outward: int
) -> Ints:
    """Return the positions past the first wide gap above the middle (1) or below it (-1)."""
    side = np.flatnonzero(outward * (distinct - middle) > 0)[::outward]
    reach = np.abs(distinct[side] - middle)
    before = np.maximum(np.append(0, reach[:-1]), spread)
    rows_beyond = np.cumsum(rows[side][::-1])[::-1]
    values_beyond = np.arange(len(side), 0, -1)
    # Many rows with many values are a second kind of loan, and one of a few values is a level.
    is_varied = len(distinct) - values_beyond >= _VARIED
    few = (rows_beyond <= _FEW_ROWS * rows.sum()) | ((values_beyond <= _FEW_CODES) & is_varied)
    # The longer a tail already is, the wider the gaps that it leaves by chance.
    stretch = np.sqrt(np.maximum(before / (_BELL * spread), 1))
    breaks = few & (reach > _BREAK * stretch * before)

    for at in range(len(side) - 1, max(len(side) - _FEW_CODES, 0) - 1, -1):
        value = distinct[side[at]]
        if value != 0 and value not in USUAL_CODES:
            break
        within = distinct[: side[at] + 1] if outward > 0 else distinct[side[at] :][::-1]
        *neighbors, gap = np.abs(np.diff(within[-_NEIGHBORS - 2 :]))
        apart = gap > _STEP * max(neighbors, default=np.inf)
        if value == 0:  # usually a real amount, unless the others stop well short, as ages do
            stops_short = gap > max(before[at] / _STEP, _SHEER * max(neighbors, default=np.inf))
            apart &= gap > before[at] or stops_short
        elif 0 < value < 100:  # one applicant may well be 99
            apart &= rows_beyond[at] >= 3
        breaks[at] |= apart
    return side[breaks.argmax() :] if breaks.any() else side[:0]
