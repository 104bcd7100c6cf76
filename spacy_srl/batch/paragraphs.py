"""Cutting a text file of any size into paragraphs, and long paragraphs between sentences."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple, TextIO

from ..text.sentences import sentence_starts

MAX_PIECE_CHARACTERS = 20_000

_BLANK_LINE = re.compile(r"(?:\n[^\S\n]*\n|\r[ \t]*\r|\u2029)\s*(?=\S)")
_VISIBLE = re.compile(r"\S")
_STOP = r"([.!?])[\"'”’)\]]*\s+(?=(\S{1,20}))"
# The surest first: a capitalized word before a full stop may be an abbreviation.
_SENTENCE_ENDS = (re.compile(r"(?<!\S)([a-z]{3,})" + _STOP), re.compile(r"(?<![\w.])(\w*)" + _STOP))


class Piece(NamedTuple):
    """Text without outer white space. `line` and `column` count from one."""

    text: str
    start_char: int
    line: int
    column: int


def pieces_of(file: TextIO, limit: int = MAX_PIECE_CHARACTERS) -> Iterator[Piece]:
    """All but the white space between paragraphs, in pieces of at most `limit` characters."""
    buffer, done = "", 0
    origin, line, line_start = 0, 1, 0
    while True:
        if len(buffer) - done <= limit:
            origin += done
            buffer, done = buffer[done:] + file.read(2 * limit), 0
            if not buffer:
                return
        if buffer[done].isspace():
            visible = _VISIBLE.search(buffer, done)
            # The last character may be the first half of a CRLF.
            end = visible.start() if visible else max(len(buffer) - 1, done + 1)
        else:
            text = buffer[done : _piece_end(buffer, done, done + limit)].rstrip()
            yield Piece(text, origin + done, line, origin + done - line_start + 1)
            end = done + len(text)
        breaks = buffer.count("\n", done, end) + buffer.count("\r", done, end)
        if breaks:
            line += breaks - buffer.count("\r\n", done, end + 1)
            line_start = origin + max(buffer.rfind(mark, done, end) for mark in "\r\n") + 1
        done = end


def _piece_end(text: str, start: int, limit: int) -> int:
    for blank in _BLANK_LINE.finditer(text, start, limit):
        # Some text has a blank line after every line, even inside a sentence.
        before = text[max(start, blank.start() - 20) : blank.start()].rstrip()
        if not text[blank.end()].islower() or before.endswith((".", "!", "?")):
            return blank.start()
    if len(text) <= limit:
        return len(text)
    for pattern in _SENTENCE_ENDS:
        for stop in reversed(list(pattern.finditer(text, start, limit))):
            words = [stop[1] or "_", stop[2], stop[3]]
            is_initial = len(stop[1]) == 1 and stop[1].isalpha()
            is_quoted = text[stop.end(2)] in "\"'”’)]" and stop[3][0].islower()
            if (
                not is_initial
                and not is_quoted
                and 2 in sentence_starts(words, [False, True, True])
            ):
                return stop.end()
    cuts = (text.rfind(mark, start, limit) for mark in "\n\r \t")
    return next((cut for cut in cuts if cut > start), limit)
