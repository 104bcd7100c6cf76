"""The output formats: a header, and then each chunk's bytes."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from .messages import Record
from .terminal import neutralized, one_line, terminal_view

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from ..export import Labeled
    from ..records import Proposition

ENDING_OF_FORMAT = {
    "text": ".txt",
    "jsonl": ".jsonl",
    "csv": ".csv",
    "csv-arguments": ".csv",
    "conll": ".conll",
    "docbin": ".spacy",
}
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Found(NamedTuple):
    record: Record
    doc: Doc
    propositions: list[Proposition]


def header(format: str) -> bytes:
    return _csv([_columns(format)]).encode() if format.startswith("csv") else b""


def formatted(found: Sequence[Found], format: str, colour: bool) -> bytes:
    if format == "docbin":
        return _docbin(found)
    if format == "conll":
        return "".join(_conll(*each) for each in found).encode()
    pairs = zip((each.record for each in found), _labeled(found), strict=True)
    if format == "jsonl":
        parts = (_json_line(record, labeled) for record, labeled in pairs)
    elif format == "text":
        parts = (terminal_view(labeled, _has_name(record), colour) for record, labeled in pairs)
    elif format == "csv":
        return _csv(row.values() for _, each in pairs for row in each.frame_rows()).encode()
    else:
        return _csv(row.values() for _, each in pairs for row in each.argument_rows()).encode()
    return "".join(parts).encode()


def _labeled(found: Sequence[Found]) -> Iterator[Labeled]:
    from ..export import Labeled
    from ..frames import Frame, FrameData

    names: dict[Any, Any] = {}
    for record, doc, propositions in found:
        frames = [Frame(doc, proposition) for proposition in propositions]
        yield Labeled(record.id, frames, FrameData(doc, record.start_char, names))


def _has_name(record: Record) -> bool:
    return not str(record.id).startswith("stdin:")


def _place(record: Record) -> dict[str, Any]:
    return {key: getattr(record, key) for key in ("id", "source", "line", "start_char")}


def _json_line(record: Record, labeled: Labeled) -> str:
    data = labeled.data
    frames = [data.frame(frame) for frame in labeled.frames]
    line = _encode(_place(record) | {"text": data.whole_text, "frames": frames})
    return (line if line.isascii() else neutralized(line)) + "\n"


def _columns(format: str) -> tuple[str, ...]:
    from ..export import ARGUMENT_COLUMNS, FRAME_COLUMNS

    return FRAME_COLUMNS if format == "csv" else ARGUMENT_COLUMNS


def _csv(rows: Iterable[Iterable[Any]]) -> str:
    table = io.StringIO()
    # Quotes keep a cell whole in a spreadsheet that splits at semicolons too.
    csv.writer(table, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return table.getvalue()


def _conll(record: Record, doc: Doc, propositions: list[Proposition]) -> str:
    from ..corpus.conll_writer import format_conll
    from ..corpus.splitting import split_sentence
    from ..records import Sentence

    # Columns have no room for tokens of white space.
    words: list[str] = []
    places, starts = [], []
    for token in doc:
        if token.is_sent_start:
            starts.append(len(words))
        places.append(len(words))
        if not (text := token.text).isspace():
            words.append(one_line(text))
    if len(words) < len(doc):
        propositions = [proposition.moved(places.__getitem__) for proposition in propositions]
    return "".join(map(format_conll, split_sentence(Sentence(words, None, propositions), starts)))


def _docbin(found: Sequence[Found]) -> bytes:
    from spacy.tokens import DocBin

    from ..doc.storage import store_propositions

    for record, doc, propositions in found:
        store_propositions(doc, propositions)
        if isinstance(record.content, str):
            doc.user_data.update(_place(record))
    return DocBin(store_user_data=True, docs=(each.doc for each in found)).to_bytes()
