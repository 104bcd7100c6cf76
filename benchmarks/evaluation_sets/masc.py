"""The out-of-domain test set: PropBank's MASC skeletons, on the words of MASC's own trees."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from spacy_srl.corpus import Report
from spacy_srl.corpus.conll import read_skeleton
from spacy_srl.corpus.sources import read_lines
from spacy_srl.corpus.treebank import Treebank
from spacy_srl.records import Sentence

from .archives import unpacked

SKELETONS = "data/oanc/masc/*/00/*.gold_skel"
# The archive's other copies of these trees split some documents into other sentences.
TREES = "MASC-3.0.0/original-annotations/Penn_Treebank/*.mrg.gz"
SELECTION = Path(__file__).with_name("masc_selection.txt")


def read_masc(propbank_archive: Path, trees_archive: Path, report: Report) -> list[Sentence]:
    """The sentences that `SELECTION` lists, as far as the archives have them."""
    selection = dict(_read_selection())
    sentences = []
    with unpacked(propbank_archive, SKELETONS) as skeletons, unpacked(trees_archive, TREES) as at:
        treebank = Treebank(at)
        for path in sorted(skeletons.iterdir()):
            if path.stem not in selection:
                continue
            words = dict(enumerate(tree.words for tree in treebank.trees(path.stem) or ()))
            # The malformed columns are in sentences that the selection leaves out.
            for _, number, skeleton in read_skeleton(path.name, read_lines(path), Report()):
                if number not in selection[path.stem]:
                    continue
                if len(words.get(number, ())) == len(skeleton.words):
                    sentences.append(replace(skeleton, words=words[number]))
                else:
                    place = f"{path.stem}, sentence {number}"
                    report.drop("sentence", "MASC has no tree of its length", place)
    return sentences


def _read_selection() -> Iterator[tuple[str, set[int]]]:
    for line in SELECTION.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            document, *ranges = line.split()
            numbers: set[int] = set()
            for each in ranges:
                first, _, last = each.partition("-")
                numbers.update(range(int(first), int(last or first) + 1))
            yield document, numbers
