"""Head words and prepositions' objects for arguments that came without a constituency tree."""

from __future__ import annotations

from spacy.tokens import Span, Token

_PREPOSITIONS = frozenset(
    """about above across after against along among around at before behind below beneath beside
    between beyond by despite during for from in inside into near of off on onto outside over
    through throughout to toward towards under until upon via with within without""".split()
)
_OPENS_MODIFIER = _PREPOSITIONS | {",", "(", "that", "which", "who", "whom", "whose", "where"}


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
        if token.text.lower() in _OPENS_MODIFIER:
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
