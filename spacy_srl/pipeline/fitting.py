"""From a user's labels to a model: what `spacy-srl train` and `spacy train` both do."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from spacy.language import Language

from ..corpus import read_corpus
from ..errors import SrlError
from ..model import general_english
from ..model.evaluation import HEAD_SHARES, calibrate, predictions, share_with_head
from ..model.preparation import prepared
from ..model.serialize import load_model
from ..model.srl_model import SrlModel
from ..model.training import check_corpus, check_recipe, train_model
from ..recipe import Recipe
from ..records import Sentence
from ..syntax.parser import read_parser_folder
from ..util.bundled import BUNDLED
from .entities import add_entities

# With general sentences, the SVMs get at least this many predicates.
ENOUGH_PREDICATES = 3_000
# Beside them, a user's few sentences are repeated, to have this many predicates between them.
HEARD_PREDICATES = 2_000
MOST_REPEATS = 20

_KEEPING = (
    "Keeping the bundled model's other frames beside yours. "
    "To learn only yours, use --no-keep-other-frames"
)
_NOT_KEEPING = (
    "Learning only the frames in your labels. "
    "To keep the bundled model's others, use --keep-other-frames"
)


def fit_model(
    sentences: Sequence[Sentence],
    recipe: Recipe,
    *,
    parser: str | Path | None = None,
    dev: str | Path | None = None,
    nlp: Language | None = None,
    keep_other_frames: bool | None = None,
    checkpoint: Path | None = None,
) -> SrlModel:
    """Fit a model on top of `parser`, by default the bundled one.

    Args:
        dev: A corpus on which to calibrate the arguments' scores.
        nlp: The pipeline whose components find entities, for a recipe that needs them.
        keep_other_frames: Whether the model also gives the frames that the labels say nothing of.
            By default it does if they are PropBank's, and the recipe is for all predicates.
        checkpoint: If given, the parser's network is tuned first, and can resume from this file.
    """
    check_recipe(recipe)
    check_corpus(sentences)
    if checkpoint:
        _check_extra()
    exported = read_parser_folder(Path(parser or BUNDLED / "parser"))
    held_out = list(read_corpus(dev)) if dev else []
    keeps = keep_other_frames
    if keeps is None:
        keeps = recipe.predicates == "all" and general_english.uses_propbank(sentences)
    print(_KEEPING if keeps else _NOT_KEEPING, file=sys.stderr)

    sentences = prepared(sentences, trees=True, verbs=False)
    # Reading them takes seconds, and a large corpus needs none unless it tunes.
    general = cache(partial(general_english.least_like, sentences))
    others = None
    if keeps or checkpoint:
        _, found = predictions(load_model(BUNDLED), sentences, end_to_end=True)
        others = general_english.unlabeled_frames(sentences, found) if keeps else None
    if checkpoint:
        from ..neural.tuning import tune_parser

        exported = tune_parser(
            exported._replace(lexicon=exported.lexicon.extended(sentences)),
            sentences,
            general=general(),
            twins=general_english.propbank_twins(sentences, found),
            other_frames=others,
            checkpoint=checkpoint,
        )
    if others is not None:
        for sentence, frames in zip(sentences, others, strict=True):
            sentence.propositions = sorted([*sentence.propositions, *frames])
        sentences = _among_general(sentences, general)
    add_entities([*sentences, *held_out], recipe, nlp)
    model = train_model(sentences, recipe, exported)
    if held_out:
        calibrate(model, held_out)
    elif checkpoint:
        # A tuned head has learned the labels too, and from more text than the SVMs.
        share_with_head(model, max(HEAD_SHARES))
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
    return model


def _among_general(own: list[Sentence], general: Callable[[], list[Sentence]]) -> list[Sentence]:
    """A small corpus with general sentences, from which the SVMs learn every other role."""
    predicates = sum(map(_predicate_count, own))
    if predicates >= ENOUGH_PREDICATES:
        return own
    repeats = min(max(HEARD_PREDICATES // predicates, 1), MOST_REPEATS)
    added = general_english.first_with(general(), ENOUGH_PREDICATES - predicates, _predicate_count)
    return own * repeats + added


def _predicate_count(sentence: Sentence) -> int:
    return len(sentence.propositions)


def _check_extra() -> None:
    try:
        from ..neural import tuning  # noqa: F401
    except ModuleNotFoundError as error:
        raise SrlError(
            f'tuning needs {error.name}: in the checkout, run pip install ".[benepar]"'
        ) from None
