"""Verb frames as clauses: a subject, the words of a relation, and the other arguments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from ..frames import Frame
from ..frames.events import light_verb_pairs, with_roles_of
from ..frames.guesses import Syntax
from ..frames.negation import find_negation
from ..frames.words import NOT, plain
from ..labels import LIGHT_VERB, TRUE_PREDICATE, join_continuations
from ..records import Proposition, Role, Stretch

_IN_RELATION = ("ARGM-MOD", "ARGM-NEG")
_LEFT_OUT = ("R-", "ARGM-DIS", LIGHT_VERB)
_PARTICLES = ("ARGM-DIR", "ARGM-PRT", "ARGM-MNR")
_PERFECT = frozenset("have has had having 've 'd".split())
_PARTICIPLES = frozenset("being having been getting".split())


class Form(Enum):
    """A verb group's form: "was seen", "to see" or "seeing"."""

    FINITE = "finite"
    INFINITIVE = "infinitive"
    PARTICIPLE = "participle"


@dataclass(slots=True, eq=False)
class Participant:
    """A whole argument of a clause."""

    label: str
    stretches: list[Stretch]
    score: float
    # The first piece.
    role: Role
    is_core: bool
    is_clause: bool = False
    # Whether it is a clause that gives a triple of its own.
    stands_alone: bool = False


@dataclass(slots=True, eq=False)
class Clause:
    """One verb's frame or, once joined to what governs it, a chain such as "agreed to pay"."""

    # The verb's frame, then those of a light verb's noun and of the chain's other verbs.
    frames: list[Frame]
    syntax: Syntax
    verb: int
    subject: Participant | None
    # Token positions, in text order.
    relation: list[int]
    parts: list[Participant]
    negation: list[Stretch]
    form: Form
    # Whether it is a bare passive, as in "a house built by Ann".
    lacks_be: bool
    # Whether the text offers it as true, and whether a longer chain has taken it over.
    is_asserted: bool
    is_absorbed: bool = False
    # The clause of saying that it stands under.
    source: Clause | None = None

    @property
    def event(self) -> Frame:
        """The frame that names what happens: the verb's, or a light verb's noun's."""
        return next((frame for frame in self.frames[1:2] if frame.pos != "verb"), self.frames[0])


def clauses_of(frames: Sequence[Frame]) -> list[Clause]:
    """A clause for each verb that has arguments, in text order."""
    propositions = [frame.proposition for frame in frames]
    nouns = {}
    for verb, noun in light_verb_pairs(propositions):
        propositions[verb] = _with_noun(frames[verb], propositions[noun])
        nouns[verb] = [frames[noun]]
    return [
        _clause([frame, *nouns.get(number, ())], proposition)
        for number, (frame, proposition) in enumerate(zip(frames, propositions, strict=True))
        if proposition.roles and frame.pos in ("verb", None)
    ]


def _with_noun(verb: Frame, noun: Proposition) -> Proposition:
    """A light verb with its noun's whole phrase for an object, and the noun's other arguments."""
    start, end = verb.syntax.phrase_of(noun.predicate)
    roles = [role for role in verb.proposition.roles if role.end <= start or end <= role.start]
    score = min(
        role.score
        for role in (*verb.proposition.roles, *noun.roles)
        if role.label in (LIGHT_VERB, TRUE_PREDICATE)
    )
    roles.append(Role(TRUE_PREDICATE, start, end, score, noun.predicate))
    return with_roles_of(verb.proposition._replace(roles=tuple(roles)), noun)


def _clause(frames: list[Frame], proposition: Proposition) -> Clause:
    frame, verb = frames[0], proposition.predicate
    doc, syntax, tag = frame.doc, frame.syntax, frame.tag
    relation = syntax.verb_group(proposition)
    auxiliaries = [word for i in relation if (word := plain(doc[i])) not in NOT]
    is_passive = tag == "VBN" and not (auxiliaries and auxiliaries[-1] in _PERFECT)
    form = _form(tag, auxiliaries)
    negation = find_negation(doc, proposition, relation)
    relation += (verb, *proposition.particles)
    parts = []
    for label, pieces in join_continuations(proposition.roles):
        if label in _IN_RELATION:
            relation += range(pieces[0].start, pieces[0].end)
        elif not label.startswith(_LEFT_OUT):
            parts.append(_part(label, pieces))
    subject = _take_subject(parts, verb, is_passive)
    for part in [p for p in parts if not p.is_core and p.role.end - p.role.start == 1]:
        position = part.role.start
        # An adverb inside the verb group can change what is claimed, as "almost" does.
        is_inside = subject and subject.role.end <= position < verb
        is_particle = position == verb + 1 and part.label in _PARTICLES and parts[-1] is not part
        if is_inside or is_particle:
            relation.append(position)
        if is_inside or is_particle or syntax.tag_at(position) == "WRB":
            parts.remove(part)
    relation = sorted(set(relation))
    lacks_be = is_passive and not auxiliaries
    is_asserted = form is not Form.INFINITIVE and not syntax.in_question(verb)
    words = subject, relation, parts, negation
    return Clause(frames, syntax, verb, *words, form, lacks_be, is_asserted)


def _form(tag: str, auxiliaries: list[str]) -> Form:
    if auxiliaries[:1] == ["to"] or (tag == "VB" and not auxiliaries):
        return Form.INFINITIVE
    if tag in ("VBG", "VBN") and _PARTICIPLES.issuperset(auxiliaries):
        return Form.PARTICIPLE
    return Form.FINITE


def _part(label: str, pieces: Sequence[Role]) -> Participant:
    stretches = [(piece.start, piece.end) for piece in pieces]
    is_core = label == TRUE_PREDICATE or not label.startswith("ARGM")
    return Participant(label, stretches, min([piece.score for piece in pieces]), pieces[0], is_core)


def _take_subject(parts: list[Participant], verb: int, is_passive: bool) -> Participant | None:
    """Remove and return the argument that reads as the verb's subject."""
    nouns = [part for part in parts if part.is_core and part.role.object_start == -1]
    agents = [] if is_passive else [part for part in nouns if part.label == "ARG0"]
    before = [part for part in nouns if part.role.start < verb]
    patients = [part for part in nouns if part.label == "ARG1" and is_passive]
    if not (found := agents or before[::-1] or patients):
        return None
    subject = found[0]
    parts.remove(subject)
    # In "Ann seems to know", one argument is both the subject and what follows the verb.
    if subject.role.start < verb < subject.stretches[-1][0]:
        start, end = subject.stretches.pop()
        parts.append(_part(subject.label, [Role(subject.label, start, end, subject.score)]))
    return subject
