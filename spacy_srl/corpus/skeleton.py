"""PropBank's `.gold_skel` files, with their words filled in from a treebank."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from ..records import Sentence
from .conll import read_skeleton
from .report import Report
from .sources import read_lines
from .treebank import Treebank


def read_skeleton_with_words(path: Path, treebank: Treebank, report: Report) -> Iterator[Sentence]:
    """Yield the sentences whose trees have as many words, and count the others."""
    entries = read_skeleton(path, read_lines(path), report)
    for document, group in groupby(entries, key=lambda entry: entry[2].document):
        trees = treebank.trees(document)
        for line, number, sentence in group:
            place = f"{path}, line {line}"
            if trees is None:
                report.drop("sentence", treebank.missing_reason, place)
            elif number >= len(trees) or len(trees[number].words) != len(sentence.words):
                report.drop("sentence", "the treebank's sentence has another length", place)
            else:
                yield replace(sentence, words=trees[number].words)
