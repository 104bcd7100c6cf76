"""Frames and arguments, as `Doc._.srl`, `Span._.srl` and `Token._.srl` give them."""

from __future__ import annotations

from spacy.tokens import Doc, Span, Token

from .records import Proposition, Role
from .storage import load_propositions, propositions_at, store_propositions

__all__ = ["Argument", "Frame", "load_propositions", "store_propositions"]


class Argument:
    def __init__(self, doc: Doc, role: Role) -> None:
        self.label = role.label
        self.score = role.score
        self.span = Span(doc, role.start, role.end, label=role.label)


class Frame:
    def __init__(self, doc: Doc, proposition: Proposition) -> None:
        self.predicate = doc[proposition.predicate]
        self.roleset = proposition.roleset
        self.arguments = [Argument(doc, role) for role in proposition.roles]


def frames_of(source: Doc | Span | Token) -> list[Frame]:
    """The frames whose predicates lie in `source`, in text order."""
    doc = source.doc
    tokens = [source] if isinstance(source, Token) else source
    return [Frame(doc, proposition) for proposition in propositions_at(doc, tokens)]


for _owner in (Doc, Span, Token):
    _owner.set_extension("srl", getter=frames_of, force=True)
