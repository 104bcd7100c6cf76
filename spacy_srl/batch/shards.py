"""An output folder of numbered shards, which a later run of the same command completes."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..errors import InputError, SrlError
from ..util.files import remove_leftovers
from .inputs import MANIFEST, Inputs
from .job import Job, checksum, versions
from .messages import Result
from .outputs import write_bytes, write_format
from .writers import ENDING_OF_FORMAT

# Changes when the same input would be cut into other shards.
VERSION = 2
_DONE = "_SUCCESS"
_LOCK = ".spacy-srl-run.lock"


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other runs out of a folder for shards, which is made if need be."""

    is_new = not path.exists()
    if not is_new and not (path / MANIFEST).exists() and any(path.glob("[!.]*")):
        raise SrlError(f"{path} holds other files: name a new or empty folder")
    path.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(path / _LOCK).acquire(timeout=0)
    except Timeout:
        raise SrlError(f"another run is writing to {path}: wait, or name another folder") from None
    with lock:
        try:
            remove_leftovers(path)
            yield
        finally:
            if is_new and not (path / MANIFEST).exists():
                with suppress(OSError):
                    (path / _LOCK).unlink()
                    path.rmdir()


class ShardFolder:
    """Shard n always holds the same records, and exists only when whole. So there is no other
    state to keep: a run labels the shards that are missing. The folder must be `locked`."""

    def __init__(self, path: Path, inputs: Inputs, job: Job, shard_size: int) -> None:
        self.path = path
        self._layout = job.style
        self._manifest = {
            "version": VERSION,
            "list of inputs": list(map(str, inputs.files)),
            "input": checksum(inputs.files) if inputs.are_files else None,
            **dict(versions(job.model)),
            "input setting": inputs.settings,
            "--format": job.style.format,
            "filter": job.style.filters,
            "--shard-size": shard_size,
        }
        if (path / MANIFEST).exists():
            self._check_unchanged()

    def has(self, number: int) -> bool:
        """Whether a shard is done."""
        return self._shard(number).exists()

    def faults(self, number: int) -> list[str]:
        """The faults that were reported while a shard was made."""
        path = self._faults(number)
        return json.loads(path.read_bytes()) if path.exists() else []

    def write(self, number: int, results: Iterable[Result]) -> None:
        """Write a shard from its parcels' results."""

        def contents() -> Iterator[Any]:
            faults = []
            for result in results:
                faults += result.faults
                yield result.content
            # Both are in place before the shard is.
            self._write_manifest()
            if faults:
                write_bytes([json.dumps(faults, indent=0).encode()], self._faults(number))

        (self.path / _DONE).unlink(missing_ok=True)
        write_format(contents(), self._layout, self._shard(number))

    def finish(self) -> None:
        """Mark the folder as complete."""
        self._write_manifest()
        (self.path / _DONE).touch()

    def _write_manifest(self) -> None:
        if not (self.path / MANIFEST).exists():
            write_bytes([json.dumps(self._manifest, indent=1).encode()], self.path / MANIFEST)

    def _shard(self, number: int) -> Path:
        return self.path / f"part-{number:06}{ENDING_OF_FORMAT[self._layout.format]}"

    def _faults(self, number: int) -> Path:
        return self.path / f".part-{number:06}.faults.json"

    def _check_unchanged(self) -> None:
        advice = "name another folder, or delete this one to start again"
        try:
            earlier: dict[str, Any] = dict(json.loads((self.path / MANIFEST).read_bytes()))
        except (ValueError, TypeError):
            raise InputError(self.path / MANIFEST, None, f"damaged: {advice}") from None
        if self._manifest["input"] is None:
            raise SrlError(f"can't resume {self.path} from a pipe, which may differ: {advice}")
        for name, value in self._manifest.items():
            if earlier.get(name) != value:
                raise SrlError(f"can't resume {self.path}, as the {name} has changed: {advice}")
