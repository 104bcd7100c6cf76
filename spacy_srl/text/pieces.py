"""Cutting a text of any size into pieces, each of which can be read without the others.

The component and the command line both read a text piece by piece, and so agree.
"""

from __future__ import annotations

import io
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple, TextIO

from .code_blocks import mark_code
from .markers import STARTS_WITH_MARKER
from .sentences import Segment, SplitText, may_run_on, read_piece
from .settings import DEFAULT_SETTINGS, TextSettings
from .stems import MAX_STEM_CHARACTERS, stem_length

MAX_PIECE_CHARACTERS = 20_000
# A long paragraph is cut at a sentence that starts this near to the limit, if it has one.
_CUT_REACH = 2_000
_LOOK_AROUND = 200


class Part(NamedTuple):
    """A piece, without outer white space; or else white space or code between pieces."""

    text: str
    is_piece: bool


def parts_of(
    file: TextIO, settings: TextSettings = DEFAULT_SETTINGS, limit: int = MAX_PIECE_CHARACTERS
) -> Iterator[Part]:
    """The whole file, in order. Open it with `newline=""`.

    A piece is a paragraph, or several that a sentence or a list with a stem runs through.
    One of more than `limit` characters is cut between sentences.
    """
    held, is_line_start, follows_blank, has_stem = "", True, False, False
    for line, is_code in mark_code(iter(partial(file.readline, limit), ""), settings.markdown):
        is_blank = line.isspace()
        ends_piece = is_code
        if follows_blank and not is_blank and not is_code and held:
            marker = STARTS_WITH_MARKER.match(line)
            has_stem = bool(marker and (has_stem or _has_stem(held, line[marker.end() :])))
            ends_piece = not has_stem and not _runs_on(held, line, settings)
        if ends_piece:
            yield from _trimmed(held)
            held, has_stem = "", False
        if is_code or (is_blank and not held):
            yield Part(line, False)
        else:
            held += line
        follows_blank = is_blank and (is_line_start or follows_blank)
        is_line_start = line[-1] in "\r\n"
        while len(held) > limit:
            cut = _cut(held, limit, settings)
            yield from _trimmed(held[:cut])
            held = held[cut:]
    yield from _trimmed(held)


def read_text(text: str, settings: TextSettings = DEFAULT_SETTINGS) -> SplitText:
    """The sentences of a whole text. Each block of code opens a sentence, and is not visible."""
    is_one_line = len(text) <= MAX_PIECE_CHARACTERS and text.isprintable()
    if is_one_line and not settings.markdown:
        return read_piece(text, settings.line_breaks)
    visible, segments, openings, code = [], [], [], []
    origin = 0
    parts = parts_of(io.StringIO(text, newline=""), settings)
    # Two pieces touch only where a word of many thousand characters was cut.
    for is_piece, touching in groupby(parts, attrgetter("is_piece")):
        part = "".join(each.text for each in touching)
        if is_piece:
            split = read_piece(part, settings.line_breaks)
            visible.append(split.visible)
            segments += [_shifted(segment, origin) for segment in split.segments]
            openings += [origin + at for at in split.openings]
            code += [(origin + start, origin + end) for start, end in split.code]
        else:
            visible.append(" " * len(part))
            if not part.isspace():
                openings.append(origin + len(part) - len(part.lstrip()))
        origin += len(part)
    return SplitText("".join(visible), segments, openings, code)


def _shifted(segment: Segment, by: int) -> Segment:
    start, end, is_set_off, stem, goes_on = segment
    stem = stem and tuple((first + by, last + by) for first, last in stem)
    return Segment(start + by, end + by, is_set_off, stem, goes_on)


def _trimmed(text: str) -> Iterator[Part]:
    piece = text.strip()
    before, _, after = text.partition(piece) if piece else (text, "", "")
    parts = Part(before, False), Part(piece, True), Part(after, False)
    return (part for part in parts if part.text)


def _has_stem(held: str, item: str) -> bool:
    """Whether a list item after these paragraphs may continue a sentence of theirs."""
    ending = held.rstrip()[-MAX_STEM_CHARACTERS:].rstrip("*_")
    if stem_length(ending, item):
        return True
    return any(each.stem for each in read_piece(held).segments)


def _runs_on(held: str, line: str, settings: TextSettings) -> bool:
    if settings.line_breaks != "ignore":
        return settings.line_breaks == "auto" and may_run_on(held, line)
    before = held.rstrip()[-_LOOK_AROUND:] + " "
    return len(before) not in read_piece(before + line.strip()[:_LOOK_AROUND], "ignore").openings


def _cut(text: str, limit: int, settings: TextSettings) -> int:
    """Where to end a piece that is too long: at a sentence, or failing that at white space."""
    for start in (max(limit - _CUT_REACH, 0), 0):
        near = read_piece(text[start : limit + _LOOK_AROUND], settings.line_breaks)
        openings = [start + at for at in near.openings[1:] if start + at <= limit]
        if cuts := [at for at in openings if text[at - 1].isspace()]:
            return cuts[-1]
    spaces = (text.rfind(mark, 0, limit) for mark in "\n\r \t")
    return next((at for at in spaces if at > max(limit - _CUT_REACH, 0)), limit)
