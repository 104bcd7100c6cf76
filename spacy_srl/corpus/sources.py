"""Text from plain files, gzip files and tar archives, with faults as InputError."""

from __future__ import annotations

import gzip
import tarfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import TextIO

from ..errors import InputError

# Far above any real corpus. They keep a hostile or damaged file from filling the memory.
MAX_LINE_CHARACTERS = 5_000_000
MAX_MEMBER_BYTES = 50_000_000
MAX_SENTENCE_WORDS = 100_000

NumberedLines = Iterator[tuple[int, str]]


def plain_name(path: Path) -> str:
    return path.name.removesuffix(".gz")


def ending(path: Path) -> str:
    """The ending that tells the format: `.jsonl` for `a.jsonl.gz`."""
    return PurePosixPath(plain_name(path)).suffix.lower()


def document_name(path: Path) -> str:
    return PurePosixPath(plain_name(path)).stem


def read_lines(path: Path) -> NumberedLines:
    """Yield the lines of a UTF-8 file, which may be gzipped, numbered from one."""
    opener = gzip.open if path.suffix == ".gz" else open
    number = 0
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            while line := file.readline(MAX_LINE_CHARACTERS + 1):
                number += 1
                if len(line) > MAX_LINE_CHARACTERS:
                    raise InputError(path, number, f"over {MAX_LINE_CHARACTERS:,} characters long")
                yield number, line
    except UnicodeDecodeError:
        raise InputError(path, None, "not UTF-8 text; save it as UTF-8") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(path, None, f"not a whole gzip file ({error})") from None


def open_for_writing(path: Path) -> TextIO:
    if path.suffix == ".gz":
        return gzip.open(path, "wt", compresslevel=6, encoding="utf-8", newline="\n")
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
