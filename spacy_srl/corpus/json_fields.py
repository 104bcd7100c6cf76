"""Checked access to the fields of a JSON object that holds a sentence."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from ..errors import Malformed, quoted
from ..records import Proposition, Tree
from .sources import MAX_SENTENCE_WORDS
from .treebank import parse_trees

JsonDict = dict[str, Any]

_KIND_NAMES = {
    str: "a string",
    list: "a list",
    dict: "an object",
    int: "a whole number",
    bool: "true or false",
}


def field(fields: JsonDict, key: str, kind: type, default: Any = None) -> Any:
    """A value of that kind, or `default` where it is missing or null."""
    value = fields.get(key)
    if value is not None and not isinstance(value, kind):
        raise Malformed(f'"{key}" must be {_KIND_NAMES[kind]}, not {quoted(value)}')
    return default if value is None else value


def list_field(fields: JsonDict, key: str, kind: type, length: int | None = None) -> Any:
    """A list of values of that kind, or None. With `length`, it has one for each word."""
    values = field(fields, key, list)
    for value in values or ():
        if not isinstance(value, kind):
            raise Malformed(f'each of "{key}" must be {_KIND_NAMES[kind]}, not {quoted(value)}')
    if values is not None and length is not None and len(values) != length:
        raise Malformed(f'"{key}" has {len(values)} items for {length} words')
    return values


def tree_field(fields: JsonDict, key: str, length: int) -> Tree | None:
    """The tree in a string of Penn Treebank brackets over `length` words, or None."""
    brackets = field(fields, key, str)
    if not brackets:
        return None
    trees = list(parse_trees([brackets]))
    if len(trees) != 1:
        raise Malformed(f'"{key}" holds {len(trees)} trees')
    if len(trees[0].words) != length:
        raise Malformed(f'"{key}" has {len(trees[0].words)} words, and the sentence {length}')
    return trees[0].plain()


def check_words(words: Sequence[str]) -> None:
    """Refuse an empty word, and a sentence that is empty or past the limit."""
    if not all(words) or not 0 < len(words) <= MAX_SENTENCE_WORDS:
        raise Malformed(f"needs 1 to {MAX_SENTENCE_WORDS:,} words, none of them empty")


def one_a_predicate(propositions: Iterable[Proposition], words: Sequence[str]) -> list[Proposition]:
    """The propositions in text order. Two with one predicate are refused."""
    found: dict[int, Proposition] = {}
    for proposition in propositions:
        if proposition.predicate in found:
            raise Malformed(f"two frames have the predicate {quoted(words[proposition.predicate])}")
        found[proposition.predicate] = proposition
    return sorted(found.values())
