"""A column of a table, read as categories or as numbers.

A column is held as a code for each row into its distinct texts, so that cleaning costs nothing per
row. Only continuous columns also hold a number for each row.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from fairness_core.base import limits
from fairness_core.base.arrays import Floats, Ints, compact, defined
from fairness_core.base.caching import cached
from fairness_core.base.errors import InputError, listed, quoted
from fairness_core.files import cells, dates
from fairness_core.files.layouts import Codebook, Derived, Scope
from fairness_core.files.values import Categories, Feature, Numbers

MOST_DISTINCT = 100_000
_RECODED_SHARE = 0.05
_STRAY_SHARE = 0.02


@dataclass(frozen=True)
class Conventions:
    """How one column's cells are written."""

    codebook: Codebook
    missing: frozenset[str]  # label keys
    decimal: str | None

    @property
    def fillers(self) -> list[float]:
        """The numbers that mean missing."""
        return [float(key) for key in self.missing if cells.looks_plain(key)]


@dataclass(frozen=True, eq=False)
class Column:
    """One column's cells, which can be read as numbers, categories or dates."""

    name: str
    codes: Ints
    texts: Sequence[str | None]  # None stands for blank cells and for those in `plain`
    plain: Floats | None
    repeats: Ints | None  # how many rows of the file each row stands for
    conventions: Conventions
    notes: tuple[str, ...] = ()
    within: tuple[Scope, "Column"] | None = None  # the wider column that makes its codes unique

    @cached()
    def _tally(self) -> Ints:
        return np.bincount(self.codes, self.repeats, len(self.texts)).astype(np.int64)

    @cached()
    def _numbers_by_text(self) -> tuple[Floats, Counter[str]]:
        """Return the number in each distinct text, and how often each other text occurs."""
        if not any(self.texts):  # as in most columns of plain numbers
            return np.full(len(self.texts), np.nan), Counter()
        decimal, book = self.decimal_mark(), self.conventions.codebook
        if decimal is None and (unclear := cells.ambiguous_number(self.texts)):
            raise InputError(
                f"In column {quoted(self.name)}, {quoted(unclear)} could hold a decimal mark or a "
                "thousands separator. Choose the decimal mark.",
                "decimal",
            )
        numbers = cells.parse_numbers(self.texts, decimal or ".").to_numpy(writable=True)
        numbers[np.isin(numbers, self.conventions.fillers)] = np.nan
        strays: Counter[str] = Counter()
        for at in np.flatnonzero(np.isnan(numbers) & (self._tally() > 0)).tolist():
            text = cells.tidy(self.texts[at] or "")
            key = cells.label_key(text)
            if band := book.bands.get(book.label_of.get(key, "")):
                numbers[at] = round(sum(band) / 2, 1)
            elif key not in self.conventions.missing and key != "none":
                strays[text] += int(self._tally()[at])
        return numbers, strays

    def decimal_mark(self) -> str | None:
        return self.conventions.decimal or cells.decimal_mark(self.texts)

    def written_numbers(self) -> dict[str, float | None]:
        """Return the number, or None, that each text other than a plain number is read as."""
        read = zip(self.texts, self._numbers_by_text()[0], strict=True)
        return {
            text: defined(number) for text, number in read if text and not cells.looks_plain(text)
        }

    @cached()
    def numbers(self) -> Numbers:
        """Read the column as numbers, with NaN for missing cells and for stray text."""
        by_text, strays = self._numbers_by_text()
        values = self.plain
        if values is None:
            values = by_text[self.codes]
        elif not np.isnan(by_text).all():
            values = np.where(np.isnan(values), by_text[self.codes], values)
        if fillers := self.conventions.fillers:
            values = np.where(np.isin(values, fillers), np.nan, values)
        notes = []
        if strays:
            notes.append(
                f"Column {quoted(self.name)} has text in place of a number in "
                f"{strays.total():,} of its rows ({listed(sorted(strays), 3)}); "
                "it counts as missing."
            )
        book = self.conventions.codebook
        present = {book.label_of.get(cells.label_key(text or "")) for text in self.texts[:1000]}
        bands = {label: band for label, band in book.bands.items() if label in present}
        return Numbers(self.name, values, bands, tuple(notes))

    def require_numbers(self, purpose: str) -> Numbers:
        """Read the column as numbers, or raise an error that says `purpose` needs them."""
        if not self.is_numeric(even_if_coded=True):
            examples = [text for text in self.texts[:100] if text]
            content = f"holds {listed(sorted(examples), 4)}" if examples else "is empty"
            raise InputError(f"{purpose} needs numbers, but column {quoted(self.name)} {content}.")
        return self.numbers()

    def is_numeric(self, even_if_coded: bool = False) -> bool:
        """Return whether the column should be read as numbers.

        Numbers with a few stray words are numbers. A few numbers beside "3+" are categories.
        """
        book = self.conventions.codebook
        if (book.coded or book.labels) and not even_if_coded:
            return False
        if len(self.texts) > MOST_DISTINCT and not any(cells.looks_numeric(self.texts[:1000])):
            return self.plain is not None  # names or free text, which are slow to rule out in full
        if not any(self.texts):
            return self.plain is not None and not np.isnan(self.plain).all()
        by_text, strays = self._numbers_by_text()
        readable = ~np.isnan(by_text)
        rows = int(self._tally()[readable].sum())
        if self.plain is not None:
            rows += int(np.count_nonzero(~np.isnan(self.plain)))
        varied = self.plain is not None or readable.sum() > 20
        few_strays = strays.total() <= max(1, _STRAY_SHARE * rows)
        return rows > strays.total() and (varied or few_strays or even_if_coded)

    def strays_among_codes(self) -> list[str]:
        """Return the rare words in a long column of numeric codes."""
        if self.conventions.codebook.labels or not self.is_numeric():
            return []
        strays = self._numbers_by_text()[1]
        return list(strays) if strays.total() <= _STRAY_SHARE * self._tally().sum() else []

    def is_copy_of(self, other: "Column") -> bool:
        """Return whether both columns hold the same value in every row."""
        if self.plain is not None or other.plain is not None:
            return np.array_equal(self.numbers().values, other.numbers().values, equal_nan=True)
        if len(self.texts) > MOST_DISTINCT or len(other.texts) > MOST_DISTINCT:
            return self is other
        shared: dict[str, int] = {}
        mine, theirs = (
            np.array([shared.setdefault(self._key(text or ""), len(shared)) for text in side.texts])
            for side in (self, other)
        )
        return np.array_equal(np.unique(mine), np.unique(theirs)) and np.array_equal(
            mine[self.codes], theirs[other.codes]
        )

    def holds_dates(self) -> bool:
        """Return whether nearly every value is a date.

        Serial numbers do not count, since they cannot be told from amounts.
        """
        return self._date_length() is not None

    def _date_length(self) -> int | None:
        if self.plain is not None:  # only dates written as 20240131 are plain numbers
            return dates.length_of(list(map(cells.number_label, _first_numbers(self.plain))))
        return dates.length_of([text for text in self.texts[:1000] if self._is_value(text)])

    @cached()
    def days(self) -> Numbers:
        """Read the column as days since 1 January 1970.

        A period counts as its first day, and a cell that is no date is NaN.
        """
        if (length := self._date_length()) is None:
            raise InputError(f"Column {quoted(self.name)} does not hold dates, such as 2024-01-31.")
        column = self if self.plain is None else self._all_as_text()
        return Numbers(self.name, dates.parse_days(column.texts, length, self.name)[column.codes])

    def _is_value(self, text: str | None) -> bool:
        return self._key(text or "") not in self.conventions.missing

    def as_feature(self) -> Feature:
        return self.numbers() if self.is_numeric() else self.categories()

    @cached()
    def categories(self) -> Categories:
        """Read the column as categories, merging the spellings of each value under one label."""
        if self.within:
            scope, wider = self.within
            return _told_apart(replace(self, within=None).categories(), wider.categories(), scope)
        if self.plain is not None:
            return self._all_as_text().categories()
        if len(self.texts) > MOST_DISTINCT:
            raise self._too_many_values()
        tally, book = self._tally(), self.conventions.codebook
        keys = [self._key(text or "") for text in self.texts]
        spelled: dict[str, Counter[str]] = {}
        for key, text, rows in zip(keys, self.texts, tally, strict=True):
            if rows:
                spelled.setdefault(key, Counter())[cells.tidy(text or "")] += rows

        missing, known = self.conventions.missing, book.label_of
        unexpected = sorted(set(spelled) - missing - set(known)) if book.labels else []
        notes = list(self.notes)
        if sum(spelled[key].total() for key in unexpected if key.isdigit()) > (
            _RECODED_SHARE * tally.sum()
        ):
            missing, known = (
                missing - {key for key in missing if len(key) == 1 and key.isdigit()},
                {},
            )
            notes.append(
                f"Column {quoted(self.name)} has unexpected codes ({listed(unexpected)}), so it "
                "seems to be recoded. Its values are shown as they are, with no labels."
            )
        elif unexpected:
            notes.append(f"Column {quoted(self.name)} has unexpected codes: {listed(unexpected)}.")

        label_of = {
            key: _usual_spelling(key, variants) for key, variants in spelled.items()
        } | known
        present = {label_of[key] for key in spelled if key not in missing}
        order = {label: at for at, label in enumerate(dict.fromkeys(known.values()))}
        if book.captions:  # they keep their numbers' places
            order = {label_of[key]: at for at, key in enumerate(sorted(spelled, key=_natural))}
        labels = sorted(present, key=lambda label: (order.get(label, np.inf), _natural(label)))
        position = {label: at for at, label in enumerate(labels)}
        recode = [-1 if key in missing else position.get(label_of.get(key, ""), -1) for key in keys]
        spellings = {key: label for key, label in label_of.items() if key not in missing}
        codes = compact(recode, len(labels))[self.codes]
        return Categories(self.name, codes, tuple(labels), spellings, tuple(notes))

    def _key(self, text: str) -> str:
        is_decimal = self.conventions.decimal == "," and text.strip().replace(",", "", 1).isdigit()
        return cells.label_key(text.replace(",", ".") if is_decimal else text)

    def _all_as_text(self) -> "Column":
        """Return a copy in which the plain numbers are also held as coded texts."""
        assert self.plain is not None
        is_plain = ~np.isnan(self.plain)
        distinct = np.unique(self.plain[is_plain])
        if len(distinct) > MOST_DISTINCT:
            raise self._too_many_values()
        among = np.searchsorted(distinct, self.plain) + len(self.texts)
        texts = [*self.texts, *map(cells.number_label, distinct.tolist())]
        return replace(self, codes=np.where(is_plain, among, self.codes), texts=texts, plain=None)

    def _too_many_values(self) -> InputError:
        return InputError(
            f"Column {quoted(self.name)} has more than {MOST_DISTINCT:,} different values, so it "
            f"cannot be used as categories (at most {limits.CATEGORY_LEVELS}). "
            "If it holds numbers, give a cut point.",
            "cuts",
        )


def derive(rules: Derived, parts: Sequence[Column], conventions: Conventions) -> Column:
    """Build a column that a layout makes from others, labeling each mix of their labels once."""
    values = [part.categories() for part in parts]
    labels = [("", *source.labels) for source in values]
    if (mixes := math.prod(map(len, labels))) > MOST_DISTINCT:
        raise InputError(
            f"{listed(source.name for source in values)} have too many values to combine."
        )
    mix = np.ravel_multi_index(
        [source.codes + np.int32(1) for source in values], list(map(len, labels))
    )
    texts = [rules.label(combination) for combination in product(*labels)]
    notes = tuple(note for source in values for note in source.notes)
    return Column(
        rules.name, compact(mix, mixes), texts, None, parts[0].repeats, conventions, notes
    )


def _told_apart(values: Categories, wider: Categories, scope: Scope) -> Categories:
    """Split each code that occurs in several of the `wider` categories, and name the parts."""
    needs_scope = np.array([*(not re.fullmatch(scope.unless, code) for code in values.labels), 0])
    places = ["", *(f" in {scope.called} {label}" for label in wider.labels)]
    place = (wider.codes + np.int32(1)) * needs_scope[values.codes]
    mixes, mix_of_row = np.unique(values.codes * np.int64(len(places)) + place, return_inverse=True)
    has_blanks = int(mixes[0] < 0)
    pairs = [divmod(mix, len(places)) for mix in mixes[has_blanks:].tolist()]
    uses = Counter(code for code, _ in pairs)
    labels, shared = [], defaultdict(list)
    spellings = {}
    for code, at in pairs:
        label = plain = values.labels[code]
        if uses[code] > 1:
            label += places[at] or f" in no {scope.called}"
            shared[cells.label_key(plain)].append(label)
        labels.append(label)
        spellings[cells.label_key(plain + places[at] if at else label)] = label
    spellings |= {key: label for key, label in values.spellings.items() if key not in shared}
    codes = compact(mix_of_row - has_blanks, len(labels))
    return Categories(values.name, codes, tuple(labels), spellings, values.notes, dict(shared))


def _first_numbers(values: Floats) -> list[float]:
    return values[~np.isnan(values)][:1000].tolist()


def _usual_spelling(key: str, variants: Counter[str]) -> str:
    """Choose the spelling to show for a value: the commonest, and of equals mixed case."""
    text = min(variants, key=lambda text: (-variants[text], text.isupper(), text.islower(), text))
    is_number = cells.looks_plain(key)
    return key if is_number and not text.isdigit() else text  # "5.0" is 5, but "06" keeps its 0


def _natural(label: str) -> tuple[float, str]:
    """Return a sort key that puts numbers first, by size, and then words alphabetically."""
    return float(label) if cells.looks_plain(label) else np.inf, label.casefold()
