"""Cutting the tokens that hold both text and Markdown's marks, such as `guide](a.md`."""

from __future__ import annotations

import re
from collections import defaultdict

from spacy.attrs import IDX, LENGTH, SENT_START
from spacy.tokens import Doc

from ..text.markup import BREAK, HIDDEN
from ..text.pieces import read_text
from ..text.settings import TextSettings

_MARKS = re.compile(f"[{HIDDEN}{BREAK}]+")


def split_at_marks(doc: Doc, settings: TextSettings) -> None:
    """Retokenize a Doc so that its spans can end where its marks begin."""
    split = read_text(doc.text, settings)
    # Inline code is hidden too, but it is text.
    edges = {edge for marks in _MARKS.finditer(split.visible) for edge in marks.span()}
    edges -= {start + 1 for start, _ in split.code}
    edges |= {end for _, end in split.code}
    cuts = defaultdict(list)
    for token, (start, length) in enumerate(doc.to_array([IDX, LENGTH]).tolist()):
        for offset in sorted(edges.intersection(range(start + 1, start + length))):
            cuts[token].append(offset - start)
    had_sentences = doc.has_annotation("SENT_START")
    openings = {token.idx for token in doc if token.is_sent_start} if cuts else set()
    with doc.retokenize() as retokenizer:
        for position, offsets in cuts.items():
            token = doc[position]
            texts = [token.text[a:b] for a, b in zip([0, *offsets], [*offsets, None], strict=True)]
            head = (token, 0) if token.head == token else token.head
            retokenizer.split(token, texts, [head, *[(token, 0)] * len(offsets)])
    if cuts and not doc.has_annotation("DEP"):
        # Splitting a token rewrites the sentence boundaries from the parse, even with none.
        marks = doc.to_array(SENT_START)
        for token in doc if had_sentences else ():
            marks[token.i] = 1 if token.idx in openings else marks[token.i]
        doc.from_array([SENT_START], marks * had_sentences)
