"""Kill each writing command at random moments, and check that nothing that existed is lost."""

from __future__ import annotations

import argparse
import io
import os
import random
import shutil
import signal
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

from .measuring import COMMAND

SAMPLE = Path(__file__).parents[1] / "assets" / "sample"
TEXTS = 100
FRAME_FILES = 300
# Each writes to `out`, from `in`. It is run on old inputs, then killed while it runs on new ones.
COMMANDS = (
    "label in/texts.txt --lines -o out/roles.csv",
    "label in/texts.txt --lines -o out/roles.spacy",
    "label in/texts.txt --lines --shard-size 500 -o out/shards",
    "render in/texts.txt --lines -o out/view.html",
    "convert in/train.jsonl out/train.spacy",
    "convert-splits in out/splits",
    "train in/dev.jsonl out/model",
    "evaluate in/dev.jsonl --output out/scores.json",
    "download-frames in/frames.tar.gz -o out/frames",
)
_POLL_SECONDS = 0.001

Files = dict[str, bytes]


class Trial:
    """One command in a folder of its own, with its whole output for old and for new inputs."""

    def __init__(self, command: str, folder: Path) -> None:
        self.folder, self.out = folder, folder / "out"
        self.words = [*COMMAND, *command.split()]
        self.is_sharded = "--shard-size" in command
        _write_inputs(folder / "in", "old")
        self.start().wait()
        self.out.rename(folder / "old")
        _write_inputs(folder / "in", "new")
        process = self.start()
        self.writing_seconds = _writing_seconds(process, self.out)
        self.new = _files(self.out)
        if self.is_sharded:
            # Shards are only ever added to, so what exists is half of the same run.
            shutil.rmtree(folder / "old")
            shutil.copytree(self.out, folder / "old")
            for path in [*sorted(folder.glob("old/*/part-*"))[::2], *folder.glob("old/*/_SUCCESS")]:
                path.unlink()
            self.writing_seconds /= 2
        self.old = _files(folder / "old")
        assert process.returncode == 0 and self.old and self.old != self.new, command

    def start(self) -> subprocess.Popen[bytes]:
        quiet = subprocess.DEVNULL
        return subprocess.Popen(self.words, cwd=self.folder, stdout=quiet, stderr=quiet)

    def kill(self, number: int, share: float) -> str:
        """Send a signal `share` of the way through the writing, and say what is left."""
        shutil.rmtree(self.out)
        shutil.copytree(self.folder / "old", self.out)
        process = self.start()
        _wait_for_draft(process, self.out)
        time.sleep(share * self.writing_seconds)
        process.send_signal(number)
        if process.wait() == 0:
            return "too late"
        if number != signal.SIGKILL and any(self.out.rglob(".partial-*")):
            return "FAILED: a draft is left"
        found = _files(self.out)
        if found in (self.old, self.new):
            return "old" if found == self.old else "new"
        are_whole = all(found[name] in (self.old.get(name), self.new[name]) for name in found)
        is_many_outputs = self.is_sharded or "convert-splits" in self.words
        is_safe = is_many_outputs and are_whole and found.keys() >= self.old.keys()
        return "some files new" if is_safe else "FAILED: something is lost"


def _write_inputs(folder: Path, word: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    texts = (f"The farmer sold {number} {word} goats in May.\n" for number in range(TEXTS))
    (folder / "texts.txt").write_text("".join(texts))
    for split in ("train", "dev", "test"):
        lines = (SAMPLE / f"{split}.jsonl").read_bytes().splitlines(keepends=True)
        (folder / f"{split}.jsonl").write_bytes(b"".join(lines[word == "old" :]))
    with tarfile.open(folder / "frames.tar.gz", "w:gz") as archive:
        for number in range(FRAME_FILES):
            content = f'<frameset><roleset id="{word}{number}.01"/></frameset>'.encode()
            member = tarfile.TarInfo(f"top/frames/{word}{number}.xml")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def _wait_for_draft(process: subprocess.Popen[bytes], out: Path) -> None:
    """Start-up takes most of a short run, and a kill there would test nothing."""
    while process.poll() is None and not _has_draft(out):
        time.sleep(_POLL_SECONDS)


def _has_draft(out: Path) -> bool:
    return any(name.startswith(".partial-") for _, names, _ in os.walk(out) for name in names)


def _writing_seconds(process: subprocess.Popen[bytes], out: Path) -> float:
    """From the first draft to the last."""
    _wait_for_draft(process, out)
    first = last = time.perf_counter()
    while process.poll() is None:
        last = time.perf_counter() if _has_draft(out) else last
        time.sleep(_POLL_SECONDS)
    return last - first


def _files(folder: Path) -> Files:
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        str(name): (folder / name).read_bytes()
        for name in names
        if ".partial-" not in str(name) and name.suffix != ".lock"
    }


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.kills", description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    # In a shell's background job SIGINT is ignored, and the commands would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    rng = random.Random(options.seed)
    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        trials = [Trial(command, Path(scratch, str(n))) for n, command in enumerate(COMMANDS)]
        for command, trial in islice(cycle(zip(COMMANDS, trials, strict=True)), options.kills):
            stop, outcome = rng.choice([signal.SIGKILL, signal.SIGTERM, signal.SIGINT]), "too late"
            while outcome == "too late":
                # Some kills land just after the output is in place.
                outcome = trial.kill(stop, rng.uniform(0, 1.2))
            outcomes[outcome] += 1
            print(f"{stop.name:<8} {outcome:<16} {command}", flush=True)
    print(dict(outcomes))
    sys.exit(any(outcome.startswith("FAILED") for outcome in outcomes))


if __name__ == "__main__":
    main()
