"""Taking one folder's files out of a GitHub archive."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_srl.corpus.sources import read_archive
from spacy_srl.errors import InputError


@contextmanager
def unpacked(archive: Path, pattern: str) -> Iterator[Path]:
    """A temporary folder of the files whose paths end in the glob `pattern`, side by side."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        for member, content in read_archive(archive, lambda member: member.match(pattern)):
            (folder / member.name).write_bytes(content)
        if not any(folder.iterdir()):
            raise InputError(archive, None, f"holds no {pattern}")
        yield folder
