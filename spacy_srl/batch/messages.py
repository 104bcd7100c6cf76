"""What passes between readers, workers and writers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import InputError

# spaCy's own limit for a text.
MAX_RECORD_CHARACTERS = 1_000_000
TOO_LONG = f"over {MAX_RECORD_CHARACTERS:,} characters long: split it, or save it as a text file"
# A few of the model's batches.
CHUNK_CHARACTERS = 50_000
# What a record costs beside its text, so that a chunk of empty ones is bounded too.
_RECORD_WEIGHT = 5


class Record(NamedTuple):
    """A text to label, or the bytes of a Doc. `start_char` is its offset in a text file."""

    id: str | int | float
    source: str
    line: int | None
    content: str | bytes
    characters: int
    start_char: int = 0

    def fault(self, cause: str) -> InputError:
        return InputError(self.source, self.line, cause if self.line else f"{self.id}: {cause}")


@dataclass
class Chunk:
    """Records that are labeled together, and the faults that were found among them."""

    records: list[Record] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    characters: int = 0


class Result(NamedTuple):
    """A chunk in the output's format."""

    content: bytes
    records: int
    words: int
    faults: list[str]


def chunks_of(items: Iterable[Record | InputError], characters: int) -> Iterator[Chunk]:
    """The same items always give the same chunks, which resuming relies on."""
    chunk = Chunk()
    for item in items:
        if isinstance(item, Record):
            chunk.records.append(item)
            chunk.characters += item.characters + _RECORD_WEIGHT
        else:
            chunk.faults.append(str(item))
            chunk.characters += len(chunk.faults[-1])
        if chunk.characters >= characters:
            yield chunk
            chunk = Chunk()
    if chunk.characters:
        yield chunk
