"""Frames as plain dicts, flat rows and span groups."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

from .frames import Frame, frames_of
from .roles import MODIFIER_NAMES, base_label
from .sentences import sentences_of

Row = dict[str, Any]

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


def frame_dicts(docs: Doc | Iterable[Doc], *, ids: Iterable[Any] | None = None) -> list[Row]:
    """`Frame.to_dict()` for every frame, with `doc` and `sentence_index`.

    `doc` is the Doc's position, or its item of `ids`.
    """
    return [{**where, **frame.to_dict()} for where, frame in _located_frames(docs, ids)]


def argument_rows(docs: Doc | Iterable[Doc], *, ids: Iterable[Any] | None = None) -> list[Row]:
    """One row a whole argument, with the keys `ARGUMENT_COLUMNS`."""
    rows = []
    for where, frame in _located_frames(docs, ids):
        shared = where | _predicate_cells(frame)
        for argument in frame.whole_arguments:
            cells = shared | argument.to_dict()
            rows.append({column: cells[column] for column in ARGUMENT_COLUMNS})
    return rows


def frame_rows(docs: Doc | Iterable[Doc], *, ids: Iterable[Any] | None = None) -> list[Row]:
    """Who did what to whom: one row a frame, bar auxiliaries, with the keys `FRAME_COLUMNS`."""
    rows = []
    for where, frame in _located_frames(docs, ids):
        if not frame.is_auxiliary:
            cells = where | _predicate_cells(frame) | _role_cells(frame)
            rows.append({column: cells.get(column) for column in FRAME_COLUMNS})
    return rows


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


def _located_frames(
    docs: Doc | Iterable[Doc], ids: Iterable[Any] | None
) -> Iterator[tuple[Row, Frame]]:
    docs = [docs] if isinstance(docs, (Doc, Span, str)) else docs
    for name, doc in enumerate(docs) if ids is None else zip(ids, docs, strict=True):
        if not isinstance(doc, Doc):
            raise TypeError(f"expected a Doc or several, but got a {type(doc).__name__}")
        for index, sentence in enumerate(sentences_of(doc)):
            for frame in frames_of(sentence):
                yield {"doc": name, "sentence_index": index}, frame


def _predicate_cells(frame: Frame) -> Row:
    predicate = frame.predicate
    return {
        "predicate": frame.predicate_text,
        "roleset": frame.roleset,
        "pos": frame.pos,
        "predicate_start_char": predicate.idx,
        "predicate_end_char": predicate.idx + len(predicate),
        "sentence": frame.sentence.text.rstrip(),
    }


def _role_cells(frame: Frame) -> Row:
    texts: dict[str, list[str]] = {}
    for argument in frame.whole_arguments:
        # A relative pronoun adds nothing beside its antecedent.
        if argument.antecedent is None:
            role = base_label(argument.label)
            name = MODIFIER_NAMES.get(role, role)
            column = name if name in _ROLE_COLUMNS else "other"
            prefix = f"{argument.label}: " if column == "other" else ""
            texts.setdefault(column, []).append(prefix + argument.text)
    cells: Row = {column: "; ".join(parts) for column, parts in texts.items()}
    return cells | {"min_score": min((argument.score for argument in frame), default=None)}
