"""The one kind of error that is the user's to fix, and helpers for wording it."""

import errno
from collections.abc import Iterable, Sequence
from typing import Literal

from fairness_core.base.bidi import closed_left_to_right, without_direction_marks

Setting = Literal[
    "sheet", "encoding", "separator", "decimal", "layout", "score_decimals",
    "cuts", "outcome", "outcome_kind", "score", "cutoff", "features", "test_size", "min_group_size",
    "protected", "favorable", "decision", "approved", "lower_is_better",
    "challenger", "more_is_better", "against_rest", "period", "challenger_lower_is_better",
    "header_row", "first_row", "footer_rows", "test_from",
]  # fmt: skip


class InputError(ValueError):
    """Bad data or settings. The message names the cause and the fix, in no interface's terms.

    Parameters
    ----------
    message : str
    setting : str, optional
        The one at fault, so that each interface can say where to change it.

    Examples
    --------
    >>> InputError("Give the lender's cutoff.", "cutoff").setting
    'cutoff'
    """

    def __init__(self, message: str, setting: Setting | None = None) -> None:
        super().__init__(message)
        self.setting = setting


class ChoiceNeededError(InputError):
    """A workbook or archive holds several tables, and only the user knows which one is meant."""

    def __init__(self, message: str, choices: Sequence[str]) -> None:
        super().__init__(message, "sheet")
        self.choices = tuple(choices)


class CodesError(InputError):
    """An error that asks whether some numbers are codes for a missing value.

    Its `markers` answer it, when given as `Reading.missing` or `Reading.not_missing`.
    """

    def __init__(self, message: str, markers: Sequence[str]) -> None:
        super().__init__(message)
        self.markers = tuple(markers)


def quoted(text: str) -> str:
    """Set a user's text apart in a message, shortened and without control characters."""
    printable = "".join(
        letter if letter.isprintable() else " " for letter in without_direction_marks(text[:81])
    )
    return closed_left_to_right(f'"{printable[:77]}..."' if len(text) > 80 else f'"{printable}"')


def listed(texts: Iterable[str], most: int = 8) -> str:
    """Quote the first few texts.

    >>> listed("abc", most=2)
    '"a", "b" and 1 more'
    """
    every = list(texts)
    shown = ", ".join(quoted(text) for text in every[:most])
    return f"{shown} and {len(every) - most:,} more" if len(every) > most else shown


def is_disk_full(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT)
