"""Telling what `label` wrote from text to label, where both lie in one folder."""

from __future__ import annotations

import gzip
import re
import zlib
from pathlib import Path

from ..corpus.sources import ending
from ..errors import Malformed

# What every record gets, in JSON Lines and in a Doc's user data.
PLACE_KEYS = ("id", "source", "line", "start_char")

_SAMPLE_BYTES = 1 << 16
_STARTS = (
    re.compile(rb'\{"id":[^\n]*?,"source":"[^\n]*?","line":\w+,"start_char":\d+,"text":'),
    re.compile(rb'"doc","sentence_index","(predicate|subject)",'),
    re.compile(rb'\{"doc":[^\n]*?,"sentence_index":\d+,"subject":'),
    # The view: a heading, sentences, and a frame with an argument.
    re.compile(rb"# .*\n(?:.*\n)+?  \S.* \(\S+\.\w+\)\n    [A-Z]"),
)


def is_own_output(path: Path) -> bool:
    """Whether `label` wrote the file. One that can't be read is left for its reader to report."""
    is_docbin = ending(path) == ".spacy"
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            content = file.read(-1 if is_docbin else _SAMPLE_BYTES)
        if is_docbin:
            from ..corpus.docbin import unpack_docs

            first = next(unpack_docs(content), None)
            return first is not None and all(key in first.user_data for key in PLACE_KEYS)
    except (OSError, EOFError, zlib.error, Malformed):
        return False
    return any(start.match(content) for start in _STARTS)
