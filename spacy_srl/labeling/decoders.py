"""Decoders: from each candidate's label probabilities to one label a candidate, 0 for none."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..candidates.constituents import Candidates
from ..labels import LIGHT_VERB, TRUE_PREDICATE
from ..records import CORE
from ..registry import decoder
from ..util.compiled import compiled
from .sequence import SequenceModel, best_sequence

# For the best F1, an argument is worth keeping from about half that F1 upward.
LEAST_PROBABILITY = 0.43
# The two pieces of a split argument need this much each, and this much between them.
LEAST_PIECE = 0.1
LEAST_PAIR = 0.6
# Below this chance of being an argument, a node stays out of the lattice.
LEAST_IN_LATTICE = 0.05


@decoder
def independent(
    c: Candidates, chances: np.ndarray, labels: Sequence[str], model: SequenceModel
) -> np.ndarray:
    """Each candidate's best label, overlaps and all: the paper's baseline."""
    return chances.argmax(1)


@decoder
def no_overlaps(
    c: Candidates, chances: np.ndarray, labels: Sequence[str], model: SequenceModel
) -> np.ndarray:
    """Of overlapping arguments, keep the likeliest (Pradhan et al., section 7.1)."""
    rows = np.flatnonzero(chances.argmax(1))
    return _greedy(c, chances, rows, chances[rows].argmax(1), np.zeros(len(labels), np.bool_))


@decoder
def constrained(
    c: Candidates, chances: np.ndarray, labels: Sequence[str], model: SequenceModel
) -> np.ndarray:
    """No overlaps, no core role twice, `R-X` and `C-X` only beside an `X`, and no verb both
    light and full."""
    is_core, base, continues = _label_table(tuple(labels))
    is_likely = chances >= LEAST_PROBABILITY
    _add_split_arguments(is_likely, c, chances, base, continues)
    rows, options = np.nonzero(is_likely[:, 1:])
    chosen = _greedy(c, chances, rows, options + 1, is_core)
    _drop_orphans(chosen, c.owner, base, continues)
    if LIGHT_VERB in labels and TRUE_PREDICATE in labels:
        _drop_false_light_verbs(chosen, c, labels.index(LIGHT_VERB), labels.index(TRUE_PREDICATE))
    return chosen


def _drop_false_light_verbs(
    chosen: np.ndarray, c: Candidates, light_verb: int, true_predicate: int
) -> None:
    """A noun can't claim a verb that has arguments of its own, and no true predicate."""
    owner_positions = c.predicates.positions[c.owner]
    for row in np.flatnonzero(chosen == light_verb).tolist():
        verb_labels = chosen[owner_positions == c.start[row]]
        if verb_labels.any() and true_predicate not in verb_labels:
            chosen[row] = 0


def _add_split_arguments(
    is_likely: np.ndarray,
    c: Candidates,
    chances: np.ndarray,
    base: np.ndarray,
    continues: np.ndarray,
) -> None:
    """`X` and `C-X` are one argument, right or wrong together, so the two are judged together."""
    for row, label in np.argwhere((chances >= LEAST_PIECE) & continues & (base > 0)).tolist():
        before = np.flatnonzero((c.owner == c.owner[row]) & (c.end <= c.start[row]))
        if len(before):
            first = before[chances[before, base[label]].argmax()]
            opening, rest = chances[first, base[label]], chances[row, label]
            is_worth_it = opening + rest >= LEAST_PAIR and rest >= LEAST_PROBABILITY * opening
            if opening >= LEAST_PIECE and is_worth_it:
                is_likely[first, base[label]] = is_likely[row, label] = True


def _search(
    c: Candidates,
    chances: np.ndarray,
    labels: Sequence[str],
    model: SequenceModel,
    lemmas: Sequence[str],
) -> np.ndarray:
    chosen = np.zeros(len(c.owner), dtype=np.int64)
    rows = np.flatnonzero(chances[:, 0] < 1 - LEAST_IN_LATTICE)
    # A sure argument whose label is a toss-up is better left out.
    chances = chances.copy()
    chances[:, 0] = np.maximum(chances[:, 0], LEAST_PROBABILITY)
    for group in np.split(rows, np.flatnonzero(np.diff(c.owner[rows])) + 1) if len(rows) else ():
        owner = c.owner[group[0]]
        spans = list(zip(c.start[group].tolist(), c.end[group].tolist(), strict=True))
        position = int(c.predicates.positions[owner])
        chosen[group] = best_sequence(spans, chances[group], labels, position, model, lemmas[owner])
    _drop_orphans(chosen, c.owner, *_label_table(tuple(labels))[1:])
    return chosen


@decoder(sequences=True)
def sequence(
    c: Candidates, chances: np.ndarray, labels: Sequence[str], model: SequenceModel
) -> np.ndarray:
    """Viterbi search with a trigram model common to all predicates (section 8.1)."""
    return _search(c, chances, labels, model, [""] * len(c.predicates.lemmas))


@decoder(sequences=True)
def lemma_sequence(
    c: Candidates, chances: np.ndarray, labels: Sequence[str], model: SequenceModel
) -> np.ndarray:
    """Viterbi search with a trigram model for the predicate's own lemma (section 8.1)."""
    return _search(c, chances, labels, model, c.predicates.lemmas)


@lru_cache(maxsize=8)
def _label_table(labels: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each label: is it a core role, which label must stand beside it, and is it a `C-X`?"""
    numbers = {label: number for number, label in enumerate(labels)}
    base = [numbers.get(label[2:], -1) if label[:2] in ("R-", "C-") else 0 for label in labels]
    return (
        np.array([bool(CORE.fullmatch(label)) for label in labels]),
        np.array(base, dtype=np.int64),
        np.array([label.startswith("C-") for label in labels]),
    )


def _greedy(
    c: Candidates, chances: np.ndarray, rows: np.ndarray, options: np.ndarray, once: np.ndarray
) -> np.ndarray:
    order = np.lexsort((-chances[rows, options], c.owner[rows]))
    chosen = np.zeros(len(c.owner), np.int64)
    _accept(rows[order], options[order], c.owner, c.start, c.end, once, chosen)
    return chosen


@compiled
def _accept(
    rows: np.ndarray,
    options: np.ndarray,
    owner: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
    once: np.ndarray,
    chosen: np.ndarray,
) -> None:
    """Take each option in turn unless it clashes with one that its predicate has taken."""
    for place in range(len(rows)):
        row, label, earlier = rows[place], options[place], place - 1
        while label and earlier >= 0 and owner[rows[earlier]] == owner[row]:
            other = rows[earlier]
            overlaps = start[row] < end[other] and start[other] < end[row]
            if chosen[other] and (overlaps or (once[label] and chosen[other] == label)):
                label = 0
            earlier -= 1
        if label:
            chosen[row] = label


@compiled
def _drop_orphans(
    chosen: np.ndarray, owner: np.ndarray, base: np.ndarray, continues: np.ndarray
) -> None:
    first = last = 0
    for row in range(len(chosen)):
        if row == last:
            first = row
            while last < len(chosen) and owner[last] == owner[row]:
                last += 1
        if base[chosen[row]]:
            supported = False
            for other in range(first, row if continues[chosen[row]] else last):
                supported |= chosen[other] == base[chosen[row]]
            if not supported:
                chosen[row] = 0
