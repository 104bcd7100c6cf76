"""The spans that may be arguments: tree nodes near the predicate, or the role head's proposals."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..records import Role
from ..syntax.categories import IS_PUNCTUATION
from ..syntax.forest import Forest
from ..syntax.parser import Proposals
from ..util.compiled import compiled
from . import paths
from .predicates import Predicates

# Levels below an ancestor of the predicate at which a node is still a candidate.
DEEPEST = 3
# Proposals that the head finds less likely than this never reach the SVM.
LEAST_PROPOSAL = 0.005


@dataclass
class Candidates:
    """One row for each predicate and span, sorted by predicate and then by start."""

    predicates: Predicates
    owner: np.ndarray
    start: np.ndarray
    end: np.ndarray
    # The span's node or, where it takes several `pieces` to cover, the widest of them.
    node: np.ndarray
    pieces: np.ndarray
    # The role head's label probabilities and hidden vectors, which only proposals have.
    labels: np.ndarray
    vectors: np.ndarray
    clusters: Mapping[str, int] = field(default_factory=dict)
    history: np.ndarray = field(init=False)

    def __post_init__(self) -> None:
        self.history = np.zeros((len(self.owner), 2), dtype=np.int64)

    @property
    def forest(self) -> Forest:
        return self.predicates.forest

    @cached_property
    def walk(self) -> paths.Walk:
        forest, leaves = self.forest, self.predicates.leaves[self.owner]
        links = forest.label, forest.parent, forest.depth, forest.left, forest.right
        found = np.empty((len(paths.Walk._fields), len(leaves)), np.int64)
        paths.walk(self.node, leaves, *links, found)
        return paths.Walk(*found)

    def take(self, chosen: np.ndarray) -> Candidates:
        names = ("owner", "start", "end", "node", "pieces", "labels", "vectors")
        rows = {name: getattr(self, name) for name in names}
        return replace(self, **{n: row[chosen] for n, row in rows.items()})

    def gold_labels(self, gold: Sequence[Sequence[Role]]) -> np.ndarray:
        """Each candidate's label among its predicate's `gold` roles, or ""."""
        labels = {
            (owner, role.start, role.end): role.label
            for owner, roles in enumerate(gold)
            for role in roles
        }
        firsts = self.forest.offsets[self.forest.sentence_of[self.start]]
        places = (self.owner, self.start - firsts, self.end - firsts)
        keys = zip(*(column.tolist() for column in places), strict=True)
        return np.array([labels.get(key, "") for key in keys], dtype=object)


def node_candidates(predicates: Predicates) -> Candidates:
    """The nodes that hang at most `DEEPEST` levels below an ancestor of the predicate."""
    forest = predicates.forest
    is_top_of_chain = (forest.left != 0) | (forest.right != 0)
    usable = is_top_of_chain & ~IS_PUNCTUATION[forest.label]
    roots = np.flatnonzero(forest.parent == 0)[1:]
    sentences = forest.sentence_of[predicates.positions]
    owner, node = _near_nodes(
        predicates.positions,
        roots[sentences],
        np.append(roots, len(forest.label))[sentences + 1],
        *(forest.start, forest.end, forest.parent, is_top_of_chain, usable),
    )
    start, end, nothing = forest.start[node], forest.end[node], np.empty((len(node), 0))
    return Candidates(predicates, owner, start, end, node, np.ones_like(node), nothing, nothing)


def proposed_candidates(predicates: Predicates, proposals: Proposals) -> Candidates:
    labels = np.exp(proposals.labels)
    owner, slot = np.nonzero(labels.sum(2) >= LEAST_PROPOSAL)
    order = np.lexsort((-proposals.ends[owner, slot], proposals.starts[owner, slot], owner))
    chosen = owner[order], slot[order]
    start, end = proposals.starts[chosen], proposals.ends[chosen]
    node, pieces = cover(predicates.forest, start, end)
    return Candidates(
        predicates, chosen[0], start, end, node, pieces, labels[chosen], proposals.vectors[chosen]
    )


def cover(forest: Forest, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """For each span, the widest of the fewest nodes that cover it, and how many those are."""
    found = np.zeros((2, len(start)), np.int64)
    _cover(start, end, forest.leaf, forest.start, forest.end, forest.parent, *found)
    return found


@compiled
def _near_nodes(
    positions: np.ndarray,
    firsts: np.ndarray,
    lasts: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
    parent: np.ndarray,
    is_level: np.ndarray,
    usable: np.ndarray,
) -> np.ndarray:
    found = np.empty((2, (lasts - firsts).sum()), np.int64)
    level = np.zeros(len(start), np.int64)
    count = 0
    for owner, position in enumerate(positions):
        for node in range(firsts[owner], lasts[owner]):
            dominates = start[node] <= position < end[node]
            level[node] = 0 if dominates else level[parent[node]] + is_level[node]
            if usable[node] and 0 < level[node] <= DEEPEST:
                found[0, count], found[1, count] = owner, node
                count += 1
    return found[:, :count].copy()


@compiled
def _cover(
    starts: np.ndarray,
    ends: np.ndarray,
    leaf: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
    parent: np.ndarray,
    widest: np.ndarray,
    pieces: np.ndarray,
) -> None:
    for row in range(len(starts)):
        word = starts[row]
        while word < ends[row]:
            node = leaf[word]
            while start[parent[node]] == word and word < end[parent[node]] <= ends[row]:
                node = parent[node]
            if end[node] - word >= end[widest[row]] - start[widest[row]]:
                widest[row] = node
            pieces[row] += 1
            word = end[node]
