"""The rows from which an SVM tells which words are predicates."""

from __future__ import annotations

import numpy as np

from ..svm.expansion import Rows
from ..svm.odds import scaled_odds
from ..syntax.forest import Forest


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
