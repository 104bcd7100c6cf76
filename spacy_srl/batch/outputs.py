"""Where results go: standard output, or one file that appears only when it is whole."""

from __future__ import annotations

import gzip
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..corpus.sources import ending
from ..errors import SrlError
from ..util.files import replacing
from .terminal import neutralized
from .writers import ENDING_OF_FORMAT, OutputStyle, assembled

_GZIP_LEVEL = 3


def is_folder(output: str) -> bool:
    """Whether `--output` names a folder for shards, which need not exist yet."""
    path = Path(output)
    return path.is_dir() if path.exists() else output.endswith(("/", os.sep)) or not path.suffix


def output_format(output: str | None, format: str | None) -> str:
    """The format that was asked for, or else the one that suits the output."""
    names = ", ".join(ENDING_OF_FORMAT)
    if format is None and output is not None:
        fitting = [name for name, end in ENDING_OF_FORMAT.items() if end == ending(Path(output))]
        format = "jsonl" if is_folder(output) else next(iter(fitting), None)
        if format is None:
            raise SrlError(f"the ending of {output} tells no format: give --format ({names})")
    if format not in (None, *ENDING_OF_FORMAT):
        raise SrlError(f"unknown format {format!r}: choose from {names}")
    if format == "docbin" and output is None and sys.stdout.isatty():
        raise SrlError("a DocBin is binary: name a file with --output")
    return format or "text"


def write_format(parts: Iterable[Any], style: OutputStyle, path: Path | None) -> None:
    """Write the parcels' parts as one file, or to standard output."""
    write_bytes(assembled(parts, style), path, is_safe=style.format == "text")


def write_bytes(contents: Iterable[bytes], path: Path | None, is_safe: bool = False) -> None:
    """Write to a file or to standard output. `is_safe` contents may go to a terminal unchanged."""
    if path is not None:
        with _opened(path) as file:
            file.writelines(contents)
        return
    is_risky = sys.stdout.isatty() and not is_safe
    for content in contents:
        sys.stdout.buffer.write(neutralized(content.decode()).encode() if is_risky else content)
        sys.stdout.buffer.flush()


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    with replacing(path) as draft, draft.open("wb") as file:
        if path.suffix == ".gz":
            with gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) as packed:
                yield packed
        else:
            yield file
