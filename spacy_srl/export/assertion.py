"""Which clauses a text offers as true, judged by what they are embedded in."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..frames import Frame
from ..frames.words import plain
from ..records import CORE, Role, Stretch
from .clauses import Clause, Form, Participant, clauses_of

# Model-labelled. What these verbs report is offered as true; what is hoped or denied is not.
_REPORTING = frozenset(
    """acknowledge add admit agree announce argue assert claim comment conclude confirm continue
    declare demonstrate disclose discover emphasize estimate explain find indicate insist know
    learn mean note observe point_out prove realize recall recognize remark remember remind reply
    report reveal say see show state stress tell testify understand warn write""".split()
)
_SUPPOSING = frozenset(
    "if unless whether lest provided providing assuming should had were so without instead".split()
)
# With a verb that isn't in the past, these open a condition too: "when the buyer pays".
_AWAITING = frozenset("when whenever once until till after before".split())
_FOCUSING = frozenset("only even especially just except".split())
_UNSPECIFIC = frozenset("no none nobody nothing any anyone anybody anything whoever".split())
# "Is able to pay" is a chain too, with up to this many words between its verb groups.
_LONGEST_LINK = 3


class _Embedding(NamedTuple):
    clause: Clause
    above: Clause
    # The smallest argument that holds the clause's verb, and its piece that does.
    part: Participant
    stretch: Stretch


def asserted_clauses(frames: Sequence[Frame]) -> list[Clause]:
    """The clauses that a text states or reports, without conditions, wishes and purposes."""
    clauses = clauses_of(frames)
    verbs = [clause.verb for clause in clauses]
    for clause in _complements_of_nouns(frames, clauses, verbs):
        clause.is_asserted = False
    for embedding in _embeddings(clauses, verbs):
        if _is_chain(embedding):
            _join(embedding)
        else:
            _subordinate(embedding)
    return [each for each in clauses if each.is_asserted and each.subject and not each.is_absorbed]


def _complements_of_nouns(
    frames: Sequence[Frame], clauses: list[Clause], verbs: list[int]
) -> Iterator[Clause]:
    """As in "the hope that it rains" and "afraid of losing"."""
    for frame in frames:
        for role in frame.proposition.roles if frame.pos in ("noun", "adjective") else ():
            inside = clauses[bisect_left(verbs, role.start) : bisect_left(verbs, role.end)]
            if inside and CORE.match(role.label):
                heads = frame.syntax.content_heads(role)
                yield from (clause for clause in inside if clause.verb in heads)


def _embeddings(clauses: list[Clause], verbs: list[int]) -> list[_Embedding]:
    """Each clause that lies in an argument of another, the outermost first."""
    found = [
        _Embedding(clause, above, part, (start, end))
        for above in clauses
        for part in ([above.subject, *above.parts] if above.subject else above.parts)
        for start, end in part.stretches
        for clause in clauses[bisect_left(verbs, start) : bisect_left(verbs, end)]
        if clause is not above
    ]
    found.sort(key=lambda each: each.stretch[0] - each.stretch[1])
    innermost = {each.clause: each for each in found}
    return [each for each in found if innermost[each.clause] is each]


def _is_chain(embedding: _Embedding) -> bool:
    """Whether the clause completes the verb above it, and shares its subject."""
    clause, above, part, (start, _) = embedding
    is_complete = clause.form is Form.FINITE and above.verb not in clause.relation
    if is_complete or not (part.is_core and clause.subject and above.subject):
        return False
    opening = min(i for i in clause.relation if i >= start)
    is_linked = opening - start <= _LONGEST_LINK and above.frames[0].lemma == "be"
    objects = [other for other in above.parts if other.is_core]
    return (
        clause.subject.role.start == above.subject.role.start
        and above.verb < start
        and (is_linked or clause.verb in _main_verbs(embedding))
        and not any(above.verb < other.role.start < start for other in objects)
    )


def _join(embedding: _Embedding) -> None:
    clause, above, part, (start, _) = embedding
    opening = min(i for i in clause.relation if i >= start)
    link = range(start, opening) if opening - start <= _LONGEST_LINK else ()
    clause.relation = sorted({*above.relation, *link, *clause.relation})
    taken = {each.role.start for each in clause.parts}
    others = [each for each in above.parts if each is not part and each.role.start not in taken]
    clause.parts = sorted(clause.parts + others, key=lambda each: each.role.start)
    clause.frames += above.frames
    clause.negation = sorted({*above.negation, *clause.negation})
    clause.form, clause.lacks_be = above.form, above.lacks_be
    clause.is_asserted, clause.source = above.is_asserted, above.source
    above.is_absorbed = True


def _main_verbs(embedding: _Embedding) -> list[int]:
    return embedding.above.syntax.content_heads(Role("", *embedding.stretch))


def _subordinate(embedding: _Embedding) -> None:
    clause, above, part, (start, _) = embedding
    if clause.verb not in _main_verbs(embedding):
        # A relative clause is taken for granted, unless its noun names nothing: "no one who".
        if clause.subject and plain(above.syntax.doc[clause.subject.role.start]) in _UNSPECIFIC:
            clause.is_asserted = False
        return
    frame = above.frames[0]
    part.is_clause = True
    clause.source = above.source
    opener = plain(frame.doc[start])
    opener = plain(frame.doc[start + 1]) if opener in _FOCUSING and start < clause.verb else opener
    is_past = clause.form is Form.PARTICIPLE or clause.syntax.tag_at(clause.relation[0]) == "VBD"
    is_unreal = opener in _SUPPOSING or (opener in _AWAITING and not is_past)
    if is_unreal or not above.is_asserted:
        clause.is_asserted = False
    elif not part.is_core:
        part.stands_alone = clause.is_asserted and clause.subject is not None
    elif clause.form is not Form.FINITE or above.negation:
        clause.is_asserted = False
    elif frame.lemma in _REPORTING:
        clause.source = above
    elif frame.lemma != "be":
        clause.is_asserted = False
