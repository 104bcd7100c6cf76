"""Base phrases from a tree, laid out once for each predicate (Mitsumori et al., section 3.1)."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ..syntax.categories import CC, IS_PUNCTUATION, OTHER, among
from ..syntax.forest import Forest, mix
from ..util.compiled import compiled

if TYPE_CHECKING:
    from .predicates import Predicates

_COLLAPSES = among("NP NML NX NAC QP ADJP ADVP CONJP PRT WHNP WHADJP WHADVP")
_FITS_INSIDE = among("NML NX NAC QP ADJP ADVP WHADJP")
_IS_CLAUSE = among("S SBAR SBARQ SINV SQ")


@dataclass
class Chunks:
    """One row for each predicate and base phrase of its sentence, in text order."""

    predicates: Predicates
    owner: np.ndarray
    start: np.ndarray
    end: np.ndarray
    kind: np.ndarray
    clauses: np.ndarray
    # Phrases from the predicate, negative before it, and their types.
    distance: np.ndarray
    flat_path: np.ndarray
    history: np.ndarray = field(init=False)

    def __post_init__(self) -> None:
        self.history = np.zeros((len(self.owner), 2), dtype=np.int64)

    @property
    def forest(self) -> Forest:
        return self.predicates.forest


def base_phrases(forest: Forest) -> tuple[np.ndarray, np.ndarray]:
    """For each word, the type of its base phrase and whether it starts one.

    `[NP The committee] [VP has] [VP given] [PP in] [NP May] .`: verb phrases stay as single
    words, since they can hold several predicates.
    """
    is_phrase = forest.rule != 0
    blocked = np.zeros(len(forest.label), dtype=bool)
    blocking = is_phrase & ~_FITS_INSIDE[forest.label]
    while not blocked[forest.parent[blocking]].all():
        blocked[forest.parent[blocking]] = True
        blocking |= blocked
    is_base = is_phrase & _COLLAPSES[forest.label] & ~blocked
    holder = forest.parent[forest.leaf]
    while (rises := is_base[holder] & is_base[forest.parent[holder]]).any():
        holder = np.where(rises, forest.parent[holder], holder)
    tags = forest.tags[:-1]
    outside = ~is_base[holder] & (IS_PUNCTUATION[tags] | (tags == CC))
    joins = _COLLAPSES[forest.label[holder]] & ~outside
    continues = np.append(False, (holder[1:] == holder[:-1]) & joins[1:] & joins[:-1])
    return np.where(outside, OTHER, forest.label[holder]), ~continues


def chunk_sequences(predicates: Predicates) -> Chunks:
    """The phrase that holds a predicate is cut into words, as a noun's arguments lie inside it."""
    forest = predicates.forest
    kinds, starts = base_phrases(forest)
    sentences = forest.sentence_of[predicates.positions]
    owner, start, end, distance, flat_path = _lay_out(
        predicates.positions,
        forest.offsets[sentences],
        forest.offsets[sentences + 1],
        starts,
        kinds,
    )
    clause = _IS_CLAUSE[forest.label]
    opened, closed = (
        np.bincount(edge[clause], minlength=len(forest.words))
        for edge in (forest.start, forest.end)
    )
    clauses = 4 * np.minimum(opened[start], 3) + np.minimum(closed[end], 3)
    return Chunks(predicates, owner, start, end, kinds[start], clauses, distance, flat_path)


@compiled
def _lay_out(
    positions: np.ndarray,
    firsts: np.ndarray,
    lasts: np.ndarray,
    starts: np.ndarray,
    kinds: np.ndarray,
) -> np.ndarray:
    columns = np.zeros((5, (lasts - firsts).sum()), np.int64)
    owner, start, end, distance, path = columns[0], columns[1], columns[2], columns[3], columns[4]
    count = 0
    for predicate, position in enumerate(positions):
        low, high = position, position + 1
        while not starts[low]:
            low -= 1
        while high < lasts[predicate] and not starts[high]:
            high += 1
        first_row = centre = count
        for word in range(firsts[predicate], lasts[predicate]):
            if starts[word] or low <= word < high:
                owner[count], start[count] = predicate, word
                centre = count if word == position else centre
                count += 1
            end[count - 1] = word + 1
        path[centre] = kinds[position]
        for step, stop in ((-1, first_row - 1), (1, count)):
            for row in range(centre + step, stop, step):
                distance[row], path[row] = row - centre, mix(path[row - step], kinds[start[row]])
    return columns[:, :count]
