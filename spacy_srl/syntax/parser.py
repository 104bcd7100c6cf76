"""Running an exported parser with ONNX Runtime: tags, trees and the role head's proposals."""

from __future__ import annotations

import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from ..errors import ModelError
from ..records import Sentence
from ..rolesets.lexicon import Lexicon
from . import categories
from .cky import SENTENCE, best_brackets
from .forest import Forest, plant, word_offsets
from .runtime import open_session
from .spans import CHAIN, ENDS, IMPOSSIBLE, MIN_WIDTH, STARTS, span_count, span_number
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


class _Place(NamedTuple):
    batch: int
    row: int


class Parser:
    """An exported parser, built from the contents of its files."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        inventory = json.loads(files["inventory.json"])
        self.roles: list[str] = inventory["roles"]
        self.tags = categories.numbers(inventory["tags"])
        chains = [phrase.split(CHAIN) for phrase in inventory["phrases"]]
        self.chains = pad([categories.numbers(chain).tolist() for chain in chains])
        tokenizer = Tokenizer.from_buffer(files["tokenizer.json"])
        self.subwords = Subwords(tokenizer, inventory.get("reads_case", False))
        self.encoder, self.words, self.role_head = (open_session(files[name]) for name in GRAPHS)
        self.known_rolesets: int = inventory["rolesets"]

    def read(self, sentences: Sequence[Sentence]) -> Reading:
        """Encode and parse normalized sentences of at most `spans.MAX_WORDS` words."""
        encoded = [self.subwords.encode(sentence.words) for sentence in sentences]
        offsets = word_offsets(sentences).tolist()
        tags = np.empty(offsets[-1], dtype=np.int64)
        predicates = np.empty(offsets[-1], dtype=np.float32)
        batches: list[dict[str, np.ndarray]] = []
        brackets, places = [], {}
        for numbers in _equal_lengths(encoded):
            ids, last = pack([encoded[number] for number in numbers])
            (vectors,) = self.encoder.run(None, {"ids": ids, "last": last})
            lengths = [len(sentences[number].words) for number in numbers]
            spans = span_count(max(*lengths, MIN_WIDTH))
            inputs = {"vectors": vectors, "starts": STARTS[:spans], "ends": ENDS[:spans]}
            found, odds, phrases, scores, priors, fenceposts = self.words.run(None, inputs)
            for row, (number, length) in enumerate(zip(numbers, lengths, strict=True)):
                words = slice(offsets[number], offsets[number + 1])
                tags[words], predicates[words] = found[row, :length], odds[row, :length]
                priors[row, span_count(length) :] = IMPOSSIBLE
                _keep_to_tree(priors[row], sentences[number])
                places[number] = _Place(len(batches), row)
            batches.append(inputs | {"priors": priors, "fenceposts": fenceposts})
            brackets.append(best_brackets(scores, phrases, np.array(lengths), self.chains))
            brackets[-1][:, SENTENCE] = np.array(numbers)[brackets[-1][:, SENTENCE]]
        forest = plant(sentences, self.tags[tags], np.concatenate(brackets))
        return Reading(self, forest, predicates, batches, places)


class Reading(NamedTuple):
    """What one encoder pass gave."""

    parser: Parser
    forest: Forest
    # Each word's log-odds of being a predicate.
    predicates: np.ndarray
    # The role head's inputs for each batch, and each sentence's place among them.
    batches: Sequence[dict[str, np.ndarray]]
    places: Mapping[int, _Place]

    def propose(self, positions: np.ndarray, rolesets: np.ndarray) -> Proposals:
        """Run the role head on one or more predicates, with `rolesets` (P, C) padded by zeros."""
        sentences = self.forest.sentence_of[positions]
        firsts = self.forest.offsets[sentences]
        places = [self.places[sentence] for sentence in sentences.tolist()]
        rolesets = rolesets * (rolesets < self.parser.known_rolesets)
        rows, in_sentence = np.array([place.row for place in places]), positions - firsts
        groups = defaultdict(list)
        for predicate, place in enumerate(places):
            groups[place.batch].append(predicate)
        outputs: list[np.ndarray] = []
        for batch, members in groups.items():
            group = np.array(members)
            asked = {
                "sentences": rows[group],
                "positions": in_sentence[group],
                "rolesets": rolesets[group],
            }
            parts = self.parser.role_head.run(None, self.batches[batch] | asked)
            outputs = outputs or [np.empty((len(rows), *p.shape[1:]), p.dtype) for p in parts]
            for output, part in zip(outputs, parts, strict=True):
                output[group] = part
        senses, spans, labels, vectors = outputs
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


def _equal_lengths(encoded: Sequence[list[tuple[int, ...]]]) -> list[list[int]]:
    """Batches of equally many sub-words: no padding, so no sentence feels another."""
    by_length = defaultdict(list)
    for number, pieces in enumerate(encoded):
        by_length[sum(map(len, pieces))].append((len(pieces), number))
    batches = []
    for length, members in by_length.items():
        numbers = [number for _, number in sorted(members)]
        parts = max(round(len(numbers) * length / BATCH_SUBWORDS), 1)
        size = math.ceil(len(numbers) / parts)
        batches += [numbers[first : first + size] for first in range(0, len(numbers), size)]
    return batches


def _keep_to_tree(priors: np.ndarray, sentence: Sentence) -> None:
    """Where a sentence brings its own tree, only that tree's nodes may be proposed."""
    if sentence.tree:
        outside = ENDS[: len(priors)] - STARTS[: len(priors)] > 1
        outside[[span_number(start, end) for _, start, end in sentence.tree.brackets]] = False
        priors[outside] = IMPOSSIBLE
