"""The page's experiments in order, each with what its figures depend on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from ..recipe import Recipe
from . import kernel, mitsumori
from .material import BUNDLED_PARSER, Material
from .pradhan import PradhanTables
from .wsj_sample import DOCUMENTS


class Experiment(NamedTuple):
    """`run` gives one or more tables as Markdown. It reads those of `corpora` that are there."""

    name: str
    run: Callable[[], str]
    recipes: Sequence[Recipe]
    corpora: Sequence[str] = ("train", "test")
    needs_parser: bool = False


def sections(material: Material) -> dict[str, list[Experiment]]:
    """The experiments under their headings."""
    tables = PradhanTables(material)
    nodes, chunks = [material.pradhan], [material.mitsumori]
    predicted = partial(Experiment, corpora=("train", "test", "other"), needs_parser=True)
    found = {
        "Pradhan et al. (2004)": [
            Experiment("pradhan-1-2-baseline", tables.baseline, nodes),
            Experiment("pradhan-4-added-features", tables.added_features, nodes),
            Experiment("pradhan-5-6-gold-trees", tables.best_on_gold_trees, nodes),
            predicted("pradhan-7-15-predicted-trees", tables.best_on_predicted_trees, nodes),
            Experiment("pradhan-9-10-left-out-features", tables.left_out_features, nodes),
            predicted("pradhan-16-17-coverage", tables.coverage, nodes),
            Experiment("kernel-against-svc", partial(kernel.against_svc, tables), nodes),
        ],
        "Mitsumori et al. (2005)": [
            predicted(
                "mitsumori-2-overall",
                partial(mitsumori.overall, material),
                chunks,
                corpora=("train", "dev", "test", "other"),
            ),
            predicted(
                "mitsumori-3-left-out-features",
                partial(mitsumori.left_out_features, material),
                chunks,
                corpora=("train", "dev"),
            ),
        ],
    }
    if DOCUMENTS.keys() <= material.corpora.keys():
        run = partial(mitsumori.wall_street_journal, material)
        found["The Wall Street Journal sample: files 0001 to 0159 against the rest"] = [
            Experiment("wall-street-journal", run, [*nodes, *chunks], list(DOCUMENTS))
        ]
    return found


class FinishedTables:
    """Names the file for an experiment's tables, by the content of what they depend on."""

    def __init__(self, folder: Path, material: Material) -> None:
        self.folder = folder
        self.lexicon = _checksum([BUNDLED_PARSER / "lexicon.json"])
        self.bundled = _checksum(BUNDLED_PARSER.iterdir())
        self.parser = _checksum(material.parser.iterdir())
        self.corpora = {
            name: (
                crc32(repr(sentences).encode()),
                None if all(sentence.tree for sentence in sentences) else self.bundled,
            )
            for name, sentences in material.corpora.items()
        }

    def path(self, experiment: Experiment) -> Path:
        """Where the experiment's tables are kept."""
        inputs = (
            experiment.recipes,
            [self.corpora.get(name) for name in experiment.corpora],
            (self.parser, self.bundled) if experiment.needs_parser else self.lexicon,
        )
        return self.folder / f"{experiment.name}.{crc32(repr(inputs).encode()):08x}.md"


def _checksum(paths: Iterable[Path]) -> list[int]:
    return [crc32(path.read_bytes()) for path in sorted(paths) if path.is_file()]
