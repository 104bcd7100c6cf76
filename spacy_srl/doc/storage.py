"""Propositions as plain data in `Doc.user_data`.

spaCy shifts keys of the form `("._.", name, character offset, None)` when it slices or joins
Docs, and knows nothing of their values. So each predicate has two such keys:

    ("._.", "srl:at:gave", 14, None)      -> (version, "srl:in:1f0c99ae")
    ("._.", "srl:in:1f0c99ae", 14, None)  -> (context, the predicate's offset in it, propositions)

The context is the text that the propositions cover, with a margin. Positions are character
offsets into it, so they outlive retokenizing, and they count only while the Doc has that text.

`Span.as_doc` copies the keys of the whole Doc, and `Doc.from_docs` then drops these strays onto
other words. Naming an entry by its context keeps a stray from overwriting it; the first key
finds it from a token in constant time.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from zlib import crc32

from spacy.attrs import IDX, LENGTH, SENT_START
from spacy.tokens import Doc, Token

from ..errors import SrlError
from ..labels import extent
from ..records import Proposition, Role

VERSION = 1
_POINTER = "srl:at:"
_ENTRY = "srl:in:"
# Tokens of the same sentence on each side, which tell apart repeats of a short frame.
_MARGIN = 2


def store_propositions(doc: Doc, propositions: Iterable[Proposition]) -> None:
    """Replace the Doc's frames. Positions count from the Doc's first token."""
    by_predicate = defaultdict(list)
    for proposition in propositions:
        by_predicate[proposition.predicate].append(proposition)
    stored = dict(_pack(doc, by_predicate)) if by_predicate else {}
    for key in _keys(doc, (_POINTER, _ENTRY)):
        del doc.user_data[key]
    doc.user_data.update(stored)


def load_propositions(doc: Doc) -> list[Proposition]:
    """The Doc's propositions in text order, less whatever no longer lines up with its tokens."""
    return propositions_at(doc, doc)


def propositions_at(doc: Doc, tokens: Iterable[Token]) -> list[Proposition]:
    """The propositions whose predicates are among `tokens`."""
    data: dict[Any, Any] = doc.user_data
    found: list[Proposition] = []
    entries_at = None
    for token in tokens:
        pointer = data.get(("._.", _POINTER + token.text, token.idx, None))
        if pointer is None:
            continue
        if pointer[0] != VERSION:
            raise SrlError(
                f"this Doc's frames are stored in format {pointer[0]}, but this spacy_srl reads "
                f"format {VERSION}: upgrade spacy_srl, or label the text again"
            )
        propositions = _unpack(token, data["._.", pointer[1], token.idx, None])
        if not propositions:
            # A stray pointer, which may have replaced the true one.
            entries_at = entries_at or _entries_by_offset(doc)
            tries = (_unpack(token, entry) for entry in entries_at[token.idx])
            propositions = next(filter(None, tries), [])
        found += propositions
    return found


def _keys(doc: Doc, prefixes: tuple[str, ...]) -> list[Any]:
    return [
        key
        for key in doc.user_data
        if isinstance(key, tuple)
        and len(key) == 4
        and key[0] == "._."
        and key[1].startswith(prefixes)
    ]


def _entries_by_offset(doc: Doc) -> dict[int, list[Any]]:
    entries = defaultdict(list)
    for key in _keys(doc, (_ENTRY,)):
        entries[key[2]].append(doc.user_data[key])
    return entries


def _pack(doc: Doc, by_predicate: dict[int, list[Proposition]]) -> Iterator[tuple[Any, Any]]:
    text = doc.text
    starts, lengths, breaks = doc.to_array([IDX, LENGTH, SENT_START]).T.tolist()
    for predicate, propositions in by_predicate.items():
        first, last = extent(propositions, len(starts))
        for _ in range(_MARGIN):
            if first > 0 and breaks[first] != 1:
                first -= 1
            if last + 1 < len(starts) and breaks[last + 1] != 1:
                last += 1
        origin, offset = starts[first], starts[predicate]
        context = text[origin : starts[last] + lengths[last]]
        packed = tuple(_to_offsets(each, starts, lengths, origin) for each in propositions)
        name = f"{_ENTRY}{crc32(context.encode(), offset - origin):08x}"
        yield ("._.", _POINTER + doc[predicate].text, offset, None), (VERSION, name)
        yield ("._.", name, offset, None), (context, offset - origin, packed)


def _to_offsets(
    proposition: Proposition, starts: list[int], lengths: list[int], origin: int
) -> tuple[Any, ...]:
    # The casts turn NumPy's scalars into values that msgpack gives back unchanged.
    roles = tuple(
        (
            str(role.label),
            starts[role.start] - origin,
            starts[role.end - 1] + lengths[role.end - 1] - origin,
            float(role.score),
            -1 if role.head == -1 else starts[role.head] - origin,
            -1 if role.object_start == -1 else starts[role.object_start] - origin,
            -1 if role.object_head == -1 else starts[role.object_head] - origin,
        )
        for role in proposition.roles
    )
    particles = tuple(
        (starts[i] - origin, starts[i] + lengths[i] - origin) for i in proposition.particles
    )
    return str(proposition.roleset), str(proposition.tag), particles, roles


def _unpack(predicate: Token, entry: Sequence[Any]) -> list[Proposition]:
    """An entry's propositions, or none if the text around `predicate` isn't its context."""
    context, offset, packed = entry
    doc = predicate.doc
    origin = predicate.idx - offset
    # A slice has only part of the context.
    left, right = max(origin, 0), min(origin + len(context), doc[-1].idx + len(doc[-1]))
    window = doc.char_span(left, right, alignment_mode="expand")
    if window is None or not window.text.startswith(
        context[left - origin : right - origin], left - window.start_char
    ):
        return []
    starts = [token.idx - origin for token in window]
    start_at = {start: i for i, start in enumerate(starts, window.start)}
    end_at = {token.idx + len(token) - origin: token.i + 1 for token in window}

    def holder(offset: int) -> int:
        return -1 if offset == -1 else window.start + bisect_right(starts, offset) - 1

    def whole_roles(roles: Sequence[Any]) -> Iterator[Role]:
        for label, start, end, score, head, object_start, object_head in roles:
            if start not in start_at or end not in end_at:
                continue
            if object_start != -1 and object_start not in start_at:
                object_start = object_head = -1
            inner = holder(head), holder(object_start), holder(object_head)
            yield Role(label, start_at[start], end_at[end], score, *inner)

    return [
        Proposition(
            predicate.i,
            roleset,
            tuple(whole_roles(roles)),
            tuple(start_at[a] for a, b in particles if a in start_at and b in end_at),
            tag,
        )
        for roleset, tag, particles, roles in packed
    ]
