"""The bullets, numbers and letters that open the items of a list."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .cues import FULL_LINE
from .markup import BREAK, HIDDEN
from .splitter import bundled_splitter
from .stems import stem_length

# A 0 before a hidden character stands for inline code.
_LABEL = r"(?!0\0)\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5}"
_MARKER = rf"""(?P<bullet>[-*+•‣◦▪▫■□●○·–—➢➤►✓✔\uf0b7\uf0a7](?:\ \[[ xX]\])?)
    | \(?(?P<label>{_LABEL})\0*[.)]\)? | \[(?P<boxed>{_LABEL})\]
    | (?P<section>\d{{1,2}}(?:\.\d{{1,2}}){{1,4}})\.?"""
# A marker is followed by white space, unless it is a bullet that can be nothing else.
_ITEM_START = rf"(?:{_MARKER})(?:\0*\s|(?<=[•‣◦▪●])|(?<=[-*)])(?=[A-Z][a-z]))[\s\0]*(?=[^\s\0])"
STARTS_WITH_MARKER = re.compile(rf"[ \t\0>]*{_ITEM_START}", re.VERBOSE)
_CANDIDATE = re.compile(rf"(?<![^\s\0]){_ITEM_START}", re.VERBOSE)
# A quick test for markers after the first word.
_MAY_HAVE_MARKER = re.compile(rf"[\n{BREAK})]|[.:;!?,]\s+(?:\[|\w{{1,5}}\.)")
_SEMICOLON_LINES = re.compile(r": *\n\s*((?:\S.*;(?: and| or)? *\n\s*)+)")
_LINE_GAP = re.compile(r"\n\s*")
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()
_REFERENCE = re.compile(
    r"\b(?:(?:sub-?)?(?:section|clause|paragraph)|article|item|step|figure|table|equation|chapter"
    r"|page|part|rule|version|one|two)s?$",
    re.IGNORECASE,
)
_ONLY_CONJUNCTION = re.compile(r"\W*(?:and|or|to|through|and/or)?\W*")
_ITEM_END = re.compile(r"(?:[.:;!?,—][\"'”’)]?|[;,] (?:and|or))$")
# In characters: enough for a line, and for a word or two.
_LOOK_AROUND = 200
_WORD_CHARACTERS = 20


@dataclass
class Marker:
    """A marker, from `start` to where its item's text starts.

    Args:
        style: The same for all the items of one list, such as "(a)" or "1.".
        number: Its place in that list, from 1, or 0 for a bullet.
        is_run_in: Its list is just a part of a sentence, as in "both (a) cats and (b) dogs".
        is_sure: It can be nothing but a marker.
    """

    start: int
    end: int
    style: str
    number: int
    is_run_in: bool
    is_sure: bool


class _Place(NamedTuple):
    """Where something like a marker stands.

    Args:
        before: The text before it on its line or, if it opens the line, the line before.
        following: The start of its item.
    """

    before: str
    following: str
    opens_line: bool
    indent: int

    @property
    def is_after_punctuation(self) -> bool:
        return not self.before or bool(_ITEM_END.search(self.before[-_WORD_CHARACTERS:]))

    @property
    def is_apart(self) -> bool:
        """It opens a line, and no wrap can have put it there."""
        return self.opens_line and (self.is_after_punctuation or len(self.before) < FULL_LINE)

    @property
    def is_after_reference(self) -> bool:
        """It is the number in "see section (2)"."""
        return not self.is_apart and bool(_REFERENCE.search(self.before[-_WORD_CHARACTERS:]))


def find_markers(text: str) -> list[Marker]:
    """The markers in a text whose marks are hidden.

    Most could also be something else: an initial, a dash, or a number that a wrap has put first
    on its line. What comes before them decides, and whether they count upwards.
    """
    if not _MAY_HAVE_MARKER.search(text) and not STARTS_WITH_MARKER.match(text):
        return []
    markers: list[Marker] = []
    latest: dict[str, Marker] = {}
    for match in _CANDIDATE.finditer(text):
        place = _place_of(match)
        marker = _marker(match, place, latest)
        if marker is None:
            continue
        previous = latest.get(marker.style)
        if previous and _follows(marker, previous, text):
            marker.is_sure = previous.is_sure = True
            marker.is_run_in = previous.is_run_in
        elif marker.number > 1 and not place.opens_line:
            continue
        latest[marker.style] = marker
        markers.append(marker)
    bullets = Counter(each.style for each in markers if not each.number)
    markers = [each for each in markers if each.is_sure or bullets[each.style] > 1]
    return markers or list(_missing_markers(text))


def _missing_markers(text: str) -> Iterator[Marker]:
    """Empty markers for a list that lost its own, where a stem and semicolons still show it."""
    for lines in _SEMICOLON_LINES.finditer(text):
        stem = text[max(lines.start() - _LOOK_AROUND, 0) : lines.start() + 1]
        if stem_length(stem, lines[1]):
            for gap in _LINE_GAP.finditer(text, *lines.span()):
                yield Marker(gap.end(), gap.end(), "", 0, is_run_in=False, is_sure=True)


def _place_of(match: re.Match[str]) -> _Place:
    text, (start, end) = match.string, match.span()
    lead = text[max(start - _LOOK_AROUND, 0) : start].rpartition(BREAK)[2]
    before = lead.rstrip(f" \t{HIDDEN}")
    opens_line = not before or before.endswith("\n")
    line = before.removesuffix("\n").rpartition("\n")[2].replace(HIDDEN, "").strip()
    return _Place(line, text[end : end + _LOOK_AROUND], opens_line, len(lead) - len(before))


def _marker(match: re.Match[str], place: _Place, latest: dict[str, Marker]) -> Marker | None:
    mark, label = match[0].replace(HIDDEN, "").strip(), match["label"] or match["boxed"]
    may_be_inline = mark.endswith(")") or (match["label"] and place.is_after_punctuation)
    if not (place.opens_line or may_be_inline) or place.is_after_reference:
        return None
    is_lower = place.following[0].islower()
    if match["bullet"]:
        style, number = f"{mark[0]}{place.indent // 2}", 0
        is_sure = place.is_apart or mark not in "-–—" or not is_lower
    elif match["section"]:
        parent, _, last = match["section"].rpartition(".")
        style, number = f"{parent}.1", max(int(last), 1)
        # Or else it is a quantity, as in "1.5 million".
        is_sure = place.is_apart and (not is_lower or "." in parent)
    else:
        style, number = _style_and_number(label, mark, latest)
        is_initial = (
            label.isalpha() and mark == f"{label[0]}." and _is_initial(mark, place.following)
        )
        if is_initial and not place.opens_line:
            return None
        is_sure = place.is_apart and not is_initial
    return Marker(*match.span(), style, number, _is_run_in(style, place), is_sure)


def _is_run_in(style: str, place: _Place) -> bool:
    """Whether a list that starts here leaves its sentence whole."""
    is_lower = place.following[0].islower()
    if place.opens_line and (place.is_apart or not is_lower or not style.endswith(")")):
        return False
    if place.before.endswith((":", "—")):
        return is_lower and not stem_length(place.before, place.following)
    return not place.before.endswith((".", "!", "?"))


def _style_and_number(label: str, mark: str, latest: dict[str, Marker]) -> tuple[str, int]:
    if label.isdigit():
        return mark.replace(label, "1"), int(label)
    letters, numerals = (mark.replace(label, c.upper() if label.isupper() else c) for c in "ai")
    place = ord(label[0].lower()) - ord("a") + 1
    follows_letter = len(label) == 1 and letters in latest and latest[letters].number == place - 1
    if label.lower() in _ROMAN and not follows_letter:
        return numerals, _ROMAN.index(label.lower()) + 1
    return letters, place


def _is_initial(mark: str, following: str) -> bool:
    """Whether a letter and its stop belong to the next word, as in "J. Smith" and "E. coli"."""
    first, second = map(bundled_splitter().cues.traits, [*following.split(maxsplit=2), "", ""][:2])
    if mark.islower():
        return mark in ("v.", "p.", "c.")
    is_common = first.tag and first.tag != "NNP" and not first.trail.startswith(".")
    return first.shape.islower() or not (is_common or second.tag in ("DT", "PRP$"))


def _follows(marker: Marker, previous: Marker, text: str) -> bool:
    if not marker.number or marker.number != previous.number + 1:
        return False
    return not _ONLY_CONJUNCTION.fullmatch(text, previous.end, marker.start)
