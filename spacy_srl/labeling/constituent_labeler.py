"""The labeler of Pradhan et al. (2004): SVMs over the nodes of a parse tree."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..candidates.constituents import Candidates, node_candidates, proposed_candidates
from ..candidates.predicates import Predicates
from ..features import extract
from ..features.clusters import cluster_verbs, verb_object_pairs
from ..recipe import Recipe
from ..records import Role
from ..registry import decoders, features, find, labelers, needs_of
from ..svm.expansion import Rows
from ..svm.machine import probabilities
from ..syntax.parser import Proposals
from . import decoders as _  # noqa: F401  (importing it registers the decoders)
from .classifier import Classifier
from .labeler import Frames, collect_roles, machine_for
from .sequence import SequenceModel

# The first stage passes a node on if it is at least this likely to be an argument.
LEAST_TO_PASS = 0.01
# A few arguments in a hundred are out of reach in any corpus.
LEAST_REACHED = 0.85


@labelers.register("constituents")
class ConstituentLabeler:
    """Two stages, as in the paper's section 5: one SVM filters out the nodes that are surely no
    argument, and one-versus-all SVMs label the rest. A recipe with no identification features
    has only the second."""

    reads: type = Candidates

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.uses_proposals = recipe.candidates == "proposals"
        self.decode = find(decoders, recipe.decoder)
        self.classifier = Classifier(recipe.classification, machine_for(recipe), skips_empty=True)
        self.machines = {"classification": self.classifier.machine}
        if recipe.identification:
            self.machines["identification"] = machine_for(recipe)
        self.tables: dict[str, Any] = {"clusters": {}, "sequences": {}}

    @property
    def labels(self) -> list[str]:
        return self.classifier.labels[1:]

    def candidates(self, predicates: Predicates, proposals: Proposals | None) -> Candidates:
        found = (
            node_candidates(predicates)
            if proposals is None
            else proposed_candidates(predicates, proposals)
        )
        found.clusters = self.tables["clusters"]
        return found

    def fit(self, batches: Sequence[Candidates], gold: Sequence[Frames]) -> None:
        self.fit_tables(batches, gold)
        labels = [batch.gold_labels(frames) for batch, frames in zip(batches, gold, strict=True)]
        _warn_of_unreachable(labels, gold)
        if self.recipe.identification:
            self.fit_identification(batches, labels)
            passed = [
                (self.identify(batch) >= LEAST_TO_PASS) | (known != "")
                for batch, known in zip(batches, labels, strict=True)
            ]
            batches = [batch.take(kept) for batch, kept in zip(batches, passed, strict=True)]
            labels = [known[kept] for known, kept in zip(labels, passed, strict=True)]
        self.classifier.fit(batches, labels)

    def fit_tables(self, batches: Sequence[Candidates], gold: Sequence[Frames]) -> None:
        if any(needs_of(features, name).verb_clusters for name in self.recipe.features):
            pairs = [pair for batch in batches for pair in verb_object_pairs(batch.predicates)]
            self.tables["clusters"] = cluster_verbs(pairs)
        if needs_of(decoders, self.recipe.decoder).sequences:
            self.tables["sequences"] = SequenceModel.fit(
                frame
                for batch, frames in zip(batches, gold, strict=True)
                for frame in zip(
                    batch.predicates.lemmas, batch.predicates.in_sentence, frames, strict=True
                )
            ).counts
        for batch in batches:
            batch.clusters = self.tables["clusters"]

    def fit_identification(
        self, batches: Sequence[Candidates], labels: Sequence[np.ndarray]
    ) -> None:
        from ..svm.fitting import fit

        rows = Rows.join([extract(self.recipe.identification, batch) for batch in batches])
        targets = (np.concatenate(labels) != "")[:, None]
        fit(self.machines["identification"], rows, targets, name="identification")

    def identify(self, batch: Candidates) -> np.ndarray:
        """Each candidate's chance of being an argument, by the first stage."""
        rows = extract(self.recipe.identification, batch)
        return probabilities(self.machines["identification"], rows)[:, 0]

    def weigh(self, batch: Candidates) -> tuple[Candidates, np.ndarray]:
        """The candidates that pass the first stage, with their label probabilities."""
        if not self.recipe.identification:
            return batch, self.classifier.predict(batch)
        is_argument = self.identify(batch)
        passed = is_argument >= LEAST_TO_PASS
        batch = batch.take(passed)
        chances = self.classifier.predict(batch)
        # Both stages have an opinion on "no argument", from features of their own.
        empty = np.maximum((chances[:, 0] + 1 - is_argument[passed]) / 2, 1e-9)
        chances[:, 1:] *= ((1 - empty) / chances[:, 1:].sum(1))[:, None]
        chances[:, 0] = empty
        return batch, chances

    def predict(self, batch: Candidates) -> list[list[Role]]:
        batch, chances = self.weigh(batch)
        if head := self.tables.get("head"):
            chances = _with_head(chances, batch.labels, **head)
        return self.choose(batch, chances)

    def choose(self, batch: Candidates, chances: np.ndarray) -> list[list[Role]]:
        labels = self.classifier.labels
        chosen = self.decode(batch, chances, labels, SequenceModel(self.tables["sequences"]))
        rows = np.flatnonzero(chosen)
        return collect_roles(
            batch.predicates,
            batch.owner[rows],
            [labels[label] for label in chosen[rows].tolist()],
            batch.start[rows],
            batch.end[rows],
            chances[rows, chosen[rows]],
            batch.node[rows],
            self.tables,
        )


def _with_head(
    chances: np.ndarray, heads: np.ndarray, share: float, columns: Sequence[int]
) -> np.ndarray:
    """The SVMs' probabilities, averaged with the role head's `columns` for the same labels."""
    own = heads[:, columns]
    mixed = chances * (1 - share)
    mixed[:, 1:] += share * own
    mixed[:, 0] += share * np.maximum(1 - own.sum(1), 0)
    return mixed


def _warn_of_unreachable(labels: Sequence[np.ndarray], gold: Sequence[Frames]) -> None:
    reached = sum(int((part != "").sum()) for part in labels)
    total = sum(len(roles) for frames in gold for roles in frames)
    if reached < LEAST_REACHED * total:
        warnings.warn(
            f"{total - reached:,} of {total:,} training arguments are no candidates, and can't be "
            "learned. Label whole phrases, with their articles and prepositions, or use a recipe "
            'with candidates = "nodes", which also offers the words inside them',
            stacklevel=3,
        )
