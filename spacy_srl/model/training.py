"""Fitting a model's SVMs to labeled sentences."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..errors import SrlError
from ..labeling.labeler import Frames
from ..recipe import Recipe
from ..records import Sentence
from ..registry import decoders, features, find, labelers, needs_of
from ..svm.expansion import Rows
from ..svm.fitting import fit
from ..syntax.parser import ExportedParser
from ..util.progress import progress
from .preparation import prepared
from .srl_model import SrlModel, owned_words
from .windows import window_batches

# With fewer predicates than this, C grows to match, or the SVMs couldn't afford to trust the role
# head.
FULL_CORPUS = 20_000
MOST_BOOST = 20


def train_model(sentences: Iterable[Sentence], recipe: Recipe, parser: ExportedParser) -> SrlModel:
    """Fit a model's SVMs on top of `parser`."""
    check_recipe(recipe)
    sentences = prepared(
        sentences, trees=recipe.trees == "gold", verbs=recipe.predicates == "verbs"
    )
    model = untrained_model(sentences, recipe, parser)
    if model.labeler.uses_proposals:
        predicates = sum(len(sentence.propositions) for sentence in sentences)
        for machine in model.machines.values():
            machine.attrs["cost"] *= min(max(FULL_CORPUS / (predicates + 1), 1), MOST_BOOST)
    batches, gold = fit_predicates(model, sentences)
    model.labeler.fit(batches, gold)
    return model


def check_recipe(recipe: Recipe) -> None:
    """Refuse a recipe that names anything unknown, or a feature that its labeler can't feed."""
    find(decoders, recipe.decoder)
    labeler = find(labelers, recipe.labeler)(recipe)
    for name in recipe.features:
        needs = needs_of(features, name)
        if not issubclass(labeler.reads, needs.reads):
            raise SrlError(f"recipe: {name} is no feature of the {recipe.labeler} labeler")
        if needs.proposals and not labeler.uses_proposals:
            raise SrlError(f'recipe: {name} needs candidates = "proposals"')


def check_corpus(sentences: Sequence[Sentence]) -> None:
    if not any(p.roles for sentence in sentences for p in sentence.propositions):
        raise SrlError(f"none of the {len(sentences)} training sentences has a labeled argument")


def untrained_model(
    sentences: Sequence[Sentence], recipe: Recipe, parser: ExportedParser
) -> SrlModel:
    return SrlModel(recipe, parser.files, parser.lexicon.extended(sentences))


def fit_predicates(
    model: SrlModel, sentences: Sequence[Sentence]
) -> tuple[list[Any], list[Frames]]:
    """Fit the SVMs for predicates and senses. Return the labeler's candidates, with gold roles."""
    check_corpus(sentences)
    examples: dict[str, list[tuple[Rows, np.ndarray]]] = {"predicates": [], "senses": []}
    batches: list[Any] = []
    gold: list[Frames] = []
    words = sum(len(sentence.words) for sentence in sentences)
    with progress(None, "Parsing", total=words, unit=" words") as bar:
        for windows in window_batches(sentences):
            analysis = model.analyse(windows)
            positions, propositions = analysis.given()
            owned = np.flatnonzero(owned_words(windows, analysis.forest))
            rows = analysis.detection_rows().take(owned)
            examples["predicates"].append((rows, np.isin(owned, positions)))
            bar.update(len(owned))
            if not propositions:
                continue
            rolesets = [proposition.roleset for proposition in propositions]
            options, rows, proposals = analysis.look_at(positions, model.lexicon)
            targets = options.targets(rolesets)
            # A sense teaches something only if it has a rival, and one of the two is right.
            is_known = np.bincount(options.owner, targets, len(positions)) > 0
            teaches = (is_known & (options.counts > 1))[options.owner]
            examples["senses"].append((rows.take(teaches), targets[teaches]))
            predicates = options.choose(options.prior(proposals), rolesets)
            batches.append(model.labeler.candidates(predicates, proposals))
            gold.append([proposition.roles for proposition in propositions])
    for name, parts in examples.items():
        targets = np.concatenate([part[1] for part in parts])[:, None]
        fit(model.machines[name], Rows.join([part[0] for part in parts]), targets, name=name)
    return batches, gold
