"""Pradhan et al.'s three tasks, for any choice of features, on candidates that are built once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..candidates.constituents import Candidates
from ..labeling.constituent_labeler import ConstituentLabeler
from ..labeling.labeler import Frames
from ..model.srl_model import SrlModel
from ..model.training import fit_predicates
from ..model.windows import window_batches
from ..records import CORE, Proposition, Role, Sentence
from ..registry import decoders
from ..scoring import Counts, score_propositions

Keep = Callable[[str], object]
CLASSES: dict[str, Keep] = {"All": bool, "Core": CORE.search}


class Split(NamedTuple):
    """Batches of candidates, with each predicate's gold roles and each candidate's gold label."""

    batches: list[Candidates]
    gold: list[Frames]
    labels: list[np.ndarray]

    @classmethod
    def of(cls, batches: list[Candidates], gold: list[Frames]) -> Split:
        return cls(batches, gold, list(map(Candidates.gold_labels, batches, gold)))

    def arguments(self, keep: Keep) -> list[np.ndarray]:
        return [np.array([bool(keep(label)) for label in part], bool) for part in self.labels]


class Bench:
    """Fits variants of a model's recipe to one training set."""

    def __init__(self, model: SrlModel, train: Sequence[Sentence]) -> None:
        self.model = model
        self.train = Split.of(*fit_predicates(model, train))
        self.labeler = self._labeler(model.recipe.identification, model.recipe.classification)
        self.labeler.fit_tables(self.train.batches, self.train.gold)

    def split(self, sentences: Sequence[Sentence], *, oracle_senses: bool = False) -> Split:
        batches: list[Candidates] = []
        gold: list[Frames] = []
        for windows in window_batches(sentences):
            analysis = self.model.analyse(windows)
            positions, known = analysis.given()
            if known:
                rolesets = [p.roleset if oracle_senses else "" for p in known]
                predicates, _ = self.model.choose_senses(analysis, positions, rolesets)
                batches.append(self.labeler.candidates(predicates, None))
                gold.append([proposition.roles for proposition in known])
        return Split.of(batches, gold)

    def identification(
        self, features: Sequence[str], tests: Sequence[Split], keep: Keep = bool
    ) -> list[Counts]:
        """Which nodes are arguments? An argument that is no node counts as missed."""
        labeler = self._labeler(features, features)
        targets = [np.where(chosen, "argument", "") for chosen in self.train.arguments(keep)]
        labeler.fit_identification(self.train.batches, targets)
        results = []
        for test in tests:
            found = np.concatenate([labeler.identify(batch) > 0.5 for batch in test.batches])
            correct = int((found & np.concatenate(test.arguments(keep))).sum())
            wanted = sum(bool(keep(r.label)) for part in test.gold for roles in part for r in roles)
            results.append(Counts(correct, int(found.sum()) - correct, wanted - correct))
        return results

    def classification(
        self, features: Sequence[str], tests: Sequence[Split], keep: Keep = bool
    ) -> list[Counts]:
        """Which label has each node that is an argument? The accuracy is the result's `p`."""
        classifier = self._labeler(features, features).classifier
        classifier.fit(*_only_arguments(self.train, keep))
        results = []
        for test in tests:
            batches, labels = _only_arguments(test, keep)
            chosen = np.concatenate([classifier.predict(b)[:, 1:].argmax(1) + 1 for b in batches])
            right = np.array(classifier.labels, dtype=object)[chosen] == np.concatenate(labels)
            results.append(Counts(int(right.sum()), int((~right).sum())))
        return results

    def system(
        self, identification: Sequence[str], classification: Sequence[str]
    ) -> ConstituentLabeler:
        labeler = self._labeler(identification, classification)
        labeler.fit(self.train.batches, self.train.gold)
        return labeler

    def _labeler(
        self, identification: Sequence[str], classification: Sequence[str]
    ) -> ConstituentLabeler:
        recipe = self.model.recipe
        # Fewer features make shorter vectors; this keeps C times their squared length the same.
        scale = ((len(recipe.classification) + 1) / (len(classification) + 1)) ** 2
        return ConstituentLabeler(
            replace(
                recipe,
                identification=list(identification),
                classification=list(classification),
                cost=recipe.cost * scale,
            )
        )


def both_tasks(labeler: ConstituentLabeler, test: Split, decoder: str, keep: Keep = bool) -> Counts:
    """Identification and classification together, by CoNLL-2005 rules."""

    def kept(frames: Sequence[Sequence[Role]]) -> list[list[Proposition]]:
        return [[Proposition(0, "", tuple(r for r in roles if keep(r.label)))] for roles in frames]

    labeler.decode = decoders.get(decoder)
    found = [roles for batch in test.batches for roles in labeler.predict(batch)]
    return score_propositions(kept([r for part in test.gold for r in part]), kept(found)).overall


def _only_arguments(split: Split, keep: Keep) -> tuple[list[Candidates], list[np.ndarray]]:
    chosen = split.arguments(keep)
    return (
        [batch.take(rows) for batch, rows in zip(split.batches, chosen, strict=True)],
        [labels[rows] for labels, rows in zip(split.labels, chosen, strict=True)],
    )
