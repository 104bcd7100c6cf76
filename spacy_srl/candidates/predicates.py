"""Predicates with their senses."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..syntax.categories import VP, among
from ..syntax.forest import Forest
from . import paths

_IS_PARTICLE = among("PRT")


@dataclass
class Predicates:
    """The predicates of a forest, in text order."""

    forest: Forest
    positions: np.ndarray
    tags: list[str]
    rolesets: list[str]
    lemmas: list[str]
    # The words that complete a phrasal verb, such as ("down",).
    particles: list[tuple[str, ...]]
    allowed_roles: list[str]

    @cached_property
    def sentences(self) -> list[int]:
        return self.forest.sentence_of[self.positions].tolist()

    @cached_property
    def in_sentence(self) -> list[int]:
        """Positions that count from the start of the sentence."""
        return (self.positions - self.forest.offsets[self.sentences]).tolist()

    @cached_property
    def leaves(self) -> np.ndarray:
        return self.forest.leaf[self.positions]

    @cached_property
    def objects(self) -> np.ndarray:
        return complements(self.forest, self.positions)

    @cached_property
    def voices(self) -> np.ndarray:
        forest = self.forest
        found = np.full(len(self.positions), paths.ACTIVE, np.int64)
        paths.voices(
            *(self.leaves, forest.label, forest.parent, forest.left, forest.head),
            forest.is_one_of(paths.PASSIVE_AUXILIARIES),
            forest.is_one_of(paths.PERFECT_AUXILIARIES),
            found,
        )
        return found


def complements(forest: Forest, positions: np.ndarray) -> np.ndarray:
    """The node after each word, particles aside."""
    following = forest.right[forest.leaf[positions]]
    return np.where(_IS_PARTICLE[forest.label[following]], forest.right[following], following)


def subjects(forest: Forest, positions: np.ndarray) -> np.ndarray:
    """The node before the verb phrases that hold each word."""
    node = forest.leaf[positions]
    while (rises := forest.label[forest.parent[node]] == VP).any():
        node = np.where(rises, forest.parent[node], node)
    return forest.left[node]
