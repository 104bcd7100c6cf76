"""Choosing the reader for a file or a folder."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ..records import Sentence
from .conll import read_columns
from .jsonl import read_jsonl
from .report import Report
from .sources import ending


def read_corpus(path: Path, report: Report | None = None) -> Iterator[Sentence]:
    for file in sorted(path.iterdir()) if path.is_dir() else [path]:
        yield from read_jsonl(file) if ending(file) == ".jsonl" else read_columns(file)
