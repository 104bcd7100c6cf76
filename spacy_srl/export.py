"""Frames as plain dicts, flat rows and span groups."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, SpanGroup

from .frames import Frame, FrameData, Row, frames_of
from .labels import base_label
from .rolesets.descriptions import MODIFIER_NAMES

_PREDICATE_COLUMNS = ("predicate", "roleset", "pos", "predicate_start_char", "predicate_end_char")
_ARGUMENT_FIELDS = (
    *("label", "description", "verbnet", "text", "score", "start_char", "end_char"),
    *("head", "object", "object_head", "antecedent"),
)
_ROLE_COLUMNS = (
    *("ARG0", "ARG1", "ARG2", "ARG3", "ARG4"),
    *("negation", "modal", "time", "place", "manner", "cause", "purpose"),
)

# The keys of every row, in order: a header for a table that may have no rows.
ARGUMENT_COLUMNS = ("doc", "sentence_index", *_PREDICATE_COLUMNS, *_ARGUMENT_FIELDS, "sentence")
FRAME_COLUMNS = (
    *("doc", "sentence_index", *_PREDICATE_COLUMNS),
    *(*_ROLE_COLUMNS, "other", "min_score", "sentence"),
)


class Labeled(NamedTuple):
    """One Doc's frames, under the name that its rows get."""

    name: Any
    frames: list[Frame]
    data: FrameData

    def frame_dicts(self) -> Iterator[Row]:
        return map(self._frame_dict, self.frames)

    def argument_rows(self) -> Iterator[Row]:
        for described in self.frame_dicts():
            shared = described | _predicate_offsets(described)
            for argument in described["arguments"]:
                cells = shared | argument
                yield {column: cells[column] for column in ARGUMENT_COLUMNS}

    def frame_rows(self) -> Iterator[Row]:
        for frame in self.frames:
            if not frame.is_auxiliary:
                cells = self._frame_dict(frame)
                cells |= _predicate_offsets(cells) | _role_cells(cells["arguments"])
                yield {column: cells.get(column) for column in FRAME_COLUMNS}

    def _frame_dict(self, frame: Frame) -> Row:
        index = self.data.sentence_index(frame.proposition.predicate)
        return {"doc": self.name, "sentence_index": index, **self.data.frame(frame)}


def frame_dicts(docs: Doc | Iterable[Doc], *, ids: Iterable[Any] | None = None) -> list[Row]:
    """`Frame.to_dict()` for every frame, with `doc` and `sentence_index`.

    `doc` is the Doc's position, or its item of `ids`.
    """
    return [row for labeled in _each(docs, ids) for row in labeled.frame_dicts()]


def argument_rows(docs: Doc | Iterable[Doc], *, ids: Iterable[Any] | None = None) -> list[Row]:
    """One row a whole argument, with the keys `ARGUMENT_COLUMNS`."""
    return [row for labeled in _each(docs, ids) for row in labeled.argument_rows()]


def frame_rows(docs: Doc | Iterable[Doc], *, ids: Iterable[Any] | None = None) -> list[Row]:
    """Who did what to whom: one row a frame, bar auxiliaries, with the keys `FRAME_COLUMNS`."""
    return [row for labeled in _each(docs, ids) for row in labeled.frame_rows()]


def to_span_group(doc: Doc, key: str = "srl") -> SpanGroup:
    """Set `doc.spans[key]` to each frame's `V`, `C-V` and argument spans, and return it.

    A span's `id_` is its predicate's token position, and its `kb_id_` the roleset.
    The group's `attrs["scores"]` has one score a span.
    """
    spans, scores = [], []
    for frame in frames_of(doc):
        for label, start, end, score, *_ in frame.pieces:
            predicate = str(frame.predicate.i)
            spans.append(Span(doc, start, end, label, kb_id=frame.roleset, span_id=predicate))
            scores.append(score)
    doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs={"scores": scores})
    return doc.spans[key]


def _each(docs: Doc | Iterable[Doc], ids: Iterable[Any] | None) -> Iterator[Labeled]:
    docs = [docs] if isinstance(docs, (Doc, Span, str)) else docs
    names: dict[Any, Any] = {}
    for name, doc in enumerate(docs) if ids is None else zip(ids, docs, strict=True):
        if not isinstance(doc, Doc):
            raise TypeError(f"expected a Doc or several, but got a {type(doc).__name__}")
        yield Labeled(name, frames_of(doc), FrameData(doc, names=names))


def _predicate_offsets(frame: Row) -> Row:
    return {"predicate_start_char": frame["start_char"], "predicate_end_char": frame["end_char"]}


def _role_cells(arguments: list[Row]) -> Row:
    texts: dict[str, list[str]] = {}
    for argument in arguments:
        # A relative pronoun adds nothing beside its antecedent.
        if argument["antecedent"] is None:
            role = base_label(argument["label"])
            name = MODIFIER_NAMES.get(role, role)
            column = name if name in _ROLE_COLUMNS else "other"
            prefix = f"{argument['label']}: " if column == "other" else ""
            texts.setdefault(column, []).append(prefix + argument["text"])
    cells: Row = {column: "; ".join(parts) for column, parts in texts.items()}
    return cells | {"min_score": min((argument["score"] for argument in arguments), default=None)}
