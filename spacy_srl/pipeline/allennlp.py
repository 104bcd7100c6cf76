"""The methods and output of AllenNLP's semantic role labeling predictor."""

from __future__ import annotations

import json
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ..corpus.json_fields import JsonDict
from ..errors import ModelError, SrlError
from ..frames.events import with_roles_of
from ..labels import TRUE_PREDICATE
from ..records import Proposition, Role, Sentence
from ..util.collector import collector_paused
from .entities import add_entities
from .labeling import label_docs
from .loading import labeler_of, load_pipeline

_BATCH_SENTENCES = 2_000
# Each verb gets a tag for every word, so a result grows with the square of its text.
MAX_WORDS = 5_000
MAX_CHARACTERS = 100_000
# The names of the models that AllenNLP published for this predictor.
_PUBLISHED = re.compile(
    r"(structured-prediction-srl(-bert)?|bert-base-srl|srl-model|openie-model)[.-]20[\d.]+tar\.gz"
)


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
        cls,
        archive_path: str | Path | None,
        predictor_name: str | None = None,
        cuda_device: int = -1,
        dataset_reader_to_load: str = "validation",
        frozen: bool = True,
        import_plugins: bool = True,
        overrides: str | Mapping[str, Any] = "",
        **kwargs: Any,
    ) -> Predictor:
        """Load a model or pipeline folder. The other arguments are AllenNLP's, and do nothing.

        For None, or the address of a model that AllenNLP published, this is the bundled model.
        """
        if _PUBLISHED.fullmatch(name := Path(str(archive_path)).name):
            warnings.warn(f"using spacy_srl's bundled model in place of {name}", stacklevel=2)
            return cls()
        return cls(archive_path)

    @staticmethod
    def make_srl_string(words: Sequence[str], tags: Sequence[str]) -> str:
        """Words with their BIO tags as brackets.

        >>> Predictor.make_srl_string(["The", "boy", "ran", "."], ["B-ARG0", "I-ARG0", "B-V", "O"])
        '[ARG0: The boy] [V: ran] .'
        """
        shown, is_open = [], False
        for word, tag, following in zip(words, tags, [*tags[1:], "O"], strict=False):
            if tag != "O" and not is_open:
                word = f"[{tag[2:]}: {word}" if tag.startswith("B-") else f"[{word}"
            is_open = tag != "O" and following.startswith("I-")
            shown.append(word if tag == "O" or is_open else f"{word}]")
        return " ".join(shown)

    def predict(self, sentence: str) -> JsonDict:
        """Label the verbs of a text, which is read as one sentence."""
        return self.predict_json({"sentence": sentence})

    def predict_json(self, inputs: Mapping[str, Any]) -> JsonDict:
        """The result for `{"sentence": ...}`."""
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
        """A line of JSON as an input."""
        return json.loads(line)

    def dump_line(self, outputs: JsonDict) -> str:
        """A result as a line of JSON."""
        return json.dumps(outputs) + "\n"

    def _label(self, docs: Sequence[Doc]) -> list[list[Proposition]]:
        for doc in docs:
            _check_size(len(doc), MAX_WORDS, "words")
        with collector_paused():
            found = label_docs(self._model, docs, self._label_verbs, one_sentence=True)
        return list(map(sorted, found))

    def _label_verbs(self, sentences: list[Sentence]) -> list[list[Proposition]]:
        add_entities(sentences, self._model.recipe, self.nlp)
        labeled = self._model.label(sentences, verbs=True)
        self._complete_light_verbs(sentences, labeled)
        return labeled

    def _complete_light_verbs(
        self, sentences: Sequence[Sentence], labeled: Sequence[list[Proposition]]
    ) -> None:
        """Give "made" in "made a decision" the noun's arguments, since nouns get no entry."""
        pending = [
            (sentence, verbs)
            for sentence, verbs in zip(sentences, labeled, strict=True)
            if any(_noun_of(verb) is not None for verb in verbs)
        ]
        for sentence, verbs in pending:
            nouns = sorted({word for word in map(_noun_of, verbs) if word is not None})
            sentence.propositions = [Proposition(word, "") for word in nouns]
        found = self._model.label([sentence for sentence, _ in pending], given=True)
        for (_, verbs), propositions in zip(pending, found, strict=True):
            at: dict[int | None, Proposition] = {each.predicate: each for each in propositions}
            for number, verb in enumerate(verbs):
                if noun := at.get(_noun_of(verb)):
                    verbs[number] = with_roles_of(verb, noun)


def _noun_of(verb: Proposition) -> int | None:
    """A light verb's noun."""
    return next((role.head for role in verb.roles if role.label == TRUE_PREDICATE), None)


def _check_size(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise SrlError(
            f"this text has {size:,} {unit}, and Predictor reads each text as one sentence of at "
            f"most {limit:,}: pass one sentence at a time, or label whole documents with "
            'nlp.add_pipe("srl_svm") and nlp(text)'
        )


def _sentence_of(item: Mapping[str, Any]) -> str:
    if not isinstance(item, Mapping) or not isinstance(item.get("sentence"), str):
        raise SrlError(f'expected {{"sentence": "some text"}}, but got {item!r:.80}')
    _check_size(len(item["sentence"]), MAX_CHARACTERS, "characters")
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
    tags = ["O"] * len(words)
    # The particles just before a predicate are the start of a hyphenated word.
    first = verb.predicate
    while first - 1 in verb.particles:
        first -= 1
    for label, start, end, *_ in (*verb.roles, Role("V", first, verb.predicate + 1)):
        tags[start:end] = [f"B-{label}"] + [f"I-{label}"] * (end - start - 1)
    return {
        "verb": "".join(words[first : verb.predicate + 1]),
        "description": Predictor.make_srl_string(words, tags),
        "tags": tags,
        "roleset": verb.roleset or None,
    }
