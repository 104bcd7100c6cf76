"""Text from plain files, gzip files and tar archives, with faults as InputError."""

from __future__ import annotations

import gzip
import tarfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import TextIO

from ..errors import InputError
from ..util.decoding import NOT_TEXT, UNDECODED, open_text

# Far above any real corpus. They keep a hostile or damaged file from filling the memory.
MAX_LINE_CHARACTERS = 5_000_000
MAX_MEMBER_BYTES = 50_000_000
MAX_SENTENCE_WORDS = 100_000
_MAX_NUL_SHARE = 0.25

# The gzip program's default. Python's is 9, which is much slower.
_GZIP_LEVEL = 6

NumberedLines = Iterator[tuple[int, str]]


def plain_name(path: Path) -> str:
    """The file's name without `.gz`."""
    return path.name.removesuffix(".gz")


def ending(path: Path) -> str:
    """The ending that tells the format: `.jsonl` for `a.jsonl.gz`."""
    return PurePosixPath(plain_name(path)).suffix.lower()


def document_name(path: Path) -> str:
    """The file's name without its endings."""
    return PurePosixPath(plain_name(path)).stem


def read_lines(path: Path) -> NumberedLines:
    """Yield the lines of a text file, which may be gzipped, numbered from one."""
    opener = gzip.open if path.suffix == ".gz" else open
    number = 0
    try:
        with opener(path, "rb") as raw, open_text(raw, errors="surrogateescape") as file:
            while line := file.readline(MAX_LINE_CHARACTERS + 1):
                number += 1
                if len(line) > MAX_LINE_CHARACTERS:
                    raise InputError(path, number, f"over {MAX_LINE_CHARACTERS:,} characters long")
                if _is_unreadable(line):
                    raise InputError(path, number, f"{NOT_TEXT}; save it as UTF-8")
                yield number, line
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(path, None, f"not a whole gzip file ({error})") from None


def _is_unreadable(line: str) -> bool:
    """UTF-16 with no byte-order mark passes for UTF-8, with a NUL after every letter."""
    if "\0" in line and line.count("\0") > _MAX_NUL_SHARE * len(line):
        return True
    return not line.isascii() and bool(UNDECODED.search(line))


def open_for_writing(path: Path) -> TextIO:
    """A UTF-8 text file, gzipped if its name says so."""
    if path.suffix == ".gz":
        return gzip.open(path, "wt", compresslevel=_GZIP_LEVEL, encoding="utf-8", newline="\n")
    return path.open("w", encoding="utf-8", newline="\n")


def read_archive(
    path: Path, wanted: Callable[[PurePosixPath], bool]
) -> Iterator[tuple[PurePosixPath, bytes]]:
    """Yield the wanted files of a tar archive, in one pass and without unpacking it."""
    try:
        with tarfile.open(path, "r:*") as archive:
            for member in archive:
                name = PurePosixPath(member.name)
                if not member.isfile() or name.name.startswith(".") or not wanted(name):
                    continue
                if member.size > MAX_MEMBER_BYTES:
                    raise InputError(path, None, f"{name} is over {MAX_MEMBER_BYTES:,} bytes long")
                if content := archive.extractfile(member):
                    yield name, content.read()
    except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(path, None, "not a whole .tar.gz archive") from None
