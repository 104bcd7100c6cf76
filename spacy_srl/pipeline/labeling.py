"""Running a model over Docs, for the component and for the AllenNLP predictor."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc

from ..doc.words import DocText
from ..records import Proposition, Sentence
from ..rolesets.lexicon import VERB

if TYPE_CHECKING:
    from ..model.srl_model import SrlModel


def label_docs(
    model: SrlModel,
    docs: Sequence[Doc],
    label: Callable[[list[Sentence]], list[list[Proposition]]],
    *,
    predicates: Sequence[Iterable[int]] | None = None,
    **reading: Any,
) -> list[list[Proposition]]:
    """Each Doc's propositions, with token positions. A Doc without sentences is given some.

    Args:
        label: Labels the sentences of all the Docs at once, through `model.label`.
        predicates: For each Doc, token positions to put in the sentences' propositions.
        reading: The options of `DocText`.
    """
    read = partial(DocText, is_verb=partial(_is_verb, model), **reading)
    texts = list(map(read, docs, predicates or [()] * len(docs)))
    found = iter(label([sentence for text in texts for sentence in text.sentences]))
    return [text.on_tokens(list(islice(found, len(text.sentences)))) for text in texts]


def _is_verb(model: SrlModel, word: str) -> bool:
    return any(sense.kind == VERB for sense in model.lexicon.senses_of(word))
