"""Cutting a run of words into sentences, with their propositions."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate, pairwise

from ..records import Sentence


def split_sentence(whole: Sentence, starts: Iterable[int]) -> list[Sentence]:
    """Cut `whole`, which has no tree, at each of `starts` that no proposition reaches across."""
    length = len(whole.words)
    changes = [0] * (length + 1)
    for proposition in whole.propositions:
        positions = [proposition.predicate, *proposition.particles]
        positions += [i for role in proposition.roles for i in (role.start, role.end - 1)]
        changes[min(positions) + 1] += 1
        changes[max(positions) + 1] -= 1
    crossing = list(accumulate(changes))
    cuts = sorted({0, length, *(start for start in starts if not crossing[start])})
    sentences = [
        Sentence(
            whole.words[start:end],
            whole.spaces and whole.spaces[start:end],
            lemmas=whole.lemmas and whole.lemmas[start:end],
            entities=whole.entities and whole.entities[start:end],
            document=whole.document,
        )
        for start, end in pairwise(cuts)
    ]
    for proposition in whole.propositions:
        index = bisect_right(cuts, proposition.predicate) - 1
        sentences[index].propositions.append(proposition.shifted(-cuts[index]))
    return sentences
