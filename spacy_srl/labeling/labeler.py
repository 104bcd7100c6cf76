"""What the two labelers share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from ..candidates.predicates import Predicates
from ..recipe import Recipe
from ..records import Role, as_role
from ..svm.machine import Machine, build_machine
from ..svm.odds import log_odds, sigmoid_of
from ..syntax.categories import POS, among
from ..syntax.parser import Proposals

# For each predicate, its roles, with positions that count from the start of its sentence.
Frames = Sequence[Sequence[Role]]
_TAKES_OBJECT = among("PP WHPP")


class Labeler(Protocol):
    """What `registry.labelers` holds: classes that are built from a `Recipe`."""

    # The class of its candidates, and whether they come from the role head or from the tree alone.
    reads: type
    uses_proposals: bool
    machines: dict[str, Machine]
    # Whatever else was learned, as JSON data.
    tables: dict[str, Any]

    @property
    def labels(self) -> list[str]: ...

    def candidates(self, predicates: Predicates, proposals: Proposals | None) -> Any: ...

    def fit(self, batches: Sequence[Any], gold: Sequence[Frames]) -> None: ...

    def predict(self, batch: Any) -> list[list[Role]]: ...


def machine_for(recipe: Recipe) -> Machine:
    return build_machine(cost=recipe.cost, bits=recipe.bits, smallest_weight=recipe.smallest_weight)


def calibrated(scores: np.ndarray, tables: Mapping[str, Any]) -> np.ndarray:
    """Scores corrected by the sigmoid and then the curve, where a dev set gave any."""
    if sigmoid := tables.get("sigmoid"):
        scores = sigmoid_of(sigmoid[0] * log_odds(scores) + sigmoid[1])
    if curve := tables.get("curve"):
        scores = np.interp(scores, *curve)
    return scores


def collect_roles(
    predicates: Predicates,
    owner: np.ndarray,
    labels: Sequence[str],
    start: np.ndarray,
    end: np.ndarray,
    scores: np.ndarray,
    node: np.ndarray,
    tables: Mapping[str, Any],
) -> list[list[Role]]:
    """Deal arguments out to their predicates, with heads from the `node` that stands for each.

    Args:
        tables: The labeler's, for `calibrated`.
    """
    scores = calibrated(scores, tables)
    forest = predicates.forest
    first = forest.offsets[forest.sentence_of[start]]
    head = forest.head[node]
    # Collins makes "'s" the head of a possessive, but readers expect its noun.
    head = head - ((forest.tags[head] == POS) & (head > start))
    inner = forest.complement[node]
    has_object = _TAKES_OBJECT[forest.label[node]] & (inner > 0)
    columns = (
        *(start - first, end - first, scores.astype(np.float64).round(4), head - first),
        np.where(has_object, forest.start[inner] - first, -1),
        np.where(has_object, forest.head[inner] - first, -1),
    )
    frames: list[list[Role]] = [[] for _ in predicates.positions]
    roles = map(as_role, zip(labels, *(column.tolist() for column in columns), strict=True))
    for number, role in zip(owner.tolist(), roles, strict=True):
        frames[number].append(role)
    return frames
