"""Training an exported parser further, on a user's labels."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from pathlib import Path

from ..errors import SrlError
from ..model.evaluation import BySentence
from ..model.general_english import first_with
from ..records import Sentence
from ..syntax.parser import ExportedParser
from ..syntax.spans import MAX_WORDS
from . import loop
from .batches import gold_batches, short_enough, without_roles
from .from_onnx import restore_network
from .teaching import taught_batches
from .to_onnx import exported_files

RATES = loop.Rates(encoder=1e-4, heads=4e-4)
BATCH_WORDS = 400
# A small corpus gets more passes, and smaller batches, to have about this many steps.
STEPS = 75
FEWEST_EPOCHS, MOST_EPOCHS = 2, 10
FEWEST_BATCH_WORDS = 100
# Batches of general English, for each batch of the user's.
REHEARSAL = 1.0
_PARSING = ("ids", "last", "lengths", "tags", "phrases", "phrase_weights", "is_taught")


def tune_parser(
    parser: ExportedParser,
    sentences: Sequence[Sentence],
    *,
    general: Sequence[Sentence],
    twins: Mapping[str, str],
    other_frames: BySentence | None,
    checkpoint: Path,
) -> ExportedParser:
    """A parser that has learned `sentences`, whose words are normalized.

    Args:
        parser: The one to start from, with its lexicon extended to the sentences' rolesets.
        general: Text on which the network rehearses its own earlier answers, so as to keep them.
        twins: For each of the sentences' labels, the PropBank label that it is most like.
        other_frames: Each sentence's unlabeled frames, whose words stay predicates. With None,
            the role head drops its own labels, and only tags and trees are rehearsed.
    """
    rng = random.Random(0)
    network = restore_network(*parser)
    keeps_roles = other_frames is not None
    known = network.inventory.roles
    roles = {label: label for label in known} if keeps_roles else {}
    for label, twin in twins.items():
        roles.setdefault(label, next(each for each in (label, twin, known[0]) if each in known))
    sentences = short_enough(
        replace(sentence, propositions=[*sentence.propositions, *map(without_roles, frames)])
        for sentence, frames in zip(sentences, other_frames or repeat([]), strict=False)
    )
    if not sentences:
        raise SrlError(f"tuning needs sentences of at most {MAX_WORDS} words, and all are longer")
    words = sum(len(sentence.words) for sentence in sentences)
    epochs = min(max(round(STEPS * BATCH_WORDS / words), FEWEST_EPOCHS), MOST_EPOCHS)
    size = min(max(epochs * words // STEPS, FEWEST_BATCH_WORDS), BATCH_WORDS)

    chosen = first_with(general, REHEARSAL * epochs * words, lambda each: len(each.words))
    rehearsed = taught_batches(network, network.subwords, [each.words for each in chosen], size)
    if not keeps_roles:
        rehearsed = [{name: batch[name] for name in _PARSING} for batch in rehearsed]
    network.set_roles(roles)
    batches = [b for _ in range(epochs) for b in gold_batches(network, sentences, size, rng)]
    batches += rehearsed
    rng.shuffle(batches)
    network.keep_vocabulary()
    network.drop_nothing()
    loop.train(network, batches, RATES, checkpoint)
    return parser._replace(files=exported_files(network))
