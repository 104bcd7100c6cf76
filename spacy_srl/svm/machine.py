"""The fitted SVMs as a compact thinc model.

Each hashed conjunction keeps weights only for the classes where they matter:

- `occupied` has one bit a bucket, and `rank` counts the bits before each 64-bit word;
- the n-th occupied bucket owns `entries[offsets[n]:offsets[n + 1]]`;
- an entry is a class and its weight, in multiples of `step`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model, NumpyOps

from .expansion import Rows, add_scores
from .odds import sigmoid_of

Machine = Model[Rows, np.ndarray]
_PARAMETERS = ("occupied", "rank", "offsets", "entries", "step", "dense", "bias", "sigmoid")


class Hyperplane(NamedTuple):
    """One class against the rest."""

    buckets: np.ndarray
    weights: np.ndarray
    dense: np.ndarray
    bias: float


def build_machine(*, cost: float = 0.01, bits: int = 22, smallest_weight: float = 0.0) -> Machine:
    """One-versus-all SVMs that map `Rows` to decision values (examples, classes).

    Args:
        cost: The SVM's C.
        bits: Conjunctions are hashed into 2**bits buckets.
        smallest_weight: Weights nearer to zero than this are not kept.

    >>> from spacy_srl.svm.fitting import fit
    >>> exclusive_or = Rows.from_columns([np.array([1, 1, 2, 2]), np.array([1, 2, 1, 2])], 4)
    >>> machine = build_machine(cost=10, bits=16)
    >>> fit(machine, exclusive_or, np.eye(2, dtype=bool)[[0, 1, 1, 0]])
    >>> machine.predict(exclusive_or).argmax(1).tolist()
    [0, 1, 1, 0]
    """
    return Model(
        "polynomial_svm",
        _forward,
        params=dict.fromkeys(_PARAMETERS),
        attrs={"cost": cost, "bits": bits, "smallest_weight": smallest_weight},
        # The kernels run on the CPU, whatever spacy.prefer_gpu() has chosen.
        ops=NumpyOps(),
    )


def _forward(machine: Machine, rows: Rows, is_train: bool) -> tuple[np.ndarray, Callable]:
    occupied, rank, offsets, entries, step, dense, bias = map(machine.get_param, _PARAMETERS[:7])
    if rows.numbers.shape[1] != len(dense):
        raise ValueError(f"got {rows.numbers.shape[1]} numbers a row, but fitted {len(dense)}")
    scores = np.asarray(bias)[None].repeat(len(rows.symbols), 0)
    add_scores(
        scores, rows, machine.attrs["bits"], occupied, rank, offsets, entries, step[0], dense
    )
    return scores, _no_gradient


def _no_gradient(d_scores: np.ndarray) -> Any:
    raise NotImplementedError("an SVM is fitted once, by spacy_srl.svm.fitting.fit")


def probabilities(machine: Machine, rows: Rows) -> np.ndarray:
    """Each class's Platt probability against the rest."""
    slope, shift = np.asarray(machine.get_param("sigmoid"))
    return sigmoid_of(machine.predict(rows) * slope + shift)


def set_hyperplanes(machine: Machine, planes: Sequence[Hyperplane]) -> None:
    buckets = np.concatenate([plane.buckets for plane in planes])
    weights = np.concatenate([plane.weights for plane in planes])
    classes = np.repeat(np.arange(len(planes), dtype=np.int16), [len(p.buckets) for p in planes])
    step = np.abs(weights).max(initial=1e-9) / np.iinfo(np.int16).max
    entries = np.column_stack([classes, np.rint(weights / step).astype(np.int16)])
    sizes = np.bincount(buckets, minlength=1 << machine.attrs["bits"])
    in_word = (sizes > 0).reshape(-1, 64).sum(1)
    parameters: dict[str, Any] = {
        "occupied": np.packbits(sizes > 0, bitorder="little").view("<u8"),
        "rank": (in_word.cumsum() - in_word).astype(np.int32),
        "offsets": np.append(0, sizes[sizes > 0].cumsum()).astype(np.int32),
        "entries": entries[np.argsort(buckets, kind="stable")],
        "step": np.array([step], dtype=np.float32),
        "dense": np.column_stack([plane.dense for plane in planes]).astype(np.float32, order="C"),
        "bias": np.array([plane.bias for plane in planes], dtype=np.float32),
    }
    for name, value in parameters.items():
        machine.set_param(name, value)


def load_weights(machine: Machine, content: bytes) -> None:
    """Read `machine.to_bytes()`. The kernels check no bounds, so the arrays are checked here."""
    machine.from_bytes(content)
    occupied, rank, offsets, entries, _, dense, bias, _ = (
        np.asarray(machine.get_param(name)) for name in _PARAMETERS
    )
    in_word = np.unpackbits(occupied.view(np.uint8)).reshape(-1, 64).sum(1, dtype=np.int64)
    consistent = (
        len(occupied) * 64 == 1 << machine.attrs["bits"]
        and np.array_equal(rank, in_word.cumsum() - in_word)
        and len(offsets) == in_word.sum() + 1
        and 0 <= offsets.min() <= offsets.max() <= len(entries)
        and entries.shape[1:] == (2,)
        and 0 <= entries[:, 0].min(initial=0) <= entries[:, 0].max(initial=0) < len(bias)
        and dense.shape[1] == len(bias)
    )
    if not consistent:
        raise ValueError("its arrays don't fit together")
