"""Propositions tied to characters, for Docs whose tokens may have changed since labeling.

Format 1 stored each predicate in this form. Format 2 is turned into it when its tokens differ.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Span, Token

from ..records import Proposition, Role


class Anchored(NamedTuple):
    """One predicate's propositions, which count only while a Doc has the text around them."""

    context: str
    # The predicate's character offset in the context.
    offset: int
    # Each is a roleset, a tag, particles and roles, with character offsets for positions.
    propositions: Sequence[Any]


def anchor(proposition: Proposition, starts: list[int], ends: list[int]) -> tuple[Any, ...]:
    """A proposition as `Anchored` holds it, given the character offsets of its tokens."""
    roles = [
        (label, starts[start], ends[end - 1], score, *(-1 if i == -1 else starts[i] for i in inner))
        for label, start, end, score, *inner in proposition.roles
    ]
    particles = [(starts[i], ends[i]) for i in proposition.particles]
    return proposition.roleset, proposition.tag, particles, roles


def tokens_under(token: Token, context: str, offset: int) -> Span | None:
    """The tokens that `context` covers with `token` at `offset`, or None if their text differs."""
    doc = token.doc
    origin = token.idx - offset
    # A slice has only part of the context.
    left, right = max(origin, 0), min(origin + len(context), doc[-1].idx + len(doc[-1]))
    window = doc.char_span(left, right, alignment_mode="expand")
    if window is None:
        return None
    visible = context[left - origin : right - origin]
    return window if window.text.startswith(visible, left - window.start_char) else None


def realign(predicate: Token, anchored: Anchored) -> list[Proposition]:
    """The propositions on the present tokens, less whatever no longer starts and ends with one."""
    window = tokens_under(predicate, anchored.context, anchored.offset)
    if window is None:
        return []
    origin = predicate.idx - anchored.offset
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
        for roleset, tag, particles, roles in anchored.propositions
    ]
