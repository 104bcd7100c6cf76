"""Sentences for display and export, in linear time whether or not the Doc has boundaries."""

from __future__ import annotations

from collections.abc import Iterator

from spacy.tokens import Doc, Span

# Repeating a longer run for each of its frames would take quadratic time and space.
MAX_SENTENCE = 200
_RUN_MARGIN = 10


def sentences_of(source: Doc | Span) -> Iterator[Span]:
    """`source` cut at its sentence boundaries, if it has any."""
    start = 0
    for i, token in enumerate(source):
        if i and token.is_sent_start:
            yield source[start:i]
            start = i
    if len(source):
        yield source[start:]


def sentence_around(span: Span) -> Span:
    """The sentence that holds `span` or, in a very long one, a few tokens on each side."""
    sentence = _widen(span, MAX_SENTENCE)
    return sentence if len(sentence) <= MAX_SENTENCE else _widen(span, _RUN_MARGIN)


def _widen(span: Span, limit: int) -> Span:
    doc, start, end = span.doc, span.start, span.end
    lowest, highest = max(start - limit, 0), min(end + limit, len(doc))
    while start > lowest and not doc[start].is_sent_start:
        start -= 1
    while end < highest and not doc[end].is_sent_start:
        end += 1
    return doc[start:end]
