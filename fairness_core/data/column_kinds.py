"""Numbers that are not quantities: codes, dates, and the numbers of the rows."""

import re

import numpy as np
from numpy.typing import NDArray

from fairness_core.base import limits
from fairness_core.base.caching import cached
from fairness_core.data import vocabulary as words
from fairness_core.data.first_look import first_values, holds_numbers
from fairness_core.files.table import Table
from fairness_core.files.values import Feature, Numbers

_WRITTEN_DATE = r"(\d{4}-\d\d-\d\d|\d\d?[-/.](\d\d?|[a-z]{3})[-/.]\d\d(\d\d)?)([ t]\d.*)?"
_PACKED_DATE = r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])"
_SPREADSHEET_DAYS = (32_874, 51_136)  # 1990 to 2040, counted from 1900
_SPREADSHEET_1970 = 25_569
_FIRST_DAY = 3_650  # 1970, where days are counted from 1960, as in SAS and Stata
_ENOUGH_DATES = 20


@cached(size=limits.COLUMNS)
def is_code(table: Table, name: str) -> bool:
    """Whether a column's values name things, such as counties or lenders, and measure nothing.

    >>> loans = Table.from_frame({"county_code": [6037], "county_income": [61_000]})
    >>> [is_code(loans, name) for name in loans.names]
    [True, False]
    """
    book = table.codebook(name := table.resolve(name))
    if book.coded or book.labels or table.is_categorical(name) or words.named(words.CODE, name):
        return True
    # Only a code keeps its leading zeros in some rows and has the same width in all.
    if not (texts := table.first_rows()[name]).str.contains(r"^\s*0\d{3}").any():
        return False
    texts = texts.drop_nulls().str.strip_chars()
    texts = texts.filter(texts.str.contains(r"^\d+$"))
    padded = texts.str.contains(r"^0\d{3}")
    return texts.str.len_chars().n_unique() == 1 and 0 < padded.sum() < len(texts) / 2


def feature_of(table: Table, name: str) -> Feature:
    """A column as numbers if it is a quantity, and otherwise as categories."""
    column = table.column(name)
    is_quantity = column.is_numeric() and not is_code(table, name)
    return column.numbers() if is_quantity else column.categories()


def is_date(table: Table, name: str) -> bool:
    """Whether a column holds dates, written out or saved as serial numbers."""
    values = first_values(table, name)[:200]
    if not values or all(re.fullmatch(_WRITTEN_DATE, value.casefold()) for value in values):
        return bool(values)
    if not holds_numbers(table, name):
        return table.preview().column(name).holds_dates()
    if not all(re.fullmatch(r"\d+([.,]\d+)?", value) for value in values):
        return False
    days = np.array([float(value.replace(",", ".")) for value in values])
    if words.named(words.DATE, name):
        return bool(np.median(days) >= _FIRST_DAY)
    if len(values) < _ENOUGH_DATES or words.named(words.AMOUNT, name):
        return False
    first, last = _SPREADSHEET_DAYS
    every = table.preview().column(name).numbers().values
    in_range = first <= np.nanmin(every) and np.nanmax(every) <= last
    serial = in_range and not (days % 1).any() and (days % 10).any()
    return bool(serial) or all(re.fullmatch(_PACKED_DATE, value) for value in values)


def dates_in(table: Table, name: str) -> NDArray[np.datetime64]:
    """Each row's day, whether it is written out or is a spreadsheet's serial number."""
    column = table.column(name)
    if column.is_numeric() and is_date(table, name) and not column.holds_dates():
        serial = column.numbers().values
        if np.nanmedian(serial) >= _SPREADSHEET_DAYS[0]:  # a smaller one may count from 1960
            return np.floor(serial - _SPREADSHEET_1970).astype("datetime64[D]")
    return column.days().values.astype("datetime64[D]")


def numbers_the_rows(numbers: Numbers) -> bool:
    """Whole numbers that never repeat and either run in order or leave few holes."""
    first = numbers.values[:5_000]
    if len(first) < 50 or (first != np.floor(first)).any() or len(np.unique(first)) < len(first):
        return False
    dense = np.nanmax(numbers.values) - np.nanmin(numbers.values) < 3 * len(numbers.values)
    return bool(dense or (np.diff(first) > 0).all())
