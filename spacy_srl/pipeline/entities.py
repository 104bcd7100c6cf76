"""Named entities for corpus sentences, from the pipeline that the labeler is part of."""

from __future__ import annotations

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import SrlError
from ..features import entity_features
from ..recipe import Recipe
from ..records import Sentence
from ..util.progress import progress


def add_entities(sentences: Sequence[Sentence], recipe: Recipe, nlp: Language | None) -> None:
    """If the recipe needs entities, give them to the sentences that have none."""
    lacking = [sentence for sentence in sentences if sentence.entities is None]
    if not (entity_features(recipe) and lacking):
        return
    # spaCy disables frozen components while it initializes the others, so each is run directly.
    finders = [
        pipe
        for name, pipe in (nlp.components if nlp else ())
        if nlp and "doc.ents" in nlp.get_pipe_meta(name).assigns
    ]
    if nlp is None or not finders:
        raise SrlError(
            f"the feature {entity_features(recipe)[0]} needs named entities, and no component of "
            'the pipeline finds any: add "ner" from en_core_web_sm'
        )
    docs = (Doc(nlp.vocab, sentence.words, sentence.spaces) for sentence in lacking)
    for finder in finders:
        docs = finder.pipe(docs)  # type: ignore[attr-defined]
    for sentence, doc in zip(progress(lacking, "Finding entities"), docs, strict=True):
        sentence.entities = [token.ent_type_ for token in doc]
