"""The features of Mitsumori et al. (2005), section 3.2, each over a window of phrases."""

from __future__ import annotations

import numpy as np

from ..candidates.chunks import Chunks
from ..registry import feature
from ..syntax.forest import hashes
from .word_classes import SEMANTIC_CLASSES

REACH = 2


def _window(c: Chunks, values: np.ndarray) -> np.ndarray:
    """The values of the phrases up to two away, and absent beyond the sentence."""
    around = np.arange(len(values))[:, None] + np.arange(-REACH, REACH + 1)
    inside = np.clip(around, 0, len(values) - 1)
    return np.where((inside == around) & (c.owner[inside] == c.owner[:, None]), values[inside], 0)


@feature(reads=Chunks)
def chunk_word(c: Chunks) -> np.ndarray:
    """A base phrase stands for its rightmost word."""
    return _window(c, c.forest.words[c.end - 1])


@feature(reads=Chunks)
def chunk_pos(c: Chunks) -> np.ndarray:
    return _window(c, c.forest.tags[c.end - 1])


@feature(reads=Chunks)
def chunk_tag(c: Chunks) -> np.ndarray:
    """The partial parse: the phrase's type, and the clauses that open and close on it."""
    return np.column_stack([_window(c, c.kind), _window(c, c.clauses)])


@feature(reads=Chunks, entities=True)
def chunk_entity(c: Chunks) -> np.ndarray:
    types = c.forest.entities
    return _window(c, np.where(types != "", hashes(types.tolist()), 0)[c.end - 1])


@feature(reads=Chunks)
def token_depth(c: Chunks) -> np.ndarray:
    """How much higher in the tree than the predicate the phrase's word is."""
    depth, leaf = c.forest.depth, c.forest.leaf
    return _window(c, 2 * (depth[c.predicates.leaves][c.owner] - depth[leaf[c.end - 1]]) + 1)


@feature(reads=Chunks)
def chunk_position(c: Chunks) -> np.ndarray:
    """Before the predicate, on it, or after it."""
    return _window(c, np.sign(c.distance) + 2)


@feature(reads=Chunks)
def phrase_distance(c: Chunks) -> np.ndarray:
    return _window(c, np.abs(c.distance) + 1)


@feature(reads=Chunks)
def flat_path(c: Chunks) -> np.ndarray:
    """The types of the phrases from this one to the predicate."""
    return _window(c, c.flat_path)


@feature(reads=Chunks)
def semantic_class(c: Chunks) -> np.ndarray:
    members = [c.forest.is_one_of(words) for words in SEMANTIC_CLASSES.values()]
    return _window(c, np.select(members, range(1, len(members) + 1))[c.end - 1])


@feature(reads=Chunks, history=True)
def preceding_labels(c: Chunks) -> np.ndarray:
    return c.history
