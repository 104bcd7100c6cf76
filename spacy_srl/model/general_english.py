"""What keeps a model general when it learns from a user's few labels."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import log
from statistics import fmean, median

from ..corpus import read_corpus
from ..labels import base_label
from ..records import CORE, Sentence
from ..util.bundled import BUNDLED
from .evaluation import BySentence
from .preparation import prepared

SENTENCES = BUNDLED / "general_english"
# A corpus with this share of the frames that the bundled model finds in it is labeled in full,
# and the other frames were left out on purpose.
WHOLE = 0.85


def general_sentences() -> list[Sentence]:
    """The package's model-labelled sentences of many genres, in a fixed, shuffled order."""
    sentences = prepared(read_corpus(SENTENCES), trees=False, verbs=False)
    random.Random(0).shuffle(sentences)
    return sentences


def least_like(own: Sequence[Sentence]) -> list[Sentence]:
    """The half of the general sentences whose words are least typical of `own`.

    Where a user's conventions differ from ours, text like theirs would teach against them.
    """
    general = general_sentences()
    theirs, ours = (
        Counter(word.lower() for sentence in side for word in sentence.words)
        for side in (own, general)
    )
    ratio = theirs.total() / ours.total()

    def likeness(sentence: Sentence) -> float:
        words = [word.lower() for word in sentence.words]
        return fmean(log((theirs[word] + 1) / (ours[word] * ratio + 1)) for word in words)

    scores = list(map(likeness, general))
    middle = median(scores)
    return [sentence for sentence, score in zip(general, scores, strict=True) if score <= middle]


def first_with(
    sentences: Iterable[Sentence], total: float, count: Callable[[Sentence], int]
) -> list[Sentence]:
    """The first sentences whose counts add up to `total`."""
    chosen = []
    for sentence in sentences:
        if total <= 0:
            break
        chosen.append(sentence)
        total -= count(sentence)
    return chosen


def uses_propbank(sentences: Iterable[Sentence]) -> bool:
    """Whether most of the arguments have PropBank's labels."""
    labels = (base_label(r.label) for s in sentences for p in s.propositions for r in p.roles)
    kinds = Counter(bool(CORE.fullmatch(label)) or label.startswith("ARGM") for label in labels)
    return kinds[True] > kinds[False]


def unlabeled_frames(sentences: Sequence[Sentence], found: BySentence) -> BySentence:
    """The bundled model's `found` frames that the sentences lack, or none if they are whole."""
    lacking = []
    for sentence, frames in zip(sentences, found, strict=True):
        labeled = {i for p in sentence.propositions for i in (p.predicate, *p.particles)}
        lacking.append([frame for frame in frames if frame.predicate not in labeled])
    is_whole = _with_roles(lacking) <= (1 - WHOLE) * _with_roles(found)
    return [[] for _ in sentences] if is_whole else lacking


def propbank_twins(sentences: Sequence[Sentence], found: BySentence) -> dict[str, str]:
    """For each of the sentences' labels, the one most often found in its place, or else ARG1."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence, frames in zip(sentences, found, strict=True):
        labels = {(p.predicate, r.start, r.end): r.label for p in frames for r in p.roles}
        for frame in sentence.propositions:
            for role in frame.roles:
                twin = labels.get((frame.predicate, role.start, role.end))
                votes[role.label].update([twin] if twin else [])
    return {
        label: max(votes[label], key=votes[label].__getitem__, default="ARG1")
        for label in sorted(votes)
    }


def _with_roles(found: BySentence) -> int:
    return sum(bool(frame.roles) for frames in found for frame in frames)
