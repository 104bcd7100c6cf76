"""Predicates with their senses, and the rows from which an SVM tells which words are predicates."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..features import paths, word_classes
from ..features.vector import scaled_odds
from ..svm.expansion import Rows
from ..syntax.categories import VP, among
from ..syntax.forest import Forest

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
        return paths.voices(
            *(self.leaves, forest.label, forest.parent, forest.left, forest.head),
            forest.is_one_of(word_classes.PASSIVE_AUXILIARIES),
            forest.is_one_of(word_classes.PERFECT_AUXILIARIES),
        )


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


def detection_rows(forest: Forest, odds: np.ndarray | None) -> Rows:
    """One row a word. `odds` are the role head's, for a recipe that uses it."""
    positions = np.arange(len(forest.leaf))
    columns = [
        forest.words[positions],
        forest.tags[positions],
        forest.label[forest.parent[forest.leaf]],
        forest.label[forest.right[forest.leaf]] + 1,
        forest.tags[forest.neighbour(positions, -1)],
        forest.words[forest.neighbour(positions, 1)],
    ]
    return Rows.from_columns(
        columns + ([] if odds is None else [scaled_odds(odds)]), len(positions)
    )
