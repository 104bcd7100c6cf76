"""The whole labeler, from sentences to propositions, with no spaCy objects in it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..candidates.predicates import Predicates
from ..features import entity_features
from ..features.detection import detection_rows
from ..labeling import chunk_labeler, constituent_labeler  # noqa: F401  (they register themselves)
from ..labeling.labeler import Labeler
from ..labeling.senses import SenseOptions, find_particles
from ..recipe import Recipe
from ..records import Parse, Proposition, Sentence
from ..registry import find, labelers
from ..rolesets.lexicon import Lexicon
from ..svm.expansion import Rows
from ..svm.machine import build_machine
from ..syntax.categories import IS_VERB, NUMBER
from ..syntax.forest import Forest, plant
from ..syntax.parser import Parser, Proposals, Reading
from .windows import Window, window_batches

# The C of the SVMs for predicates and senses. Beside the role head, they only correct it.
WORD_COST = 0.025
NEURAL_WORD_COST = 0.002


class Analysis(NamedTuple):
    """A batch's trees and, for a recipe that uses it, the encoder's pass over it."""

    forest: Forest
    reading: Reading | None

    def detection_rows(self) -> Rows:
        return detection_rows(
            self.forest, None if self.reading is None else self.reading.predicates
        )

    def given(self) -> tuple[np.ndarray, list[Proposition]]:
        """The sentences' own propositions, and their positions in the forest."""
        pairs = [
            (offset + proposition.predicate, proposition)
            for offset, sentence in zip(self.forest.offsets, self.forest.sentences, strict=False)
            for proposition in sentence.propositions
        ]
        return np.array([pair[0] for pair in pairs], dtype=np.int64), [pair[1] for pair in pairs]

    def look_at(
        self, positions: np.ndarray, lexicon: Lexicon
    ) -> tuple[SenseOptions, Rows, Proposals | None]:
        """The senses of one or more predicates, as options and as rows, and their proposals."""
        options = SenseOptions(self.forest, positions, lexicon)
        proposals = None if self.reading is None else self.reading.propose(positions, options.table)
        return options, options.rows(proposals), proposals


class SrlModel:
    """A parser, a lexicon and the SVMs for predicates, senses and arguments.

    Args:
        parser_files: The contents of an exported parser's files, by name.
    """

    def __init__(self, recipe: Recipe, parser_files: Mapping[str, bytes], lexicon: Lexicon) -> None:
        self.entity_features = entity_features(recipe)
        self.recipe = recipe
        self.parser_files = parser_files
        self.lexicon = lexicon
        self.labeler: Labeler = find(labelers, recipe.labeler)(recipe)
        cost = NEURAL_WORD_COST if self.labeler.uses_proposals else WORD_COST
        self.machines = {
            "predicates": build_machine(cost=cost, bits=20, smallest_weight=cost / 10),
            "senses": build_machine(cost=cost, bits=22, smallest_weight=cost / 10),
            **self.labeler.machines,
        }

    @cached_property
    def parser(self) -> Parser:
        return Parser(self.parser_files)

    def __getstate__(self) -> dict[str, Any]:
        # ONNX sessions can't travel to another process, which builds its own.
        return {name: value for name, value in vars(self).items() if name != "parser"}

    @property
    def labels(self) -> list[str]:
        return self.labeler.labels

    def analyse(self, windows: Sequence[Window]) -> Analysis:
        sentences = [window.sentence for window in windows]
        if not self.labeler.uses_proposals and all(s.tree and s.tree.tags for s in sentences):
            return Analysis(plant(sentences), None)
        reading = self.parser.read(sentences)
        return Analysis(reading.forest, reading if self.labeler.uses_proposals else None)

    def label(
        self,
        sentences: Sequence[Sentence],
        *,
        given: bool = False,
        verbs: bool = False,
        threads: int = 1,
    ) -> list[list[Proposition]]:
        """Label sentences of normalized words. One that has a tree isn't given another.

        Args:
            given: Label the predicates of the sentences' own propositions, and find no others.
                Their rolesets are kept unless they are empty.
            verbs: Take the words tagged as verbs for the predicates, and add each modal, bare.
            threads: How many batches to label at once.
        """

        def label_batch(windows: Sequence[Window]) -> list[tuple[Window, Proposition]]:
            return list(self._label_batch(windows, given, verbs))

        found: list[list[Proposition]] = [[] for _ in sentences]
        for labeled in _each(label_batch, list(window_batches(sentences, threads)), threads):
            for window, proposition in labeled:
                found[window.number].append(proposition.shifted(window.start))
        return found

    def choose_senses(
        self, analysis: Analysis, positions: np.ndarray, given: Sequence[str]
    ) -> tuple[Predicates, Proposals | None]:
        options, rows, proposals = analysis.look_at(positions, self.lexicon)
        # The role head's own opinion decides where the corpus had few rolesets, or none.
        scores = self.machines["senses"].predict(rows)[:, 0] + options.prior(proposals)
        return options.choose(scores, given), proposals

    def _label_batch(
        self, windows: Sequence[Window], given: bool, verbs: bool
    ) -> Iterable[tuple[Window, Proposition]]:
        analysis = self.analyse(windows)
        forest = analysis.forest
        if given:
            positions, known = analysis.given()
            rolesets = [proposition.roleset for proposition in known]
        elif verbs:
            owned, tags = owned_words(windows, forest), forest.tags[:-1]
            for modal in np.flatnonzero(owned & (tags == NUMBER["MD"])):
                number = forest.sentence_of[modal]
                yield (
                    windows[number],
                    Proposition(int(modal - forest.offsets[number]), "", tag="MD"),
                )
            positions = np.flatnonzero(owned & IS_VERB[tags])
            rolesets = [""] * len(positions)
        else:
            detected = self.machines["predicates"].predict(analysis.detection_rows())[:, 0] > 0
            positions = np.flatnonzero(detected & owned_words(windows, forest))
            rolesets = [""] * len(positions)
        if not len(positions):
            return
        predicates, proposals = self.choose_senses(analysis, positions, rolesets)
        frames = self.labeler.predict(self.labeler.candidates(predicates, proposals))
        parses = pack_trees(forest)
        for sentence, position, roleset, words, tag, lemma, roles in zip(
            *(predicates.sentences, predicates.in_sentence, predicates.rolesets),
            *(predicates.particles, predicates.tags, predicates.lemmas, frames),
            strict=True,
        ):
            particles: tuple[int, ...] = ()
            if words:
                particles = find_particles(forest.lowered[sentence], position, words, roles)
                lemma = "_".join([lemma, *words])
            details = particles, tag, lemma, parses[sentence]
            yield windows[sentence], Proposition(position, roleset, tuple(roles), *details)


def _each(function: Callable[[Any], Any], items: Sequence[Any], threads: int) -> Iterable[Any]:
    if threads == 1 or len(items) <= 1:
        return map(function, items)
    # While one thread is in ONNX Runtime or a kernel, another runs Python.
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, items))


def pack_trees(forest: Forest) -> list[Parse]:
    """Each sentence's tree. A window is short enough that a byte holds any of its positions."""
    nodes = slice(1, None)
    first = forest.offsets[forest.sentence_of[forest.start[nodes]]]
    positions = [column[nodes] - first for column in (forest.start, forest.end, forest.head)]
    runs = np.array([forest.label[nodes], *positions], dtype=np.uint8)
    roots = [*np.flatnonzero(forest.parent[nodes] == 0).tolist(), len(first)]
    return [
        Parse(runs[:, root:following].tobytes(), tuple(range(len(sentence.words))))
        for sentence, (root, following) in zip(forest.sentences, pairwise(roots), strict=True)
    ]


def owned_words(windows: Sequence[Window], forest: Forest) -> np.ndarray:
    """For each word, whether it is this window's to label, or only context."""
    if all(window.own == range(len(window.sentence.words)) for window in windows):
        return np.ones(len(forest.leaf), dtype=bool)
    starts, stops = np.array([(w.own.start, w.own.stop) for w in windows])[forest.sentence_of].T
    positions = np.arange(len(starts)) - forest.offsets[forest.sentence_of]
    return (starts <= positions) & (positions < stops)
