"""The records of one file. A bad record is yielded as its fault, and reading goes on."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from ..corpus.jsonl import decode_record
from ..corpus.sources import NumberedLines, ending
from ..errors import InputError, Malformed, quoted
from ..text.settings import TextSettings
from ..util.decoding import NOT_TEXT, UNDECODED, open_text
from .csv_input import find_header, rows_of
from .json_input import JSON_START, json_items
from .messages import MAX_RECORD_CHARACTERS, TOO_LONG, InputRecord, StoredDoc
from .own_output import PLACE_KEYS
from .paragraphs import pieces_of

Items = Iterator[InputRecord | InputError]

_START_BYTES = 64
_ZLIB = b"\x78\x9c", b"\x78\x01"
# More NULs than this share mean a binary file. A stray one is only an invisible character.
_MAX_NULS = 1 / 8


@dataclass(frozen=True)
class Reader:
    """Reads the file named `source`. The two columns are fields in JSON."""

    source: str
    column: str | None = None
    id_column: str | None = None
    encoding: str | None = None
    lines: bool = False
    line_breaks: str | None = None

    def read(self, file: Any, format: str | None) -> Items:
        """The records of a buffered binary file. Without a format, its start tells one."""
        if format == "docbin" or (format is None and file.peek(2).startswith(_ZLIB)):
            yield from self._docbin(file)
            return
        # Bytes that can't be decoded cost only their own record.
        text: Any = open_text(file, self.encoding, errors="surrogateescape", newline="")
        start = text.buffer.peek(_START_BYTES)[:_START_BYTES].removeprefix("\ufeff".encode())
        if start.count(b"\0") > max(len(start) * _MAX_NULS, 1):
            raise Malformed(self._undecoded)
        format = format or self._evident_format(start)
        if format == "jsonl":
            yield from self._json(text) if JSON_START.match(start) else self._jsonl(text)
        elif format == "csv":
            yield from self._csv(text)
        else:
            yield from self._lines(text) if self.lines else self._text(text, format == "markdown")

    def _evident_format(self, start: bytes) -> str:
        if b"".join(start.split()).startswith((b'{"', b'[{"', b'["')):
            return "jsonl"
        return "csv" if self.column else "text"

    @property
    def _undecoded(self) -> str:
        cause = f"not {self.encoding} text" if self.encoding else NOT_TEXT
        return f"{cause}: name its encoding with --encoding"

    @property
    def _text_columns(self) -> tuple[str, ...]:
        return (self.column,) if self.column else ("text", "sentence")

    def _record(
        self, line: int, text: str, id: Any = None, start: int = 0, fields: Any = None
    ) -> InputRecord | InputError:
        if len(text) > MAX_RECORD_CHARACTERS:
            return InputError(self.source, line, TOO_LONG)
        if bad := UNDECODED.search(text):
            return InputError(self.source, line + text.count("\n", 0, bad.start()), self._undecoded)
        if UNDECODED.search(json.dumps([id, fields], ensure_ascii=False) if fields else str(id)):
            return InputError(self.source, line, self._undecoded)
        id = f"{self.source}:{line}" if id in (None, "") else id
        return InputRecord(id, self.source, line, text, len(text), start, fields or {})

    def _text(self, file: TextIO, is_markdown: bool) -> Items:
        settings = TextSettings(self.line_breaks or "auto", is_markdown)
        last_line = 0
        for text, start, line, column in pieces_of(file, settings=settings):
            id = f"{self.source}:{line}:{column}" if line == last_line else None
            last_line = line
            record = self._record(line, text, id, start)
            yield (
                record._replace(is_markdown=is_markdown)
                if isinstance(record, InputRecord)
                else record
            )

    def _lines(self, file: TextIO) -> Items:
        for number, start, line in _placed_lines(file):
            if line.strip():
                yield self._record(number, line.rstrip("\r\n"), start=start)

    def _jsonl(self, file: TextIO) -> Items:
        for number, line in _numbered_lines(file):
            if line.strip():
                # Files that were joined with `cat` keep their byte-order marks.
                yield self._json_record(number, line.lstrip("\ufeff"))

    def _json(self, file: TextIO) -> Items:
        for number, (line, item) in enumerate(json_items(file), 1):
            if isinstance(item, Malformed):
                yield InputError(self.source, line, str(item))
            elif item.startswith("{"):
                yield self._json_record(line, item, f"{self.source}:{number}")
            elif item.startswith('"'):
                yield self._record(line, json.loads(item), f"{self.source}:{number}")
            else:
                cause = f"item {number} is {quoted(item)}, not a text or an object"
                yield InputError(self.source, line, cause)

    def _json_record(
        self, line: int, source: str, default_id: str | None = None
    ) -> InputRecord | InputError:
        try:
            if len(source) > MAX_RECORD_CHARACTERS:
                raise Malformed(TOO_LONG)
            text, id, fields = self._parts(decode_record(source))
        except Malformed as fault:
            return InputError(self.source, line, str(fault))
        return self._record(line, text, default_id if id in (None, "") else id, fields=fields)

    def _parts(self, record: dict[str, Any]) -> tuple[str, Any, dict[str, Any]]:
        """An object's text, id and other fields."""
        name = next((name for name in self._text_columns if name in record), None)
        if name is None:
            raise Malformed(
                f"has no field {quoted(self._text_columns[0])}: name the text's with --column. "
                f"Its fields are {quoted(list(record))}"
            )
        if not isinstance(record[name], str):
            raise Malformed(f"{quoted(name)} must be a string, not {quoted(record[name])}")
        if self.id_column and self.id_column not in record:
            raise Malformed(f"has no field {quoted(self.id_column)} for its id")
        id_name = self.id_column or "id"
        id = record.get(id_name)
        if not _is_id(id) and id is not None:
            raise Malformed(f"the id must be a string or a number, not {quoted(id)}")
        fields = {key: value for key, value in record.items() if key not in (name, id_name)}
        if record.keys() >= {*PLACE_KEYS, "frames"}:
            # An earlier output is labeled again, and only what it carried is carried on.
            fields = record["fields"] if isinstance(record.get("fields"), dict) else {}
        # Python writes NaN and Infinity, which are not JSON.
        fields = fields and json.loads(json.dumps(fields), parse_constant=lambda _: None)
        return record[name], id, fields

    def _csv(self, file: TextIO) -> Items:
        lines = _numbered_lines(file)
        header = find_header(lines, self._text_columns)
        text = next(i for i in map(header.position, self._text_columns) if i is not None)
        id = header.position(self.id_column or "id")
        if id is None and self.id_column:
            raise Malformed(f"has no column {quoted(self.id_column)}, only {quoted(header.names)}")
        others = {i: name for i, name in enumerate(header.distinct_names()) if i not in (text, id)}
        for number, cells in rows_of(lines, header, ending(Path(self.source)) == ".tsv"):
            if isinstance(cells, Malformed):
                yield InputError(self.source, number, str(cells))
            elif len(cells) <= max(text, id or 0):
                cause = f"has only {len(cells)} of {len(header.names)} cells"
                yield InputError(self.source, number, cause)
            else:
                # Spreadsheets leave empty columns without a name.
                fields = {
                    others[i]: cell
                    for i, cell in enumerate(cells)
                    if i in others and (cell or header.names[i])
                }
                name = None if id is None else cells[id].strip()
                yield self._record(number, cells[text], name, fields=fields)

    def _docbin(self, file: BinaryIO) -> Items:
        from ..corpus.docbin import unpack_docs

        for number, doc in enumerate(unpack_docs(file.read()), 1):
            id = doc.user_data.get(self.id_column or "id")
            name: Any = id if _is_id(id) else f"{self.source}:{number}"
            characters = doc[-1].idx + len(doc[-1]) if len(doc) else 0
            content = StoredDoc(doc.to_dict(exclude=["user_data"]), doc.user_data)
            yield InputRecord(name, self.source, None, content, characters)


def _is_id(value: Any) -> bool:
    return isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))


def _placed_lines(file: TextIO) -> Iterator[tuple[int, int, str]]:
    """Number, offset and text. Of a line over the limit, only enough is kept to show that."""
    number, start, size = 1, 0, MAX_RECORD_CHARACTERS + 2
    while line := file.readline(size):
        yield number, start, line
        number, start = number + 1, start + len(line)
        while len(line) == size and line[-1] not in "\r\n":
            line = file.readline(size)
            start += len(line)


def _numbered_lines(file: TextIO) -> NumberedLines:
    return ((number, line) for number, _, line in _placed_lines(file))
