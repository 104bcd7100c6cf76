"""Running a model over Docs, for the component and for the AllenNLP predictor."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from spacy.tokens import Doc

from ..doc.words import DocText
from ..records import Proposition, Sentence
from ..text.settings import DEFAULT_SETTINGS, TextSettings

if TYPE_CHECKING:
    from ..model.srl_model import SrlModel


def label_docs(
    model: SrlModel,
    docs: Sequence[Doc],
    *,
    predicates: Sequence[Iterable[int]] | None = None,
    verbs: bool = False,
    one_sentence: bool = False,
    settings: TextSettings = DEFAULT_SETTINGS,
    add_entities: Callable[[list[Sentence]], None] | None = None,
    threads: int = 1,
) -> list[list[Proposition]]:
    """Each Doc's propositions, with token positions. A Doc without sentences is given some.

    Args:
        predicates: For each Doc, the only token positions to label.
        verbs: Take the words tagged as verbs for the predicates, as `SrlModel.label` does.
        one_sentence: Read each Doc as one sentence.
        add_entities: Gives the sentences their entities, in place of the Docs' own.
    """
    read = partial(
        DocText,
        entities=bool(model.entity_features) and add_entities is None,
        settings=settings,
        is_verb=partial(_is_verb, model),
        one_sentence=one_sentence,
    )
    texts = list(map(read, docs, predicates or [()] * len(docs)))
    sentences = [sentence for text in texts for sentence in text.sentences]
    if add_entities:
        add_entities(sentences)
    found = iter(model.label(sentences, given=predicates is not None, verbs=verbs, threads=threads))
    return [text.on_tokens(list(islice(found, len(text.sentences)))) for text in texts]


def _is_verb(model: SrlModel, word: str) -> bool:
    return any(sense.kind == "v" for sense in model.lexicon.senses_of(word))
