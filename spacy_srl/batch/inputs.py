"""Files, folders and standard input as one stream of records."""

from __future__ import annotations

import gzip
import os
import stat
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, cast

from ..corpus.report import Report
from ..corpus.sources import ending
from ..errors import InputError, Malformed, SrlError
from .readers import Items, Reader

STDIN = Path("-")
INPUT_FORMATS = ("text", "jsonl", "csv", "docbin")
_FORMAT_OF_ENDING = {
    **dict.fromkeys((".txt", ".text", ".md"), "text"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    ".spacy": "docbin",
}
_GZIP, _ZLIB = b"\x1f\x8b", b"\x78\x9c"
# Marks a folder of shards, and says what they were made from.
MANIFEST = ".spacy-srl-run.json"


class Inputs:
    """Iterating gives every record, in order, with an InputError in place of each bad one.

    Args:
        lines: In text, each line is a record, not each paragraph.
        output: Where results go, or None for standard output. It must not be an input.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        *,
        format: str | None = None,
        lines: bool = False,
        column: str | None = None,
        id_column: str | None = None,
        output: Path | None = None,
    ) -> None:
        if format not in (None, *INPUT_FORMATS):
            raise SrlError(
                f"unknown input format {format!r}: choose from {', '.join(INPUT_FORMATS)}"
            )
        self.report = Report()
        self._format, self._column, self._id_column = format, column, id_column
        self.files = [file for path in paths or [STDIN] for file in self._files(path, output)]
        self.is_typed = self.files == [STDIN] and sys.stdin.isatty()
        self._lines = lines or self.is_typed
        self.settings = {"format": format, "lines": lines, "column": column, "id": id_column}
        self._refuse_overwriting(output)
        self._finished_bytes = 0
        self._open: Any = None

    @property
    def are_files(self) -> bool:
        """Whether the inputs can be read twice, as pipes can't."""
        return all(file != STDIN and file.is_file() for file in self.files)

    @property
    def total_bytes(self) -> int | None:
        """What `bytes_read` will come to, if that is known and tells how far the work has got."""
        if not self.are_files or any(self._named_format(f) == "docbin" for f in self.files):
            return None
        return sum(file.stat().st_size for file in self.files)

    @property
    def bytes_read(self) -> int:
        return self._finished_bytes + (self._open.tell() if self._open else 0)

    def __iter__(self) -> Items:
        for path in self.files:
            source = "stdin" if path == STDIN else os.fsencode(path).decode(errors="replace")
            try:
                yield from self._read(path, Reader(source, self._column, self._id_column))
            except Malformed as fault:
                yield InputError(source, None, str(fault))
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                yield InputError(source, None, f"not a whole gzip file ({error})")
            except PermissionError:
                yield InputError(source, None, "no permission to read it")

    def _read(self, path: Path, reader: Reader) -> Items:
        with ExitStack() as stack:
            file: Any = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
            self._open = file if file.seekable() else None
            try:
                if file.peek(2).startswith(_GZIP):
                    file = stack.enter_context(gzip.GzipFile(fileobj=file))
                start = file.peek(64)[:64]
                format = self._named_format(path) or self._evident_format(start)
                format = "lines" if format == "text" and self._lines else format
                yield from reader.read(file, format, start)
            finally:
                self._finished_bytes, self._open = self.bytes_read, None

    def _named_format(self, path: Path) -> str | None:
        format = self._format or _FORMAT_OF_ENDING.get(ending(path))
        # Spreadsheets save tab-separated tables as .txt.
        return None if format == "text" and self._column and not self._format else format

    def _evident_format(self, start: bytes) -> str:
        if start.startswith(_ZLIB):
            return "docbin"
        if b"".join(start.removeprefix(b"\xef\xbb\xbf").split()).startswith((b'{"', b'[{"')):
            return "jsonl"
        return "csv" if self._column else "text"

    def _files(self, path: Path, output: Path | None) -> list[Path]:
        if path != STDIN and not path.exists():
            raise InputError(path, None, "no such file or folder")
        if output and path != STDIN and path.resolve().is_relative_to(output.resolve()):
            raise SrlError(f"the output {output} is an input, or holds one: name another")
        if path == STDIN or not path.is_dir():
            return [path]
        files = list(self._walk(path))
        if not files:
            endings = ", ".join(_FORMAT_OF_ENDING)
            raise InputError(
                path, None, f"holds no file that ends in {endings}: use --input-format"
            )
        return files

    def _walk(self, folder: Path) -> Iterator[Path]:
        for path in sorted(folder.iterdir()):
            if path.name.startswith("."):
                continue
            if path.is_dir() and (path.is_symlink() or (path / MANIFEST).exists()):
                self.report.drop("folder", "it is a link, or the output of a run", path)
            elif path.is_dir():
                yield from self._walk(path)
            elif path.is_file() and (self._format or ending(path) in _FORMAT_OF_ENDING):
                yield path
            else:
                self.report.drop("file", "its ending tells no format (see --input-format)", path)

    def _refuse_overwriting(self, output: Path | None) -> None:
        """Compares the files themselves, so links and shell redirections are seen too."""
        target = _status(output or sys.stdout)
        if target is None or not stat.S_ISREG(target.st_mode):
            return
        for file in self.files:
            status = _status(sys.stdin if file == STDIN else file)
            if status and os.path.samestat(status, target):
                raise SrlError(f"the output {output or file} is also an input: name another")


def _status(file: Any) -> os.stat_result | None:
    with suppress(OSError):
        return cast(os.stat_result, os.stat(file if isinstance(file, Path) else file.fileno()))
    return None
