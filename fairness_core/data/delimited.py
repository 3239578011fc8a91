"""Delimited text as a lazy frame of strings, scanned in place wherever that is possible."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import chardet
import numpy as np
import polars as pl

from fairness_core.data.cells import decimal_mark
from fairness_core.data.structure import (
    BLANKS,
    SEPARATORS,
    Structure,
    find_structure,
    find_totals,
    read_rows,
)
from fairness_core.data.unpacking import Scratch
from fairness_core.errors import InputError, quoted
from fairness_core.scenario import Reading

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_ENCODINGS += ["cp1252", "cp1250", "cp1251"]
_CHUNK = 2**19
_WITNESSES = 4
_OVERFLOW = "overflow"


@dataclass(frozen=True)
class Delimited:
    path: Path  # UTF-8
    structure: Structure
    encoding: str
    totals: list[tuple[int, str]]

    @property
    def decimal(self) -> str | None:
        """The decimal mark; None if no value tells and the separator goes with either."""
        seen = decimal_mark({cell for row in self.structure.body for cell in row.cells})
        return seen or (None if self.structure.separator in ";\t" else ".")

    def scan(self) -> pl.LazyFrame:
        """The rows of data, in columns named "0", "1" and so on."""
        structure = self.structure
        names = [str(at) for at in range(structure.width)]
        frame = pl.scan_csv(
            self.path,
            has_header=False,
            separator=structure.separator,
            skip_lines=structure.body[0].first_line - 1,
            schema=dict.fromkeys([*names, _OVERFLOW], pl.String),
            missing_columns="insert",
            extra_columns="ignore",
            truncate_ragged_lines=True,
            glob=False,
        )
        # Polars lets rows of the wrong length pass when it reads only some columns. Their values
        # would sit under the wrong names, so a strict mapping stops the scan at the first one.
        misshapen, is_data = _filled(_OVERFLOW), self._is_data()
        if structure.separator == BLANKS:
            misshapen |= ~_filled(names[-1])
        in_shape = (misshapen & is_data).replace_strict({False: True})
        return frame.filter(is_data & in_shape).drop(_OVERFLOW)

    def _is_data(self) -> pl.Expr:
        structure = self.structure
        witnesses = list(range(structure.width))
        if structure.separator == BLANKS:  # no field can be empty
            witnesses = [0]
        elif structure.width > 2 * _WITNESSES:
            # The best-filled columns stand for the rest, which then need not be parsed. The first
            # is no witness, because notes between the rows are written there.
            filled = [
                sum(any(row.cells[at : at + 1]) for row in structure.body) for at in witnesses
            ]
            witnesses = sorted(witnesses[1:], key=lambda at: -filled[at])[:_WITNESSES]
        is_data = pl.any_horizontal(_filled(str(at)) for at in witnesses)
        for at, text in self.totals:
            is_data &= pl.col(str(at)).str.strip_chars().ne_missing(text)
        if header := structure.header:  # files joined end to end repeat it
            is_data &= pl.any_horizontal(
                pl.col(str(at)).ne_missing(header.cells[at]) for at in witnesses
            )
        return is_data

    def explain_failure(self) -> str:
        """Why the scan failed, found by reading line by line."""
        structure, line = self.structure, self.structure.body[0].first_line
        marks = SEPARATORS.get(structure.separator, quoted(structure.separator))
        try:
            with self.path.open(encoding="utf-8") as lines:
                for _ in range(skipped := line - 1):
                    next(lines)
                for row in read_rows(lines, structure.separator, strict=True):
                    short = structure.separator == BLANKS and len(row.cells) < structure.width
                    if short or any(row.cells[structure.width :]):
                        return (
                            f"Line {skipped + row.first_line:,} has {len(row.cells)} fields where "
                            f"the table has {structure.width}. Fill in empty values, put quotes "
                            f"around values that hold {marks}, or set the separator (--separator)."
                        )
                    line = skipped + row.last_line + 1
        except UnicodeError:
            return "The file mixes text encodings. Choose one (--encoding), or save it as UTF-8."
        except csv.Error:
            return f"A quotation mark opens on line {line:,} and does not close its value. Fix it."
        return "A quotation mark stands alone inside a value. Put that value in quotes."


def _filled(name: str) -> pl.Expr:
    # Stripping is slow, and only the two ends of a line collect more than one stray blank.
    text = pl.col(name).str.strip_chars() if name in ("0", _OVERFLOW) else pl.col(name)
    return (text > " ").fill_null(False)


def open_delimited(path: Path, reading: Reading, scratch: Scratch) -> Delimited:
    encoding = reading.encoding or _encoding(path)
    try:
        with path.open(encoding=encoding, newline="") as text:
            start = (text.read(_CHUNK) + text.readline(64 * _CHUNK)).removeprefix("\ufeff")
        if start.lstrip().startswith(("{", "[{", "<!", "<?", "<html")):
            raise InputError("The file is JSON, XML or a web page, not a table. Save it as CSV.")
        structure = find_structure(start, reading)
        padded_quote = f'{structure.separator} "'
        is_utf8 = encoding.lower() in ("ascii", "utf-8", "utf-8-sig")
        if not is_utf8 or "\r" in start.replace("\r\n", "") or padded_quote in start:
            path = _as_utf8(path, encoding, padded_quote, scratch)
    except (LookupError, UnicodeError) as error:
        raise InputError(
            f"The file cannot be read as {quoted(encoding)} text. "
            "Choose its encoding (--encoding), or save it as UTF-8."
        ) from error
    totals = _check_ending(path, structure)
    if structure.separator == BLANKS:
        path = _single_blanks(path, scratch)
    return Delimited(path, structure, encoding, [] if reading.keep_totals else totals)


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as stream:
        while chunk := stream.read(_CHUNK):
            yield chunk + stream.readline(_CHUNK)


def _encoding(path: Path) -> str:
    # Only text outside ASCII tells encodings apart, and it may first appear far down.
    telling = next((chunk for chunk in _chunks(path) if not chunk.isascii()), None)
    sample = telling or next(_chunks(path), b"")[:4096]
    found = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=2 * _CHUNK)["encoding"]
    if found is None:
        raise InputError(
            "The file is binary, not a table. Use CSV, TSV, Excel or Parquet, plain or compressed."
        )
    return found


def _as_utf8(path: Path, encoding: str, padded_quote: str, scratch: Scratch) -> Path:
    copy = scratch.new_path()
    with path.open(encoding=encoding) as source, copy.open("w", encoding="utf-8") as target:
        while text := source.read(_CHUNK) + source.readline():
            target.write(text.replace(padded_quote, padded_quote[0] + '"'))
    return copy


def _single_blanks(path: Path, scratch: Scratch) -> Path:
    """Polars splits on one byte, so each run of blanks becomes one, and none starts a line."""
    copy = scratch.new_path()
    with copy.open("wb") as target:
        for chunk in _chunks(path):
            text = np.frombuffer(chunk.replace(b"\t", b" "), np.uint8)
            keep = text != ord(" ")
            keep[1:] |= text[:-1] > ord(" ")
            target.write(text[keep].data)
    return copy


def _check_ending(path: Path, structure: Structure) -> list[tuple[int, str]]:
    """Refuse a file that stops in the middle of a row, and find the totals that end it."""
    with path.open("rb") as stream:
        stream.seek(max(path.stat().st_size - 2**16, 0))
        ending = stream.read().decode(errors="replace")
    lines = io.StringIO(ending, newline=None).readlines()[1:][-50:]
    # Each line is read alone, because this may start inside a quoted value.
    rows = [row for line in lines for row in read_rows(iter([line]), structure.separator)]
    totals = find_totals(rows, structure.width)
    if rows and not totals and not ending.endswith(("\n", "\r", '"')):
        fields = len(rows[-1].cells)
        above = structure.body[:-1]
        if fields < structure.width and all(len(row.cells) > fields for row in above):
            raise InputError(
                f"The file looks truncated: its last line has {fields} of {structure.width} "
                "fields. Download it again, or remove that line."
            )
    return totals
