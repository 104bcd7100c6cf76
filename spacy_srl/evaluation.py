"""Running a model on a gold corpus, in the settings that papers report."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from .errors import SrlError
from .model import SrlModel
from .progress import progress
from .records import Proposition, Sentence
from .scoring import Scores, score_propositions
from .training import prepared

_STEP = 1000
Labeled = list[list[Proposition]]


def predictions(
    model: SrlModel,
    sentences: Iterable[Sentence],
    *,
    end_to_end: bool = False,
    gold_trees: bool = False,
    oracle_senses: bool = False,
    verbs: bool = False,
) -> tuple[Labeled, Labeled]:
    """The gold and the predicted propositions of each sentence.

    By default the model gets gold tokens, sentences and predicate positions, and nothing else.
    """
    gold = prepared(sentences, trees=gold_trees, verbs=verbs)
    if gold_trees and (lacking := sum(sentence.tree is None for sentence in gold)):
        raise SrlError(f"gold trees were asked for, but {lacking} sentences have none")
    asked = [
        replace(
            sentence,
            propositions=[
                Proposition(p.predicate, p.roleset if oracle_senses else "")
                for p in sentence.propositions
            ],
        )
        for sentence in gold
    ]
    found: Labeled = []
    for first in progress(range(0, len(asked), _STEP), "Labeling"):
        found += model.label(asked[first : first + _STEP], given=not end_to_end)
    if verbs and end_to_end:
        found = [[p for p in each if p.tag.startswith("V")] for each in found]
    return [sentence.propositions for sentence in gold], found


def evaluate(model: SrlModel, sentences: Iterable[Sentence], **setting: bool) -> Scores:
    """Score `predictions` in the same setting."""
    gold, found = predictions(model, sentences, **setting)
    return score_propositions(gold, found, end_to_end=setting.get("end_to_end", False))


def calibration_error(
    gold: Sequence[Sequence[Proposition]], found: Sequence[Sequence[Proposition]], bins: int = 10
) -> float:
    """The mean gap between score and precision, over equal-width bins of predicted spans."""
    scores, hits = [], []
    for wanted, predicted in zip(gold, found, strict=True):
        right = {(p.predicate, *role[:3]) for p in wanted for role in p.roles}
        for proposition in predicted:
            scores += [role.score for role in proposition.roles]
            hits += [(proposition.predicate, *role[:3]) in right for role in proposition.roles]
    places = np.minimum(np.array(scores) * bins, bins - 1).astype(np.int64)
    gaps = np.bincount(places, np.subtract(scores, hits))
    return float(np.abs(gaps).sum() / max(len(scores), 1))
