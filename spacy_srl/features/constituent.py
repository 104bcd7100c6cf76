"""The features of Pradhan et al. (2004), sections 4 and 7.2, and two that the paper lacks."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from ..candidates.chunks import Chunks
from ..candidates.constituents import Candidates
from ..registry import feature
from ..syntax.categories import NP, PP
from ..syntax.forest import hashes
from . import word_classes

# Bases for packing several small numbers into one symbol. Stored weights depend on them.
_SIDES = 2
_MOST_CATEGORIES = 256


@feature
def predicate(c: Candidates | Chunks) -> np.ndarray:
    return hashes(c.predicates.lemmas)[c.owner]


@feature(reads=Candidates)
def path(c: Candidates) -> np.ndarray:
    """The labels from the node up and down to the predicate, as in NP↑S↓VP↓VBD."""
    return c.walk.path


@feature(reads=Candidates)
def phrase_type(c: Candidates) -> np.ndarray:
    return c.forest.label[c.node]


@feature
def position(c: Candidates | Chunks) -> np.ndarray:
    """Before or after the predicate."""
    return 1 + (c.start > c.predicates.positions[c.owner])


@feature
def voice(c: Candidates | Chunks) -> np.ndarray:
    return c.predicates.voices[c.owner]


@feature(reads=Candidates)
def head_word(c: Candidates) -> np.ndarray:
    return c.forest.words[c.forest.head[c.node]]


@feature(reads=Candidates)
def subcategorization(c: Candidates) -> np.ndarray:
    """The rule that expands the predicate's parent, as in VP→VBD-PP."""
    return c.forest.rule[c.forest.parent[c.predicates.leaves]][c.owner]


@feature(entities=True)
def named_entities(c: Candidates | Chunks) -> np.ndarray:
    """For each of seven types, whether the constituent holds such an entity."""
    marked = [np.isin(c.forest.entities, names) for names in word_classes.ENTITY_TYPES]
    return _holds(c, np.column_stack(marked))


@feature(reads=Candidates)
def head_pos(c: Candidates) -> np.ndarray:
    return c.forest.tags[c.forest.head[c.node]]


@feature(reads=Candidates, verb_clusters=True)
def verb_cluster(c: Candidates) -> np.ndarray:
    clusters = [c.clusters.get(lemma, -1) + 1 for lemma in c.predicates.lemmas]
    return np.array(clusters, dtype=np.int64)[c.owner]


@feature(reads=Candidates)
def partial_path(c: Candidates) -> np.ndarray:
    """The path up to the lowest common ancestor."""
    return c.walk.upward_path


@feature
def sense(c: Candidates | Chunks) -> np.ndarray:
    """The roleset: predicted, unless the caller gave it as an oracle."""
    return hashes(c.predicates.rolesets)[c.owner]


@feature(reads=Candidates)
def pp_noun_head(c: Candidates) -> np.ndarray:
    """In a prepositional phrase, the head of its noun phrase. Its own head is the preposition."""
    return c.forest.words[_noun_head(c)]


@feature(reads=Candidates)
def pp_noun_pos(c: Candidates) -> np.ndarray:
    return c.forest.tags[_noun_head(c)]


@feature
def first_word(c: Candidates | Chunks) -> np.ndarray:
    return c.forest.words[c.start]


@feature
def last_word(c: Candidates | Chunks) -> np.ndarray:
    return c.forest.words[c.end - 1]


@feature
def first_pos(c: Candidates | Chunks) -> np.ndarray:
    return c.forest.tags[c.start]


@feature
def last_pos(c: Candidates | Chunks) -> np.ndarray:
    return c.forest.tags[c.end - 1]


@feature(reads=Candidates)
def ordinal_position(c: Candidates) -> np.ndarray:
    """As in "the second NP after the predicate"."""
    rank_and_side = c.walk.alike_between * _SIDES + position(c)
    return rank_and_side * _MOST_CATEGORIES + phrase_type(c)


@feature(reads=Candidates)
def tree_distance(c: Candidates) -> np.ndarray:
    """The path's length, negative before the predicate."""
    return c.walk.signed_length


def _relative(link: str, part: str, c: Candidates) -> np.ndarray:
    forest = c.forest
    relative = getattr(forest, link)[c.node]
    if part == "phrase":
        # Having no such relative is a value too.
        return forest.label[relative] + 1
    return (forest.words if part == "head" else forest.tags)[forest.head[relative]]


for _name, _link in (("parent", "parent"), ("left_sibling", "left"), ("right_sibling", "right")):
    for _part in ("phrase", "head", "head_pos"):
        _function: Any = partial(_relative, _link, _part)
        _function.__name__ = f"{_name}_{_part}"
        feature(_function, reads=Candidates)


@feature
def temporal_cue_words(c: Candidates | Chunks) -> np.ndarray:
    return _holds(c, c.forest.is_one_of(word_classes.TEMPORAL_CUES))


@feature(history=True)
def dynamic_class_context(c: Candidates | Chunks) -> np.ndarray:
    """The labels of the predicate's two previous arguments."""
    return c.history


@feature
def allowed_roles(c: Candidates | Chunks) -> np.ndarray:
    """The numbered roles that the frame files give the roleset. Not in the paper."""
    return hashes(c.predicates.allowed_roles)[c.owner]


@feature
def predicate_pos(c: Candidates | Chunks) -> np.ndarray:
    """Not in the paper, whose predicates are all verbs."""
    return c.forest.tags[c.predicates.positions][c.owner]


def _noun_head(c: Candidates) -> np.ndarray:
    forest = c.forest
    inner = forest.complement[c.node]
    return forest.head[
        np.where((forest.label[c.node] == PP) & (forest.label[inner] == NP), inner, 0)
    ]


def _holds(c: Candidates | Chunks, marked: np.ndarray) -> np.ndarray:
    before = marked.cumsum(0) - marked
    return before[c.end] > before[c.start]
