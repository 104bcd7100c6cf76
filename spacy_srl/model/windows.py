"""Cutting overlong sentences into overlapping windows, and work into batches."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..records import Bracket, Proposition, Sentence, Tree
from ..syntax.spans import MAX_WORDS

# A longer sentence than MAX_WORDS is read in pieces of STRIDE words, with CONTEXT on each side.
STRIDE = 60
CONTEXT = 20
# A batch's vectors stay in memory until its last predicate is labeled.
BATCH_WORDS = 8_000
# Less is not worth a thread.
_FEWEST_WORDS = 100


class Window(NamedTuple):
    """A piece of sentence `number` that starts at word `start`, and labels the words in `own`."""

    number: int
    start: int
    own: range
    sentence: Sentence


def window_batches(sentences: Sequence[Sentence], threads: int = 1) -> Iterator[list[Window]]:
    """Batches of about equally many words, in a number that the threads can share evenly."""
    total = sum(len(sentence.words) for sentence in sentences)
    batches = threads * math.ceil(total / (threads * BATCH_WORDS)) or 1
    size = max(total / batches, _FEWEST_WORDS)
    batch: list[Window] = []
    words = 0
    for number, sentence in enumerate(sentences):
        for window in _windows(number, sentence):
            batch.append(window)
            words += len(window.sentence.words)
            if words >= size:
                yield batch
                batch, words = [], 0
    if batch:
        yield batch


def _windows(number: int, sentence: Sentence) -> Iterator[Window]:
    length = len(sentence.words)
    if 0 < length <= MAX_WORDS:
        yield Window(number, 0, range(length), sentence)
        return
    positions = [proposition.predicate for proposition in sentence.propositions]
    for first in range(0, length, STRIDE):
        start, end = max(first - CONTEXT, 0), min(first + STRIDE + CONTEXT, length)
        own = slice(bisect_left(positions, first), bisect_left(positions, first + STRIDE))
        piece = Sentence(
            words=sentence.words[start:end],
            propositions=[_clip(p, start, end) for p in sentence.propositions[own]],
            tree=sentence.tree and _clip_tree(sentence.tree, start, end),
            entities=sentence.entities and sentence.entities[start:end],
        )
        yield Window(number, start, range(first - start, first - start + STRIDE), piece)


def _clip(proposition: Proposition, start: int, end: int) -> Proposition:
    inside = tuple(role for role in proposition.roles if start <= role.start and role.end <= end)
    return proposition._replace(roles=inside, particles=()).shifted(-start)


def _clip_tree(tree: Tree, start: int, end: int) -> Tree:
    brackets = (
        Bracket(label, max(first, start) - start, min(last, end) - start)
        for label, first, last in tree.brackets
        if first < end and last > start
    )
    return Tree(tree.tags[start:end], tuple(brackets))
