"""Passing over the few malformed sentences that every published corpus has."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError, Malformed
from .report import Report, counted

MALFORMED = "it is malformed"


class Faults:
    """Drops and counts one file's malformed units, and refuses the file if most of them are.

    Use it as a context around the file, with `unit_at` around the reading of each unit.
    """

    def __init__(self, path: Path | str, report: Report, unit: str = "sentence") -> None:
        self._path, self._report, self._unit = path, report, unit
        self._tried = self._failed = 0
        self._first: InputError | None = None

    def __enter__(self) -> Faults:
        return self

    def __exit__(self, raised: object, *_: object) -> None:
        if not raised and self._first and 2 * self._failed > self._tried:
            share = f"malformed: {self._failed:,} of {counted(self._tried, self._unit)}"
            raise InputError(self._path, self._first.line, f"{self._first.cause} ({share})")

    @contextmanager
    def unit_at(self, line: int) -> Iterator[None]:
        """Leave the block at a Malformed fault, and count the unit that starts at `line`."""
        self._tried += 1
        try:
            yield
        except Malformed as fault:
            error = InputError(self._path, line + fault.offset, str(fault))
            self._failed += 1
            self._first = self._first or error
            self._report.drop(self._unit, MALFORMED, error)
