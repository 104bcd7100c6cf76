"""Running an exported parser with ONNX Runtime: tags, trees and the role head's proposals."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from ..errors import ModelError
from ..records import Sentence
from ..rolesets.lexicon import Lexicon
from . import categories
from .cky import best_brackets
from .forest import Forest, plant, word_offsets
from .runtime import open_session
from .spans import CHAIN, ENDS, IMPOSSIBLE, STARTS, span_count, span_number
from .subwords import Subwords, pack, pad

GRAPHS = ("encoder.onnx", "words.onnx", "roles.onnx")
FILES = (*GRAPHS, "tokenizer.json", "inventory.json")
# Enough rows for efficient matrix products, and few enough to stay in the processor's cache.
BATCH_SUBWORDS = 320


class Proposals(NamedTuple):
    """The role head's view of P predicates, each with C rolesets and K spans."""

    senses: np.ndarray  # (P, C), log-probabilities
    starts: np.ndarray  # (P, K), positions in the forest
    ends: np.ndarray  # (P, K)
    labels: np.ndarray  # (P, K, roles), log-probabilities
    vectors: np.ndarray  # (P, K, width)


class _Batch(NamedTuple):
    sentences: np.ndarray
    inputs: dict[str, np.ndarray]


class Parser:
    """An exported parser, built from the contents of its files."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        inventory = json.loads(files["inventory.json"])
        self.roles: list[str] = inventory["roles"]
        self.tags = categories.numbers(inventory["tags"])
        chains = [phrase.split(CHAIN) for phrase in inventory["phrases"]]
        flat = categories.numbers(name for chain in chains for name in chain)
        self.chains = pad(flat, list(map(len, chains)))
        tokenizer = Tokenizer.from_buffer(files["tokenizer.json"])
        self.subwords = Subwords(tokenizer, inventory.get("reads_case", False))
        self.encoder, self.words, self.role_head = (open_session(files[name]) for name in GRAPHS)
        self.known_rolesets: int = inventory["rolesets"]

    def read(self, sentences: Sequence[Sentence], threads: int = 1) -> Reading:
        """Encode and parse normalized sentences of at most `spans.MAX_WORDS` words."""
        encoded = [self.subwords.encode(sentence.words) for sentence in sentences]
        offsets = word_offsets(sentences)
        tags = np.empty(offsets[-1], dtype=np.int64)
        predicates = np.empty(offsets[-1], dtype=np.float32)

        def parse(numbers: np.ndarray) -> tuple[_Batch, np.ndarray]:
            ids, last = pack([encoded[number] for number in numbers])
            width = last.shape[1] - 2
            (vectors,) = self.encoder.run(None, {"ids": ids, "last": last})
            spans = span_count(width)
            inputs = {"vectors": vectors, "starts": STARTS[:spans], "ends": ENDS[:spans]}
            found, odds, phrases, scores, priors, fenceposts = self.words.run(None, inputs)
            lengths = offsets[numbers + 1] - offsets[numbers]
            real = np.arange(width) < lengths[:, None]
            positions = (offsets[numbers, None] + np.arange(width))[real]
            tags[positions], predicates[positions] = self.tags[found[real]], odds[real]
            brackets = best_brackets(scores, phrases, lengths, self.chains)
            brackets[:, 0] = numbers[brackets[:, 0]]
            priors[ENDS[:spans] > lengths[:, None]] = IMPOSSIBLE
            for row, number in enumerate(numbers):
                _keep_to_tree(priors[row], sentences[number])
            return _Batch(numbers, inputs | {"priors": priors, "fenceposts": fenceposts}), brackets

        batches, brackets = zip(*_each(parse, _equal_lengths(encoded), threads), strict=True)
        forest = plant(sentences, tags, np.concatenate(brackets))
        return Reading(self, forest, predicates, batches, threads)


class Reading(NamedTuple):
    """What one encoder pass gave. `predicates` has each word's log-odds of being one."""

    parser: Parser
    forest: Forest
    predicates: np.ndarray
    batches: Sequence[_Batch]
    threads: int

    def propose(self, positions: np.ndarray, rolesets: np.ndarray) -> Proposals:
        """Run the role head on one or more predicates, with `rolesets` (P, C) padded by zeros."""
        forest = self.forest
        sentences = forest.sentence_of[positions]
        firsts = forest.offsets[sentences]
        rolesets = np.where(rolesets < self.parser.known_rolesets, rolesets, 0)
        batch_of, row_of = np.empty((2, len(forest.sentences)), dtype=np.int64)
        for number, batch in enumerate(self.batches):
            batch_of[batch.sentences] = number
            row_of[batch.sentences] = np.arange(len(batch.sentences))
        order = np.argsort(batch_of[sentences], kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(batch_of[sentences[order]])) + 1)
        senses = np.full(rolesets.shape, IMPOSSIBLE, dtype=np.float32)

        def run(group: np.ndarray) -> list[np.ndarray]:
            width = np.flatnonzero(rolesets[group].any(0)).max(initial=0) + 1
            inputs = self.batches[batch_of[sentences[group[0]]]].inputs | {
                "sentences": row_of[sentences[group]],
                "positions": positions[group] - firsts[group],
                "rolesets": rolesets[group, :width],
            }
            senses[group, :width], *outputs = self.parser.role_head.run(None, inputs)
            return outputs

        back = np.argsort(order)
        spans, labels, vectors = (
            np.concatenate(parts)[back]
            for parts in zip(*_each(run, groups, self.threads), strict=True)
        )
        senses[rolesets == 0] = IMPOSSIBLE
        starts, ends = STARTS[spans] + firsts[:, None], ENDS[spans] + firsts[:, None]
        return Proposals(senses, starts, ends, labels, vectors)


class ExportedParser(NamedTuple):
    """The contents of a parser's `FILES` by name, and its lexicon."""

    files: Mapping[str, bytes]
    lexicon: Lexicon


def read_parser_folder(folder: Path) -> ExportedParser:
    for name in (*FILES, "lexicon.json"):
        if not (folder / name).is_file():
            raise ModelError(f"{folder} is not an exported parser: it has no {name}")
    files = {name: (folder / name).read_bytes() for name in FILES}
    return ExportedParser(files, Lexicon.load(folder / "lexicon.json"))


def _equal_lengths(encoded: Sequence[list[tuple[int, ...]]]) -> list[np.ndarray]:
    """Batches of equally many sub-words: no padding, so no sentence feels another."""
    by_length = defaultdict(list)
    for number, pieces in enumerate(encoded):
        by_length[sum(map(len, pieces))].append((len(pieces), number))
    batches = []
    for length, members in by_length.items():
        numbers = np.array([number for _, number in sorted(members)])
        parts = min(round(len(numbers) * length / BATCH_SUBWORDS), len(numbers))
        batches += np.array_split(numbers, parts) if parts > 1 else [numbers]
    return batches


def _keep_to_tree(priors: np.ndarray, sentence: Sentence) -> None:
    """Where a sentence brings its own tree, only that tree's nodes may be proposed."""
    if sentence.tree:
        outside = ENDS[: len(priors)] - STARTS[: len(priors)] > 1
        outside[[span_number(start, end) for _, start, end in sentence.tree.brackets]] = False
        priors[outside] = IMPOSSIBLE


def _each(function: Callable[[Any], Any], items: Sequence[Any], threads: int) -> list[Any]:
    if threads == 1 or len(items) == 1:
        return [function(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, items))
