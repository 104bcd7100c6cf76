"""The expanded machine against scikit-learn's kernel SVM, on the same nodes."""

from __future__ import annotations

from time import process_time

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC

from ..features import extract
from ..labeling.labeler import machine_for
from ..scoring import Counts
from ..svm.expansion import Rows
from ..svm.fitting import fit
from .markdown import table
from .pradhan import PradhanTables
from .tasks import Split

# `SVC`'s time grows at least with the square of this.
NODES = 40_000
_WARM_UP_NODES = 100
# A coarse clock may not tick during a small test.
_LEAST_SECONDS = 1e-6


def one_hot(train: Rows, test: Rows) -> tuple[csr_matrix, csr_matrix]:
    """The rows as the binary vectors of which the kernel takes dot products."""
    encoder = OneHotEncoder(handle_unknown="ignore").fit(train.symbols)
    present = np.concatenate(encoder.categories_) != 0
    first, second = (csr_matrix(encoder.transform(r.symbols))[:, present] for r in (train, test))
    return first, second


def against_svc(tables: PradhanTables) -> str:
    """A table of both machines' time and F1."""

    def nodes(split: Split) -> tuple[Rows, np.ndarray]:
        rows = Rows.join([extract(tables.recipe.identification, batch) for batch in split.batches])
        return rows.take(slice(NODES)), np.concatenate(split.arguments(bool))[:NODES]

    (train, targets), (test, wanted) = nodes(tables.bench.train), nodes(tables.test)
    sparse_train, sparse_test = one_hot(train, test)
    machine = machine_for(tables.recipe)
    svc = SVC(kernel="poly", degree=2, gamma=1, coef0=1, C=tables.recipe.cost)
    # Loading the compiled kernels is no part of fitting.
    fit(machine, train.take(slice(_WARM_UP_NODES)), targets[:_WARM_UP_NODES, None])
    systems = {
        "`SVC`": (lambda: svc.fit(sparse_train, targets), lambda: svc.predict(sparse_test)),
        "Expanded": (
            lambda: fit(machine, train, targets[:, None], calibrate=False),
            lambda: machine.predict(test)[:, 0] > 0,
        ),
    }
    rows = []
    for name, (fit_system, predict) in systems.items():
        start = process_time()
        fit_system()
        fitted = process_time()
        found = predict()
        speed = len(found) / max(process_time() - fitted, _LEAST_SECONDS)
        cells = (found & wanted, found & ~wanted, ~found & wanted)
        counts = Counts(*(int(cell.sum()) for cell in cells))
        rows.append([name, f"{fitted - start:.2f}", f"{speed:,.0f}", f"{counts.f:.2f}"])
    note = (
        f"Identification with the same features and C, fitted to the first {len(targets):,} "
        f"training nodes and scored on the first {len(wanted):,} test nodes, in one core's time."
    )
    header = "Machine, Seconds to fit, Nodes a second, F1"
    return table("The expanded kernel against `SVC`", header, rows, note)
