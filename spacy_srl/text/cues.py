"""The places where a sentence might end, and the cues that the splitter sees at each.

Training and splitting share this module. It reads characters, not spaCy's tokens, so that a
file can be cut between sentences before any pipeline has seen it.
"""

from __future__ import annotations

import re
from bisect import bisect, bisect_left
from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache
from itertools import accumulate, count
from operator import attrgetter
from typing import NamedTuple

from .normalize import normalize, shorten

_SPACE = r"""\s(?<![(\[]\s)
    (?:(?=\w) | (?!(?<=\ )[.!?,;:)\]]+(?!\S))  # Punctuation that follows a space stays with the
    (?!(?<=[.!?]\ )["'](?!\S))[\s\0]*)         # word before, and so does a quote after a stop.
    """
_GAP = re.compile(f"({_SPACE})", re.VERBOSE)
# Where the space after a stop was left out. Looking for that is slower, and seldom needed.
_MISSING_SPACE = r"(?:(?<=[a-z]{2}[.!?])(?=[A-Z][a-z\ ])|(?<=[.!?]--)(?=\w))"
_HAS_MISSING_SPACE = re.compile(f"[.!?-]{_MISSING_SPACE}")
_ANY_GAP = re.compile(f"({_SPACE}|{_MISSING_SPACE})", re.VERBOSE)
_CORE = re.compile(r"[^\W_](?:.*[^\W_])?")
_QUOTED_COMMA = re.compile(""",["']|["'],""")
_REPEATS = re.compile(r"(.)\1{2,}")
_SHAPES = {
    "letter": "[a-z]",
    "consonants": "[b-df-hj-np-tv-xz]+",
    "lower": "[a-z][a-z'-]*",
    "Letter": "[A-Z]",
    "Consonants": "[A-Z][b-df-hj-np-tv-xz]+",
    "Title": "[A-Z][a-z'-]+",
    "UPPER": "[A-Z'-]+",
    "dotted": r"(?:[a-z]{1,2}\.)+[a-z]",
    "Dotted": r"(?:[A-Z][a-z]?\.)+[A-Z]",
    "number": r"\d{1,2}",
    "clock": r"\d+:[\d:]+",
    "date": r"\d+[/-]\d+[/-]\d+",
    "figure": r"[\d.,]+",
    "address": r".*(?:@|://|www\.|\.[a-z]{3}$).*",
    "camel": "[a-z]+[A-Z].*",
    "Mixed": "[A-Z].*",
    "mixed": ".+",
    "none": "",
}
_SHAPE = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _SHAPES.items()))
_STOP = re.compile(r"\.\.|[.!?]")
_ABBREVIATED_SHAPES = frozenset("letter Letter consonants Consonants dotted Dotted".split())
_SHORT_WORD = 4
_FINITE_TAGS = ("VBD", "VBZ", "VBP", "MD", "+V")
# A capital after one of these is a name, unless punctuation or a line break comes between.
_LEADING_TAGS = frozenset({"DT", "IN", "CC", "TO", "PRP$"})
_WORD_BUCKETS = (1, 2, 3, 4, 5, 7, 10, 15, 25)
_WIDTH_BUCKETS = (-20, -8, 0, 4, 8, 14, 20, 28, 36, 45, 55, 65, 80, 100)
# Which traits are seen of the words around a gap. Word 0 follows it.
_WINDOW = {
    -3: ("tag", "shape", "trail"),
    -2: ("word", "tag", "shape", "trail"),
    -1: ("word", "tag", "shape", "trail", "stop", "lead", "suffix", "habit", "group", "length"),
    0: ("word", "tag", "shape", "trail", "lead", "suffix", "habit", "group"),
    1: ("word", "tag", "shape", "trail", "suffix", "group"),
    2: ("tag", "shape", "trail", "group"),
    3: ("tag", "trail"),
}
_BEFORE, _AFTER = -min(_WINDOW), max(_WINDOW) + 1
_TRAITS_IN_WINDOW = [attrgetter(*names) for names in _WINDOW.values()]
# A line of this many characters may have been wrapped.
FULL_LINE = 50
_LINES_AROUND = 4
# Counts of words and letters stop here.
_FAR = 8
_CACHED_WORDS = 12_000


class Entry(NamedTuple):
    """What the splitter's vocabulary knows of a lower-case word."""

    # Its commonest Penn Treebank tag.
    tag: str = ""
    # How it is written inside sentences: "lower", "mixed" or "name".
    habit: str = ""
    # Such as "title" for "dr" and "speech" for "asked".
    group: str = ""


_UNKNOWN = Entry()


class Traits(NamedTuple):
    """A run of characters between gaps: a word with the punctuation that leads and trails it."""

    word: str = ""
    shape: str = "edge"
    lead: str = ""
    trail: str = ""
    suffix: str = ""
    length: int = 0
    tag: str = ""
    habit: str = ""
    group: str = ""
    is_finite: bool = False
    # The last stop in the trail, or ".." for an ellipsis.
    stop: str = ""
    # Whether a sentence may start here, or end here, with no stop or line break to say so.
    may_open: bool = False
    may_close: bool = False
    is_name: bool = False


_EDGE = Traits()


def split_word(run: str) -> tuple[str, str, str]:
    """A run's leading punctuation, word and trailing punctuation.

    >>> split_word('("U.S.")')
    ('("', 'U.S', '.")')
    """
    text = shorten(run) if run.isascii() and run.isprintable() else normalize(shorten(run))
    text = text.replace(" ", "")
    core = _CORE.search(text)
    return (text[: core.start()], core[0], text[core.end() :]) if core else ("", "", text)


class Cues:
    """Finds the cues in a text, by what `vocabulary` knows of its words."""

    def __init__(self, vocabulary: Mapping[str, Entry]) -> None:
        self.vocabulary = vocabulary
        self.traits = lru_cache(_CACHED_WORDS)(self._traits)

    def at_gaps(self, text: str) -> Iterator[tuple[int, list[Hashable]]]:
        """Each offset at which a sentence might start, with one value for each kind of cue."""
        parts = (_ANY_GAP if _HAS_MISSING_SPACE.search(text) else _GAP).split(text.rstrip())
        words, gaps = list(map(self.traits, parts[::2])), parts[1::2]
        # A candidate is the number of the word after the gap.
        candidates = [
            number
            for number, before, gap, after in zip(count(1), words, gaps, words[1:])
            if before.stop
            or (after.may_open and before.may_close and not (before.is_name and after.is_name))
            or "\n" in gap
        ]
        if not candidates:
            return
        context = _Context(words, gaps, [0, *accumulate(map(len, parts))])
        padded = [_EDGE] * _BEFORE + words + [_EDGE] * _AFTER
        for number in candidates:
            if not context.is_plain_wrap(number):
                cues = context.cues(number)
                window = padded[number : number + _BEFORE + _AFTER]
                for traits_of, word in zip(_TRAITS_IN_WINDOW, window, strict=True):
                    cues += traits_of(word)
                yield context.starts[number], cues

    def _traits(self, run: str) -> Traits:
        is_plain = run.isalpha() and run.isascii()
        lead, core, trail = ("", shorten(run), "") if is_plain else split_word(run)
        word = core.lower()
        tag, habit, group = self.vocabulary.get(word, _UNKNOWN)
        match = _SHAPE.fullmatch(core)
        shape = str(match and match.lastgroup)
        trail = _REPEATS.sub(r"\1\1", trail)[-3:] if len(trail) > 2 else trail
        is_finite = tag.endswith(_FINITE_TAGS) or (word.endswith("ed") and core.islower())
        stops = _STOP.findall(trail) if trail and trail[-1] not in ",;" else ()
        may_open = not core[:1].islower()
        may_close = not _QUOTED_COMMA.search(trail) if trail else tag not in _LEADING_TAGS
        is_name = is_plain and shape == "Title" and habit in ("", "name")
        length = min(len(word), _FAR)
        return Traits(
            *(word, shape, lead[:1], trail, word[-2:], length, tag, habit, group),
            *(is_finite, stops[-1] if stops else "", may_open, may_close, is_name),
        )


class _Context:
    """The cues that come from further off: the clauses and the lines on both sides of a gap."""

    def __init__(self, words: list[Traits], gaps: list[str], offsets: list[int]) -> None:
        self.words, self.gaps = words, gaps
        self.starts, self.ends = offsets[::2], offsets[1::2]
        # How many verbs come before each word.
        self.verbs = [0, *accumulate([word.is_finite for word in words])]
        # The words that follow a stop, and those that start a line, with both ends of the text.
        self.stops = [0, *[n for n, word in enumerate(words[:-1], 1) if word.stop], len(words)]
        self.lines = [0, *[n for n, gap in enumerate(gaps, 1) if "\n" in gap], len(words)]

    def is_plain_wrap(self, number: int) -> bool:
        """Whether a full line with no stop runs into a lower-case word, so that nothing ends."""
        if self.words[number].may_open or self.words[number - 1].stop:
            return False
        first = self.lines[bisect_left(self.lines, number) - 1]
        return self.gaps[number - 1].count("\n") == 1 and self._width(first, number) >= FULL_LINE

    def cues(self, number: int) -> list[Hashable]:
        first = self.stops[bisect_left(self.stops, number) - 1]
        end = self.stops[bisect(self.stops, number)]
        opening, gap = self.words[first], self.gaps[number - 1]
        breaks = min(gap.count("\n"), 2)
        next_verb = bisect(self.verbs, self.verbs[number]) - 1
        return [
            (breaks, bool(gap)),
            self._clause(first, number),
            self._clause(number, end),
            (opening.shape, opening.lead),
            opening.tag,
            self.words[end - 1].trail[:1],
            min(next_verb - number, _FAR) if next_verb < len(self.words) else _FAR,
            self._after_quotation(number),
            self._after_stop(number),
            (first == 0, end == len(self.words)),
            *(self._line_cues(number) if breaks else _NO_LINE_CUES),
        ]

    def _after_quotation(self, number: int) -> tuple[str, bool, bool] | None:
        """Where a quotation has just closed: its stop, and whether its speaker seems to follow."""
        before, following = self.words[number - 1], self.words[number : number + _AFTER]
        if not before.trail.endswith(("'", '"')):
            return None
        verb = next((word for word in following if word.is_finite or word.trail), _EDGE)
        return before.stop, following[0].may_open, verb.group == "speech"

    def _after_stop(self, number: int) -> tuple[str, bool] | None:
        """At a full stop: how much its word looks abbreviated, and whether a capital follows."""
        word = self.words[number - 1]
        if word.trail[-1:] != "." or word.stop != ".":
            return None
        if word.group not in ("", "speech") or word.shape in _ABBREVIATED_SHAPES:
            kind = word.group or word.shape
        else:
            kind = "short" if 0 < word.length <= _SHORT_WORD and not word.tag else "whole"
        return kind, self.words[number].may_open

    def _clause(self, start: int, end: int) -> tuple[int, int]:
        """Roughly how many words, and how many verbs."""
        return bisect(_WORD_BUCKETS, end - start), min(self.verbs[end] - self.verbs[start], 2)

    def _line_cues(self, number: int) -> list[Hashable]:
        line = bisect_left(self.lines, number)
        nearby = self.lines[max(line - _LINES_AROUND, 0) : line + _LINES_AROUND + 1]
        first, end = self.lines[line - 1], self.lines[line + 1]
        width = self._width(first, number)
        # A wrapped line leaves no room for the next word.
        room = max(map(self._width, nearby, nearby[1:])) - width - self._width(number, number + 1)
        wraps = min(sum([not self.words[start].may_open for start in nearby[1:-1]]), 2)
        case = self._case(first, number)
        is_fresh = first == 0 or bool(self.words[first - 1].stop)
        indent, next_indent = self._indent(first or number), self._indent(number)
        return [
            bisect(_WIDTH_BUCKETS, width),
            bisect(_WIDTH_BUCKETS, self._width(number, end)),
            bisect(_WIDTH_BUCKETS, room),
            (wraps, case, room < 0),
            (indent < next_indent, indent > next_indent),
            self._clause(first, number),
            (is_fresh, case),
            (case, self._case(number, end)),
            (*self._clause(number, end), bool(self.words[end - 1].stop)),
        ]

    def _width(self, start: int, end: int) -> int:
        return self.ends[end - 1] - self.starts[start]

    def _indent(self, start: int) -> int:
        return len(self.gaps[start - 1].rpartition("\n")[2])

    def _case(self, start: int, end: int) -> str:
        """How a line is capitalized. Titles leave short words in lower case."""
        shapes = {word.shape for word in self.words[start:end] if word.length > 3}
        if "lower" in shapes:
            return "sentence" if self.words[start].may_open else "lower"
        return "upper" if "UPPER" in shapes and "Title" not in shapes else "title"


_NO_LINE_CUES = [None] * 9
