"""Errors that users can act on. The command line prints them as one line."""

from __future__ import annotations

from pathlib import Path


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
