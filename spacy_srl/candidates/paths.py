"""Kernels that walk the tree between a node and its predicate."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..syntax.categories import IS_VERB, VBN, VP
from ..syntax.forest import mix, sorted_hashes
from ..util.compiled import compiled

ACTIVE, PASSIVE = 1, 2
PASSIVE_AUXILIARIES = sorted_hashes(
    "be am is are was were been being 's 'm 're s m re get gets got gotten getting"
)
PERFECT_AUXILIARIES = sorted_hashes("have has had having 've 'd ve")


class Walk(NamedTuple):
    """The way from each node to its predicate. Paths are hashes."""

    path: np.ndarray
    upward_path: np.ndarray
    # The number of edges, negative before the predicate.
    signed_length: np.ndarray
    # How many constituents with the node's label lie between the two.
    alike_between: np.ndarray


@compiled
def walk(
    nodes: np.ndarray,
    leaves: np.ndarray,
    label: np.ndarray,
    parent: np.ndarray,
    depth: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    found: np.ndarray,
) -> None:
    """Fill the rows of `found` with the fields of `Walk`, for each node and predicate leaf."""
    for row in range(len(nodes)):
        source, target = nodes[row], leaves[row]
        is_before = source < target
        wanted = label[source]
        up = down = steps = between = 0
        while source != target:
            are_siblings = parent[source] == parent[target]
            climbs, descends = depth[source] >= depth[target], depth[target] > depth[source]
            sibling, inward = (source, right) if climbs else (target, left)
            if not is_before:
                inward = left if climbs else right
            while inward[sibling] and inward[sibling] != target:
                sibling = inward[sibling]
                between += label[sibling] == wanted
            if climbs:
                up, source, steps = mix(up, label[source]), parent[source], steps + 1
            if descends or are_siblings:
                down, target, steps = mix(down, label[target]), parent[target], steps + 1
        up = mix(up, label[source])
        found[0, row], found[1, row] = mix(up, down), up
        found[2, row], found[3, row] = -steps if is_before else steps, between


@compiled
def voices(
    leaves: np.ndarray,
    label: np.ndarray,
    parent: np.ndarray,
    left: np.ndarray,
    head: np.ndarray,
    is_be: np.ndarray,
    is_have: np.ndarray,
    found: np.ndarray,
) -> None:
    """Set `found`, which starts as active. A past participle is passive unless the nearest
    auxiliary above it is "have"."""
    for row in range(len(leaves)):
        node = leaves[row]
        if label[node] != VBN:
            continue
        found[row] = PASSIVE
        while node:
            sibling = left[node]
            while sibling and not (
                IS_VERB[label[sibling]] and (is_be[head[sibling]] or is_have[head[sibling]])
            ):
                sibling = left[sibling]
            if sibling:
                found[row] = ACTIVE if is_have[head[sibling]] else PASSIVE
            node = parent[node] if not sibling and label[parent[node]] == VP else 0
