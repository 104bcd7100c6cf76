"""Fitting the expanded SVMs with liblinear, on working sets that stay within memory.

Only support vectors shape an SVM. So each class starts from a sample, and each later round keeps
the examples on or inside its margin and adds those that violate it (Osuna's chunking).
"""

from __future__ import annotations

import warnings
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from scipy.sparse import csr_matrix
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from ..util.cpus import allowed_cpus
from ..util.progress import progress
from .calibration import fit_sigmoids
from .expansion import Rows, expand
from .machine import Hyperplane, Machine, set_hyperplanes

ROUNDS = 4
# A class's expanded matrix takes 28 bytes an entry, with liblinear's copy.
MOST_ENTRIES = 80_000_000
# Up to this many entries, over all classes, a problem is solved whole.
SMALL_PROBLEM = 30_000_000
FIRST_SAMPLE = 12_000
# The entries that liblinear may visit, beyond its fewest passes. Small problems thus converge.
SOLVER_WORK = 300_000_000
MARGIN = 1.1
MOST_JOBS = 8
# The examples are cut into this many stretches, and one in HELD_OUT_EVERY fits the sigmoids.
STRETCHES = 200
HELD_OUT_EVERY = 10
# The first sample's negatives: this many, and more for each positive.
LEAST_NEGATIVES = 1000
NEGATIVES_A_POSITIVE = 2
# Of the examples beyond the margin, this share stays in the working set, and this many more.
STAYING_SHARE = 0.02
LEAST_STAYING = 100
# A round adds up to this many violators for each example kept, and LEAST_ADDED more. A full set
# still makes room for ADDED_SHARE of its size.
GROWTH = 3
LEAST_ADDED = 2000
ADDED_SHARE = 0.25
# The decision value of a class that has only positive examples; negated, only negative ones.
CERTAIN = 3.0
ROWS_A_THREAD = 20_000
FEWEST_PASSES, MOST_PASSES = 100, 10_000


def fit(
    machine: Machine,
    rows: Rows,
    targets: np.ndarray,
    *,
    calibrate: bool = True,
    tolerance: float = 0.1,
    name: str = "classification",
) -> None:
    """Fit one SVM for each column of the boolean `targets` (examples, classes).

    Every tenth stretch of examples joins only in the last round: until then it is held out, to fit
    the sigmoids.
    """
    count, classes = targets.shape
    present = np.count_nonzero(rows.symbols, axis=1)
    entries = int((present * (present + 1) // 2).sum()) + np.count_nonzero(rows.numbers) + 1
    most_rows = MOST_ENTRIES * count // entries
    is_small = entries * classes <= SMALL_PROBLEM
    stretch = np.arange(count) * STRETCHES // count
    held_out = ((stretch + 1) % HELD_OUT_EVERY == 0) & calibrate
    rounds = 1 + calibrate if is_small else ROUNDS
    settings = {**machine.attrs, "tolerance": tolerance}
    rng = np.random.default_rng(0)
    sets = [np.flatnonzero(~held_out)] * classes
    if not is_small:
        sets = [_first_sample(sets[0], column, rng) for column in targets.T]
    machine.set_param("sigmoid", fit_sigmoids(np.empty((0, classes)), targets[:0]))
    # liblinear's random generator is global, so only processes give the same result every time.
    jobs = 1 if is_small else allowed_cpus(min(classes, MOST_JOBS))
    bar = progress(None, f"Fitting {name}", total=rounds * classes)
    with bar, Parallel(jobs, return_as="generator", max_nbytes=None) as parallel:
        for rounds_left in reversed(range(rounds)):
            planes = []
            for plane in parallel(
                delayed(_solve)(rows.take(chosen), column[chosen], settings)
                for chosen, column in zip(sets, targets.T, strict=True)
            ):
                planes.append(plane)
                bar.update()
            set_hyperplanes(machine, planes)
            if not rounds_left:
                break
            scores = _score_all(machine, rows)
            if rounds_left == 1:
                machine.set_param("sigmoid", fit_sigmoids(scores[held_out], targets[held_out]))
                held_out[:] = False
            sets = [
                np.arange(count)
                if is_small
                else _next_set(chosen, np.where(column, values, -values), held_out, most_rows, rng)
                for chosen, column, values in zip(sets, targets.T, scores.T, strict=True)
            ]


def _score_all(machine: Machine, rows: Rows) -> np.ndarray:
    firsts = range(0, len(rows.symbols) or 1, ROWS_A_THREAD)
    parts = [slice(first, first + ROWS_A_THREAD) for first in firsts]
    with ThreadPoolExecutor(allowed_cpus()) as pool:
        return np.concatenate(list(pool.map(machine.predict, map(rows.take, parts))))


def _first_sample(usable: np.ndarray, positive: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    positives = rng.permutation(usable[positive[usable]])[:FIRST_SAMPLE]
    negatives = rng.permutation(usable[~positive[usable]])
    wanted = min(LEAST_NEGATIVES + NEGATIVES_A_POSITIVE * len(positives), FIRST_SAMPLE)
    return np.sort([*positives, *negatives[:wanted]])


def _next_set(
    chosen: np.ndarray, margins: np.ndarray, held_out: np.ndarray, most: int, rng: Any
) -> np.ndarray:
    close = (margins < MARGIN) & ~held_out
    # A side with no example near the margin would leave the solver with one class.
    stays = rng.random(len(chosen)) < STAYING_SHARE + LEAST_STAYING / len(chosen)
    kept = chosen[close[chosen] | stays]
    close[kept] = False
    violators = np.flatnonzero(close)
    room = min(GROWTH * len(kept) + LEAST_ADDED, max(most - len(kept), int(ADDED_SHARE * most)))
    worst = violators[np.argsort(margins[violators], kind="stable")[:room]]
    return np.sort(np.concatenate([rng.permutation(kept)[: most - len(worst)], worst]))


def _solve(rows: Rows, positive: np.ndarray, settings: dict[str, Any]) -> Hyperplane:
    inputs = rows.numbers.shape[1]
    if positive.all() or not positive.any():
        bias = CERTAIN if positive.any() else -CERTAIN
        return Hyperplane(np.empty(0, np.uint32), np.empty(0, np.float32), np.zeros(inputs), bias)
    *arrays, buckets = expand(*rows, settings["bits"])
    matrix = csr_matrix(tuple(arrays), shape=(len(positive), inputs + len(buckets)))
    solver = LinearSVC(
        loss="hinge",
        dual=True,
        C=settings["cost"],
        tol=settings["tolerance"],
        # liblinear penalises the bias as one more weight; a large input makes that slight.
        intercept_scaling=10,
        max_iter=int(np.clip(SOLVER_WORK // (matrix.nnz + 1), FEWEST_PASSES, MOST_PASSES)),
        random_state=0,
    )
    with warnings.catch_warnings():
        # The last digits of the solution change no decision.
        warnings.simplefilter("ignore", ConvergenceWarning)
        solver.fit(matrix, positive)
    dense, weights = np.split(solver.coef_[0].astype(np.float32), [inputs])
    kept = np.abs(weights) > settings["smallest_weight"]
    return Hyperplane(buckets[kept], weights[kept], dense, float(solver.intercept_[0]))
