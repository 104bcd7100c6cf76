"""Verb clusters from verb-object pairs, by the aspect model of Hofmann and Puzicha (1998)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from ..syntax.categories import IS_VERB, NP

if TYPE_CHECKING:
    from ..candidates.predicates import Predicates

CLUSTERS = 64
_ITERATIONS = 50


def verb_object_pairs(predicates: Predicates) -> list[tuple[str, int]]:
    """Each verb's lemma with the hashed head word of the noun phrase that follows it."""
    forest, objects = predicates.forest, predicates.objects
    usable = IS_VERB[forest.tags[predicates.positions]] & (forest.label[objects] == NP)
    heads = forest.words[forest.head[objects]]
    return [(predicates.lemmas[row], int(heads[row])) for row in np.flatnonzero(usable)]


def cluster_verbs(pairs: Iterable[tuple[str, int]], clusters: int = CLUSTERS) -> dict[str, int]:
    """Fit P(verb, noun) = sum of P(c) P(verb | c) P(noun | c) by EM; give each verb its best c."""
    counts = Counter(pairs)
    if not counts:
        return {}
    verbs, verb_of = np.unique([verb for verb, _ in counts], return_inverse=True)
    _, noun_of = np.unique([noun for _, noun in counts], return_inverse=True)
    weights = np.array(list(counts.values()))[:, None]
    shares = np.random.default_rng(0).dirichlet(np.ones(clusters), len(counts))
    for _ in range(_ITERATIONS):
        by_verb, by_noun = (_totals(side, shares * weights) for side in (verb_of, noun_of))
        shares = by_verb[verb_of] * by_noun[noun_of] / by_noun.sum(0)
        shares /= shares.sum(1, keepdims=True)
    return dict(zip(verbs.tolist(), by_verb.argmax(1).tolist(), strict=True))


def _totals(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    # A little smoothing keeps a pair that was seen once from settling where it started.
    totals = np.full((groups.max() + 1, values.shape[1]), 1e-3)
    np.add.at(totals, groups, values)
    return totals
