"""The answers of `Phrases` for frames that have no tree, from words and any dependency parse."""

from __future__ import annotations

from os.path import commonprefix

from spacy.tokens import Doc, Span, Token

from ..doc.context import OPENS_MODIFIER, guess_head, guess_object, sentence_around
from ..doc.storage import propositions_at
from ..records import Proposition, Role, Stretch
from ..rolesets import morphology
from .phrases import Aside, Phrases
from .words import AUXILIARIES, MODALS, NOT, plain

_CONJUNCTIONS = frozenset({"and", "or", "nor"})
_POSSESSIVE = frozenset({"'s", "'"})
_BEFORE_VERB = AUXILIARIES | MODALS | NOT | {"to"}


class Guesses:
    """Stands in for `Phrases` where frames were set by hand, or stored in format 1."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.asides: list[Aside] = []

    def tag_at(self, token: int) -> str:
        """A token's Penn Treebank tag, or "" where the Doc has none."""
        return self.doc[token].tag_

    def in_question(self, token: int) -> bool:
        """Whether a token's sentence ends in a question mark, with at most a quote after it."""
        return "?" in sentence_around(self.doc[token : token + 1])[-2:].text

    def phrase_of(self, noun: int) -> Stretch:
        """A noun with any article just before it."""
        has_article = noun > 0 and plain(self.doc[noun - 1]) in ("a", "an", "the")
        return noun - has_article, noun + 1

    def object_start(self, role: Role) -> int:
        """Where the object starts in "to Ann", or else -1."""
        after = guess_object(self.doc[role.start : role.end]) if role.head == -1 else None
        return role.object_start if after is None else after.start

    def content_heads(self, role: Role) -> list[int]:
        """The word that carries a role's meaning or, in a coordination, one for each conjunct."""
        if verbs := self._main_verbs(role):
            return verbs
        if conjuncts := self.conjuncts(role.start, role.end):
            return [self._noun_of(self.doc[start:end]) for start, end in conjuncts]
        if role.head != -1:
            return [role.head if role.object_head == -1 else role.object_head]
        return [self._noun_of(self.doc[role.start : role.end])]

    def _main_verbs(self, role: Role) -> list[int]:
        """If the role is a clause, its verbs that no other verb in it governs."""
        inner = [
            each
            for each in propositions_at(self.doc, self.doc[role.start : role.end])
            if each.roles and each.tag[:2] in ("VB", "")
        ]
        governed = [part for each in inner for part in each.roles]
        # A relative clause, with its pronoun or its bare participle, only describes a noun.
        return [
            each.predicate
            for each in inner
            if not any(part.start <= each.predicate < part.end for part in governed)
            and not self._describes_noun(each, role)
        ]

    def _describes_noun(self, verb: Proposition, role: Role) -> bool:
        if any(part.label.startswith("R-") for part in verb.roles):
            return True
        is_participle = verb.tag in ("VBG", "VBN") and not self.verb_group(verb)
        return is_participle and role.start <= verb.roles[0].start < verb.predicate

    def _noun_of(self, span: Span) -> int:
        if len(span) > 1 and plain(span[-1]) in _POSSESSIVE:
            span = span[:-1]
        return guess_head(guess_object(span) or span).i

    def conjuncts(self, start: int, end: int) -> list[Stretch]:
        """The conjuncts of a plain list of nouns, after any preposition, or none."""
        span = self.doc[start:end]
        span = guess_object(span) or span
        words = [plain(token) for token in span]
        last = max((i for i, word in enumerate(words) if word in _CONJUNCTIONS), default=0)
        if not last or any(word in OPENS_MODIFIER - {","} for word in words[:last]):
            return []
        groups: list[list[int]] = [[]]
        for number, (token, word) in enumerate(zip(span, words, strict=True)):
            if number <= last and (word in _CONJUNCTIONS or word == ","):
                groups.append([])
            elif not token.is_space:
                groups[-1].append(token.i)
        stretches = [(group[0], group[-1] + 1) for group in groups if group]
        return stretches if len(stretches) > 1 else []

    def verb_group(self, proposition: Proposition) -> list[int]:
        """The auxiliaries, modals, "to" and "not" directly before a verb, in text order."""
        adverbs = {
            role.start
            for role in proposition.roles
            if role.label.startswith("ARGM") and role.end == role.start + 1
        }
        found = []
        for position in range(proposition.predicate - 1, -1, -1):
            token = self.doc[position]
            if plain(token) in _BEFORE_VERB:
                found.append(position)
            elif position not in adverbs and not token.is_space:
                break
        return found[::-1]


# What answers questions about a frame's phrases.
Syntax = Phrases | Guesses


def guess_lemma(tokens: list[Token], roleset: str, tag: str) -> str:
    """The lemma of a predicate's tokens: of those that it could have, the nearest its roleset."""
    name = roleset.rpartition(".")[0] or roleset
    stem, *particles = name.split("_")
    word = "".join(map(plain, tokens)) if tokens[1:] and tokens[1].text == "-" else plain(tokens[0])
    word = word.replace("-", "")
    irregular = morphology.irregular_lemmas(word)
    if tag in ("VB", "NN", "NNP", "JJ"):
        options = [word]
    elif tag.startswith("NN"):
        options = morphology.plural_stems(word) or irregular or [word]
    else:
        regular = morphology.participle_stems(word) + morphology.plural_stems(word)
        options = irregular + regular + morphology.comparative_stems(word) * tag.startswith("JJ")
        options += [word] * (word == stem or not options)
    if stem in options or stem in map(morphology.respell, options):
        return name
    if tokens[0].lemma_ and len(tokens) == 1:
        return tokens[0].lemma_.lower()
    nearest = max(options, key=lambda option: len(commonprefix([option, stem])))
    return "_".join([nearest, *particles])
