"""The layout that repeats a sentence for each of its predicates."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from html import escape
from itertools import zip_longest
from typing import NamedTuple

from ..doc.context import sentences_of
from ..frames import Frame, FrameFilter
from ..labels import VERB_LABELS
from ..records import Role
from ..rolesets.descriptions import describe_role, verbnet_role
from .colours import colour_attributes
from .subjects import Subject


class RowLayout(NamedTuple):
    """Draws the frames that pass `keep`, with each role's description in its label if asked."""

    keep: FrameFilter
    descriptions: bool

    def draw(self, subject: Subject, gold: Subject | None = None) -> Iterator[str]:
        """The HTML of each sentence, with the frames of `gold` beside those of `subject`."""
        source = subject.source
        # Frames pair up by character offset, since the two sides may be tokenized differently.
        predicted = self._by_offset(subject)
        expected = {} if gold is None else self._by_offset(gold)
        offsets = sorted(predicted.keys() | expected.keys())
        done = 0
        for sentence in sentences_of(source):
            until = bisect_left(offsets, sentence.end_char - source[0].idx)
            rows = [
                self._frame(frame) if gold is None else self._comparison(frame, reference)
                for at in offsets[done:until]
                for frame, reference in zip_longest(predicted.get(at, ()), expected.get(at, ()))
                # Filtering each side alone would make a wrong sense look like a missing frame.
                if self._is_wanted(frame) or self._is_wanted(reference)
            ]
            done = until
            if not rows and sentence.text.strip():
                rows.append(f'<div class="srl-plain">{escape(sentence.text)}</div>')
            if rows:
                yield f'<div class="srl-sentence">{"".join(rows)}</div>\n'

    def _by_offset(self, subject: Subject) -> dict[int, list[Frame]]:
        frames: dict[int, list[Frame]] = {}
        for frame in FrameFilter(min_score=self.keep.min_score).select(subject.frames):
            frames.setdefault(frame.predicate.idx - subject.source[0].idx, []).append(frame)
        return frames

    def _is_wanted(self, frame: Frame | None) -> bool:
        return frame is not None and not frame.is_auxiliary and self.keep.matches(frame)

    def _frame(self, frame: Frame) -> str:
        row = f'<div class="srl-row">{self._lines(frame)}</div>'
        return f'<div class="srl-frame">{_heading(frame)}{row}</div>'

    def _comparison(self, predicted: Frame | None, gold: Frame | None) -> str:
        heading = gold or predicted
        assert heading is not None
        rows = []
        for side, frame, other in (("gold", gold, predicted), ("predicted", predicted, gold)):
            if frame is None:
                caption, lines = f"{side}: no frame", ""
            else:
                agreed = {_identity(other, piece) for piece in other.pieces} if other else set()
                differing = [each for each in frame.pieces if _identity(frame, each) not in agreed]
                caption = side if frame.roleset == heading.roleset else f"{side}: ≠ {frame.roleset}"
                lines = self._lines(frame, differing, scored=frame is predicted)
            caption = f'<div class="srl-side">{escape(caption)}</div>'
            rows.append(f'<div class="srl-row">{caption}{lines}</div>')
        pair = f'<div class="srl-row srl-frame">{"".join(rows)}</div>'
        return f'<div class="srl-frame">{_heading(heading)}{pair}</div>'

    def _lines(self, frame: Frame, differing: Iterable[Role] = (), scored: bool = True) -> str:
        doc, sentence = frame.doc, frame.sentence
        text, origin = sentence.text, sentence.start_char
        opening = "" if sentence[0].is_sent_start else "… "
        closing = "" if sentence.end == len(doc) or doc[sentence.end].is_sent_start else " …"
        html = []
        for lane in _lanes(frame.pieces):
            html.append(f'<div class="spans">{opening}')
            done = 0
            for piece in lane:
                span = doc[piece.start : piece.end]
                html.append(escape(text[done : span.start_char - origin]))
                html.append(self._mark(frame, piece, piece in differing, scored))
                done = span.end_char - origin
            html.append(f"{escape(text[done:])}{closing}</div>")
        return "".join(html)

    def _mark(self, frame: Frame, piece: Role, differs: bool, scored: bool) -> str:
        label = piece.label
        if label in VERB_LABELS:
            hover = ": ".join(filter(None, (frame.roleset, frame.description)))
        else:
            description = describe_role(frame.roleset, label)
            verbnet = verbnet_role(frame.roleset, label)
            hover = f"{label}: {description}"
            hover += f"\nVerbNet: {verbnet}" if verbnet else ""
            hover += f"\nconfidence: {piece.score:.2f}" if scored else ""
            label += f" · {description}" if self.descriptions and description != label else ""
        attributes = colour_attributes("srl-span" + " srl-differs" * differs, piece.label)
        # The label shares a box with the opening words, so labels can't collide. Words about as
        # wide as the label leave no gap before the rest, which wraps freely.
        text = frame.doc[piece.start : piece.end].text
        label = "≠ " * differs + label
        cut = (text + " ").find(" ", min(len(label) + 1, len(text)))
        # <u> and <sup> still read well where an untrusted notebook drops the style sheet.
        return (
            f'<u {attributes} title="{escape(hover)}"><span class="srl-first">'
            f'<sup class="srl-label">{escape(label)}</sup>{escape(text[:cut])}</span>'
            f"{escape(text[cut:])}</u>"
        )


def _identity(frame: Frame, piece: Role) -> tuple[str, int, int]:
    span, origin = frame.doc[piece.start : piece.end], frame.predicate.idx
    return piece.label, span.start_char - origin, span.end_char - origin


def _heading(frame: Frame) -> str:
    meaning, name = escape(frame.description or ""), escape(frame.roleset or frame.predicate_text)
    return f'<div class="srl-roleset" role="heading" aria-level="3" title="{meaning}">{name}</div>'


def _lanes(pieces: list[Role]) -> list[list[Role]]:
    """Pieces in as few lines as keep them apart: one, unless someone's labels overlap."""
    lanes: list[list[Role]] = []
    for piece in pieces:
        free = next((lane for lane in lanes if lane[-1].end <= piece.start), None)
        if free is None:
            lanes.append([piece])
        else:
            free.append(piece)
    return lanes
