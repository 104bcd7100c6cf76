"""The methods and output of AllenNLP's semantic role labeling predictor."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ..doc.words import DocText, mark_sentences
from ..errors import ModelError, SrlError
from ..records import Proposition, Role
from .entities import add_entities
from .loading import labeler_of, load_pipeline

JsonDict = dict[str, Any]

_BATCH_SENTENCES = 2_000


class Predictor:
    """Gives `{"words": [...], "verbs": [{"verb", "description", "tags", "roleset"}, ...]}`.

    >>> Predictor().predict("The boy threw a stone.")["verbs"][0]["description"]
    '[ARG0: The boy] [V: threw] [ARG1: a stone] .'

    Args:
        model: A model or pipeline folder, or None for the bundled model.
    """

    def __init__(self, model: str | Path | None = None) -> None:
        if model is not None and ("://" in str(model) or str(model).endswith((".tar.gz", ".tgz"))):
            raise ModelError(
                f"{model} looks like an AllenNLP archive or a URL, and spacy_srl neither reads nor "
                "downloads those: call Predictor() for the bundled model, or give the folder of a "
                "model from `spacy-srl train`"
            )
        self.nlp = load_pipeline(None if model is None else Path(model).expanduser())
        self._model = labeler_of(self.nlp).srl_model

    @classmethod
    def from_path(
        cls, archive_path: str | Path, predictor_name: str | None = None, cuda_device: int = -1
    ) -> Predictor:
        """Load a model or pipeline folder. The other arguments are AllenNLP's, and do nothing."""
        return cls(archive_path)

    def predict(self, sentence: str) -> JsonDict:
        """Label the verbs of a text, which is read as one sentence."""
        return self.predict_json({"sentence": sentence})

    def predict_json(self, inputs: Mapping[str, Any]) -> JsonDict:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: Iterable[Mapping[str, Any]]) -> list[JsonDict]:
        """One result for each `{"sentence": ...}`, in order."""
        docs = (self.nlp.make_doc(_sentence_of(item)) for item in inputs)
        results = []
        while batch := list(islice(docs, _BATCH_SENTENCES)):
            for doc, verbs in zip(batch, self._label(batch), strict=True):
                results.append(_without_white_space([token.text for token in doc], verbs))
        return results

    def predict_tokenized(self, tokenized_sentence: Iterable[str]) -> JsonDict:
        """Label a sentence that is already cut into words, all of which are kept."""
        words = list(tokenized_sentence)
        if isinstance(tokenized_sentence, str) or not all(isinstance(w, str) and w for w in words):
            raise SrlError("predict_tokenized takes a list of strings, none of them empty")
        return _result(words, self._label([Doc(self.nlp.vocab, words)])[0])

    def load_line(self, line: str) -> JsonDict:
        return json.loads(line)

    def dump_line(self, outputs: JsonDict) -> str:
        return json.dumps(outputs) + "\n"

    def _label(self, docs: Sequence[Doc]) -> list[list[Proposition]]:
        texts = [DocText(mark_sentences(doc)) for doc in docs]
        sentences = [sentence for text in texts for sentence in text.sentences]
        add_entities(sentences, self._model.recipe, self.nlp)
        found = iter(self._model.label(sentences, verbs=True))
        return [sorted(text.on_tokens(list(islice(found, len(text.sentences))))) for text in texts]


def _sentence_of(item: Mapping[str, Any]) -> str:
    if not isinstance(item, Mapping) or not isinstance(item.get("sentence"), str):
        raise SrlError(f'expected {{"sentence": "some text"}}, but got {item!r:.80}')
    return item["sentence"]


def _without_white_space(tokens: list[str], verbs: list[Proposition]) -> JsonDict:
    kept = [i for i, token in enumerate(tokens) if not token.isspace()]
    if len(kept) < len(tokens):
        place = {token: word for word, token in enumerate(kept)}
        tokens, verbs = [tokens[i] for i in kept], [verb.moved(place.__getitem__) for verb in verbs]
    return _result(tokens, verbs)


def _result(words: list[str], verbs: list[Proposition]) -> JsonDict:
    return {"words": words, "verbs": [_entry(words, verb) for verb in verbs]}


def _entry(words: list[str], verb: Proposition) -> JsonDict:
    tags, shown = ["O"] * len(words), list(words)
    for label, start, end, *_ in (*verb.roles, Role("V", verb.predicate, verb.predicate + 1)):
        tags[start:end] = [f"B-{label}"] + [f"I-{label}"] * (end - start - 1)
        shown[start] = f"[{label}: {shown[start]}"
        shown[end - 1] += "]"
    return {
        "verb": words[verb.predicate],
        "description": " ".join(shown),
        "tags": tags,
        "roleset": verb.roleset or None,
    }
