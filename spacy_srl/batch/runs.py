"""One run of the `label` command, with its progress and its account of faults."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from types import TracebackType

from ..corpus.report import counted
from ..errors import SrlError
from ..util.progress import progress
from .inputs import Inputs
from .job import Job
from .messages import CHUNK_CHARACTERS, Chunk, Result, chunks_of
from .outputs import write_format
from .shards import ShardFolder
from .terminal import one_line
from .workers import label_chunks


class Tally:
    """Shows progress and faults on standard error. Leaving it raises if there was any fault."""

    def __init__(self, inputs: Inputs, quiet: bool) -> None:
        self.records = self.words = self.faults = 0
        self._inputs = inputs
        self._total = inputs.total_bytes
        unit = "B" if self._total else " words"
        self._bar = progress(
            None, "Labeling", total=self._total, unit=unit, unit_scale=True, disable=quiet
        )
        for line in inputs.report.lines():
            self.say(line)

    def __enter__(self) -> Tally:
        return self

    def __exit__(self, kind: type | None, error: object, trace: TracebackType | None) -> None:
        self._bar.close()
        if error is None and self.faults:
            raise SrlError(f"{counted(self.faults, 'fault')} above; all else was labeled")

    def position(self) -> int:
        """How far the input has been read."""
        return self._inputs.bytes_read if self._total else 0

    def add(self, records: int, words: int, faults: Iterable[str], position: int) -> None:
        self.records += records
        self.words += words
        for fault in faults:
            self.faults += 1
            self.say(f"error: {fault}")
        self._bar.update(position - self._bar.n if self._total else words)

    def check_any_good(self) -> None:
        """Called before an output is put in place, so that a wrong option replaces nothing."""
        if self.faults and not self.records:
            self._bar.close()
            sys.exit(1)

    def say(self, line: str) -> None:
        self._bar.clear()
        print(one_line(line), file=sys.stderr)


class Run:
    def __init__(
        self, inputs: Inputs, job: Job, tally: Tally, jobs: int, scheduler: str | None
    ) -> None:
        self.inputs = inputs
        self.job = job
        self.tally = tally
        self._workers = jobs, scheduler

    def to_file(self, path: Path | None) -> None:
        def contents() -> Iterator[bytes]:
            chunks = chunks_of(self.inputs, 1 if self.inputs.is_typed else CHUNK_CHARACTERS)
            yield from (result.content for _, result in self._results(enumerate(chunks)))
            self.tally.check_any_good()

        write_format(contents(), self.job.format, path)

    def to_folder(self, path: Path, shard_size: int) -> None:
        folder = ShardFolder(path, self.inputs, self.job, shard_size)
        chunks_a_shard = -(-shard_size // CHUNK_CHARACTERS)
        kept = 0

        def missing() -> Iterator[tuple[int, Chunk]]:
            nonlocal kept
            chunks = enumerate(chunks_of(self.inputs, shard_size // chunks_a_shard))
            for number, members in groupby(chunks, lambda pair: pair[0] // chunks_a_shard):
                if folder.has(number):
                    kept += 1
                    self.tally.add(0, 0, folder.faults(number), self.tally.position())
                else:
                    yield from ((number, chunk) for _, chunk in members)

        def results() -> Iterator[tuple[int, Result]]:
            yield from self._results(missing())
            if not kept:
                self.tally.check_any_good()

        for number, members in groupby(results(), itemgetter(0)):
            folder.write(number, map(itemgetter(1), members))
        folder.finish()
        if kept:
            self.tally.say(f"Kept {counted(kept, 'shard')} of an earlier run")

    def _results(self, chunks: Iterable[tuple[int, Chunk]]) -> Iterator[tuple[int, Result]]:
        """Each chunk's result, under the number that the chunk came with."""
        sent: deque[tuple[int, int]] = deque()

        def sending() -> Iterator[Chunk]:
            for number, chunk in chunks:
                sent.append((number, self.tally.position()))
                yield chunk

        with closing(label_chunks(self.job, sending(), *self._workers)) as results:
            for result in results:
                number, position = sent.popleft()
                self.tally.add(result.records, result.words, result.faults, position)
                yield number, result
