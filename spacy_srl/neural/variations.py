"""Changes to a labeled sentence that keep its labels true: terser, shorter, or in other case."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from ..records import CORE, Bracket, Proposition, Role, Sentence, Tree

_ARTICLES = frozenset({"a", "an", "the"})
_SUBJECTS = ("ARG0", "ARG1")
_FINITE = ("VBD", "VBZ")
# On their own, these verbs make no command and no statement.
_EMPTY_VERBS = ("be.", "have.", "do.")
_LONGEST_TERSE = 16
# The chance of each change.
_LOWER_CASE = 0.1
_TITLE_CASE = 0.03
_NO_STOP = 0.1
_TERSE = 0.1
_TERSE_CLAUSE = 0.5
_WITH_MODIFIERS = 0.5


def varied(sentence: Sentence, rng: random.Random, terse: float = _TERSE) -> Sentence:
    """The sentence as it is or, now and then, as a hasty writer or a headline would put it."""
    words = sentence.words
    dropped = set()
    if len(words) <= _LONGEST_TERSE and rng.random() < terse:
        dropped = {i for i, word in enumerate(words) if word.lower() in _ARTICLES}
    if words[-1] == "." and rng.random() < (terse if dropped else 0) + _NO_STOP:
        dropped.add(len(words) - 1)
    if 0 < len(dropped) < len(words):
        sentence = only(sentence, [i for i in range(len(words)) if i not in dropped])
        if words[0][0].isupper():
            sentence.words[0] = _capitalized(sentence.words[0])
    draw = rng.random()
    if draw < _LOWER_CASE:
        return replace(sentence, words=[word.lower() for word in sentence.words])
    if draw < _LOWER_CASE + _TITLE_CASE:
        return replace(sentence, words=list(map(_capitalized, sentence.words)))
    return sentence


def clauses(sentence: Sentence, names: Sequence[str], rng: random.Random) -> Iterator[Sentence]:
    """Verbs with what follows them, as sentences: commands, or statements about one of `names`."""
    for frame in sentence.propositions:
        before = [role for role in frame.roles if role.end <= frame.predicate]
        after = [role for role in frame.roles if role.start > frame.predicate]
        if rng.random() > _WITH_MODIFIERS:
            after = [role for role in after if CORE.fullmatch(role.label)]
        core = [role for role in before if not role.label.startswith("ARGM-")]
        is_whole = all(role.label in _SUBJECTS for role in core) and len(core) <= 1
        kept = sorted({frame.predicate, *frame.particles, *_positions(after)})
        is_unbroken = kept[-1] - frame.predicate == len(kept) - 1 < _LONGEST_TERSE
        is_empty = frame.roleset.startswith(_EMPTY_VERBS) or frame.roleset.endswith(".LV")
        if is_empty or not (is_whole and is_unbroken):
            continue
        clause = only(sentence, kept)
        subject = core[0].label if core else None
        has_object = any(role.label == "ARG1" for role in after)
        if frame.tag == "VB" and subject != "ARG1" and has_object:
            yield varied(_stopped(clause, None), rng, _TERSE_CLAUSE)
        # With a second predicate, the new agent might be its agent too.
        elif frame.tag in _FINITE and subject == "ARG0" and len(clause.propositions) == 1:
            yield varied(_stopped(clause, rng.choice(names)), rng, _TERSE_CLAUSE)


def subject_names(sentences: Sequence[Sentence]) -> list[str]:
    """Capitalized words that are agents by themselves, bar those that are ever in lower case."""
    common = {word for sentence in sentences for word in sentence.words if word.islower()}
    agents = {
        sentence.words[role.start]
        for sentence in sentences
        for frame in sentence.propositions
        for role in frame.roles
        if role.label == "ARG0" and role.end == role.start + 1 and frame.tag in _FINITE
    }
    return sorted(word for word in agents if word.istitle() and word.lower() not in common)


def only(sentence: Sentence, kept: Sequence[int]) -> Sentence:
    """The words at these ascending positions, with what remains of their frames and their tree."""
    chosen = set(kept)
    place = list(accumulate((i in chosen for i in range(len(sentence.words))), initial=0))
    frames = [
        Proposition(
            place[frame.predicate],
            frame.roleset,
            tuple(
                Role(role.label, place[role.start], place[role.end])
                for role in frame.roles
                if place[role.start] < place[role.end]
            ),
            tuple(place[i] for i in frame.particles if i in chosen),
            frame.tag,
        )
        for frame in sentence.propositions
        if frame.predicate in chosen
    ]
    tree = sentence.tree
    if tree:
        brackets = dict.fromkeys(
            Bracket(label, place[start], place[end])
            for label, start, end in tree.brackets
            if place[start] < place[end]
        )
        tree = Tree(tuple(tree.tags[i] for i in kept), tuple(brackets))
    return Sentence([sentence.words[i] for i in kept], propositions=frames, tree=tree)


def _stopped(clause: Sentence, agent: str | None) -> Sentence:
    """A verb phrase as a sentence, with a full stop and perhaps an agent."""
    opening = [] if agent is None else [agent]
    start, end = len(opening), len(opening) + len(clause.words)
    words = [*opening, *clause.words, "."]
    words[0] = _capitalized(words[0])
    main, *inner = (frame.shifted(start) for frame in clause.propositions)
    if agent is not None:
        main = main._replace(roles=(Role("ARG0", 0, 1), *main.roles))
    tree = clause.tree
    if tree:
        outer = [
            Bracket("S", 0, end + 1),
            *[Bracket("NP", 0, 1)] * start,
            Bracket("VP", start, end),
        ]
        # The phrases that held the verb have all shrunk onto the clause.
        parts = [Bracket(label, a + start, b + start) for label, a, b in tree.brackets if a > 0]
        tree = Tree((*["NNP"] * start, *tree.tags, "."), (*outer, *parts))
    return Sentence(words, propositions=[main, *inner], tree=tree)


def _positions(roles: Sequence[Role]) -> Iterator[int]:
    return (i for role in roles for i in range(role.start, role.end))


def _capitalized(word: str) -> str:
    return word[:1].upper() + word[1:]
