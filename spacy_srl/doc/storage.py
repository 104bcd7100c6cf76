"""Propositions as plain data in `Doc.user_data`.

spaCy shifts keys of the form `("._.", name, character offset, None)` when it slices or joins
Docs, and knows nothing of their values. So a sentence is one entry, at its first predicate, and
each predicate has a pointer to it:

    ("._.", "srl:in:1f0c99ae", 14, None)  -> the fields of a `Passage`
    ("._.", "srl:at:left", 37, None)      -> (version, 0x1f0c99ae, characters back to the entry)

`Span.as_doc` copies the keys of the whole Doc, and `Doc.from_docs` then drops these strays onto
other words. Naming an entry by its words keeps a stray from overwriting it; the pointer finds it
from a token in constant time.

In format 1, an entry is one predicate's `Anchored`, and its pointer is `(1, the entry's name)`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any
from zlib import crc32

from spacy.tokens import Doc, Token

from ..errors import SrlError
from ..records import Proposition
from .anchored import Anchored, realign
from .passages import Passage, PassageReader, pack_passages

VERSION = 2
_POINTER = "srl:at:"
_ENTRY = "srl:in:"


def store_propositions(doc: Doc, propositions: Iterable[Proposition]) -> None:
    """Replace the Doc's frames. Positions count from the Doc's first token."""
    stored: dict[Any, Any] = {}
    for passage, predicates in pack_passages(doc, propositions):
        name, home = crc32(passage.text.encode(), passage.home), predicates[0][1]
        stored[_entry_key(name, home)] = tuple(passage)
        for word, offset in predicates:
            stored["._.", _POINTER + word, offset, None] = VERSION, name, offset - home
    for key in _keys(doc, (_POINTER, _ENTRY)):
        del doc.user_data[key]
    doc.user_data.update(stored)


def load_propositions(doc: Doc) -> list[Proposition]:
    """The Doc's propositions in text order, less whatever no longer lines up with its tokens."""
    return propositions_at(doc, doc)


def propositions_at(doc: Doc, tokens: Iterable[Token]) -> list[Proposition]:
    """The propositions whose predicates are among `tokens`."""
    look_up: Any = doc.user_data.get
    reader = _Reader(doc)
    found: list[Proposition] = []
    for token in tokens:
        if pointer := look_up(("._.", _POINTER + token.text, token.idx, None)):
            found += reader.follow(token, pointer) or reader.search(token)
    return found


class _Reader:
    """Reads one Doc's entries, each of them once."""

    def __init__(self, doc: Doc) -> None:
        self._doc = doc
        self._data: dict[Any, Any] = doc.user_data
        self._readers: dict[Any, PassageReader] = {}

    def follow(self, token: Token, pointer: Any) -> list[Proposition]:
        match pointer:
            case (2, name, distance):
                return self._read(token, _entry_key(name, token.idx - distance))
            case (1, name):
                return self._read(token, ("._.", name, token.idx, None))
        raise SrlError(
            f"this Doc's frames are stored in format {pointer[0]}, but this spacy_srl reads "
            f"formats 1 to {VERSION}: upgrade spacy_srl, or label the text again"
        )

    def search(self, token: Token) -> list[Proposition]:
        """For a stray pointer, which may have replaced the true one."""
        return next(filter(None, (self._read(token, key) for key in self._keys_at[token.idx])), [])

    def _read(self, token: Token, key: Any) -> list[Proposition]:
        if key not in self._readers:
            entry = self._data[key]
            if _is_format_1(entry):
                return realign(token, Anchored(*entry))
            self._readers[key] = PassageReader(self._doc, Passage(*entry), home=key[2])
        return self._readers[key].at(token)

    @cached_property
    def _keys_at(self) -> dict[int, list[Any]]:
        """The entries that have a predicate at each character offset."""
        keys = defaultdict(list)
        for key in _keys(self._doc, (_ENTRY,)):
            entry = self._data[key]
            for distance in [0] if _is_format_1(entry) else Passage(*entry).distances():
                keys[key[2] + distance].append(key)
        return keys


def _is_format_1(entry: Any) -> bool:
    return len(entry) == len(Anchored._fields)


@lru_cache(maxsize=1)
def _entry_key(name: int, offset: int) -> tuple[Any, ...]:
    return "._.", f"{_ENTRY}{name:08x}", offset, None


def _keys(doc: Doc, prefixes: tuple[str, ...]) -> list[Any]:
    return [
        key
        for key in doc.user_data
        if isinstance(key, tuple)
        and len(key) == 4
        and key[0] == "._."
        and key[1].startswith(prefixes)
    ]
