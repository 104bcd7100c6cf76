"""The layout that gives the text once, and shows a predicate's roles in place.

Frames that share words form a group, in which each has a number. Every role is in the markup
from the start, and one CSS rule a number lights up those of the chosen predicate. Labels and
notes are `hidden` until then, so they stay out of the text even without the style sheet.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import NamedTuple

from spacy.tokens import Span

from ..doc.context import sentence_around
from ..frames import Frame, FrameData, FrameFilter
from ..labels import extent
from ..rolesets.descriptions import describe_role, describe_roleset, verbnet_role
from .colours import colour_attributes
from .placement import label_shifts
from .subjects import Subject

# Jupyter's sanitizer drops this attribute if it has no value.
_HIDDEN = 'hidden="hidden"'
HINT = f'<div class="srl-hint" {_HIDDEN}>Hover over, tap or tab to a marked word.</div>\n'

# One frame of a group shows at a time. The keyboard's goes first, since the mouse may be resting
# on another; then the one under the mouse; then the one that was clicked or tapped.
_RULE = (
    ".srl-group:has(.srl-p{0}:focus-visible) .srl-f{0},"
    ".srl-group:has(.srl-p{0}:hover):not(:has(:focus-visible)) .srl-f{0},"
    ".srl-group:has(.srl-p{0}:focus):not(:has(.srl-predicate:hover)) .srl-f{0}"
    "{{--on:1;--display:block;--position:relative}}\n"
)
# Quoting nested arguments whole would repeat the text many times over.
_MAX_QUOTED = 60


@dataclass
class _Group:
    """Frames that reach into each other's tokens, from `start` up to `end`."""

    start: int
    end: int
    frames: list[Frame]


class _Element(NamedTuple):
    """Markup around the characters from `start` up to `end`. Only its first part has `label`."""

    start: int
    end: int
    opening: str
    closing: str = "</span>"
    label: str = ""


class ProseLayout:
    """Draws the frames that pass `keep`, for the Docs of one view."""

    def __init__(self, keep: FrameFilter) -> None:
        self._keep = keep
        self._rules_written = 0
        # These look at the disk each time.
        self._describe_roleset, self._explain_role = cache(describe_roleset), cache(_explain_role)

    def draw(self, subject: Subject) -> Iterator[str]:
        """The HTML of each paragraph, after the rules that it needs."""
        frames = [each for each in self._keep.select(subject.frames) if not each.is_auxiliary]
        groups = _groups(frames)
        yield from self._rules(max([len(group.frames) for group in groups], default=0))
        for parts in self._paragraphs(_with_context(subject.source[:], groups), groups):
            if html := "".join(parts).strip():
                yield f'<p class="srl-paragraph">{html}</p>\n'

    def _rules(self, needed: int) -> Iterator[str]:
        if numbers := range(self._rules_written, needed):
            self._rules_written = needed
            yield f"<style>\n{''.join(map(_RULE.format, numbers))}</style>\n"

    def _paragraphs(self, shown: Span, groups: list[_Group]) -> Iterator[list[str]]:
        """The HTML of each paragraph's groups, and of the tokens between them."""
        doc, breaks = shown.doc, _paragraph_breaks(shown)
        group_at = {group.start: group for group in groups}
        parts: list[str] = []
        position = shown.start
        while position < shown.end:
            if group := group_at.get(position):
                parts.append(self._group(doc[group.start : group.end], group.frames))
            elif position in breaks:
                yield parts
                parts = []
            else:
                parts.append(escape(doc[position].text_with_ws))
            position = group.end if group else position + 1
        yield parts

    def _group(self, span: Span, frames: list[Frame]) -> str:
        data = FrameData(span, origin=-span.start_char)
        roles: list[_Element] = []
        predicates: list[_Element] = []
        for number, frame in enumerate(frames):
            roles += _roles(frame, number, data)
            predicate = _predicate(frame, number, data)
            if predicates and predicates[-1].end == predicate.end:
                # A word's further frames each get a sign of their own after it.
                predicate = predicate._replace(start=predicate.end)
            predicates.append(predicate)
        notes = [self._note(frame, number) for number, frame in enumerate(frames)]
        text = _marked_up(span.text, roles + predicates)
        return f'<span class="srl-group">{text}{"".join(notes)}</span>{span[-1].whitespace_}'

    def _note(self, frame: Frame, number: int) -> str:
        """What a frame's roleset and roles mean, and how sure the model is of each role."""
        name = escape(frame.roleset or frame.predicate_text)
        meaning = escape(self._describe_roleset(frame.roleset) or "")
        lines = [f'<span class="srl-sense"><strong>{name}</strong> {meaning}</span>']
        lines += [
            f"<span {colour_attributes('srl-key', argument.label)}>"
            f"<span>{escape(argument.label)}</span>"
            f"<span>{escape(self._explain_role(frame.roleset, argument.label))}</span>"
            f"<span>{argument.score:.2f}</span></span>"
            for argument in frame.whole_arguments
        ]
        return f'<span class="srl-note srl-f{number}" {_HIDDEN}>{"".join(lines)}</span>'


def _groups(frames: list[Frame]) -> list[_Group]:
    groups: list[_Group] = []
    for frame in frames:
        first, last = extent([frame.proposition], len(frame.doc))
        groups.append(_Group(first, last + 1, [frame]))
        while len(groups) > 1 and groups[-1].start < groups[-2].end:
            later, earlier = groups.pop(), groups[-1]
            earlier.start = min(earlier.start, later.start)
            earlier.end = max(earlier.end, later.end)
            earlier.frames += later.frames
    return groups


def _with_context(span: Span, groups: list[_Group]) -> Span:
    """The span, widened to its frames' sentences, since arguments may lie outside it."""
    if not groups:
        return span
    around = sentence_around(span.doc[groups[0].start : groups[-1].end])
    return span.doc[min(span.start, around.start) : max(span.end, around.end)]


def _paragraph_breaks(span: Span) -> set[int]:
    """The tokens that are blank lines or, unless the text is hard-wrapped, end a line."""
    line_ends = [token for token in span if token.is_space and "\n" in token.text]
    blank_lines = {token.i for token in line_ends if token.text.count("\n") > 1}
    single = {token.i for token in line_ends} - blank_lines
    between_sentences = {
        i for i in single if any(each.is_sent_start for each in span.doc[i : i + 2])
    }
    is_hard_wrapped = len(between_sentences) < len(single) / 2
    return blank_lines if is_hard_wrapped else blank_lines | between_sentences


def _explain_role(roleset: str, label: str) -> str:
    description, verbnet = describe_role(roleset, label), verbnet_role(roleset, label)
    return f"{description} (VerbNet: {verbnet})" if verbnet else description


def _roles(frame: Frame, number: int, data: FrameData) -> Iterator[_Element]:
    pieces = frame.pieces
    places = [data.characters(piece.start, piece.end) for piece in pieces]
    # Short labels stay near their words. The note has them in full.
    labels = [piece.label.replace("ARGM-", "") for piece in pieces]
    shifts = label_shifts(data.whole_text, [start for start, _ in places], labels)
    for piece, (start, end), label, shift in zip(pieces, places, labels, shifts, strict=True):
        opening = f"<span {colour_attributes(f'srl-role srl-f{number}', piece.label)}>"
        style = f' style="--shift:{shift:.2f}"' if shift else ""
        tag = f'<span class="srl-tag"{style} {_HIDDEN}>{escape(label)}</span>'
        yield _Element(start, end, opening, label=tag)


def _predicate(frame: Frame, number: int, data: FrameData) -> _Element:
    """The word to point at. Its tooltip stands in where a notebook drops the style sheet."""
    lines = [frame.roleset]
    for role in frame.proposition.roles:
        text = data.text(role.start, role.end)
        quoted = " ".join(text[:_MAX_QUOTED].split()) + "…" * (len(text) > _MAX_QUOTED)
        lines.append(f"{role.label}: {quoted}")
    tooltip = escape("\n".join(lines))
    opening = f'<span class="srl-predicate srl-p{number}" tabindex="0"><u title="{tooltip}">'
    position = frame.proposition.predicate
    return _Element(*data.characters(position, position + 1), opening, "</u></span>")


def _marked_up(text: str, elements: list[_Element]) -> str:
    """The text inside its elements. Where two cross, the later one is cut in two."""
    waiting = sorted(elements, key=lambda element: (element.start, -element.end))[::-1]
    edges = sorted({edge for element in elements for edge in (element.start, element.end)})
    endings = Counter(element.end for element in elements if element.start < element.end)
    html: list[str] = []
    entered: list[_Element] = []
    done = 0
    for edge in edges:
        html.append(escape(text[done:edge]))
        done = edge
        starting = []
        while endings[edge]:
            element = entered.pop()
            html.append(element.closing)
            if element.end == edge:
                endings[edge] -= 1
            else:
                starting.append(element._replace(label=""))
        while waiting and waiting[-1].start == edge:
            starting.append(waiting.pop())
        # Empty elements belong to the word before. Of the rest, the longest go outside.
        for element in sorted(starting, key=lambda each: (each.end > edge, -each.end)):
            html.append(element.opening + element.label)
            if element.end == edge:
                html.append(element.closing)
            else:
                entered.append(element)
    return "".join(html) + escape(text[done:])
