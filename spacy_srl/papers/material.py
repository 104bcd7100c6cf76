"""The corpora of the experiments, with entities, and with gold or predicted trees."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path

from joblib import cpu_count

from ..corpus import read_corpus
from ..model.preparation import prepared
from ..pipeline.entities import add_entities
from ..pipeline.loading import pipeline_from
from ..recipe import Recipe
from ..records import Sentence
from ..syntax.parser import Parser, read_parser_folder
from ..syntax.spans import MAX_WORDS
from ..util.bundled import BUNDLED
from ..util.progress import progress

_STEP = 500


@dataclass
class Material:
    """Corpora by name, read and parsed on first use. Only their verbs are kept."""

    paths: dict[str, Path]
    configs: Path
    parser: Path
    _sentences: dict[tuple[str, Path | None], list[Sentence]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.nlp, settings = pipeline_from(self.configs / "pradhan2004.cfg")
        self.pradhan = Recipe.from_config(settings["recipe"])
        _, settings = pipeline_from(self.configs / "mitsumori2005.cfg")
        self.mitsumori = Recipe.from_config(settings["recipe"])

    def gold(self, name: str) -> list[Sentence]:
        if (name, None) not in self._sentences:
            sentences = list(read_corpus(self.paths[name]))
            add_entities(sentences, Recipe(classification=["named_entities"]), self.nlp)
            self._sentences[name, None] = prepared(sentences, trees=True, verbs=True)
        return self._sentences[name, None]

    def parsed(self, name: str, *, bundled: bool = False) -> list[Sentence]:
        folder = BUNDLED / "parser" if bundled else self.parser
        if (name, folder) not in self._sentences:
            parser = Parser(read_parser_folder(folder)[0])
            sentences = [replace(sentence, tree=None) for sentence in self.gold(name)]
            # The model itself parses the rare longer sentence, in windows.
            wanted = [s for s in sentences if s.propositions and len(s.words) <= MAX_WORDS]
            for first in progress(range(0, len(wanted), _STEP), f"Parsing {name}"):
                batch = wanted[first : first + _STEP]
                trees = parser.read(batch, threads=cpu_count()).forest.trees()
                for sentence, tree in zip(batch, trees, strict=True):
                    sentence.tree = tree
            self._sentences[name, folder] = [s for s in sentences if s.propositions]
        return self._sentences[name, folder]
