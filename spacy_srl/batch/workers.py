"""Labeling parcels in order: in this process, in several, or on a Dask cluster."""

from __future__ import annotations

import logging
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context, parent_process
from typing import Any
from uuid import uuid4

from ..errors import SrlError
from ..util.cpus import allowed_cpus
from .job import Job, label_parcel, versions
from .messages import Parcel, Result

# Enough to keep a worker busy while an earlier parcel is awaited, and no more in memory.
_PARCELS_A_WORKER = 3
_PATIENCE_SECONDS = 60


def label_parcels(
    job: Job, parcels: Iterable[Parcel], jobs: int = 1, scheduler: str | None = None
) -> Generator[Result, None, None]:
    """One result a parcel. `jobs` is the most processes to use, or 0 for one a CPU."""
    if scheduler:
        yield from _on_dask(job, parcels, scheduler)
    elif (processes := allowed_cpus(jobs)) > 1:
        yield from _in_processes(job, parcels, processes)
    else:
        yield from map(partial(label_parcel, job), parcels)


def in_order(futures: Iterable[Any], room: Callable[[], int]) -> Iterator[Any]:
    """Pass on `futures`, having started at most `room()` that the caller hasn't dealt with."""
    pending: deque[Any] = deque()
    for future in futures:
        pending.append(future)
        while len(pending) >= room():
            yield pending.popleft()
    while pending:
        yield pending.popleft()


def _in_processes(job: Job, parcels: Iterable[Parcel], processes: int) -> Iterator[Result]:

    pool = ProcessPoolExecutor(processes, get_context("spawn"), _follow_parent)
    try:
        futures = (pool.submit(label_parcel, job, parcel) for parcel in parcels)
        for future in in_order(futures, lambda: _PARCELS_A_WORKER * processes):
            yield future.result()
    except BrokenProcessPool:
        raise SrlError("a worker process died, perhaps out of memory: try fewer --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it is killed instead of waiting for ever."""

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def _on_dask(job: Job, parcels: Iterable[Parcel], scheduler: str) -> Iterator[Result]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError:
        raise SrlError(
            "--scheduler needs Dask: in the checkout, run pip install '.[dask]'"
        ) from None

    # Dask's client would log a lost scheduler with pages of tracebacks.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    job = replace(job, versions=versions(job.model))
    try:
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SrlError(f"can't reach a Dask scheduler at {scheduler}: {error}") from None
    with client:
        # A parcel travels inside its task, so the scheduler can rerun it when a worker is lost.
        futures = (
            client.submit(partial(label_parcel, job, parcel), key=f"label-{uuid4().hex}")
            for parcel in parcels
        )
        try:
            for future in in_order(
                futures, lambda: _PARCELS_A_WORKER * (len(client.nthreads()) or 1)
            ):
                yield _awaited(future, client)
        except KilledWorker:
            raise SrlError("Dask's workers keep dying, perhaps out of memory") from None
        except ImportError as error:
            raise SrlError(f"install spacy_srl on every Dask worker ({error})") from None
        except Exception as error:
            # Each of the client's calls fails in a way of its own.
            if client.status == "running" and not isinstance(
                error, CancelledError | CommClosedError
            ):
                raise
            raise SrlError(f"lost the Dask scheduler at {scheduler}") from None


def _awaited(future: Any, client: Any) -> Result:
    import asyncio

    deserted = False
    while True:
        try:
            return future.result(_PATIENCE_SECONDS)
        except (TimeoutError, asyncio.TimeoutError):
            was_deserted, deserted = deserted, not client.nthreads()
            if was_deserted and deserted:
                raise SrlError("the Dask scheduler has no workers") from None
