"""Clocks, CPU pinning and child processes."""

from __future__ import annotations

import gc
import os
import subprocess
import sys
import time
from collections.abc import Callable

CPUS = sorted(os.sched_getaffinity(0))
COMMAND = (sys.executable, "-m", "spacy_srl")
# Python that hides torch, which thinc would import and the base install lacks.
BASE_INSTALL = "import sys; sys.modules['torch'] = None"


def pin(cores: int) -> None:
    """Threads and processes that start from now on get these cores too."""
    os.sched_setaffinity(0, CPUS[:cores])


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    gc.collect()
    start = clock()
    work()
    return clock() - start


def child_seconds(*command: object) -> float:
    """The wall time of a command, from its start."""
    words = list(map(str, command))
    return seconds(
        lambda: subprocess.run(words, stdout=subprocess.DEVNULL, check=True), time.perf_counter
    )


def child_megabytes(*command: object) -> float:
    """A command's peak memory."""
    # A child's peak starts at its parent's size, so a small process stands in between.
    probe = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(subprocess.check_output([sys.executable, "-c", probe, *map(str, command)])) / 1024


def show(name: str, value: float, unit: str, note: str = "") -> None:
    figure = f"{value:,.0f}" if value >= 100 else f"{value:.2f}"
    print(f"  {name:<46}{figure:>10} {unit:<8} {note}".rstrip(), flush=True)
