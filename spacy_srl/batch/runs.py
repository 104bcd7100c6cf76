"""One run of the `label` command, with its progress and its account of faults."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path
from types import TracebackType
from typing import Any

from ..corpus.report import counted
from ..errors import SrlError
from ..util.progress import progress
from .inputs import Inputs
from .job import Job
from .messages import PARCEL_CHARACTERS, InputRecord, Parcel, Result, parcels_of
from .outputs import write_format
from .readers import Items
from .shards import ShardFolder, locked
from .terminal import one_line
from .workers import label_parcels

_MAX_CARRIED_COLUMNS = 1_000
# A pipe can't be read twice, so a table's header goes by this many of its records.
_RECORDS_FOR_HEADER = 1_000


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
        """Count a parcel that is done, and show its faults."""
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
        """Print a line above the bar."""
        self._bar.clear()
        print(one_line(line), file=sys.stderr)


class Run:
    """Takes the inputs through the workers to an output."""

    def __init__(
        self, inputs: Inputs, job: Job, tally: Tally, jobs: int, scheduler: str | None
    ) -> None:
        self.inputs = inputs
        self.job = job
        self.tally = tally
        self._workers = jobs, scheduler
        self._items = iter(inputs)
        if job.style.is_table and not inputs.is_typed:
            self.job = replace(job, style=replace(job.style, fields=self._find_fields()))

    def _find_fields(self) -> tuple[str, ...]:
        """The names of the records' other fields, in the order in which they first come."""
        if self.inputs.are_files:
            return _field_names(self.inputs.with_fields())
        first = list(islice(self._items, _RECORDS_FOR_HEADER))
        names = _field_names(iter(first))
        self._items = chain(first, self._noting_new_fields(self._items, set(names)))
        return names

    def _noting_new_fields(self, items: Items, known: set[str]) -> Items:
        for item in items:
            if isinstance(item, InputRecord) and (new := item.fields.keys() - known):
                known |= new
                cause = f"the field {min(new)!r} comes too late for a column: give a file"
                yield item.fault(f"{cause}, not a pipe")
            yield item

    def to_file(self, path: Path | None) -> None:
        """Write one file, or to standard output."""

        def contents() -> Iterator[Any]:
            parcels = parcels_of(self._items, 1 if self.inputs.is_typed else PARCEL_CHARACTERS)
            yield from (result.content for _, result in self._results(enumerate(parcels)))
            self.tally.check_any_good()

        write_format(contents(), self.job.style, path)

    def to_folder(self, path: Path, shard_size: int) -> None:
        """Write the shards that the folder lacks."""
        with locked(path):
            self._fill(ShardFolder(path, self.inputs, self.job, shard_size), shard_size)

    def _fill(self, folder: ShardFolder, shard_size: int) -> None:
        parcels_a_shard = -(-shard_size // PARCEL_CHARACTERS)
        kept = 0

        def missing() -> Iterator[tuple[int, Parcel]]:
            nonlocal kept
            parcels = enumerate(parcels_of(self._items, shard_size // parcels_a_shard))
            for number, members in groupby(parcels, lambda pair: pair[0] // parcels_a_shard):
                if folder.has(number):
                    kept += 1
                    self.tally.add(0, 0, folder.faults(number), self.tally.position())
                else:
                    yield from ((number, parcel) for _, parcel in members)

        def results() -> Iterator[tuple[int, Result]]:
            yield from self._results(missing())
            if not kept:
                self.tally.check_any_good()

        for number, members in groupby(results(), itemgetter(0)):
            folder.write(number, map(itemgetter(1), members))
        folder.finish()
        if kept:
            self.tally.say(f"Kept {counted(kept, 'shard')} of an earlier run")

    def _results(self, parcels: Iterable[tuple[int, Parcel]]) -> Iterator[tuple[int, Result]]:
        """Each parcel's result, under the number that the parcel came with."""
        sent: deque[tuple[int, int]] = deque()

        def sending() -> Iterator[Parcel]:
            for number, parcel in parcels:
                sent.append((number, self.tally.position()))
                yield parcel

        with closing(label_parcels(self.job, sending(), *self._workers)) as results:
            for result in results:
                number, position = sent.popleft()
                self.tally.add(result.records, result.words, result.faults, position)
                yield number, result


def _field_names(items: Items) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for item in items:
        if isinstance(item, InputRecord):
            names |= dict.fromkeys(item.fields)
            if len(names) > _MAX_CARRIED_COLUMNS:
                raise item.fault(f"over {_MAX_CARRIED_COLUMNS:,} fields: use --format jsonl")
    return tuple(names)
