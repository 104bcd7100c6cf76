"""The closed classes of English words that reading a frame needs. Model-labelled."""

from __future__ import annotations

from spacy.tokens import Token

AUXILIARIES = frozenset(
    """be am is are was were been being 's 'm 're ai have has had having 've 'd do does did
    get gets got gotten getting""".split()
)
MODALS = frozenset("can ca could may might must shall sha should will wo would 'll ought".split())
# Before "to", these work as modals.
SEMI_MODALS = frozenset("have has had having got going gon ought".split())
NOT = frozenset({"not", "n't", "nt", "never"})
# "Dozens of ships" is about ships.
QUANTITIES = frozenset(
    """none lot lots plenty dozens scores hundreds thousands millions billions half percent %
    majority couple""".split()
)


def plain(token: Token) -> str:
    """A token in lower case, with a straight apostrophe."""
    return token.lower_.replace("’", "'")
