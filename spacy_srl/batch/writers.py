"""The output formats: what a parcel becomes in each, and how the parcels make a file."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from ..corpus.bracketed import format_bracketed
from ..corpus.conll_writer import format_conll
from ..corpus.splitting import split_sentence
from ..records import Proposition, Sentence
from .docbin_output import docbin_shares, joined_docbin
from .messages import InputRecord
from .own_output import PLACE_KEYS
from .terminal import neutralized, one_line, terminal_view

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from ..export import Labeled

ENDING_OF_FORMAT = {
    "text": ".txt",
    "jsonl": ".jsonl",
    "csv": ".csv",
    "csv-arguments": ".csv",
    "frames": ".frames",
    "conll": ".conll",
    "docbin": ".spacy",
}
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+([.,][0-9]+)?")
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


@dataclass(frozen=True)
class Layout:
    """An output format and its settings. A table has a column for each of the input's `fields`."""

    format: str
    colour: bool = False
    uncertain_first: bool = False
    fields: tuple[str, ...] = ()

    @property
    def is_table(self) -> bool:
        """Whether the format has a header, for which `fields` must be known beforehand."""
        return self.format.startswith("csv")


class Found(NamedTuple):
    """A record, its Doc, and the model's propositions."""

    record: InputRecord
    doc: Doc
    propositions: list[Proposition]


def formatted(found: Sequence[Found], layout: Layout) -> Any:
    """A parcel's part of the output, for `assembled`. In most formats that is just bytes."""
    if layout.format == "docbin":
        return docbin_shares([_annotated(*each) for each in found])
    if layout.uncertain_first:
        return [block for each in found for block in _frame_blocks(each)]
    if layout.format == "frames":
        parts = (text for each in found for _, text in _frame_blocks(each))
    elif layout.format == "conll":
        parts = (format_conll(sentence) for each in found for sentence in _sentences(each))
    elif layout.format == "jsonl":
        parts = (_json_line(*pair) for pair in _labeled(found))
    elif layout.format == "text":
        parts = (terminal_view(each, _has_name(r), layout.colour) for r, each in _labeled(found))
    else:
        return _csv(row for pair in _labeled(found) for row in _rows(*pair, layout))
    return "".join(parts).encode()


def assembled(parts: Iterable[Any], layout: Layout) -> Iterator[bytes]:
    """A whole file's bytes from its parcels' parts."""
    if layout.is_table:
        yield _csv([map(_guarded, _columns(layout))])
    if layout.format == "docbin":
        parts = joined_docbin(parts)
    elif layout.uncertain_first:
        parts = _by_certainty(parts)
    yield from parts


def _labeled(found: Sequence[Found]) -> Iterator[tuple[InputRecord, Labeled]]:
    from ..export import Labeled
    from ..frames import Frame, FrameData

    names: dict[Any, Any] = {}
    for record, doc, propositions in found:
        frames = [Frame(doc, proposition) for proposition in propositions]
        yield record, Labeled(record.id, frames, FrameData(doc, record.start_char, names))


def _has_name(record: InputRecord) -> bool:
    return not str(record.id).startswith("stdin:")


def _place(record: InputRecord) -> dict[str, Any]:
    return {key: getattr(record, key) for key in PLACE_KEYS}


def _fields(record: InputRecord) -> dict[str, Any]:
    """Under one key, so that no name of the user's can clash with one of ours."""
    return {"fields": record.fields} if record.fields else {}


def _json_line(record: InputRecord, labeled: Labeled) -> str:
    data = labeled.data
    frames = [data.frame(frame) for frame in labeled.frames]
    line = _encode(_place(record) | {"text": data.whole_text, "frames": frames} | _fields(record))
    return (line if line.isascii() else neutralized(line)) + "\n"


def _annotated(record: InputRecord, doc: Doc, propositions: list[Proposition]) -> Doc:
    from ..doc.storage import store_propositions

    store_propositions(doc, propositions)
    if isinstance(record.content, str):
        doc.user_data.update(_place(record) | _fields(record))
    return doc


def _columns(layout: Layout) -> list[str]:
    from ..export import ARGUMENT_COLUMNS, FRAME_COLUMNS

    columns = [*(FRAME_COLUMNS if layout.format == "csv" else ARGUMENT_COLUMNS), "source", "line"]
    for field in layout.fields:
        name = field
        while name in columns or (name != field and name in layout.fields):
            name = f"input_{name}"
        columns.append(name)
    return columns


def _rows(record: InputRecord, labeled: Labeled, layout: Layout) -> Iterator[list[Any]]:
    values = [record.source, record.line, *map(record.fields.get, layout.fields)]
    carried = [_carried(value) for value in values]
    for row in labeled.frame_rows() if layout.format == "csv" else labeled.argument_rows():
        yield [*map(_guarded, row.values()), *carried]


def _carried(value: Any) -> Any:
    if isinstance(value, list | dict):
        return _encode(value)
    is_number = isinstance(value, str) and _NEGATIVE_NUMBER.fullmatch(value)
    return value if is_number else _guarded(value)


def _guarded(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _csv(rows: Iterable[Iterable[Any]]) -> bytes:
    table = io.StringIO()
    # Quotes keep a cell whole in a spreadsheet that splits at semicolons too.
    csv.writer(table, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(rows)
    return table.getvalue().encode()


def _sentences(found: Found) -> list[Sentence]:
    """Without tokens of white space, for which columns and lines have no room."""
    _, doc, propositions = found
    words: list[str] = []
    spaces, places, starts = [], [], []
    for token in doc:
        if token.is_sent_start:
            starts.append(len(words))
        places.append(len(words))
        if not (text := token.text).isspace():
            words.append(one_line(text))
            spaces.append(bool(token.whitespace_))
        elif spaces:
            spaces[-1] = True
    if len(words) < len(doc):
        propositions = [proposition.moved(places.__getitem__) for proposition in propositions]
    return split_sentence(Sentence(words, spaces, propositions), starts)


def _frame_blocks(found: Found) -> Iterator[tuple[float, str]]:
    """Each sentence's certainty, which is its lowest score, and its lines."""
    comment = one_line(str(found.record.id)) if _has_name(found.record) else ""
    for sentence in _sentences(found):
        scores = (role.score for each in sentence.propositions for role in each.roles)
        yield float(min(scores, default=1)), format_bracketed(sentence, comment)


def _by_certainty(parts: Iterable[list[tuple[float, str]]]) -> Iterator[bytes]:
    import sqlite3

    # A database with no name is a temporary file, so the sorting needs little memory.
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE blocks (certainty, text)")
        for blocks in parts:
            database.executemany("INSERT INTO blocks VALUES (?, ?)", blocks)
        for (text,) in database.execute("SELECT text FROM blocks ORDER BY certainty, rowid"):
            yield text.encode()
