"""The words in one of spaCy's tokens."""

from __future__ import annotations

import re

from .normalize import INVISIBLE, normalize, shorten

_CLITIC = re.compile(r"(?i)(?<=[a-z])(?=(?:n't|'(?:s|m|re|ve|ll|d))$)")
_WORD_OR_MARK = re.compile(r"\w(?:\S*\w)?|\S")
_GLUE = re.compile(
    r"""(-{2,} | (?<=[a-z]{2})-$ | ^-(?=[a-z]{2}|I$)
    | (?<=[a-z]{2})(?:[!?;]+|[.,:](?=["(-])|["()](?!s\b)|:(?=[a-z]))
    | (?<=[a-z]{2})\.(?=(?:i|we|he|she|they|you|the|then|but|and|this)$)
    | (?<=[.,!?])["()] | ["(](?=[a-z]{3}) | (?<=[a-z]{2}),(?=\d) )""",
    re.VERBOSE | re.IGNORECASE,
)
_ADDRESS = re.compile(r"://|@|www\.|=|\w/\w|^--[\w-]+$")


def split_token(token: str) -> tuple[str, ...]:
    """A token's words: none for white space, and several for "DON'T" or a merged "New York".

    >>> split_token("stopped.--I")
    ('stopped', '.', '--', 'I')
    """
    if token.isascii() and token.isalnum():
        return (shorten(token),)
    text = normalize(token)
    parts = text.split()
    # An invisible character keeps the tokenizer from cutting punctuation off a word.
    if len(parts) > 1 or (INVISIBLE.search(token) and text[:1] != "'" and text != "n't"):
        parts = _WORD_OR_MARK.findall(text)
    if not _ADDRESS.search(text):
        parts = [piece for part in parts for piece in _GLUE.split(part) if piece]
    return tuple(shorten(word) for part in parts for word in _CLITIC.split(part))
