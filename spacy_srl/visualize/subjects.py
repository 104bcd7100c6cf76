"""What the view is given, as stretches of text with the frames to draw in each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..frames import Frame, frames_of

Sources = Doc | Span | Frame | Iterable[Doc | Span | Frame]


class Subject(NamedTuple):
    source: Doc | Span
    frames: list[Frame]


def subjects_of(sources: Sources) -> Iterator[Subject]:
    """A Doc or Span comes with all its frames, and a run of frames with just their sentence."""
    run: Subject | None = None
    for source in [sources] if isinstance(sources, (Doc, Span, Frame, str)) else sources:
        if run and isinstance(source, Frame) and _is_in(source, run.source):
            run.frames.append(source)
            run.frames.sort(key=lambda frame: frame.predicate.i)
            continue
        if run:
            yield run
        run = Subject(source.sentence, [source]) if isinstance(source, Frame) else None
        if isinstance(source, (Doc, Span)):
            yield Subject(source, frames_of(source))
        elif run is None:
            kind = type(source).__name__
            raise TypeError(f"expected a Doc, a Span, a Frame or several, but got a {kind}")
    if run:
        yield run


def _is_in(frame: Frame, sentence: Doc | Span) -> bool:
    return frame.doc is sentence.doc and frame.sentence == sentence
