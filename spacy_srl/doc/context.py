"""What lies around a span: its sentence and, where no tree gave one, its head word."""

from __future__ import annotations

from collections.abc import Iterator

from spacy.tokens import Doc, Span, Token

_PREPOSITIONS = frozenset(
    """about above across after against along among around at before behind below beneath beside
    between beyond by despite during for from in inside into near of off on onto outside over
    through throughout to toward towards under until upon via with within without""".split()
)
OPENS_MODIFIER = _PREPOSITIONS | {",", "(", "that", "which", "who", "whom", "whose", "where"}


def guess_head(span: Span) -> Token:
    """The dependency root, or else an opening preposition or the last word before any modifier."""
    # Doc.has_annotation would scan the whole of an unparsed Doc for each argument.
    if span[0].has_dep():
        return span.root
    words = [token for token in span if not token.is_space] or list(span)
    head = words[0]
    if head.text.lower() in _PREPOSITIONS:
        return head
    for token in words[1:]:
        if token.text.lower() in OPENS_MODIFIER:
            break
        if not token.is_punct:
            head = token
    return head


def guess_object(span: Span) -> Span | None:
    """What follows the head, where that is a preposition."""
    head = guess_head(span)
    is_preposition = head.tag_ == "IN" or head.text.lower() in _PREPOSITIONS
    if not is_preposition:
        return None
    rest = span.doc[head.i + 1 : span.end]
    return next((span.doc[token.i : span.end] for token in rest if not token.is_space), None)


# Repeating a longer run for each of its frames would take quadratic time and space.
MAX_SENTENCE = 200
RUN_MARGIN = 10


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
    sentence = within_reach(span)
    return sentence if len(sentence) <= MAX_SENTENCE else _widen(span, RUN_MARGIN)


def within_reach(span: Span) -> Span:
    """The sentence that holds `span`, up to `MAX_SENTENCE` tokens on each side."""
    return _widen(span, MAX_SENTENCE)


def _widen(span: Span, limit: int) -> Span:
    doc, start, end = span.doc, span.start, span.end
    lowest, highest = max(start - limit, 0), min(end + limit, len(doc))
    while start > lowest and not doc[start].is_sent_start:
        start -= 1
    while end < highest and not doc[end].is_sent_start:
        end += 1
    return doc[start:end]
