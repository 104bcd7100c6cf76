"""This checkout's speed and start-up beside an earlier commit's, each in fresh processes."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from .measuring import BASE_INSTALL, show
from .workload import WARM_UP, Workload

ROUNDS = 3
# It uses only what every release documents, and prints seconds by name.
_PROBE = f"""
{BASE_INSTALL}
import json, spacy, time
blank = spacy.blank("en")
start = time.perf_counter()
blank.add_pipe("srl_svm")
blank({WARM_UP!r})
seconds = {{"start-up": time.perf_counter() - start}}
runs = {{"nlp.pipe": blank.pipe, "nlp(text)": lambda texts: map(blank, texts)}}
texts = [json.loads(line)["text"] for line in open(sys.argv[1])]
for name in sys.argv[2:]:
    start = time.perf_counter()
    sum(1 for _ in runs[name](texts))
    seconds[name] = time.perf_counter() - start
print(json.dumps(seconds))
"""


def compare(load: Workload, commit: str) -> None:
    """Medians of alternating runs. Start-up is the time above that of `spacy.blank("en")`."""
    sides = {commit: _installed(commit, load.scratch), "this checkout": Path.cwd()}
    texts, words = load.texts(25_000)
    path = load.jsonl(texts)

    def measure(name: str, *runs: str, is_first_run: bool = False) -> list[float]:
        times: dict[str, list[float]] = {side: [] for side in sides}
        for _ in range(ROUNDS if load.scale >= 1 else 1):
            for side, folder in sides.items():
                cache = tempfile.mkdtemp(dir=load.scratch) if is_first_run else load.scratch
                times[side].append(_probe(folder, Path(cache), path, runs)[name])
        return [median(each) for each in times.values()]

    for folder in sides.values():
        _probe(folder, load.scratch, path, ())
    for name in ("nlp.pipe", "nlp(text)"):
        old, new = measure(name, name)
        show(name, words / new, "words/s", f"{old / new:.2f} x {commit}, at {words / old:,.0f}")
    for name, is_first_run in (("start-up", False), ("start-up, the very first run", True)):
        old, new = measure("start-up", is_first_run=is_first_run)
        show(name, new, "s", f"{new / old:.2f} x the time of {commit}, at {old:.2f}")


def _installed(commit: str, scratch: Path) -> Path:
    archive, folder = scratch / "commit.tar", scratch / "commit"
    subprocess.run(["git", "archive", "--prefix=source/", "-o", archive, commit], check=True)
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target"]
    subprocess.run([*install, str(folder), str(archive)], check=True)
    return folder


def _probe(folder: Path, cache: Path, texts: Path, runs: tuple[str, ...]) -> dict[str, float]:
    # The working folder comes first on the path, for the package and for its entry points.
    # pip compiles the commit's bytecode, so the checkout must be allowed to keep its own.
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache), "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-c", _PROBE, str(texts), *runs]
    return json.loads(subprocess.check_output(command, cwd=folder, env=environment))
