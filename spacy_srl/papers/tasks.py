"""Pradhan et al.'s three tasks, for any choice of features, on candidates that are built once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..candidates.constituents import Candidates
from ..labeling.classifier import Classifier
from ..labeling.constituent_labeler import ConstituentLabeler
from ..labeling.labeler import Frames
from ..model.windows import window_batches
from ..records import CORE, Proposition, Role, Sentence
from ..registry import decoders
from ..scoring import Counts, score_propositions
from .material import Groundwork

# Whether a label counts.
Keep = Callable[[str], object]
CLASSES: dict[str, Keep] = {"All": bool, "Core": CORE.search}
# A node is identified as an argument above this probability.
_EVEN_ODDS = 0.5


class Split(NamedTuple):
    """Batches of candidates, with each predicate's gold roles and each candidate's gold label."""

    batches: list[Candidates]
    gold: list[Frames]
    labels: list[np.ndarray]

    @classmethod
    def of(cls, batches: list[Candidates], gold: list[Frames]) -> Split:
        """Label the candidates by the gold roles."""
        return cls(batches, gold, list(map(Candidates.gold_labels, batches, gold)))

    def arguments(self, keep: Keep) -> list[np.ndarray]:
        """For each batch, which candidates are arguments that count."""
        return [np.array([bool(keep(label)) for label in part], bool) for part in self.labels]


class Bench:
    """One training set, with the verb clusters and sequence models that all systems share."""

    def __init__(self, groundwork: Groundwork) -> None:
        self.model = groundwork.model
        self.train = Split.of(groundwork.batches, groundwork.gold)
        self.labeler = ConstituentLabeler(self.model.recipe)
        self.labeler.fit_tables(self.train.batches, self.train.gold)

    def split(self, sentences: Sequence[Sentence], *, oracle_senses: bool = False) -> Split:
        """A test set's candidates."""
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


class _Variant(ConstituentLabeler):
    """The bench's recipe with other features. What is already fitted isn't fitted again."""

    def __init__(
        self, bench: Bench, identification: Sequence[str], classification: Sequence[str]
    ) -> None:
        recipe = bench.model.recipe
        # Fewer features make shorter vectors; this keeps C times their squared length the same.
        scale = ((len(recipe.classification) + 1) / (len(classification) + 1)) ** 2
        super().__init__(
            replace(
                recipe,
                identification=list(identification),
                classification=list(classification),
                cost=recipe.cost * scale,
            )
        )
        self.tables = bench.labeler.tables
        self.has_first_stage = False

    def fit_tables(self, batches: Sequence[Candidates], gold: Sequence[Frames]) -> None:
        """The bench has fitted them."""

    def fit_identification(
        self, batches: Sequence[Candidates], labels: Sequence[np.ndarray]
    ) -> None:
        if not self.has_first_stage:
            super().fit_identification(batches, labels)
            self.has_first_stage = True


class System:
    """One choice of features. Each task's SVMs are fitted when they are first scored.

    Args:
        first_stage: The features for identification, if they aren't the same.
    """

    def __init__(
        self, bench: Bench, features: Sequence[str], first_stage: Sequence[str] | None = None
    ) -> None:
        self.bench = bench
        self.features = features
        self.first_stage = first_stage or features
        self._identifiers: dict[Keep, _Variant] = {}
        self._classifiers: dict[Keep, Classifier] = {}

    def identification(self, test: Split, keep: Keep = bool) -> Counts:
        """Which nodes are arguments? An argument that is no node counts as missed."""
        labeler = self._identifier(keep)
        found = np.concatenate([labeler.identify(batch) > _EVEN_ODDS for batch in test.batches])
        correct = int((found & np.concatenate(test.arguments(keep))).sum())
        wanted = sum(bool(keep(r.label)) for part in test.gold for roles in part for r in roles)
        return Counts(correct, int(found.sum()) - correct, wanted - correct)

    def classification(self, test: Split, keep: Keep = bool) -> Counts:
        """Which label has each node that is an argument? The accuracy is the result's `p`."""
        classifier = self._classifier(keep)
        batches, labels = _only_arguments(test, keep)
        # The first label stands for no argument.
        chosen = np.concatenate([classifier.predict(b)[:, 1:].argmax(1) for b in batches])
        right = np.array(classifier.labels[1:], dtype=object)[chosen] == np.concatenate(labels)
        return Counts(int(right.sum()), int((~right).sum()))

    def both_tasks(self, test: Split, decoder: str, keep: Keep = bool) -> Counts:
        """Identification and classification together, by CoNLL-2005 rules."""

        def kept(frames: Sequence[Sequence[Role]]) -> list[list[Proposition]]:
            counted = (tuple(role for role in roles if keep(role.label)) for roles in frames)
            return [[Proposition(0, "", roles)] for roles in counted]

        self._labeler.decode = decoders.get(decoder)
        found = [roles for batch in test.batches for roles in self._labeler.predict(batch)]
        wanted = [roles for part in test.gold for roles in part]
        return score_propositions(kept(wanted), kept(found)).overall

    @cached_property
    def _labeler(self) -> _Variant:
        # Where the stages' features differ, so does C from that of identification alone.
        labeler = (
            self._identifier(bool)
            if self.first_stage == self.features
            else _Variant(self.bench, self.first_stage, self.features)
        )
        labeler.fit(self.bench.train.batches, self.bench.train.gold)
        return labeler

    def _identifier(self, keep: Keep) -> _Variant:
        if keep not in self._identifiers:
            train = self.bench.train
            labeler = _Variant(self.bench, self.first_stage, self.first_stage)
            targets = [np.where(chosen, "argument", "") for chosen in train.arguments(keep)]
            labeler.fit_identification(train.batches, targets)
            self._identifiers[keep] = labeler
        return self._identifiers[keep]

    def _classifier(self, keep: Keep) -> Classifier:
        if keep not in self._classifiers:
            classifier = _Variant(self.bench, self.features, self.features).classifier
            classifier.fit(*_only_arguments(self.bench.train, keep))
            self._classifiers[keep] = classifier
        return self._classifiers[keep]


def _only_arguments(split: Split, keep: Keep) -> tuple[list[Candidates], list[np.ndarray]]:
    chosen = split.arguments(keep)
    return (
        [batch.take(rows) for batch, rows in zip(split.batches, chosen, strict=True)],
        [labels[rows] for labels, rows in zip(split.labels, chosen, strict=True)],
    )
