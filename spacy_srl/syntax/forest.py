"""The trees of many sentences as flat arrays, so that no feature loops over nodes in Python."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import Any

import numpy as np
from numba.extending import register_jitable
from spacy.strings import hash_string  # type: ignore[attr-defined]

from ..records import Bracket, Sentence, Tree
from ..util.compiled import compiled
from . import categories
from .categories import TOP
from .cky import CATEGORY, COLUMNS, END, SENTENCE, START
from .head_rules import head_child

# The word and the tag at the position after the last word.
_NO_WORD = np.zeros(1, np.int64)


def hashes(strings: Iterable[str]) -> np.ndarray:
    """A stable number for each string."""
    return np.fromiter(map(hash_string, strings), dtype=np.uint64).view(np.int64)


def sorted_hashes(words: str) -> np.ndarray:
    """Space-separated words, in the form that `Forest.is_one_of` takes."""
    return np.sort(hashes(words.split()))


@register_jitable
def mix(first: Any, second: Any) -> Any:
    """One hash of two numbers, or of two arrays, in that order."""
    mixed = (first ^ (first >> 29)) * 0x2545F4914F6CDD1D + second + 1
    return mixed ^ (mixed >> 32)


class Forest:
    """Nodes in preorder, tags and one `TOP` a sentence included. Word positions run through all
    sentences. Node 0 stands for "no such node", with category 0 and the head word `len(words)`.

    `(S (NP (PRP She)) (VP (VBD left)))` gives::

        node    0  1    2  3   4    5   6
        label   -  TOP  S  NP  PRP  VP  VBD
        parent  0  0    1  2   3    2   5
        head    2  1    1  0   0    1   1

    Args:
        tags: A category for each word.
        brackets: Rows of sentence, category, start and end, in preorder.
    """

    def __init__(
        self, sentences: Sequence[Sentence], tags: np.ndarray, brackets: np.ndarray
    ) -> None:
        self.sentences = sentences
        self.lowered = [[word.lower() for word in sentence.words] for sentence in sentences]
        self.offsets = word_offsets(sentences)
        self.sentence_of = np.arange(len(sentences)).repeat(self.offsets[1:] - self.offsets[:-1])
        self.words = np.concatenate([hashes(chain.from_iterable(self.lowered)), _NO_WORD])
        self.tags = np.concatenate([tags, _NO_WORD])
        self.leaf = np.zeros(len(tags), np.int64)
        nodes = len(self.offsets) + len(tags) + len(brackets)
        self.label, self.start, self.end, self.depth = np.zeros((4, nodes), np.int64)
        self.parent, self.left, self.right, last_child = np.zeros((4, nodes), np.int64)
        # A phrase's head word, a hash of its label and its children's, and its head's sibling.
        self.head, self.rule, self.complement = np.zeros((3, nodes), np.int64)
        links = self.label, self.parent, self.left, self.right, last_child, self.head
        _link(self.offsets, tags, brackets, self.leaf, self.start, self.end, self.depth, *links)
        _find_heads(
            self.label, self.left, self.right, last_child, self.head, self.rule, self.complement
        )

    def is_one_of(self, words: np.ndarray) -> np.ndarray:
        """For each position, whether its word is among the sorted hashes `words`."""
        return words[words.searchsorted(self.words) % len(words)] == self.words

    def neighbour(self, positions: np.ndarray, step: int) -> np.ndarray:
        """The position `step` words away, or "no word" outside the sentence."""
        sentences, moved = self.sentence_of[positions], positions + step
        inside = (self.offsets[sentences] <= moved) & (moved < self.offsets[sentences + 1])
        return np.where(inside, moved, self.offsets[-1])

    @cached_property
    def entities(self) -> np.ndarray:
        """Each word's entity type, as text."""
        types = (s.entities or [""] * len(s.words) for s in self.sentences)
        return np.array([*chain.from_iterable(types), ""])

    def trees(self) -> list[Tree]:
        tags = [categories.NAMES[tag] for tag in self.tags]
        brackets: list[list[Bracket]] = [[] for _ in self.sentences]
        phrases = (self.label > TOP) & (self.rule != 0)
        for label, start, end in zip(
            *(column[phrases].tolist() for column in (self.label, self.start, self.end)),
            strict=True,
        ):
            sentence = self.sentence_of[start]
            first = int(self.offsets[sentence])
            brackets[sentence].append(Bracket(categories.NAMES[label], start - first, end - first))
        return [
            Tree(tuple(tags[first:last]), tuple(found))
            for first, last, found in zip(self.offsets, self.offsets[1:], brackets, strict=False)
        ]


def word_offsets(sentences: Sequence[Sentence]) -> np.ndarray:
    return np.array([0, *accumulate(len(sentence.words) for sentence in sentences)])


def plant(
    sentences: Sequence[Sentence],
    tags: np.ndarray | None = None,
    brackets: np.ndarray | None = None,
) -> Forest:
    """The forest of the sentences' own trees, with the parser's output where they lack any."""
    offsets = word_offsets(sentences)
    tags = np.zeros(offsets[-1], dtype=np.int64) if tags is None else tags
    brackets = np.zeros((0, COLUMNS), dtype=np.int64) if brackets is None else brackets
    given = {number: sentence.tree for number, sentence in enumerate(sentences) if sentence.tree}
    if given:
        rows = [
            (number, categories.NUMBER.get(label, categories.OTHER), start, end)
            for number, tree in given.items()
            for label, start, end in tree.brackets
        ]
        kept = brackets[~np.isin(brackets[:, SENTENCE], list(given))]
        brackets = np.concatenate([kept, np.array(rows, dtype=np.int64).reshape(-1, COLUMNS)])
        for number, tree in given.items():
            if tree.tags:
                tags[offsets[number] : offsets[number + 1]] = categories.numbers(tree.tags)
    return Forest(sentences, tags, brackets[brackets[:, SENTENCE].argsort(kind="stable")])


@compiled
def _link(
    offsets: np.ndarray,
    tags: np.ndarray,
    brackets: np.ndarray,
    leaf: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
    depth: np.ndarray,
    label: np.ndarray,
    parent: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    last_child: np.ndarray,
    head: np.ndarray,
) -> None:
    head[0] = len(tags)
    node = bracket = 0
    for sentence in range(len(offsets) - 1):
        word = first = offsets[sentence]
        node += 1
        label[node], start[node], end[node] = TOP, first, offsets[sentence + 1]
        above = node
        while word < offsets[sentence + 1]:
            while end[above] <= word:
                above = parent[above]
            node += 1
            parent[node], depth[node], start[node] = above, depth[above] + 1, word
            left[node] = last_child[above]
            right[last_child[above]] = last_child[above] = node
            if (
                bracket < len(brackets)
                and brackets[bracket, SENTENCE] == sentence
                and brackets[bracket, START] + first == word
            ):
                label[node], end[node] = brackets[bracket, CATEGORY], brackets[bracket, END] + first
                above = node
                bracket += 1
            else:
                label[node], end[node], head[node], leaf[word] = tags[word], word + 1, word, node
                word += 1
    right[0] = 0


@compiled
def _find_heads(
    label: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    last_child: np.ndarray,
    head: np.ndarray,
    rule: np.ndarray,
    complement: np.ndarray,
) -> None:
    for node in range(len(label) - 1, 0, -1):
        if last_child[node]:
            chosen = head_child(node, label, left, right)
            head[node], complement[node] = head[chosen], right[chosen]
            rule[node], child = label[node], node + 1
            while child:
                rule[node], child = mix(rule[node], label[child]), right[child]
