"""Choosing documents by name, to split a corpus."""

from __future__ import annotations

import re
from collections.abc import Callable
from fnmatch import fnmatchcase

NOT_CHOSEN = "its document is not among --documents"
_PADDED_DIGITS = 20


def document_filter(patterns: str | None) -> Callable[[str], bool]:
    """A test for names, from comma-separated globs and ranges. A range includes both ends.

    >>> wanted = document_filter("wsj_0001..0159, chtb_*")
    >>> wanted("nw/wsj/01/wsj_0159"), wanted("wsj_0160"), wanted("chtb_0001")
    (True, False, True)
    """
    if not patterns:
        return lambda document: True
    parts = [part.strip() for part in patterns.split(",")]
    return lambda document: any(_matches(document, part) for part in parts)


def _matches(document: str, pattern: str) -> bool:
    name = document.rpartition("/")[2]
    first, is_range, last = pattern.partition("..")
    if not is_range:
        return fnmatchcase(name, pattern) or fnmatchcase(document, pattern)
    if last.isdecimal():
        last = first.rstrip("0123456789") + last
    return _order(first) <= _order(name) and (not last or _order(name) <= _order(last))


def _order(name: str) -> str:
    """Sorts `part9` before `part10`."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(_PADDED_DIGITS), name)
