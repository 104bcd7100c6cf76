"""What the CoNLL formats share: a word a line, and spans in start-end notation."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..errors import InputError, Malformed, quoted
from ..labels import normalize_label, overlap
from ..records import Bracket, Role
from .report import counted
from .sources import MAX_SENTENCE_WORDS
from .treebank import MAX_DEPTH

_CELL = re.compile(r"((?:\([^()*]+)*)\*((?:[^()*]*\))*)")
# CoNLL-2012's. Other lines that start with "#" may be words.
_DOCUMENT_MARKS = ("#begin document", "#end document")


@dataclass
class Block:
    """The rows of one sentence, and the line where it starts."""

    line: int
    rows: list[list[str]]

    @cached_property
    def columns(self) -> list[tuple[str, ...]]:
        """Raises Malformed if the rows differ in length."""
        widths = [len(row) for row in self.rows]
        if len(set(widths)) > 1:
            ((usual, _),) = Counter(widths).most_common(1)
            odd = next(row for row, width in enumerate(widths) if width != usual)
            cause = (
                f"{counted(widths[odd], 'column')}, where the sentence's other lines have {usual}"
            )
            raise Malformed(cause, odd)
        return list(zip(*self.rows, strict=True))


def read_blocks(path: Path | str, lines: Iterable[tuple[int, str]]) -> Iterator[Block]:
    """Yield the sentences between blank lines."""
    rows: list[list[str]] = []
    first = 0
    for number, line in lines:
        row = _fields(line)
        if not row or line.startswith(_DOCUMENT_MARKS):
            if rows:
                yield Block(first, rows)
            rows = []
            continue
        if not rows:
            first = number
        elif len(rows) == MAX_SENTENCE_WORDS:
            raise InputError(path, first, f"a sentence of over {MAX_SENTENCE_WORDS:,} words")
        rows.append(row)
    if rows:
        yield Block(first, rows)


def _fields(line: str) -> list[str]:
    # A no-break space may be inside a word, or pad a table that was copied from a web page.
    pieces = line.replace("\t", " ").split(" ") if not line.isascii() else ()
    return [field for piece in pieces if (field := piece.strip())] if pieces[1:] else line.split()


def holds_spans(column: Sequence[str]) -> bool:
    """Whether a column is in start-end notation, even if some of its cells are damaged."""
    half = len(column) / 2
    return column.count("*") >= half or sum(bool(_CELL.fullmatch(cell)) for cell in column) >= half


def parse_spans(column: Sequence[str]) -> list[Bracket]:
    """Read cells such as `(S(NP*`, `*` and `*))` as brackets in preorder."""
    spans: list[Bracket] = []
    unclosed: list[int] = []
    for row, cell in enumerate(column):
        if cell == "*":
            continue
        match = _CELL.fullmatch(cell)
        if not match:
            raise Malformed(f"{quoted(cell)} is not a cell such as '(ARG0*', '*' or '*)'", row)
        for label in match[1].split("(")[1:]:
            unclosed.append(len(spans))
            spans.append(Bracket(label, row, row))
            if len(unclosed) > MAX_DEPTH:
                raise Malformed(f"brackets are nested over {MAX_DEPTH} deep", row)
        # CoNLL-2004 repeats the label at the end: `*A0)`.
        for label in match[2].split(")")[:-1]:
            if not unclosed or label not in ("", spans[unclosed[-1]].label):
                raise Malformed(f"{quoted(cell)} closes a bracket that is not open", row)
            index = unclosed.pop()
            spans[index] = Bracket(spans[index].label, spans[index].start, row + 1)
    if unclosed:
        span = spans[unclosed[-1]]
        raise Malformed(f"the bracket {quoted(span.label)} is never closed", span.start)
    return spans


def parse_roles(column: Sequence[str]) -> list[Role]:
    """Read one predicate's column, `V` included."""
    roles = []
    for label, start, end in parse_spans(column):
        try:
            roles.append(Role(normalize_label(label), start, end))
        except Malformed as fault:
            raise Malformed(str(fault), start) from None
    if pair := overlap(roles):
        raise Malformed(f"{pair[0].label} and {pair[1].label} overlap", pair[1].start)
    return roles


def find_targets(marks: Sequence[str], argument_columns: int) -> list[int]:
    """The rows that `marks` gives as predicates. Each must have an argument column."""
    targets = [row for row, mark in enumerate(marks) if mark != "-"]
    if len(targets) != argument_columns:
        found = counted(len(targets), "predicate"), counted(argument_columns, "argument column")
        raise Malformed("the sentence has {} but {}".format(*found))
    return targets


def format_spans(spans: Sequence[Bracket], length: int) -> list[str]:
    """The reverse of `parse_spans`."""
    cells = ["*"] * length
    for label, start, end in reversed(spans):
        cells[start] = f"({label}{cells[start]}"
        cells[end - 1] += ")"
    return cells
