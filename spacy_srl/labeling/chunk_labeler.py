"""The labeler of Mitsumori et al. (2005): IOB2 tags for base phrases, from left to right."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..candidates.chunks import Chunks, chunk_sequences
from ..candidates.constituents import cover
from ..candidates.predicates import Predicates
from ..recipe import Recipe
from ..records import Role
from ..registry import labelers
from ..syntax.parser import Proposals
from .classifier import Classifier
from .labeler import Frames, collect_roles, machine_for


@labelers.register("chunks")
class ChunkLabeler:
    """Tags each base phrase given the two tags before it, and reads arguments off the tags."""

    reads: type = Chunks
    uses_proposals = False

    def __init__(self, recipe: Recipe) -> None:
        self.classifier = Classifier(recipe.classification, machine_for(recipe), skips_empty=False)
        self.machines = {"classification": self.classifier.machine}
        self.tables: dict[str, Any] = {}

    @property
    def labels(self) -> list[str]:
        return sorted({tag.partition("-")[2] for tag in self.classifier.labels[1:]})

    def candidates(self, predicates: Predicates, proposals: Proposals | None) -> Chunks:
        return chunk_sequences(predicates)

    def fit(self, batches: Sequence[Chunks], gold: Sequence[Frames]) -> None:
        self.classifier.fit(batches, list(map(gold_tags, batches, gold)))

    def predict(self, batch: Chunks) -> list[list[Role]]:
        tags = self.classifier.labels
        chances = self.classifier.predict(batch, iob2_transitions(tags), batch.distance == 0)
        chosen = chances.argmax(1)
        begins = np.flatnonzero(np.array([tag.startswith("B-") for tag in tags])[chosen])
        is_inside = np.array([tag.startswith("I-") for tag in tags])[chosen]
        edges = np.append(np.flatnonzero(~is_inside), len(chosen))
        stops = edges[np.searchsorted(edges, begins, side="right")]
        start, end = batch.start[begins], batch.end[stops - 1]
        return collect_roles(
            batch.predicates,
            batch.owner[begins],
            [tags[tag][2:] for tag in chosen[begins].tolist()],
            start,
            end,
            chances[begins, chosen[begins]],
            cover(batch.forest, start, end)[0],
            self.tables,
        )


def gold_tags(batch: Chunks, gold: Frames) -> np.ndarray:
    """IOB2 tags, with "" for O. A phrase belongs to the role that holds its rightmost word."""
    words = (batch.end - 1 - batch.forest.offsets[batch.forest.sentence_of[batch.start]]).tolist()
    tags, previous = [], None
    for owner, word in zip(batch.owner.tolist(), words, strict=True):
        role = next((role for role in gold[owner] if role.start <= word < role.end), None)
        tags.append(f"{'I' if (owner, role) == previous else 'B'}-{role.label}" if role else "")
        previous = owner, role
    return np.array(tags, dtype=object)


def iob2_transitions(tags: Sequence[str]) -> np.ndarray:
    """`I-X` may only follow `B-X` or `I-X`."""
    return np.array(
        [[not tag.startswith("I-") or tag[2:] == last[2:] for tag in tags] for last in tags]
    )
