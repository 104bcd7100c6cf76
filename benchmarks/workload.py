"""The text that is timed, and pipelines that haven't seen it."""

from __future__ import annotations

import json
import random
from collections.abc import Iterable
from itertools import cycle
from pathlib import Path

from spacy.language import Language

from spacy_srl.corpus import read_corpus
from spacy_srl.doc.words import _words_of
from spacy_srl.pipeline.loading import load_pipeline
from spacy_srl.records import Sentence
from spacy_srl.util.bundled import BUNDLED

WARM_UP = "Before the rain began, the old farmer had turned down two offers that were made in May."


def raw_text(sentence: Sentence) -> str:
    spaces = sentence.spaces or [True] * len(sentence.words)
    return "".join(w + " " * space for w, space in zip(sentence.words, spaces, strict=True)).strip()


def word_count(sentences: Iterable[Sentence]) -> int:
    return sum(len(sentence.words) for sentence in sentences)


def fresh_pipeline() -> Language:
    """Warmed up, but with no word of the corpus in the tokenizer's or the model's caches."""
    _words_of.cache_clear()
    # Naming the folder loads a model of its own, where the default one is shared.
    nlp = load_pipeline(BUNDLED)
    list(nlp.pipe([WARM_UP] * 20))
    return nlp


class Workload:
    """A gold corpus in a seeded order. `scale` shrinks or grows every size."""

    def __init__(self, corpus: Path, scale: float, scratch: Path) -> None:
        self.corpus, self.scale, self.scratch = corpus, scale, scratch
        self.shuffled = list(read_corpus(corpus))
        random.Random(0).shuffle(self.shuffled)

    def sentences(self, words: int, repeat: bool = False) -> list[Sentence]:
        """About `words` words. Without `repeat`, no more than the corpus has."""
        taken, left = [], words * self.scale
        for sentence in cycle(self.shuffled) if repeat else self.shuffled:
            if left <= 0:
                break
            taken.append(sentence)
            left -= len(sentence.words)
        return taken

    def texts(self, words: int) -> tuple[list[str], int]:
        """Raw sentences and their words. Each repeat of the corpus brings new words, as more real
        text would, so that caches neither flatter the time nor hide growth."""
        sentences, texts = self.sentences(words, repeat=True), []
        for number, sentence in enumerate(sentences):
            text = raw_text(sentence)
            if number >= len(self.shuffled):
                longest = max(sentence.words, key=len)
                mark = "".join(chr(97 + int(digit)) for digit in str(number // len(self.shuffled)))
                text = text.replace(longest, mark + longest, 1)
            texts.append(text)
        return texts, word_count(sentences)

    def jsonl(self, texts: list[str], name: str = "texts") -> Path:
        path = self.scratch / f"{name}.jsonl"
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        return path
