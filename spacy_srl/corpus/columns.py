"""What the CoNLL formats share: a word a line, and spans in start-end notation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..records import Bracket, Role
from .labels import normalize_label, overlap
from .sources import MAX_SENTENCE_WORDS, Malformed, quoted
from .treebank import MAX_DEPTH

# A word may hold a no-break space, which `str.split` would cut at.
_FIELD = re.compile(r"[^ \t\r\n]+")
_CELL = re.compile(r"((?:\([^()*]+)*)\*((?:[^()*]*\))*)")
# A row for the word "#" has a tag or a start-end cell after it.
_COMMENT = re.compile(r"#(?!\s+(?:\S+\s+){1,3}\S*\*)")


class Block(NamedTuple):
    """The columns of one sentence, and the line where it starts."""

    line: int
    columns: list[tuple[str, ...]]


def read_blocks(path: Path | str, lines: Iterable[tuple[int, str]]) -> Iterator[Block]:
    """Yield the sentences between blank lines. Comments may stand before and after them."""
    rows: list[list[str]] = []
    first = 0
    for number, line in lines:
        row = line.split() if line.isascii() else _FIELD.findall(line.strip())
        if not row or (line[0] == "#" and _COMMENT.match(line) and (not rows or row[0] == "#end")):
            if rows:
                yield Block(first, list(zip(*rows, strict=True)))
            rows = []
            continue
        if not rows:
            first = number
        elif len(row) != len(rows[0]):
            cause = f"{len(row)} columns, but the sentence's first line has {len(rows[0])}"
            raise InputError(path, number, cause)
        elif len(rows) == MAX_SENTENCE_WORDS:
            raise InputError(path, first, f"a sentence of over {MAX_SENTENCE_WORDS:,} words")
        rows.append(row)
    if rows:
        yield Block(first, list(zip(*rows, strict=True)))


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
        raise Malformed(
            f"the sentence has {len(targets)} predicates but {argument_columns} argument columns"
        )
    return targets


def format_spans(spans: Sequence[Bracket], length: int) -> list[str]:
    """The reverse of `parse_spans`."""
    cells = ["*"] * length
    for label, start, end in reversed(spans):
        cells[start] = f"({label}{cells[start]}"
        cells[end - 1] += ")"
    return cells
