"""One-versus-all SVMs over named features, whose rows may depend on earlier decisions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..features import extract
from ..registry import features as registered
from ..registry import needs_of
from ..svm.expansion import Rows
from ..svm.machine import Machine, probabilities

# A history holds symbols, of which 0 means absent: first the one for "before the first label",
# and from _FIRST_LABEL on, the labels.
_START = 1
_FIRST_LABEL = 2
# Its columns are the latest label and the one before.
_LATEST = 0
_LEAST_PROBABILITY = 1e-9


class Classifier:
    """Labels candidates or chunks. `labels[0]` is "", for no argument.

    Args:
        skips_empty: Whether a history holds the last two arguments, or simply the last two labels.
    """

    def __init__(self, features: Sequence[str], machine: Machine, *, skips_empty: bool) -> None:
        # Dynamic features go last, so that their columns can be rewritten at each step.
        dynamic = {name for name in features if needs_of(registered, name).history}
        self.features = sorted(features, key=dynamic.__contains__)
        self.is_dynamic = bool(dynamic)
        self.machine = machine
        self.skips_empty = skips_empty

    @property
    def labels(self) -> list[str]:
        return self.machine.attrs["labels"]

    def fit(self, batches: Sequence[Any], gold: Sequence[np.ndarray]) -> None:
        from ..svm.fitting import fit

        labels = sorted({"", *np.concatenate(gold)})
        numbers = {label: number for number, label in enumerate(labels)}
        targets = [np.array([numbers[label] for label in part], dtype=np.int64) for part in gold]
        rows = []
        for batch, known in zip(batches, targets, strict=True):
            if self.is_dynamic:
                batch.history[:] = _START
                for step, going_on in _steps(batch.owner):
                    self._remember(batch.history, step, known[step], going_on)
            rows.append(extract(self.features, batch))
        every = Rows.join(rows)
        del rows
        fit(self.machine, every, np.concatenate(targets)[:, None] == np.arange(len(labels)))
        self.machine.attrs["labels"] = labels

    def predict(
        self, batch: Any, allowed: np.ndarray | None = None, empty: np.ndarray | None = None
    ) -> np.ndarray:
        """Probabilities (rows, labels).

        Args:
            allowed: Whether label b may follow label a, at [a, b].
            empty: With `allowed`, the rows that must get no label.
        """
        batch.history[:] = _START
        rows = extract(self.features, batch)
        if not self.is_dynamic and allowed is None:
            return _normalized(probabilities(self.machine, rows))
        found = np.empty((len(batch.owner), len(self.labels)), dtype=np.float32)
        for step, going_on in _steps(batch.owner):
            part = rows.take(step)
            if self.is_dynamic:
                part.symbols[:, -batch.history.shape[1] :] = batch.history[step]
            found[step] = _normalized(probabilities(self.machine, part))
            if allowed is not None:
                # The start counts as label 0, "no argument".
                latest = np.maximum(batch.history[step, _LATEST] - _FIRST_LABEL, 0)
                found[step] *= allowed[latest]
            if empty is not None:
                found[step[empty[step]], 1:] = 0
            self._remember(batch.history, step, found[step].argmax(1), going_on)
        return found

    def _remember(
        self, history: np.ndarray, step: np.ndarray, labels: np.ndarray, going_on: np.ndarray
    ) -> None:
        longer = np.column_stack([labels + _FIRST_LABEL, history[step, _LATEST]])
        if self.skips_empty:
            longer = np.where(labels[:, None] > 0, longer, history[step])
        history[step[going_on] + 1] = longer[going_on]


def _steps(owner: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Every predicate's first row, then every second row, ..., each with whether more follow."""
    has_next = np.append(owner[1:] == owner[:-1], False)[: len(owner)]
    step, steps = np.flatnonzero(~np.roll(has_next, 1)), []
    while len(step):
        steps.append((step, has_next[step]))
        step = step[has_next[step]] + 1
    return steps


def _normalized(values: np.ndarray) -> np.ndarray:
    values = np.maximum(values, _LEAST_PROBABILITY)
    return values / values.sum(1, keepdims=True)
