"""Where the sentences of a piece lie. Every reader of raw text asks this module."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from .markers import Marker, find_markers
from .markup import BREAK, HIDDEN, hide_marks
from .splitter import bundled_splitter
from .stems import MAX_STEM_CHARACTERS, item_length, stem_length

Range = tuple[int, int]

_BREAK_OF_SETTING = {
    "auto": re.compile(rf"{BREAK}|\n[^\S\n]*\n"),
    "split": re.compile(f"[{BREAK}\n]"),
    "ignore": re.compile(BREAK),
}
_VISIBLE = re.compile(r"[^\s\0](?:.*[^\s\0])?", re.DOTALL)
_STOPPED = re.compile(r"[.!?][\"'”’)\]*_\s\0]*$")
_LOOK_AROUND = 20


class Segment(NamedTuple):
    """The characters of a sentence, or of a list item that continues one.

    Args:
        stem: The ranges that the model reads before these characters.
        is_set_off: The layout shows its start, and not punctuation alone.
        goes_on: It is part of the same sentence as the segment before, or as its stem.
    """

    start: int
    end: int
    is_set_off: bool
    stem: tuple[Range, ...] = ()
    goes_on: bool = False


class SplitText(NamedTuple):
    """A text as it is to be read.

    Args:
        visible: The text at the same length, with marks and list markers hidden.
        openings: Where each sentence starts, with its marker and the marks that open it.
        code: Each piece of inline code.
    """

    visible: str
    segments: list[Segment]
    openings: list[int]
    code: list[Range]


def read_piece(text: str, line_breaks: str = "auto") -> SplitText:
    """Find the sentences of a text that holds no block of code.

    >>> text = "Bees\\nDr. Ito keeps them. They sting."
    >>> [text[start:end] for start, end, *_ in read_piece(text).segments]
    ['Bees', 'Dr. Ito keeps them.', 'They sting.']
    """
    visible, code = hide_marks(text)
    if line_breaks == "ignore":
        visible = visible.replace("\n", " ")
    markers = find_markers(visible)
    if markers:
        visible = _without(markers, visible)
    items = {marker.start: marker for marker in markers if not marker.is_run_in}
    if line_breaks == "split":
        items = {}
    edges = sorted({0, *_breaks(visible, line_breaks), *items, len(text)})
    segments: list[Segment] = []
    openings = []
    lists = _Lists(visible, segments)
    for start, end in pairwise(edges):
        block = _VISIBLE.search(visible, start, end)
        if not block:
            continue
        first, *others = _split(block, line_breaks)
        first = lists.continued(first, items.get(start))
        if not first.goes_on:
            openings.append(_opening(text, segments[-1].end if segments else 0, first.start))
        openings += [_opening(text, a.end, b.start) for a, b in pairwise([first, *others])]
        segments += [first, *others]
    return SplitText(visible, lists.finished(), openings, code)


def sentence_starts(words: Sequence[str], spaces: Sequence[bool]) -> list[int]:
    """The position of each sentence's first word, in a text that is already cut into words.

    >>> sentence_starts('" Why ? " he asked . Nobody knew'.split(), [True] * 9)
    [0, 7]
    """
    typed = [word + " " * space for word, space in zip(words, spaces, strict=True)]
    offsets = [0, *accumulate(map(len, typed))]
    openings = read_piece("".join(typed)).openings
    return sorted({0, *(bisect_left(offsets, at) for at in openings)} - {len(words)})


def may_run_on(before: str, after: str) -> bool:
    """Whether a sentence may cross the blank line between two texts.

    Some text has a blank line after every line. Where this allows it, the splitter decides.
    """
    return after.lstrip()[:1].islower() and not _STOPPED.search(before.rstrip()[-_LOOK_AROUND:])


def _without(markers: list[Marker], text: str) -> str:
    kept = zip(
        [0, *(m.end for m in markers)], [*(m.start for m in markers), len(text)], strict=True
    )
    blanks = [HIDDEN * (marker.end - marker.start) for marker in markers] + [""]
    return "".join(
        text[start:end] + blank for (start, end), blank in zip(kept, blanks, strict=True)
    )


def _breaks(text: str, line_breaks: str) -> Iterator[int]:
    for gap in _BREAK_OF_SETTING[line_breaks].finditer(text):
        start, end = gap.span()
        is_blank_line = len(gap[0]) > 1
        before, after = text[max(start - _LOOK_AROUND, 0) : start], text[end : end + _LOOK_AROUND]
        if not (is_blank_line and may_run_on(before, after)):
            yield start


def _split(block: re.Match[str], line_breaks: str) -> list[Segment]:
    text, origin = block[0], block.start()
    starts = [] if line_breaks == "split" else bundled_splitter().starts(text)
    segments, is_set_off = [], True
    for start, following in pairwise([0, *starts, len(text)]):
        end = start + len(text[start:following].rstrip(f" \t\n{HIDDEN}"))
        segments.append(Segment(origin + start, origin + end, is_set_off))
        is_set_off = "\n" in text[end:following]
    return segments


def _opening(text: str, previous_end: int, start: int) -> int:
    """Marks between two sentences go with the second, from the last line break or first space."""
    gap = text[previous_end:start].replace("\r", "\n")
    if not previous_end:
        return start - len(gap.lstrip())
    _, line_break, last_line = gap.rpartition("\n")
    return start - len((last_line if line_break else gap.partition(" ")[2]).lstrip())


class _Level(NamedTuple):
    style: str
    stem: tuple[Range, ...]


class _Lists:
    """Follows nested lists through a piece, and gives their items their stems."""

    def __init__(self, text: str, segments: list[Segment]) -> None:
        self._text, self._stretches = text, segments
        self._levels: list[_Level] = []
        # The segments that are only read together with their items.
        self._stems: set[int] = set()

    def continued(self, segment: Segment, marker: Marker | None) -> Segment:
        """A block's first segment, with its stem if it has one."""
        if marker is None or not self._stretches:
            self._levels = [] if marker is None else [_Level(marker.style, ())]
            return segment
        previous = self._stretches[-1]
        styles = [level.style for level in self._levels]
        starts_anew = marker.number == 1 and self._text[previous.end - 1] == ":"
        if marker.style in styles and not starts_anew:
            while self._levels[-1].style != marker.style:
                self._levels.pop()
            goes_on = bool(previous.stem)
        else:
            self._levels.append(_Level(marker.style, self._stem(previous, segment)))
            goes_on = True
        stem = self._levels[-1].stem
        return segment._replace(stem=stem, goes_on=goes_on) if stem else segment

    def finished(self) -> list[Segment]:
        """The segments that the model reads: no stem by itself, and no item's "; and"."""
        if not self._stems:
            return self._stretches
        return [
            each._replace(end=each.start + item_length(self._text[each.start : each.end]))
            if each.stem
            else each
            for each in self._stretches
            if each.start not in self._stems
        ]

    def _stem(self, sentence: Segment, item: Segment) -> tuple[Range, ...]:
        length = stem_length(self._text[sentence.start : sentence.end], self._text[item.start])
        stem = (*sentence.stem, (sentence.start, sentence.start + length))
        if not length or sum(end - start for start, end in stem) > MAX_STEM_CHARACTERS:
            return ()
        self._stems.add(sentence.start)
        return stem
