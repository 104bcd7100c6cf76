"""The learned sentence splitter: one small hidden layer over the cues at each gap."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, count, cycle, islice, repeat
from pathlib import Path

import numpy as np

from .cues import Cues, Entry

BUNDLED_SPLITTER = Path(__file__).parents[1] / "bundled" / "sentences.npz"
# Bounds the memory that a long text takes.
_GAPS_A_BATCH = 500


def row_tables(cue_values: list[list[Hashable]]) -> list[dict[Hashable, int]]:
    """For each kind of cue, the row of each value, counting on from 1."""
    rows = count(1)
    return [dict(zip(values, rows, strict=False)) for values in cue_values]


def rows_of(tables: list[dict[Hashable, int]], gaps: Iterable[list[Hashable]]) -> np.ndarray:
    """The rows of some gaps' cues, as (gaps, kinds of cue)."""
    rows = map(dict.get, cycle(tables), chain.from_iterable(gaps), repeat(0))
    return np.fromiter(rows, np.intp).reshape(-1, len(tables))


@dataclass
class Splitter:
    """Decides at each candidate gap whether a sentence starts.

    Args:
        cue_values: For each kind of cue, the values that have weights.
        weights: (values + 1, hidden units), in that order. Row 0, all zeros, is for other values.
        biases: (hidden units,).
        output: (hidden units,). A sentence starts where the weighted units pass `threshold`.
    """

    vocabulary: dict[str, Entry]
    cue_values: list[list[Hashable]]
    weights: np.ndarray
    biases: np.ndarray
    output: np.ndarray
    threshold: float

    @cached_property
    def cues(self) -> Cues:
        """Finds cues by this splitter's vocabulary."""
        return Cues(self.vocabulary)

    @cached_property
    def _tables(self) -> list[dict[Hashable, int]]:
        return row_tables(self.cue_values)

    def starts(self, text: str) -> list[int]:
        """The offset of each sentence but the first. Lines end in a line feed."""
        starts = []
        gaps = self.cues.at_gaps(text)
        while batch := list(islice(gaps, _GAPS_A_BATCH)):
            offsets, cues = zip(*batch, strict=True)
            hidden = (
                self.weights.take(rows_of(self._tables, cues).T, axis=0).sum(axis=0) + self.biases
            )
            scores = (np.maximum(hidden, 0) @ self.output).tolist()
            starts += [
                at for at, score in zip(offsets, scores, strict=True) if score > self.threshold
            ]
        return starts

    def save(self, path: Path) -> None:
        """Write plain arrays and JSON, in NumPy's archive format."""
        words_of_entry = defaultdict(list)
        for word, entry in sorted(self.vocabulary.items()):
            words_of_entry[entry].append(word)
        tables = [list(words_of_entry.items()), self.cue_values, self.threshold]
        np.savez_compressed(
            path,
            tables=np.frombuffer(json.dumps(tables).encode(), np.uint8),
            weights=self.weights.astype(np.float16),
            biases=self.biases,
            output=self.output,
        )

    @classmethod
    def load(cls, path: Path) -> Splitter:
        """Read what `save` wrote."""
        with np.load(path, allow_pickle=False) as arrays:
            entries, cue_values, threshold = json.loads(arrays["tables"].tobytes())
            vocabulary: dict[str, Entry] = {}
            for entry, words in entries:
                vocabulary.update(dict.fromkeys(words, Entry(*entry)))
            # JSON has turned tuples into lists.
            cue_values = [
                [tuple(v) if isinstance(v, list) else v for v in values] for values in cue_values
            ]
            weights = arrays["weights"].astype(np.float32)
            return cls(
                vocabulary, cue_values, weights, arrays["biases"], arrays["output"], threshold
            )


@cache
def bundled_splitter() -> Splitter:
    """The splitter that serves every model."""
    return Splitter.load(BUNDLED_SPLITTER)
