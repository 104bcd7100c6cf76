"""Further test text, which training filters out."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from spacy_srl.corpus.sources import read_lines
from spacy_srl.corpus.treebank import read_trees

from .archives import unpacked

CARB_SENTENCES = ("data/dev.txt", "data/test.txt")


def other_sentences(trees: Path, carb_archive: Path) -> Iterator[str]:
    """The Wall Street Journal sample's sentences and CaRB's, with spaces between their words."""
    for path in sorted(trees.glob("*.mrg")):
        yield from (" ".join(tree.words) for tree in read_trees(path))
    for name in CARB_SENTENCES:
        with unpacked(carb_archive, name) as folder:
            lines = read_lines(folder / Path(name).name)
            yield from (line.strip() for _, line in lines if line.strip())
