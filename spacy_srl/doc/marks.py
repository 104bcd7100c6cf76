"""Cutting the tokens that hold both text and Markdown's marks, such as `guide](a.md`."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import IDX, LENGTH, SENT_START
from spacy.tokens import Doc

from ..text.markup import BREAK, HIDDEN
from ..text.pieces import read_text
from ..text.sentences import SplitText
from ..text.settings import DEFAULT_SETTINGS, TextSettings
from .words import mark_sentences

_MARKS = re.compile(f"[{HIDDEN}{BREAK}]+")


def split_at_marks(doc: Doc, settings: TextSettings = DEFAULT_SETTINGS) -> None:
    """Retokenize a Doc so that its spans can end where its marks begin."""
    cuts = _cuts(doc, read_text(doc.text, settings))
    if not cuts:
        return
    had_sentences = doc.has_annotation("SENT_START")
    openings = {token.idx for token in doc if token.is_sent_start}
    with doc.retokenize() as retokenizer:
        for position, offsets in cuts.items():
            token = doc[position]
            texts = [token.text[start:end] for start, end in pairwise([0, *offsets, len(token)])]
            first_part = (token, 0)
            head = first_part if token.head == token else token.head
            retokenizer.split(token, texts, [head, *[first_part] * len(offsets)])
    # Splitting a token rewrites the sentence boundaries from the parse, even where there is none.
    if not had_sentences:
        unknown: Any = np.zeros(len(doc), np.uint64)
        doc.from_array([SENT_START], unknown)
    elif not doc.has_annotation("DEP"):
        mark_sentences(doc, [token.i for token in doc if token.idx in openings])


def _cuts(doc: Doc, split: SplitText) -> dict[int, list[int]]:
    """For each token that holds the edge of a mark, the offsets of those edges in it."""
    edges = {edge for marks in _MARKS.finditer(split.visible) for edge in marks.span()}
    # All but the first character of inline code is hidden, though it is no mark.
    edges -= {start + 1 for start, _ in split.code}
    edges |= {end for _, end in split.code}
    columns: Any = doc.to_array([IDX, LENGTH]).reshape(-1, 2).T
    starts, lengths = columns.tolist()
    cuts = defaultdict(list)
    for edge in sorted(edges):
        token = bisect_right(starts, edge) - 1
        if 0 < edge - starts[token] < lengths[token] and not doc[token].is_space:
            cuts[token].append(edge - starts[token])
    return cuts
