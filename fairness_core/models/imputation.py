"""How every kind of model reads blanks, codes and values that its training never saw.

A blank, or a code such as 9999, is no quantity. The number takes a typical value in its place, and
the model learns a separate effect for that kind of value. A category or a code that training never
saw, or saw in only a handful of applicants, is read as blank. If blanks were as rare, a blank is
read as the typical value.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from fairness_core.base.arrays import Bools, Floats, Ints
from fairness_core.base.errors import listed, quoted
from fairness_core.files.cells import LARGEST_NUMBER
from fairness_core.files.values import Categories, Feature, Numbers
from fairness_core.inspection.odd_values import (
    NONE_ODD,
    USUAL_CODES,
    OddValues,
    is_usual_code,
    odd_values,
    suspected_codes,
)

# Which of a number's values are set apart, besides its blanks. A straight line needs far-out values
# set apart too, since one of them would flatten it. Bins and trees go only by the order.
SetApart = Literal["nothing", "codes", "codes and far-out values"]

BLANK, ORDINARY = -1, 0  # levels of a number, as `OddValues.levels` gives them
_SAMPLED_ROWS = 50_000
_HANDFUL = 10
# How far outside the training range a value must lie to be a code, in widths of that range.
_USUAL_CODE_MARGIN, _ANY_CODE_MARGIN = 0.25, 5


@dataclass(frozen=True, eq=False)
class CategoryImputer:
    """How a model reads a categorical feature, including blanks and unseen categories.

    A level is a position among the labels, and arrays by level end with blank.
    """

    labels: tuple[str, ...]
    applicants: Floats  # in training, by level
    fewest: int  # applicants, for a level to have an effect of its own

    @property
    def read_as(self) -> Ints:
        """Return, for each level, the level that the model takes it for."""
        return stand_ins(self.applicants, self.fewest, typical=int(self.applicants.argmax()))

    def names(self) -> list[str]:
        return list(self.labels)

    def levels(self, codes: Ints) -> Ints:
        return codes


@dataclass(frozen=True, eq=False)
class NumberImputer:
    """How a model reads a numeric feature, including its blanks, codes and far-out values.

    A level is a kind of value, such as ordinary or one code. Arrays by level end with blank.
    """

    odd: OddValues
    applicants: Floats  # in training, by level
    fewest: int  # applicants, for a level to have an effect of its own
    lowest: float  # of the ordinary values
    highest: float
    typical: float  # their mean in a straight line, and else their median

    @classmethod
    def learn(cls, numbers: Numbers, weight: Floats, set_apart: SetApart) -> "NumberImputer":
        """Learn which values to set apart, and the typical value that stands in for them.

        `weight` is the applicants that each row gives to training.
        """
        values = numbers.values
        odd = NONE_ODD if set_apart == "nothing" else odd_values(values, weight)
        if set_apart == "codes":
            odd = _only_near_codes(odd, numbers, weight)
        lowest, highest = values.min(), values.max()
        if odd.low <= lowest and highest <= odd.high:  # false if any is blank
            applicants = np.eye(odd.count + 1)[ORDINARY] * weight.sum()
        else:
            applicants = tally_levels(odd.levels(values), odd.count, weight)
            values, weight = (array[odd.ordinary(numbers.values)] for array in (values, weight))
            lowest, highest = values.min(initial=np.inf), values.max(initial=-np.inf)
        typical = (_median if set_apart == "codes" else _mean)(values, weight)
        return cls(odd, applicants, _fewest(applicants.sum(), set_apart), lowest, highest, typical)

    @property
    def read_as(self) -> Ints:
        """Return, for each level, the level that the model takes it for."""
        return stand_ins(self.applicants, self.fewest, typical=ORDINARY)

    @property
    def has_values_set_apart(self) -> bool:
        return bool((self.read_as != ORDINARY).any())

    def names(self) -> list[str]:
        return self.odd.names()

    def levels(self, values: Floats) -> Ints:
        return self.odd.levels(values)

    def filled(self, values: Floats) -> Floats:
        """Return the values, with the typical one in place of each that is set apart."""
        is_ordinary = self.odd.ordinary(values)
        return values if is_ordinary.all() else np.where(is_ordinary, values, self.typical)

    def are_new_codes(self, values: Floats) -> Bools:
        """Mark the usual codes, such as 999, clear of the training range, and anything far off.

        Each row is judged alone, so that no applicant's score depends on who else is scored.
        """
        beyond = np.maximum(values - self.highest, self.lowest - values)
        width, is_ordinary = self.highest - self.lowest, self.odd.ordinary(values)
        is_clear = (beyond > _USUAL_CODE_MARGIN * width) | ((values < 0) & (self.lowest >= 0))
        codes = [
            value for value in np.unique(values[is_clear]) if not value or is_usual_code(value)
        ]
        return is_ordinary & (np.isin(values, codes) | (beyond > _ANY_CODE_MARGIN * width))

    def new_codes(self) -> tuple[list[float], list[tuple[float, float]]]:
        """List what `are_new_codes` marks: single values, and ranges up to but not at an end."""
        singles = np.append(USUAL_CODES, 0)
        margin = _ANY_CODE_MARGIN * (self.highest - self.lowest)
        above = np.nextafter([self.highest + margin, self.odd.high], np.inf)
        ranges = np.clip(
            [(self.odd.low, self.lowest - margin), above], -LARGEST_NUMBER, LARGEST_NUMBER
        )
        far_off = [(low, high) for low, high in ranges.tolist() if low < high]
        marked = singles[self.are_new_codes(singles)].tolist()
        return [
            code for code in marked if not any(low <= code < high for low, high in far_off)
        ], far_off


Imputer = CategoryImputer | NumberImputer


def learn_imputer(feature: Feature, weight: Floats, set_apart: SetApart) -> Imputer:
    if isinstance(feature, Categories):
        applicants = tally_levels(feature.codes, len(feature.labels), weight)
        return CategoryImputer(feature.labels, applicants, _fewest(weight.sum(), set_apart))
    return NumberImputer.learn(feature, weight, set_apart)


def fewest_behind_a_term(applicants: float) -> int:
    """Return the fewest applicants that a term, a bin or a leaf may be learned from."""
    return int(np.clip(applicants // 100, 1, _HANDFUL))


def _fewest(applicants: float, set_apart: SetApart) -> int:
    """A regression that sets nothing apart is of controls, where every level keeps its term."""
    return 1 if set_apart == "nothing" else fewest_behind_a_term(applicants)


def cells_of(feature: Feature) -> np.ndarray:
    """Return a number's values, or a category's codes."""
    return feature.values if isinstance(feature, Numbers) else feature.codes


def tally_levels(levels: Ints, count: int, weight: Floats) -> Floats:
    """Count the applicants at each of `count` levels, and then the blanks."""
    return np.roll(np.bincount(levels + np.int16(1), weight, count + 1), -1)


def stand_ins(applicants: Floats, fewest: int, typical: int) -> Ints:
    """Send each level that is too rare in training to blank or, if blanks are too, to `typical`."""
    levels = np.arange(len(applicants))
    is_learned = (applicants >= fewest) | (levels == typical) & (applicants > 0)
    return np.where(is_learned, levels, levels[BLANK] if is_learned[BLANK] else typical)


def as_the_model_reads(imputer: Imputer, feature: Feature, new_labels: list[str]) -> Feature:
    """Blank the codes that are new to the model, and note what it never saw in new applicants.

    `new_labels` are the categories that were blanked when the `feature` was read.
    """
    if isinstance(imputer, NumberImputer) and isinstance(feature, Numbers):
        given, is_new = feature.values, imputer.are_new_codes(feature.values)
        feature = replace(feature, values=np.where(is_new, np.nan, given))
        is_new |= ~imputer.odd.ordinary(given) & (imputer.applicants[imputer.levels(given)] == 0)
        distinct = np.unique(given[is_new & ~np.isnan(given)])
        new_labels = [f"{value:.12g}" for value in distinct]
        has_blanks = bool(np.isnan(given).any())
    else:
        assert isinstance(feature, Categories)
        has_blanks = not new_labels and BLANK in feature.codes
    knows_blanks = bool(imputer.applicants[BLANK] >= imputer.fewest)
    unseen = [listed(new_labels)] if new_labels else []
    unseen += ["a blank"] if has_blanks and not imputer.applicants[BLANK] else []
    note = (
        f"The model has never seen {' or '.join(unseen)} in {quoted(feature.name)}, and reads each "
        f"as {'blank' if knows_blanks else 'a typical value'}."
    )
    return replace(feature, notes=(note,) if unseen else ())


def _only_near_codes(odd: OddValues, numbers: Numbers, weight: Floats) -> OddValues:
    """Narrow what is odd to the codes, and to whatever lies as far out on the same side."""
    if not ((numbers.values < odd.low) | (numbers.values > odd.high)).any():
        return NONE_ODD
    seen = suspected_codes(numbers, weight)
    # A code that only the held-out rows have must not pass for an extreme value either.
    codes = np.array([*seen, *suspected_codes(numbers)])
    return OddValues(
        odd.low if (codes < odd.low).any() else -np.inf,
        # A scorecard's ranges stop short of their upper ends, and so must the ordinary values.
        np.nextafter(odd.high, -np.inf).item() if (codes > odd.high).any() else np.inf,
        odd.codes[np.isin(odd.codes, list(seen))],
    )


def _mean(values: Floats, weight: Floats) -> float:
    return float(np.einsum("i,i", values, weight) / (weight.sum() or 1))


def _median(values: Floats, weight: Floats) -> float:
    sampled = slice(None, None, len(values) // _SAMPLED_ROWS | 1)
    values, weight = values[sampled], weight[sampled]
    if not weight.any():
        return 0.0
    return float(np.quantile(values, 0.5, method="inverted_cdf", weights=weight))
