"""The bundled parser's last training: on the treebank and the model-labelled sentences."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import NamedTuple

from ..records import Sentence
from .batches import Batch, gold_batches
from .held_out import HeldOut
from .network import Network
from .variations import clauses, subject_names, varied

_SHORT = 10


class Mixture(NamedTuple):
    """How often each kind of text is seen, and the words in a batch."""

    treebank_epochs: int
    labelled_epochs: int
    words: int = 600


def refining_batches(
    network: Network,
    treebank: Sequence[Sentence],
    labelled: Sequence[Sentence],
    held_out: HeldOut,
    mixture: Mixture,
) -> list[Batch]:
    """All the batches of the run, shuffled."""
    rng = random.Random(0)
    both = [*treebank, *labelled]
    names = subject_names(both)
    seen = [*treebank] * mixture.treebank_epochs + [*labelled] * mixture.labelled_epochs
    # Short sentences cost little, and give the network the fewest clues.
    seen += [
        sentence for sentence in labelled if len(sentence.words) <= _SHORT
    ] * mixture.labelled_epochs
    sentences = [varied(sentence, rng) for sentence in seen]
    for sentence in both:
        sentences += clauses(sentence, names, rng)
    sentences = held_out.without(sentences)
    batches = list(gold_batches(network, sentences, mixture.words, rng))
    rng.shuffle(batches)
    return batches
