"""Bytes as text, in the encodings that people save files in."""

from __future__ import annotations

import codecs
import io
import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, TextIO

from ..errors import SrlError

NOT_TEXT = "not UTF-8, UTF-16 or Windows-1252 text"
# What `errors="surrogateescape"` leaves of bytes that could not be decoded.
UNDECODED = re.compile("[\ud800-\udfff]")

_BLOCK_BYTES = 1 << 16
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_UTF8_CONTINUATION, _MAX_CONTINUATIONS = range(0x80, 0xC0), 3
# charset-normalizer's measure of mess would refuse real English, such as "£5 – €6".
_MAX_CHAOS = math.inf
_MARK_UNDECODED = "spacy_srl.undecoded"
codecs.register_error(_MARK_UNDECODED, lambda error: ("\udcff", error.end))  # type: ignore[attr-defined]


def open_text(
    file: Any, encoding: str | None = None, *, errors: str = "strict", newline: str | None = None
) -> TextIO:
    """A buffered binary file or pipe as text, in flat memory. Closing it leaves `file` open.

    Args:
        encoding: By default UTF-8, UTF-16 with a byte-order mark, or Windows-1252.
        errors, newline: As for `open`.
    """
    check_encoding(encoding)
    stream = io.BufferedReader(_Stream(_as_utf8(file, encoding)))
    return io.TextIOWrapper(stream, "utf-8-sig", errors, newline)


def check_encoding(encoding: str | None) -> None:
    """Refuse a name that is not that of a text encoding."""
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, UnicodeError):
        raise SrlError(f"unknown encoding {encoding!r}: give one such as cp1250") from None


def _as_utf8(file: Any, encoding: str | None) -> Iterator[bytes]:
    """The file in UTF-8, in which what could not be decoded is invalid still."""
    blocks = _blocks(file)
    first = next(blocks, b"")
    blocks = chain([first], blocks)
    if encoding is None and first.startswith(_UTF16_MARKS):
        encoding = "utf-16"
    if encoding is None:
        yield from map(_mended, blocks)
        return
    try:
        for text in codecs.iterdecode(blocks, encoding, _MARK_UNDECODED):
            yield text.encode(errors="surrogateescape")
    except UnicodeError:
        # UTF-16 and UTF-32 refuse a file without a byte-order mark.
        yield b"\xff"


def _blocks(file: Any) -> Iterator[bytes]:
    """What has arrived, up to the end of a line or, in a very long one, of a character."""
    while block := file.read1(_BLOCK_BYTES):
        if not block.endswith(b"\n"):
            block += file.readline(_BLOCK_BYTES)
        if not block.endswith(b"\n"):
            for _ in range(_MAX_CONTINUATIONS):
                if (ahead := file.peek(1)) and ahead[0] in _UTF8_CONTINUATION:
                    block += file.read(1)
        yield block


def _mended(block: bytes) -> bytes:
    """Judged by the line, since files in two encodings are often joined into one."""
    if _is_utf8(block):
        return block
    from charset_normalizer import from_bytes

    lines = block.splitlines(keepends=True)
    others = b"".join(line for line in lines if not _is_utf8(line))
    match = from_bytes(others, cp_isolation=["cp1252"], threshold=_MAX_CHAOS).best()
    if match is None:
        return block
    return b"".join(
        line if _is_utf8(line) else line.decode(match.encoding).encode() for line in lines
    )


def _is_utf8(content: bytes) -> bool:
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return True


class _Stream(io.RawIOBase):
    """Blocks of bytes as a file."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks = filter(None, blocks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._blocks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size
