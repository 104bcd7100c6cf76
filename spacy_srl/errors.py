"""Errors that users can act on. The command line prints them as one line."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_LONGEST_QUOTE = 60


class SrlError(ValueError):
    """Bad input, a bad setting or a bad model, with its cause in the message."""


class InputError(SrlError):
    """A fault in a file, named by path and, where it has one, line."""

    def __init__(self, path: Path | str, line: int | None, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path = path
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}, line {self.line}"
        return f"{place}: {self.cause}"


class ModelError(SrlError):
    """A model that is missing, damaged or in a newer format."""


class Malformed(ValueError):
    """A fault found by code that doesn't know the file. `offset` counts lines into the record."""

    def __init__(self, cause: str, offset: int = 0) -> None:
        super().__init__(cause)
        self.offset = offset


@contextmanager
def located(path: Path | str, line: int) -> Iterator[None]:
    """Give a Malformed fault the file and the line of its record."""
    try:
        yield
    except Malformed as fault:
        raise InputError(path, line + fault.offset, str(fault)) from None


def quoted(value: object) -> str:
    """A value from a file, short and with control characters escaped, for a message."""
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."
