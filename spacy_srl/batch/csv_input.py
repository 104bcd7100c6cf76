"""Rows of CSV and tab-separated files, as spreadsheets and scripts write them."""

from __future__ import annotations

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from ..corpus.sources import NumberedLines
from ..errors import Malformed, quoted
from .messages import MAX_RECORD_CHARACTERS, TOO_LONG

# Each row's first line, with its cells or its fault.
CsvRows = Iterator[tuple[int, list[str] | Malformed]]

_DELIMITERS = ",;\t|"
# Stands in where a table has one column, whose cells may hold any of the others unquoted.
_NO_DELIMITER = "\x1f"
_MAX_TITLE_LINES = 20
_MAX_ROW_LINES = 10_000
_QUOTED_CELL = re.compile(r'(?<![^\t\r\n])"([^"]*(?:""[^"]*)*)"(?![^\t\r\n])')
_UNCLOSED = 'a quote is not closed at the end of its cell: write one inside a cell as ""'
_AMBIGUOUS = (
    "has a quote that closes on a later line, so its lines may be one cell or several: "
    "name the file .csv if quotes wrap cells, and else use --input-format text --lines"
)


class Header(NamedTuple):
    """A table's columns. With `is_spaced`, a space after a delimiter belongs to no cell."""

    names: list[str]
    delimiter: str
    is_spaced: bool

    @classmethod
    def of(cls, line: str, delimiter: str) -> Header:
        """The header that `line` would be."""
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        except csv.Error:
            cells = []
        is_spaced = line.count(f"{delimiter} ") >= len(cells) - 1 > 0
        return cls([cell.strip() for cell in cells], delimiter, is_spaced)

    def position(self, name: str) -> int | None:
        """A column's place. Case matters only where two names differ in nothing else."""
        found = [i for i, each in enumerate(self.names) if each == name] or [
            i for i, each in enumerate(self.names) if each.casefold() == name.casefold()
        ]
        if len(found) > 1:
            raise Malformed(f"{len(found)} columns are named {quoted(name)}: rename all but one")
        return found[0] if found else None

    def distinct_names(self) -> list[str]:
        """The names, with the column's number added to a missing or repeated one."""
        counts = Counter(self.names)
        return [
            name if name and counts[name] == 1 else f"{name or 'column'}_{number}"
            for number, name in enumerate(self.names, 1)
        ]


def find_header(lines: NumberedLines, columns: tuple[str, ...]) -> Header:
    """Read past any title to the line that names one of `columns`, and tells the delimiter."""
    above: list[str] = []
    for _, line in islice(lines, _MAX_TITLE_LINES):
        for header in (Header.of(line, delimiter) for delimiter in _DELIMITERS):
            if any(header.position(column) is not None for column in columns):
                if rival := next((each for each in above if _is_row(each, header)), None):
                    raise _no_column(columns[0], rival)
                is_one_column = len(header.names) == 1
                return header._replace(delimiter=_NO_DELIMITER) if is_one_column else header
        above += [line] if line.strip() else []
    if not above:
        raise Malformed("is empty: it has not even a header")
    raise _no_column(columns[0], above[0])


def _is_row(line: str, below: Header) -> bool:
    """Whether `line` is a row of the same table, so that `below` is data and not the header."""
    other = Header.of(line, below.delimiter)
    return (
        len(other.names) >= len(below.names)
        and sum(map(bool, other.names)) > max(len(other.names) // 2, 1)
        # The commas of a title have spaces after them.
        and other.is_spaced == below.is_spaced
    )


def _no_column(name: str, header: str) -> Malformed:
    return Malformed(
        f"has no column {quoted(name)}: name the text's with --column. "
        f"Its header seems to be {quoted(header.strip())}"
    )


def rows_of(lines: NumberedLines, header: Header, is_tsv: bool = False) -> CsvRows:
    """The rows under `header`, less empty ones and repeats of it. `is_tsv` goes by the name."""
    if header.delimiter in ("\t", _NO_DELIMITER):
        rows = _rows_of_either_kind(lines, header, is_tsv)
    else:
        rows = _quoted_rows(lines, header)
    width = len(header.names)
    for number, cells in rows:
        if isinstance(cells, Malformed):
            yield number, cells
        elif any(map(str.strip, cells[width:])):
            cause = f"has {len(cells)} cells for {width} columns"
            yield number, Malformed(f"{cause}: quote a text that holds {header.delimiter!r}")
        elif any(map(str.strip, cells)) and [c.strip("\ufeff ") for c in cells] != header.names:
            yield number, cells


def _rows_of_either_kind(lines: NumberedLines, header: Header, is_tsv: bool) -> CsvRows:
    """Tab-separated files come with quotes that wrap cells, and with quotes that are just text."""
    sample: list[tuple[int, str]] = []
    size = 0
    for number, line in lines:
        # The kinds differ only from the first quote on.
        if not sample and '"' not in line:
            yield number, _split(line, header)
            continue
        sample.append((number, line))
        size += len(line)
        if size > MAX_RECORD_CHARACTERS or len(sample) > _MAX_ROW_LINES:
            break
    rest = chain(sample, lines)
    if _quotes_wrap_cells("".join(line for _, line in sample), header, is_tsv):
        yield from _quoted_rows(rest, header)
    else:
        yield from ((number, _split(line, header)) for number, line in rest)


def _quotes_wrap_cells(sample: str, header: Header, is_tsv: bool) -> bool:
    """Take the reading that leaves less unexplained."""
    matches = list(_QUOTED_CELL.finditer(sample))
    cells = [match[1] for match in matches]
    stray_quotes = _QUOTED_CELL.sub("", sample).count('"')
    doubled_quotes = sum(cell.count('""') for cell in cells)
    spread = [_lines_around(match) for match in matches if "\n" in match[1]]
    if header.delimiter == _NO_DELIMITER:
        if is_tsv and spread and not stray_quotes and not doubled_quotes:
            raise Malformed(_AMBIGUOUS)
        return stray_quotes <= doubled_quotes
    swallowing = sum(all(_is_whole_row(line, header) for line in lines) for lines in spread)
    inner_tabs = sum("\t" in cell for cell in cells if "\n" not in cell)
    return stray_quotes + swallowing <= doubled_quotes + inner_tabs + len(spread) - swallowing


def _lines_around(cell: re.Match[str]) -> list[str]:
    """The lines that a cell lies on, whole."""
    text = cell.string
    start, end = text.rfind("\n", 0, cell.start()) + 1, text.find("\n", cell.end())
    return [line for line in text[start : end if end > 0 else None].split("\n") if line.strip()]


def _is_whole_row(line: str, header: Header) -> bool:
    """A line that starts with a tab is more likely an indented one."""
    return line.count("\t") == len(header.names) - 1 and not line.startswith("\t")


def _split(line: str, header: Header) -> list[str] | Malformed:
    if len(line) > MAX_RECORD_CHARACTERS:
        return Malformed(TOO_LONG)
    return line.rstrip("\r\n").split(header.delimiter)


def _quoted_rows(lines: NumberedLines, header: Header) -> CsvRows:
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
        reader = csv.reader(
            row_lines(), delimiter=header.delimiter, strict=True, skipinitialspace=header.is_spaced
        )
        try:
            cells = next(reader, None)
            spans_rows = len(taken) > 1 and all(_is_whole_row(line, header) for _, line in taken)
            if header.delimiter == "\t" and spans_rows:
                raise csv.Error
        except csv.Error as error:
            # An open quote has swallowed the lines after it, so they are read again.
            waiting.extendleft(reversed(taken[1:]))
            yield taken[0][0], Malformed(TOO_LONG if str(error) == TOO_LONG else _UNCLOSED)
            continue
        if cells is None:
            return
        yield taken[0][0], cells
