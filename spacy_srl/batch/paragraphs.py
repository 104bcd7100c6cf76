"""The pieces of a text file of any size, each with its place in the file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, TextIO

from ..text.pieces import MAX_PIECE_CHARACTERS, parts_of
from ..text.settings import DEFAULT_SETTINGS, TextSettings


class Piece(NamedTuple):
    """Text without outer white space. `line` and `column` count from one."""

    text: str
    start_char: int
    line: int
    column: int


def pieces_of(
    file: TextIO, limit: int = MAX_PIECE_CHARACTERS, settings: TextSettings = DEFAULT_SETTINGS
) -> Iterator[Piece]:
    """All but code blocks and the white space between pieces, in at most `limit` characters."""
    offset, line, line_start, follows_return = 0, 1, 0, False
    for text, is_piece in parts_of(file, settings, limit):
        if is_piece:
            yield Piece(text, offset, line, offset - line_start + 1)
        if breaks := text.count("\n") + text.count("\r"):
            # A CRLF is one line break, even where two parts share it.
            line += breaks - text.count("\r\n") - (follows_return and text[0] == "\n")
            line_start = offset + max(text.rfind("\n"), text.rfind("\r")) + 1
        offset += len(text)
        follows_return = text[-1] == "\r"
