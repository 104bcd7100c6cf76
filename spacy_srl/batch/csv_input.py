"""Records from CSV files, as spreadsheets and scripts write them."""

from __future__ import annotations

import csv
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..corpus.sources import NumberedLines
from ..errors import Malformed, quoted
from .messages import MAX_RECORD_CHARACTERS, TOO_LONG

_DELIMITERS = ",;\t|"
# Stands in where a table has one column, whose cells may hold any of the others unquoted.
_NO_DELIMITER = "\x1f"
_MAX_TITLE_LINES = 20
_MAX_ROW_LINES = 10_000


class Header(NamedTuple):
    names: list[str]
    delimiter: str

    def position(self, name: str) -> int | None:
        """A column's place. Case matters only where two names differ in nothing else."""
        found = [i for i, each in enumerate(self.names) if each == name] or [
            i for i, each in enumerate(self.names) if each.casefold() == name.casefold()
        ]
        if len(found) > 1:
            raise Malformed(f"{len(found)} columns are named {quoted(name)}: rename all but one")
        return found[0] if found else None


def find_header(lines: NumberedLines, columns: tuple[str, ...]) -> Header:
    """Read on to the first line that names one of `columns`, which also tells the delimiter."""
    first = ""
    for _, line in islice(lines, _MAX_TITLE_LINES):
        first = first or line.strip()
        for delimiter in _DELIMITERS:
            header = Header(_names(line, delimiter), delimiter)
            if any(header.position(column) is not None for column in columns):
                return header if len(header.names) > 1 else Header(header.names, _NO_DELIMITER)
    if not first:
        raise Malformed("is empty: it has not even a header")
    raise Malformed(
        f"has no column {quoted(columns[0])}: name the text's with --column. "
        f"The first line is {quoted(first)}"
    )


def rows_of(lines: NumberedLines, header: Header) -> Iterator[tuple[int, list[str] | Malformed]]:
    """Each row's first line, with its cells or its fault. Empty rows and headers are left out."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_RECORD_CHARACTERS))
    waiting: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def row_lines() -> Iterator[str]:
        size = 0
        while numbered := waiting.popleft() if waiting else next(lines, None):
            taken.append(numbered)
            size += len(numbered[1])
            if size > MAX_RECORD_CHARACTERS or len(taken) > _MAX_ROW_LINES:
                raise csv.Error(TOO_LONG if len(taken) == 1 else "")
            yield numbered[1]

    while True:
        taken.clear()
        try:
            cells = next(_reader(row_lines(), header.delimiter, strict=True), None)
        except csv.Error as error:
            # An open quote has swallowed the lines after it, so they are read again.
            waiting.extendleft(reversed(taken[1:]))
            yield taken[0][0], _misquoted(taken[0][1], header, str(error))
            continue
        if cells is None:
            return
        if any(map(str.strip, cells[len(header.names) :])):
            cause = f"has {len(cells)} cells for {len(header.names)} columns"
            yield taken[0][0], Malformed(f"{cause}: quote a text that holds {header.delimiter!r}")
        elif any(map(str.strip, cells)) and [c.strip("\ufeff ") for c in cells] != header.names:
            yield taken[0][0], cells


def _reader(lines: Iterator[str], delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, strict=strict, skipinitialspace=True)


def _names(line: str, delimiter: str) -> list[str]:
    try:
        return [name.strip() for name in next(_reader(iter([line]), delimiter), [])]
    except csv.Error:
        return []


def _misquoted(line: str, header: Header, error: str) -> list[str] | Malformed:
    if error == TOO_LONG:
        return Malformed(TOO_LONG)
    cells = line.rstrip("\r\n").split(header.delimiter)
    # Tab-separated files are often written with no quoting at all.
    if header.delimiter in ("\t", _NO_DELIMITER) and len(cells) == len(header.names):
        return cells
    return Malformed('a quote is not closed at the end of its cell: write one inside a cell as ""')
