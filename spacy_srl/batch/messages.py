"""What passes between readers, workers and writers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..errors import InputError

# spaCy's own limit for a text.
MAX_RECORD_CHARACTERS = 1_000_000
TOO_LONG = f"over {MAX_RECORD_CHARACTERS:,} characters long: split it, or save it as a text file"
# A few of the model's batches.
PARCEL_CHARACTERS = 50_000
# What a record costs beside its text, so that a parcel of empty ones is bounded too.
_RECORD_WEIGHT = 5
# Other fields take memory but no time, so this many of their characters count as one.
_FIELD_DISCOUNT = 50


class StoredDoc(NamedTuple):
    """A Doc apart from its vocabulary, as `Doc.to_dict` gives it. Bytes would be far slower."""

    annotation: dict[str, Any]
    user_data: dict[Any, Any]


class InputRecord(NamedTuple):
    """A text to label, or a Doc.

    `start_char` is its offset in a text file, and `fields` the rest of its row or object.
    """

    id: str | int | float
    source: str
    line: int | None
    content: str | StoredDoc
    characters: int
    start_char: int = 0
    fields: dict[str, Any] = {}
    is_markdown: bool = False

    def fault(self, cause: str) -> InputError:
        """An error that names this record's place."""
        return InputError(self.source, self.line, cause if self.line else f"{self.id}: {cause}")


@dataclass
class Parcel:
    """Records that are labeled together, and the faults that were found among them."""

    records: list[InputRecord] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    characters: int = 0


class Result(NamedTuple):
    """A parcel in the output's format."""

    content: Any
    records: int
    words: int
    faults: list[str]


def parcels_of(items: Iterable[InputRecord | InputError], characters: int) -> Iterator[Parcel]:
    """The same items always give the same parcels, which resuming relies on."""
    parcel = Parcel()
    for item in items:
        if isinstance(item, InputRecord):
            parcel.records.append(item)
            parcel.characters += item.characters + _RECORD_WEIGHT
            parcel.characters += len(str(item.fields)) // _FIELD_DISCOUNT if item.fields else 0
        else:
            parcel.faults.append(str(item))
            parcel.characters += len(parcel.faults[-1])
        if parcel.characters >= characters:
            yield parcel
            parcel = Parcel()
    if parcel.characters:
        yield parcel
