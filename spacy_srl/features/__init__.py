"""Named features. Each maps a batch of candidates to one value, or one row, a candidate.

Integers are one-hot symbols, where 0 means absent. Floats are real-valued inputs.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..errors import SrlError
from ..registry import features, find
from ..svm.expansion import Rows
from . import chunk, constituent, vector  # noqa: F401  (importing them registers their features)

# These read earlier decisions, so a predicate's candidates must be labeled one after another.
DYNAMIC = frozenset({"dynamic_class_context", "preceding_labels"})


def extract(names: Sequence[str], candidates: Any) -> Rows:
    columns = []
    for name in names:
        try:
            columns.append(find(features, name)(candidates))
        except AttributeError as error:
            if error.obj is not candidates:
                raise
            labeler = "chunks" if hasattr(candidates, "flat_path") else "constituents"
            raise SrlError(f"recipe: {name} is no feature of the {labeler} labeler") from None
    return Rows.from_columns(columns, len(candidates.owner))
