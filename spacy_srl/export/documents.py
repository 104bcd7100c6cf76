"""The exports that take one Doc or many. Each passes its `filters` to `FrameFilter`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc, Span, SpanGroup

from ..frames import FrameData, FrameFilter, frames_of
from ..frames.data import Row
from ..frames.filters import FilterOptions
from .tables import DocExport

if TYPE_CHECKING:
    from typing_extensions import Unpack

Docs = Doc | Iterable[Doc]
Ids = Iterable[Any] | None


def frame_dicts(docs: Docs, *, ids: Ids = None, **filters: Unpack[FilterOptions]) -> list[Row]:
    """`Frame.to_dict()` for every frame, with `doc` and `sentence_index`.

    `doc` is the Doc's position, or its item of `ids`.
    """
    return [row for export in _each(docs, ids, filters) for row in export.frame_dicts()]


def argument_rows(docs: Docs, *, ids: Ids = None, **filters: Unpack[FilterOptions]) -> list[Row]:
    """One row a whole argument, with the keys `ARGUMENT_COLUMNS`."""
    return [row for export in _each(docs, ids, filters) for row in export.argument_rows()]


def frame_rows(
    docs: Docs, *, ids: Ids = None, heads: bool = False, **filters: Unpack[FilterOptions]
) -> list[Row]:
    """Who did what to whom: one row an event, with the keys `FRAME_COLUMNS`.

    Auxiliaries get no row, and a light verb shares its noun's.

    Args:
        heads: Give content heads in place of whole arguments.
    """
    return [row for export in _each(docs, ids, filters) for row in export.frame_rows(heads)]


def triples(docs: Docs, *, ids: Ids = None, **filters: Unpack[FilterOptions]) -> list[Row]:
    """The facts that the text states, one a row, with the keys `TRIPLE_COLUMNS`.

    "Lopez, the mayor, has not signed the bill" gives the subject, relation and object
    ("Lopez", "is", "the mayor") and ("Lopez", "has not signed", "the bill").
    """
    return [row for export in _each(docs, ids, filters) for row in export.triples()]


def to_span_group(doc: Doc, key: str = "srl", **filters: Unpack[FilterOptions]) -> SpanGroup:
    """Set `doc.spans[key]` to each frame's `V`, `C-V` and argument spans, and return it.

    A span's `id_` is its predicate's token position, and its `kb_id_` the roleset.
    The group's `attrs["scores"]` has one score a span.
    """
    spans, scores = [], []
    for frame in FrameFilter(**filters).select(frames_of(doc)):
        for label, start, end, score, *_ in frame.pieces:
            predicate = str(frame.predicate.i)
            spans.append(Span(doc, start, end, label, kb_id=frame.roleset, span_id=predicate))
            scores.append(score)
    doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs={"scores": scores})
    return doc.spans[key]


def _each(docs: Docs, ids: Ids, filters: FilterOptions) -> Iterator[DocExport]:
    keep = FrameFilter(**filters)
    docs = [docs] if isinstance(docs, (Doc, Span, str)) else docs
    names: dict[Any, Any] = {}
    for name, doc in enumerate(docs) if ids is None else zip(ids, docs, strict=True):
        if not isinstance(doc, Doc):
            raise TypeError(f"expected a Doc or several, but got a {type(doc).__name__}")
        yield DocExport(name, frames_of(doc), FrameData(doc, names=names), keep)
