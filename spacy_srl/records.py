"""Plain records that pass between readers, labelers, scorers and Docs.

Positions count tokens from zero, and `end` is exclusive.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

# The numbered arguments, as opposed to modifiers.
CORE = re.compile(r"ARG[0-9A]")
# A start and an end.
Stretch = tuple[int, int]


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


# A Role from a tuple of all its fields, in a third of the time that `Role(...)` takes.
as_role: Callable[[tuple[Any, ...]], Role] = partial(tuple.__new__, Role)


class Parse(NamedTuple):
    """The tree that the labeler saw, packed, since most programs never look at it.

    Its words needn't be adjacent, and several may share a token.
    """

    # Four runs of one byte a node, in preorder: category, first word, end and head word.
    nodes: bytes
    # The position of each of the tree's words, in rising order: of its last token, if several.
    places: tuple[int, ...]


@lru_cache(maxsize=1)
def _moved_parse(parse: Parse, place: Callable[[int], int], first: int) -> Parse:
    """A sentence's propositions move in turn, and share this. `first` tells moves apart."""
    return Parse(parse.nodes, tuple(map(place, parse.places)))


class Proposition(NamedTuple):
    """A predicate with its roles, in text order. `V` and `C-V` are never among them."""

    predicate: int
    roleset: str
    roles: tuple[Role, ...] = ()
    # The predicate's other tokens, such as the particle of a phrasal verb.
    particles: tuple[int, ...] = ()
    # The predicate's Penn Treebank tag and its own lemma, or "" where they are unknown.
    tag: str = ""
    lemma: str = ""
    parse: Parse | None = None

    def moved(self, place: Callable[[int], int]) -> Proposition:
        """The same proposition with each word at `place(word)`."""
        predicate, roleset, roles, particles, tag, lemma, parse = self
        moved_roles = [
            (
                label,
                place(start),
                place(end - 1) + 1,
                score,
                -1 if head == -1 else place(head),
                -1 if object_start == -1 else place(object_start),
                -1 if object_head == -1 else place(object_head),
            )
            for label, start, end, score, head, object_start, object_head in roles
        ]
        roles = tuple(map(as_role, moved_roles))
        particles = particles and tuple(map(place, particles))
        parse = parse and _moved_parse(parse, place, place(parse.places[0]))
        return Proposition(place(predicate), roleset, roles, particles, tag, lemma, parse)

    def shifted(self, offset: int) -> Proposition:
        """The same proposition, `offset` words further on."""
        return self.moved(int(offset).__add__) if offset else self


class Bracket(NamedTuple):
    """One phrase of a tree."""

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
