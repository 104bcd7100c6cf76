"""The records of one file. A bad record is yielded as its fault, and reading goes on."""

from __future__ import annotations

import io
import math
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO, TextIO

from ..corpus.jsonl import decode_record
from ..corpus.sources import NumberedLines
from ..errors import InputError, Malformed, SrlError, quoted
from .csv_input import find_header, rows_of
from .messages import MAX_RECORD_CHARACTERS, TOO_LONG, Record
from .paragraphs import pieces_of

Items = Iterator[Record | InputError]

# Bytes that aren't UTF-8 are read as these, so that only their own record is lost.
_UNDECODED = re.compile("[\ud800-\udfff]")
_NOT_UTF8 = "not UTF-8 text; save it as UTF-8"


@dataclass(frozen=True)
class Reader:
    """Reads the file named `source`. The two columns are fields in JSON Lines."""

    source: str
    column: str | None = None
    id_column: str | None = None

    def read(self, file: BinaryIO, format: str, start: bytes) -> Items:
        """`start` is the file's first few bytes."""
        if format == "docbin":
            yield from self._docbin(file)
            return
        # A stray NUL is only an invisible character; many mean UTF-16 or a binary file.
        if start.count(b"\0") > max(len(start) // 8, 1):
            raise Malformed(_NOT_UTF8)
        text = io.TextIOWrapper(file, "utf-8-sig", "surrogateescape", newline="")
        readers = {"text": self._text, "lines": self._lines, "jsonl": self._jsonl, "csv": self._csv}
        try:
            yield from readers[format](text)
        finally:
            text.detach()

    @property
    def _text_columns(self) -> tuple[str, ...]:
        return (self.column,) if self.column else ("text", "sentence")

    def _record(self, line: int, text: str, id: Any = None, start: int = 0) -> Record | InputError:
        if len(text) > MAX_RECORD_CHARACTERS:
            return InputError(self.source, line, TOO_LONG)
        if bad := _UNDECODED.search(text):
            return InputError(self.source, line + text.count("\n", 0, bad.start()), _NOT_UTF8)
        if isinstance(id, str) and _UNDECODED.search(id):
            return InputError(self.source, line, _NOT_UTF8)
        id = f"{self.source}:{line}" if id in (None, "") else id
        return Record(id, self.source, line, text, len(text), start)

    def _text(self, file: TextIO) -> Items:
        last_line = 0
        for text, start, line, column in pieces_of(file):
            id = f"{self.source}:{line}:{column}" if line == last_line else None
            last_line = line
            yield self._record(line, text, id, start)

    def _lines(self, file: TextIO) -> Items:
        for number, start, line in _placed_lines(file):
            if line.strip():
                yield self._record(number, line.rstrip("\r\n"), start=start)

    def _jsonl(self, file: TextIO) -> Items:
        for number, line in _numbered_lines(file):
            # Files that were joined with `cat` keep their byte-order marks.
            line = line.lstrip("\ufeff")
            if number == 1 and (line.strip() in ("[", "{") or line.startswith("[{")):
                raise Malformed("is JSON, not JSON Lines: write one whole {...} a line")
            try:
                if len(line) > MAX_RECORD_CHARACTERS:
                    raise Malformed(TOO_LONG)
                if line.strip():
                    yield self._record(number, *self._fields(decode_record(line)))
            except Malformed as fault:
                yield InputError(self.source, number, str(fault))

    def _fields(self, record: dict[str, Any]) -> tuple[str, Any]:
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
        id = record.get(self.id_column or "id")
        if not _is_id(id) and id is not None:
            raise Malformed(f"the id must be a string or a number, not {quoted(id)}")
        return record[name], id

    def _csv(self, file: TextIO) -> Items:
        lines = _numbered_lines(file)
        header = find_header(lines, self._text_columns)
        text = next(i for i in map(header.position, self._text_columns) if i is not None)
        id = header.position(self.id_column or "id")
        if id is None and self.id_column:
            raise Malformed(f"has no column {quoted(self.id_column)}, only {quoted(header.names)}")
        for number, cells in rows_of(lines, header):
            if isinstance(cells, Malformed):
                yield InputError(self.source, number, str(cells))
            elif len(cells) <= max(text, id or 0):
                cause = f"has only {len(cells)} of {len(header.names)} cells"
                yield InputError(self.source, number, cause)
            else:
                yield self._record(number, cells[text], None if id is None else cells[id].strip())

    def _docbin(self, file: BinaryIO) -> Items:
        from spacy.tokens import DocBin
        from spacy.vocab import Vocab

        from ..corpus.docbin import check_size

        content = file.read()
        try:
            check_size(content)
            for number, doc in enumerate(DocBin().from_bytes(content).get_docs(Vocab()), 1):
                id = doc.user_data.get(self.id_column or "id")
                name: Any = id if _is_id(id) else f"{self.source}:{number}"
                characters = doc[-1].idx + len(doc[-1]) if len(doc) else 0
                yield Record(name, self.source, None, doc.to_bytes(), characters)
        except SrlError as error:
            raise Malformed(str(error)) from None
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, zlib.error):
            raise Malformed("not a DocBin, or a damaged one") from None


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
