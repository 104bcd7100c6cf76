"""A trigram model over core-argument sequences, and the search with it (Pradhan et al., 8.1)."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

import numpy as np

from ..records import CORE, Role

# The SVM's probabilities hold the labels' priors already, so the model counts for less.
MODEL_WEIGHT = 0.15
# Labels that a node brings into the lattice, beside "no argument".
BEST_LABELS = 2
START, PREDICATE, STOP = "<", "V", ">"


class SequenceModel:
    """Witten-Bell trigrams. A lemma's own counts back off to those of all predicates.

    Args:
        counts: For each context, written as space-separated symbols, what followed it how often.
    """

    def __init__(self, counts: dict[str, dict[str, int]]) -> None:
        self.counts = counts

    @classmethod
    def fit(cls, frames: Iterable[tuple[str, int, Sequence[Role]]]) -> SequenceModel:
        """Count the sequences in frames, each a lemma, its position and its roles."""
        counts: dict[str, dict[str, int]] = {}
        for lemma, position, roles in frames:
            placed = [(role.start, role.label) for role in roles if CORE.fullmatch(role.label)]
            history = (START, START)
            for _, symbol in [*sorted([*placed, (position, PREDICATE)]), (0, STOP)]:
                for context in _contexts(history, lemma):
                    following = counts.setdefault(context, {})
                    following[symbol] = following.get(symbol, 0) + 1
                history = (history[1], symbol)
        return cls(counts)

    def log_probability(self, history: tuple[str, str], symbol: str, lemma: str = "") -> float:
        probability = 1 / (len(self.counts.get("", ())) + 1)
        for context in _contexts(history, lemma):
            if following := self.counts.get(context):
                kinds, total = len(following), sum(following.values())
                probability = (following.get(symbol, 0) + kinds * probability) / (total + kinds)
        return math.log(probability)


def _contexts(history: tuple[str, str], lemma: str) -> list[str]:
    both = " ".join(history)
    return ["", history[1], both, *([f"{both} {lemma}"] if lemma else [])]


def best_sequence(
    spans: Sequence[tuple[int, int]],
    chances: np.ndarray,
    labels: Sequence[str],
    position: int,
    model: SequenceModel,
    lemma: str = "",
) -> list[int]:
    """The likeliest labels without overlaps for `spans`, which are sorted by start.

    Modifiers take part in the search, but the trigram model doesn't see them.
    """
    State = tuple[int, tuple[str, str]]  # Where the last argument ends, and the last two symbols.
    paths: dict[State, tuple[float, tuple[int, ...]]] = {(0, (START, START)): (0.0, ())}

    def emit(history: tuple[str, str], symbol: str) -> tuple[tuple[str, str], float]:
        return (history[1], symbol), MODEL_WEIGHT * model.log_probability(history, symbol, lemma)

    def keep(into: dict, state: State, score: float, path: tuple[int, ...]) -> None:
        if state not in into or score > into[state][0]:
            into[state] = score, path

    def advance(symbol: str) -> dict[State, tuple[float, tuple[int, ...]]]:
        moved: dict[State, tuple[float, tuple[int, ...]]] = {}
        for (free, history), (score, path) in paths.items():
            longer, gain = emit(history, symbol)
            keep(moved, (free, longer), score + gain, path)
        return moved

    before = sum(start < position for start, _ in spans)
    for row, (start, end) in enumerate(spans):
        if row == before:
            paths = advance(PREDICATE)
        logs = np.log(chances[row]).tolist()
        options = (np.argsort(-chances[row, 1:], kind="stable")[:BEST_LABELS] + 1).tolist()
        extended: dict[State, tuple[float, tuple[int, ...]]] = {}
        for (free, history), (score, path) in paths.items():
            keep(extended, (max(free, start), history), score + logs[0], (*path, 0))
            for label in options if free <= start else ():
                is_core = CORE.fullmatch(labels[label])
                longer, gain = emit(history, labels[label]) if is_core else (history, 0.0)
                keep(extended, (end, longer), score + logs[label] + gain, (*path, label))
        paths = extended
    if before == len(spans):
        paths = advance(PREDICATE)
    return list(max(advance(STOP).values())[1])
