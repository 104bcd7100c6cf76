"""Minimal statements from clauses and appositions: one subject, one relation and one object."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from operator import attrgetter
from typing import NamedTuple

from ..frames import Frame
from ..frames.guesses import Syntax
from ..frames.words import plain
from ..labels import TRUE_PREDICATE, runs
from ..records import Role, Stretch
from .assertion import asserted_clauses
from .clauses import Clause, Form, Participant

# Stretches of tokens that are read as one phrase.
Wording = list[Stretch]

# The tree gives no probability, so this just ranks appositions below most clauses.
APPOSITION_SCORE = 0.7
# Two long lists would give the product of their lengths. Past this, the subject stays whole.
_MOST_PAIRS = 100
# Model-labelled. Around these words, what is said of the whole isn't said of each conjunct.
_BINDING = frozenset("or nor but not rather instead versus between among".split())
_MUTUAL_VERBS = frozenset(
    """agree clash collaborate collide combine compete cooperate differ disagree divorce fight
    gather marry meet merge negotiate overlap separate talk unite""".split()
)
_MUTUAL_WORDS = frozenset({"together", "jointly", "other", "another"})
_TRAILING_MARKS = frozenset({",", ";", ":", "--", "-", "—", "–"})
_OPENING_QUOTES = frozenset({'"', "``", "“"})
_CLOSING_QUOTES = frozenset({'"', "''", "”"})
# A clause in these roles is a fact of its own, and not a part of the one above it.
_LOOSE = ("ARGM-ADV", "ARGM-PRD")
_NO_OBJECT: list[Wording] = [[]]


class Statement(NamedTuple):
    """A triple, as positions."""

    subject: Wording
    # A form of "be" that the text leaves unsaid, or "".
    implied: str
    relation: Wording
    object: Wording
    rest: list[Wording]
    score: float
    # None for an apposition.
    clause: Clause | None

    @property
    def position(self) -> int:
        """The token of the verb or, in an apposition, the object's first."""
        return self.clause.verb if self.clause else self.object[0][0]


def statements(frames: Sequence[Frame]) -> list[Statement]:
    """What one Doc's frames assert, in text order."""
    found = [each for clause in asserted_clauses(frames) for each in _from_clause(clause)]
    for syntax in {frame.proposition.parse: frame.syntax for frame in frames}.values():
        found += _from_appositions(syntax)
    return sorted(found, key=attrgetter("position"))


def _from_clause(clause: Clause) -> Iterator[Statement]:
    subject, syntax = clause.subject, clause.syntax
    assert subject is not None
    parts = [p for p in clause.parts if not (p.stands_alone and p.label in _LOOSE)]
    if not parts and clause.form is Form.PARTICIPLE:
        return
    words, parts = _with_denials(clause, parts) if clause.negation else (clause.relation, parts)
    relation, objects, score = runs(words), _NO_OBJECT, subject.score
    if chosen := _object_among(parts, clause.verb):
        parts.remove(chosen)
        score *= chosen.score
        start = syntax.object_start(chosen.role) if len(chosen.stretches) == 1 else -1
        if start != -1:
            relation.append((chosen.role.start, start))
        objects = _variants(syntax, chosen, start)
    subjects = _variants(syntax, subject)
    if len(subjects) > 1 and (_is_joint(clause) or len(subjects) * len(objects) > _MOST_PAIRS):
        subjects = [_whole(syntax, subject)]
    rest = [_whole(syntax, part) for part in parts]
    for one, other in product(subjects, objects):
        implied = ("were" if _is_plural(syntax, one) else "was") if clause.lacks_be else ""
        yield Statement(one, implied, relation, other, rest, score, clause)


def _with_denials(clause: Clause, parts: list[Participant]) -> tuple[list[int], list[Participant]]:
    """A denial that is in no core argument joins the relation, which is false without it."""
    core = [part for part in (clause.subject, *parts) if part and part.is_core]
    relation = set(clause.relation)
    for start, end in clause.negation:
        if not any(part.role.start <= start < part.role.end for part in core):
            holder = next((part for part in parts if part.role.start == start), None)
            relation.update(range(start, holder.role.end if holder else end))
            parts = [part for part in parts if part is not holder]
    return sorted(relation), parts


def _is_joint(clause: Clause) -> bool:
    """Whether the subjects act as one, as in "Ann and Tom met"."""
    frame = clause.frames[0]
    has_object = any(part.is_core and part.role.object_start == -1 for part in clause.parts)
    last_words = {plain(frame.doc[part.role.end - 1]) for part in clause.parts}
    return (frame.lemma in _MUTUAL_VERBS and not has_object) or bool(last_words & _MUTUAL_WORDS)


def _object_among(parts: list[Participant], verb: int) -> Participant | None:
    """The direct object, or else the argument that best completes the verb."""

    def rank(part: Participant) -> tuple[bool, ...]:
        is_prepositional = part.role.object_start != -1
        is_direct = part.label in ("ARG1", TRUE_PREDICATE) and not is_prepositional
        follows = part.role.start > verb
        is_phrase = is_prepositional and not part.is_core
        return part.label == TRUE_PREDICATE, is_direct, part.is_core, follows, is_phrase

    return max([part for part in parts if _can_complete(part, verb)], key=rank, default=None)


def _can_complete(part: Participant, verb: int) -> bool:
    """Of the modifiers before a verb, only a time or place with a preposition can: "In May"."""
    is_setting = part.label in ("ARGM-TMP", "ARGM-LOC") and part.role.object_start != -1
    return part.is_core or part.role.start > verb or is_setting


def _from_appositions(syntax: Syntax) -> Iterator[Statement]:
    for aside in syntax.asides:
        if aside.renaming is None:
            continue
        name, description = aside.host, _trimmed(syntax, *aside.renaming)
        if _is_name(syntax, description) and not _is_name(syntax, name):
            name, description = description, name
        if not _is_name(syntax, name) and not _redescribes(syntax, name, description):
            continue
        implied = "are" if _is_plural(syntax, [name]) else "is"
        for each in _split(syntax, *description):
            yield Statement([name], implied, [], each, [], APPOSITION_SCORE, None)


def _redescribes(syntax: Syntax, first: Stretch, second: Stretch) -> bool:
    """Whether a common noun's apposition says something new, unlike a speaker's repeat or list."""
    one, other = (syntax.doc[_head(syntax, each)].lower_ for each in (first, second))
    opens_with_article = syntax.doc[second[0]].lower_ in ("a", "an", "the")
    return one != other and (opens_with_article or syntax.tag_at(second[0]) in ("CD", "$"))


def _head(syntax: Syntax, stretch: Stretch) -> int:
    return syntax.content_heads(Role("", *stretch))[0]


def _is_name(syntax: Syntax, stretch: Stretch) -> bool:
    return syntax.tag_at(_head(syntax, stretch)) in ("NNP", "NNPS")


def _is_plural(syntax: Syntax, wording: Wording) -> bool:
    heads = syntax.content_heads(Role("", *wording[0]))
    return len(heads) > 1 or syntax.tag_at(heads[0]) in ("NNS", "NNPS")


def _whole(syntax: Syntax, part: Participant) -> Wording:
    if part.is_clause or len(part.stretches) > 1:
        return part.stretches
    return [_trimmed(syntax, *part.stretches[0])]


def _variants(syntax: Syntax, part: Participant, start: int = -1) -> list[Wording]:
    """An argument from `start` on, once for each of its conjuncts."""
    if len(part.stretches) > 1:
        return [part.stretches]
    stretch = max(start, part.role.start), part.stretches[0][1]
    return [[stretch]] if part.is_clause else _split(syntax, *_trimmed(syntax, *stretch))


def _split(syntax: Syntax, start: int, end: int) -> list[Wording]:
    doc = syntax.doc
    conjuncts = syntax.conjuncts(start, end) if end - start > 2 else []
    if not conjuncts:
        return [[(start, end)]]
    first, last = conjuncts[0][0], conjuncts[-1][1]
    joints = [*doc[max(start - 1, 0) : first]]
    joints += [token for a, b in pairwise(conjuncts) for token in doc[a[1] : b[0]]]
    # "Six men and women" are six in all.
    tags = [syntax.tag_at(i) for i in (*range(*conjuncts[0]), conjuncts[-1][0])]
    is_counted = "CD" in tags[:-2] and tags[-1] == "NNS"
    if is_counted or not _BINDING.isdisjoint(map(plain, joints)):
        return [[(start, end)]]
    before = [(start, first)] if start < first and plain(doc[first - 1]) != "both" else []
    after = [(last, end)] if last < end else []
    return [[*before, _trimmed(syntax, *conjunct), *after] for conjunct in conjuncts]


def _trimmed(syntax: Syntax, start: int, end: int) -> Stretch:
    """A phrase without the remark, comma or stray quotation mark at its edge."""
    if end - start < 2:
        return start, end
    doc = syntax.doc
    for aside in syntax.asides:
        if start <= aside.host[0] and aside.host[1] < end <= aside.end + 1:
            end = aside.host[1]
            break
    while end - start > 1 and doc[end - 1].text in _TRAILING_MARKS:
        end -= 1
    if doc[start].text in _OPENING_QUOTES and end - start > 1:
        start += not any(token.text in _CLOSING_QUOTES for token in doc[start + 1 : end])
    return start, end
