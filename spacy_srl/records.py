"""Plain records that pass between readers, labelers, scorers and Docs.

Positions count tokens from zero, and `end` is exclusive.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

# The numbered arguments, as opposed to modifiers.
CORE = re.compile(r"ARG[0-9A]")


class Role(NamedTuple):
    """One contiguous piece of an argument."""

    label: str
    start: int
    end: int
    score: float = 1.0
    # Known only where a tree was at hand, and -1 elsewhere.
    head: int = -1
    # For a prepositional phrase: where the part after the preposition starts, and its head.
    object_start: int = -1
    object_head: int = -1


class Proposition(NamedTuple):
    """A predicate with its roles, in text order. `V` and `C-V` are never among them."""

    predicate: int
    roleset: str
    roles: tuple[Role, ...] = ()
    # The predicate's other tokens, such as the particle of a phrasal verb.
    particles: tuple[int, ...] = ()
    # The predicate's Penn Treebank tag, or "" where it is unknown.
    tag: str = ""

    def moved(self, place: Callable[[int], int]) -> Proposition:
        """The same proposition with each word at `place(word)`."""
        roles = [
            Role(
                label,
                place(start),
                place(end - 1) + 1,
                score,
                -1 if head == -1 else place(head),
                -1 if object_start == -1 else place(object_start),
                -1 if object_head == -1 else place(object_head),
            )
            for label, start, end, score, head, object_start, object_head in self.roles
        ]
        particles = tuple(map(place, self.particles))
        return Proposition(place(self.predicate), self.roleset, tuple(roles), particles, self.tag)

    def shifted(self, offset: int) -> Proposition:
        return self.moved(int(offset).__add__) if offset else self


class Bracket(NamedTuple):
    label: str
    start: int
    end: int


class Tree(NamedTuple):
    """A constituency tree without traces, function tags or the `TOP` node.

    `(TOP (S (NP (PRP She)) (VP (VBD left))))` has the tags `PRP VBD` and, in
    preorder, the brackets `(S, 0, 2) (NP, 0, 1) (VP, 1, 2)`.
    """

    tags: tuple[str, ...]
    brackets: tuple[Bracket, ...]


@dataclass
class Sentence:
    """A sentence with whatever is known about it. Positions count from its first word."""

    words: list[str]
    spaces: list[bool] | None = None
    propositions: list[Proposition] = field(default_factory=list)
    tree: Tree | None = None
    lemmas: list[str] | None = None
    # One entity type a word, and "" outside entities.
    entities: list[str] | None = None
    document: str = ""
