"""The news test set: PropBank's OntoNotes skeletons, on the Wall Street Journal sample's words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from spacy_srl.corpus import Report
from spacy_srl.corpus.conll import read_skeleton
from spacy_srl.corpus.sources import read_lines
from spacy_srl.corpus.treebank import Treebank
from spacy_srl.records import Sentence

from .archives import unpacked

SKELETONS = "data/ontonotes/nw/wsj/00/*.gold_skel"
# Sentences, by document and number, that are no part of the set. The choice is fixed, so that
# figures stay comparable.
LEFT_OUT = {
    "wsj_0019": {1},
    "wsj_0021": {2},
    "wsj_0034": {3},
    "wsj_0036": {35},
    "wsj_0043": {14},
    "wsj_0049": {38, 71},
    "wsj_0051": {22},
    "wsj_0089": {14},
    "wsj_0096": {32, 48},
}
# OntoNotes' tags for a hyphen or a slash that it cut out of a word.
_JOINER_TAGS = {"HYPH", "SYM"}
_JOINER = re.compile(r"(?<=[^-/])([-/])(?=[^-/])")


def read_news(propbank_archive: Path, trees: Path, report: Report) -> list[Sentence]:
    """Section 00, as far as both sources have it. Sentences are matched by position."""
    treebank = Treebank(trees)
    sentences = []
    with unpacked(propbank_archive, SKELETONS) as skeletons:
        for path in sorted(skeletons.iterdir()):
            uncut = dict(enumerate(tree.words for tree in treebank.trees(path.stem) or ()))
            for _, number, skeleton in read_skeleton(path.name, read_lines(path), report):
                if number in LEFT_OUT.get(path.stem, ()):
                    continue
                tags = skeleton.tree.tags if skeleton.tree else ()
                words = cut_at_hyphens(uncut.get(number, ()), tags)
                if len(words) == len(skeleton.words):
                    sentences.append(replace(skeleton, words=words))
                else:
                    place = f"{path.stem}, sentence {number}"
                    report.drop("sentence", "the sample has no tree of its length", place)
    return sentences


def cut_at_hyphens(words: Sequence[str], tags: Sequence[str]) -> list[str]:
    """Cut the Penn Treebank's words wherever OntoNotes' `tags` show a hyphen or slash alone."""
    joiners = {position for position, tag in enumerate(tags) if tag in _JOINER_TAGS}
    tokens: list[str] = []
    for word in words:
        first, *rest = _JOINER.split(word)
        tokens.append(first)
        for joiner, part in zip(rest[::2], rest[1::2], strict=True):
            if len(tokens) in joiners:
                tokens += [joiner, part]
            else:
                tokens[-1] += joiner + part
    return tokens
