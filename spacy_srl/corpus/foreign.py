"""Formats that look like ours but hold something else, so that they are refused by name."""

from __future__ import annotations

import re
from pathlib import Path

from ..errors import InputError
from .sources import read_lines

CONLLU_COLUMNS = 10
_CONLLU_HEAD = 6
# The gold and the predicted head. CoNLL-2008 has the first.
_CONLL2009_HEADS = slice(8, 10)
# File, sentence, terminal, lemma, sense, and a pointer.
_NOMBANK = re.compile(r"\S+ [0-9]+ [0-9]+ \S+ [0-9]+ [0-9]+:[0-9]")
_HEADS_ONLY = "which marks at most each argument's head word, and training needs whole spans"


def refuse_foreign(path: Path) -> None:
    """Raise InputError if the file's first line of data is CoNLL-U, CoNLL-2009 or NomBank."""
    data = ((n, line) for n, line in read_lines(path) if line.strip() and not line.startswith("#"))
    number, line = next(data, (0, ""))
    if name := _foreign_name(line.strip()):
        raise InputError(path, number, f"this is {name}")


def _foreign_name(line: str) -> str | None:
    if _NOMBANK.match(" ".join(line.split())):
        return "NomBank, whose pointers and labels spacy_srl doesn't read"
    fields = line.split("\t") if line.count("\t") >= CONLLU_COLUMNS - 1 else line.split()
    has_spans = any(field.endswith(("*", "*)")) for field in fields[_CONLLU_HEAD:])
    if len(fields) < CONLLU_COLUMNS or not re.fullmatch("1(-[0-9]+)?", fields[0]) or has_spans:
        return None
    if fields[_CONLLU_HEAD].isdecimal() or len(fields) == CONLLU_COLUMNS or fields[0] != "1":
        return f"CoNLL-U, {_HEADS_ONLY}"
    if any(head.isdecimal() for head in fields[_CONLL2009_HEADS]):
        return f"CoNLL-2009 or CoNLL-2008, {_HEADS_ONLY}"
    return None
