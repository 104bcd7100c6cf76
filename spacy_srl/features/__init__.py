"""Named features. Each maps a batch of candidates to one value, or one row, a candidate.

Integers are one-hot symbols, where 0 means absent. Floats are real-valued inputs.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..recipe import Recipe
from ..registry import features, find, needs_of
from ..svm.expansion import Rows
from . import chunk, constituent, vector  # noqa: F401  (importing them registers their features)


def extract(names: Sequence[str], candidates: Any) -> Rows:
    """One row a candidate, with the named features in order."""
    columns = [find(features, name)(candidates) for name in names]
    return Rows.from_columns(columns, len(candidates.owner))


def entity_features(recipe: Recipe) -> list[str]:
    """The recipe's features that need named entities."""
    return [name for name in recipe.features if needs_of(features, name).entities]
