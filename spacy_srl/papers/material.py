"""What the experiments share: corpora with entities and trees, and the SVMs for senses."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..candidates.constituents import Candidates
from ..labeling.labeler import Frames
from ..model.preparation import prepared
from ..model.srl_model import SrlModel
from ..model.training import fit_predicates, untrained_model
from ..pipeline.entities import add_entities
from ..pipeline.loading import pipeline_from
from ..recipe import Recipe
from ..records import Sentence
from ..syntax.parser import Parser, read_parser_folder
from ..syntax.spans import MAX_WORDS
from ..util.bundled import BUNDLED
from ..util.progress import progress

# Every system takes its lexicon from here, and trees for the sentences that come without one.
BUNDLED_PARSER = BUNDLED / "parser"
_SENTENCES_A_STEP = 500


class Groundwork(NamedTuple):
    """A model fitted for predicates and senses only, and its training set as nodes and roles."""

    model: SrlModel
    batches: list[Candidates]
    gold: list[Frames]


class Material:
    """Corpora by name, each prepared, parsed or learned from once. Only their verbs are kept."""

    def __init__(self, corpora: Mapping[str, list[Sentence]], configs: Path, parser: Path) -> None:
        self.corpora = corpora
        self.parser = parser
        self.nlp, settings = pipeline_from(configs / "pradhan2004.cfg")
        self.pradhan = Recipe.from_config(settings["recipe"])
        _, settings = pipeline_from(configs / "mitsumori2005.cfg")
        self.mitsumori = Recipe.from_config(settings["recipe"])
        self._gold: dict[str, list[Sentence]] = {}
        self._parsed: dict[str, list[Sentence]] = {}
        self._groundwork: dict[str, Groundwork] = {}

    def gold(self, name: str) -> list[Sentence]:
        """A corpus with its own trees."""
        if name not in self._gold:
            sentences = [replace(sentence) for sentence in self.corpora[name]]
            add_entities(sentences, Recipe(classification=["named_entities"]), self.nlp)
            self._gold[name] = prepared(sentences, trees=True, verbs=True)
        return self._gold[name]

    def parsed(self, name: str) -> list[Sentence]:
        """A corpus's sentences that have verbs, with the parser's trees."""
        if name not in self._parsed:
            parser = Parser(read_parser_folder(self.parser).files)
            sentences = [replace(s, tree=None) for s in self.gold(name) if s.propositions]
            # The model itself parses the rare longer sentence, in windows.
            wanted = [sentence for sentence in sentences if len(sentence.words) <= MAX_WORDS]
            for first in progress(range(0, len(wanted), _SENTENCES_A_STEP), f"Parsing {name}"):
                batch = wanted[first : first + _SENTENCES_A_STEP]
                trees = parser.read(batch).forest.trees()
                for sentence, tree in zip(batch, trees, strict=True):
                    sentence.tree = tree
            self._parsed[name] = sentences
        return self._parsed[name]

    def groundwork(self, name: str) -> Groundwork:
        """What all systems that learn from this corpus have in common."""
        if name not in self._groundwork:
            sentences = self.gold(name)
            model = untrained_model(sentences, self.pradhan, read_parser_folder(BUNDLED_PARSER))
            self._groundwork[name] = Groundwork(model, *fit_predicates(model, sentences))
        return self._groundwork[name]

    def model(self, recipe: Recipe, name: str) -> SrlModel:
        """The model that `train_model` gives for a paper's recipe, without refitting the senses."""
        shared, batches, gold = self.groundwork(name)
        model = SrlModel(recipe, shared.parser_files, shared.lexicon)
        model.machines.update({task: shared.machines[task] for task in ("predicates", "senses")})
        labeler = model.labeler
        labeler.fit([labeler.candidates(batch.predicates, None) for batch in batches], gold)
        return model
