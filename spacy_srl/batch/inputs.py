"""Files, folders and standard input as one stream of records."""

from __future__ import annotations

import gzip
import os
import stat
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, cast

from ..corpus.report import Report
from ..corpus.sources import ending
from ..errors import InputError, Malformed, SrlError
from ..text.settings import LINE_BREAKS
from ..util.decoding import check_encoding
from .own_output import is_own_output
from .readers import Items, Reader

STDIN = Path("-")
INPUT_FORMATS = ("text", "markdown", "jsonl", "csv", "docbin")
_FORMAT_OF_ENDING = {
    **dict.fromkeys((".txt", ".text"), "text"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    ".spacy": "docbin",
}
_GZIP = b"\x1f\x8b"
# Marks a folder of shards, and says what they were made from.
MANIFEST = ".spacy-srl-run.json"


class Inputs:
    """Iterating gives every record, in order, with an InputError in place of each bad one.

    Args:
        lines: In text, each line is a record, not each paragraph.
        line_breaks: As the component's setting, which decides where a paragraph ends.
        output: Where results go, or None for standard output. It must not be an input.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        *,
        format: str | None = None,
        lines: bool = False,
        line_breaks: str | None = None,
        column: str | None = None,
        id_column: str | None = None,
        encoding: str | None = None,
        output: Path | None = None,
    ) -> None:
        if format not in (None, *INPUT_FORMATS):
            raise SrlError(
                f"unknown input format {format!r}: choose from {', '.join(INPUT_FORMATS)}"
            )
        if line_breaks not in (None, *LINE_BREAKS):
            raise SrlError(
                f"unknown --line-breaks {line_breaks!r}: choose from {', '.join(LINE_BREAKS)}"
            )
        check_encoding(encoding)
        self.report = Report()
        self._format, self._column = format, column
        self.files = [file for path in paths or [STDIN] for file in self._files(path, output)]
        self.is_typed = self.files == [STDIN] and sys.stdin.isatty()
        self._reader = Reader("", column, id_column, encoding, lines or self.is_typed, line_breaks)
        self.settings = {**asdict(self._reader), "format": format}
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
        """How far the reading has got."""
        return self._finished_bytes + (self._open.tell() if self._open else 0)

    def __iter__(self) -> Items:
        return self._items(self.files)

    def with_fields(self) -> Items:
        """The records of those files that can have other fields beside the text."""
        bare = ("text", "markdown", "docbin")
        return self._items(file for file in self.files if self._named_format(file) not in bare)

    def _items(self, files: Iterable[Path]) -> Items:
        self._finished_bytes = 0
        for path in files:
            source = "stdin" if path == STDIN else os.fsencode(path).decode(errors="replace")
            try:
                yield from self._read(path, replace(self._reader, source=source))
            except Malformed as fault:
                yield InputError(source, None, str(fault))
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                yield InputError(source, None, f"not a whole gzip file ({error})")
            except OSError as error:
                yield InputError(source, None, f"can't be read: {error.strerror}")

    def _read(self, path: Path, reader: Reader) -> Items:
        with ExitStack() as stack:
            file: Any = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
            self._open = file if file.seekable() else None
            try:
                if file.peek(2).startswith(_GZIP):
                    file = stack.enter_context(gzip.GzipFile(fileobj=file))
                yield from reader.read(file, self._named_format(path))
            finally:
                self._finished_bytes, self._open = self.bytes_read, None

    def _named_format(self, path: Path) -> str | None:
        format = self._format or _FORMAT_OF_ENDING.get(ending(path))
        # Spreadsheets save tab-separated tables as .txt.
        return None if format == "text" and self._column and not self._format else format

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
        outputs = set(filter(is_own_output, files))
        # A folder of nothing but outputs is meant to be labeled again, or drawn.
        if len(outputs) == len(files):
            return files
        for file in sorted(outputs):
            self.report.drop("file", "it is the output of a run (name it to have it read)", file)
        return [file for file in files if file not in outputs]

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
