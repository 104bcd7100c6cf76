"""The output formats: what a parcel becomes in each, and how the parcels make a file."""

from __future__ import annotations

import csv
import io
import json
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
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

    from ..export import DocExport

ENDING_OF_FORMAT = {
    "text": ".txt",
    "jsonl": ".jsonl",
    "csv": ".csv",
    "csv-arguments": ".csv",
    "csv-triples": ".csv",
    "jsonl-triples": ".jsonl",
    "frames": ".frames",
    "conll": ".conll",
    "docbin": ".spacy",
}
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+([.,][0-9]+)?")
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


@dataclass(frozen=True)
class OutputStyle:
    """An output format and its settings. A table has a column for each of the input's `fields`."""

    format: str
    colour: bool = False
    uncertain_first: bool = False
    filters: Mapping[str, Any] = field(default_factory=dict)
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


def formatted(found: Sequence[Found], style: OutputStyle) -> Any:
    """A parcel's part of the output, for `assembled`. In most formats that is just bytes."""
    if style.format in ("docbin", "frames", "conll"):
        return _corpus_part(_filtered(found, style) if style.filters else found, style)
    pairs = _exports(found, style)
    if style.is_table:
        return _csv(row for pair in pairs for row in _rows(*pair, style))
    if style.format == "jsonl":
        parts = (_json_line(_record_object(*pair)) for pair in pairs)
    elif style.format == "jsonl-triples":
        parts = (_json_line(each) for pair in pairs for each in _triple_objects(*pair))
    else:
        brief = bool(style.filters)
        parts = (terminal_view(export, _has_name(r), style.colour, brief) for r, export in pairs)
    return "".join(parts).encode()


def _corpus_part(found: Sequence[Found], style: OutputStyle) -> Any:
    if style.format == "docbin":
        return docbin_shares([_annotated(*each) for each in found])
    if style.format == "conll":
        return "".join(format_conll(s) for each in found for s in _sentences(each)).encode()
    blocks = [block for each in found for block in _frame_blocks(each)]
    return blocks if style.uncertain_first else "".join(text for _, text in blocks).encode()


def assembled(parts: Iterable[Any], style: OutputStyle) -> Iterator[bytes]:
    """A whole file's bytes from its parcels' parts."""
    if style.is_table:
        yield _csv([map(_guarded, _columns(style))])
    if style.format == "docbin":
        parts = joined_docbin(parts)
    elif style.uncertain_first:
        parts = _by_certainty(parts)
    yield from parts


def _exports(found: Sequence[Found], style: OutputStyle) -> Iterator[tuple[InputRecord, DocExport]]:
    from ..export import DocExport
    from ..frames import FrameData, FrameFilter, as_frames

    keep = FrameFilter(**style.filters)
    names: dict[Any, Any] = {}
    for record, doc, propositions in found:
        data = FrameData(doc, record.start_char, names)
        yield record, DocExport(record.id, as_frames(doc, propositions), data, keep)


def _filtered(found: Sequence[Found], style: OutputStyle) -> list[Found]:
    return [
        each._replace(propositions=[frame.proposition for frame in export.selected()])
        for each, (_, export) in zip(found, _exports(found, style), strict=True)
    ]


def _has_name(record: InputRecord) -> bool:
    return not str(record.id).startswith("stdin:")


def _place(record: InputRecord) -> dict[str, Any]:
    return {key: getattr(record, key) for key in PLACE_KEYS}


def _fields(record: InputRecord) -> dict[str, Any]:
    """Under one key, so that no name of the user's can clash with one of ours."""
    return {"fields": record.fields} if record.fields else {}


def _record_object(record: InputRecord, export: DocExport) -> dict[str, Any]:
    data = export.data
    frames = [data.frame(frame) for frame in export.selected()]
    return _place(record) | {"text": data.whole_text, "frames": frames} | _fields(record)


def _triple_objects(record: InputRecord, export: DocExport) -> Iterator[dict[str, Any]]:
    carried = {"source": record.source, "line": record.line} | _fields(record)
    return (triple | carried for triple in export.triples())


def _json_line(content: dict[str, Any]) -> str:
    line = _encode(content)
    return (line if line.isascii() else neutralized(line)) + "\n"


def _annotated(record: InputRecord, doc: Doc, propositions: list[Proposition]) -> Doc:
    from ..doc.storage import store_propositions

    store_propositions(doc, propositions)
    if isinstance(record.content, str):
        doc.user_data.update(_place(record) | _fields(record))
    return doc


def _columns(style: OutputStyle) -> list[str]:
    from ..export import ARGUMENT_COLUMNS, FRAME_COLUMNS, TRIPLE_COLUMNS

    own = {"csv": FRAME_COLUMNS, "csv-arguments": ARGUMENT_COLUMNS, "csv-triples": TRIPLE_COLUMNS}
    columns = [*own[style.format], "source", "line"]
    for given in style.fields:
        name = given
        while name in columns or (name != given and name in style.fields):
            name = f"input_{name}"
        columns.append(name)
    return columns


def _rows(record: InputRecord, export: DocExport, style: OutputStyle) -> Iterator[list[Any]]:
    values = [record.source, record.line, *map(record.fields.get, style.fields)]
    carried = [_carried(value) for value in values]
    if style.format == "csv-triples":
        rows: Iterable[Any] = (row | {"rest": "; ".join(row["rest"])} for row in export.triples())
    else:
        rows = export.frame_rows() if style.format == "csv" else export.argument_rows()
    return ([*map(_guarded, row.values()), *carried] for row in rows)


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

    # A database with no name is a temporary file, so the sorting needs little memory.
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE blocks (certainty, text)")
        for blocks in parts:
            database.executemany("INSERT INTO blocks VALUES (?, ?)", blocks)
        for (text,) in database.execute("SELECT text FROM blocks ORDER BY certainty, rowid"):
            yield text.encode()
