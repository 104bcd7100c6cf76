"""The bullets, numbers and letters that open the items of a list."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass

from .cues import FULL_LINE
from .markup import BREAK, HIDDEN
from .splitter import bundled_splitter
from .stems import stem_length

_LABEL = r"\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5}"
_MARKER = rf"""(?P<bullet>[-*+•‣◦▪▫■□●○·–—➢➤►✓✔\uf0b7\uf0a7](?:\ \[[ xX]\])?)
    | \(?(?P<label>{_LABEL})\0*[.)]\)? | \[(?P<boxed>{_LABEL})\]
    | (?P<section>\d{{1,2}}(?:\.\d{{1,2}}){{1,4}})\.?"""
# A marker is followed by white space, unless it is a bullet that can be nothing else.
_ITEM_START = rf"(?:{_MARKER})(?:\0*\s|(?<=[•‣◦▪●])|(?<=[-*)])(?=[A-Z][a-z]))[\s\0]*(?=[^\s\0])"
STARTS_WITH_MARKER = re.compile(rf"[ \t\0>]*{_ITEM_START}", re.VERBOSE)
_CANDIDATE = re.compile(rf"(?<![^\s\0]){_ITEM_START}", re.VERBOSE)
# A quick test for markers after the first word.
_MAY_HAVE_MARKER = re.compile(rf"[\n{BREAK})]|[.:;!?,]\s+(?:\[|\w{{1,5}}\.)")
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()
_REFERENCE = re.compile(
    r"\b(?:(?:sub-?)?(?:section|clause|paragraph)|article|item|step|figure|table|equation|chapter"
    r"|page|part|rule|version|one|two)s?$",
    re.IGNORECASE,
)
_ONLY_CONJUNCTION = re.compile(r"\W*(?:and|or|to|through|and/or)?\W*")
_ITEM_END = re.compile(r"(?:[.:;!?,—][\"'”’)]?|[;,] (?:and|or))$")
_LOOK_BACK = 200
_SPACE = f" \t{HIDDEN}"


@dataclass
class Marker:
    """A marker, from `start` to where its item's text starts.

    Args:
        style: The same for all the items of one list, such as "(a)" or "1.".
        number: Its place in that list, from 1, or 0 for a bullet.
        is_run_in: Its list is just a part of a sentence, as in "both (a) cats and (b) dogs".
    """

    start: int
    end: int
    style: str
    number: int
    is_run_in: bool = False


@dataclass
class _Candidate(Marker):
    before: str = ""
    opens_line: bool = False
    is_sure: bool = False


def find_markers(text: str) -> list[Marker]:
    """The markers in a text whose marks are hidden.

    Most could also be something else: an initial, a dash, or a number that a wrap has put first
    on its line. What comes before them decides, and whether they count upwards.
    """
    if not _MAY_HAVE_MARKER.search(text) and not STARTS_WITH_MARKER.match(text):
        return []
    candidates: list[_Candidate] = []
    latest: dict[str, _Candidate] = {}
    for match in _CANDIDATE.finditer(text):
        candidate = _candidate(match, latest)
        if candidate is None:
            continue
        previous = latest.get(candidate.style)
        if previous and _follows(candidate, previous, text):
            candidate.is_sure = previous.is_sure = True
            candidate.is_run_in = previous.is_run_in
        elif candidate.number > 1 and not candidate.opens_line:
            continue
        latest[candidate.style] = candidate
        candidates.append(candidate)
    bullets = Counter(each.style for each in candidates if not each.number)
    return [each for each in candidates if each.is_sure or bullets[each.style] > 1]


def _candidate(match: re.Match[str], latest: dict[str, _Candidate]) -> _Candidate | None:
    text, start = match.string, match.start()
    lead = text[max(start - _LOOK_BACK, 0) : start]
    before = lead.rstrip(_SPACE)
    opens_line = not before or before[-1] in ("\n", BREAK)
    indent = len(lead) - len(before)
    if opens_line:
        before = before[:-1].rpartition("\n")[2].rpartition(BREAK)[2] if before[-1:] == "\n" else ""
    before = before.replace(HIDDEN, "").strip()
    following = text[match.end() : match.end() + _LOOK_BACK]
    mark = match[0].replace(HIDDEN, "").strip()
    is_closed = not before or bool(_ITEM_END.search(before[-8:]))
    is_bracketed = mark.endswith(")")
    if not opens_line and not (is_bracketed or (is_closed and match["label"])):
        return None
    if not (is_closed or opens_line and len(before) < FULL_LINE) and _REFERENCE.search(
        before[-20:]
    ):
        return None
    is_sure = opens_line and (is_closed or len(before) < FULL_LINE)
    if match["bullet"]:
        style, number = f"{mark[0]}{indent // 2}", 0
        is_sure = is_sure or mark not in "-–—" or not following[0].islower()
    elif match["section"]:
        # Or else it is a quantity, as in "1.5 million".
        is_sure = is_sure and (not following[0].islower() or mark.count(".") > 1)
        style, _, last = match["section"].rpartition(".")
        style, number = f"{style}.1", int(last)
    else:
        style, number = _style_and_number(match["label"] or match["boxed"], mark, latest)
        if style in ("A.", "I.", "a.", "i.") and len(mark) == 2 and _is_initial(mark, following):
            if not opens_line:
                return None
            is_sure = False
    is_mid_sentence = not opens_line or not is_sure and following[0].islower() and is_bracketed
    starts_sentence = before.endswith((".", "!", "?")) or (is_closed and not following[0].islower())
    starts_sentence = starts_sentence or (style == "1)" and not is_closed)
    has_stem = before.endswith((":", "—")) and stem_length(before, following) > 0
    is_run_in = is_mid_sentence and not (starts_sentence and before[-1:] != ",") and not has_stem
    return _Candidate(start, match.end(), style, number, is_run_in, before, opens_line, is_sure)


def _style_and_number(label: str, mark: str, latest: dict[str, _Candidate]) -> tuple[str, int]:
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


def _follows(candidate: _Candidate, previous: _Candidate, text: str) -> bool:
    if not candidate.number or candidate.number != previous.number + 1:
        return False
    return not _ONLY_CONJUNCTION.fullmatch(text, previous.end, candidate.start)
