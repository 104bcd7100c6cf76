"""The unlabeled text that the student learns from: openly licensed corpora and GPT-2 samples."""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Iterator

from ..errors import SrlError
from ..text.normalize import plain_words
from ..text.sentences import sentence_starts
from ..text.tokenizer import english_tokenizer
from .held_out import HeldOut

# Public domain, CC BY 4.0 or under WordNet's licence; CREDITS.md has the details.
NLTK_CORPORA = (
    "state_union",
    "inaugural",
    "gutenberg",
    "movie_reviews",
    "subjectivity",
    "product_reviews_1",
    "product_reviews_2",
    "pros_cons",
    "wordnet",
)
_MODERN_PROSE = ("austen-p", "bryant", "burgess", "carroll", "chesterton")
_LONGEST = 90


def nltk_passages() -> Iterator[str]:
    from nltk import corpus

    try:
        for reader in (corpus.state_union, corpus.inaugural, corpus.movie_reviews):
            for name in reader.fileids():
                yield from reader.raw(name).splitlines()
        for name in corpus.gutenberg.fileids():
            if name.startswith(_MODERN_PROSE):
                yield from re.split(r"\n\s*\n", corpus.gutenberg.raw(name).replace("_", ""))
        yield from corpus.subjectivity.raw(corpus.subjectivity.fileids()).splitlines()
        for reader in (corpus.product_reviews_1, corpus.product_reviews_2):
            yield from re.findall(r"(?:##|\[t\])(.+)", reader.raw(reader.fileids()))
        yield from re.findall(r">(.{40,})<", corpus.pros_cons.raw(corpus.pros_cons.fileids()))
        for part in ("verb", "noun", "adj", "adv"):
            with corpus.wordnet.open(f"data.{part}") as glosses:
                yield from re.findall(r'"([^"\n]+)"', glosses.read())
    except LookupError:
        command = f"python -m nltk.downloader {' '.join(NLTK_CORPORA)}"
        raise SrlError(f"an NLTK corpus is missing; run `{command}`") from None


def cut_sentences(passages: Iterable[str], held_out: HeldOut) -> list[str]:
    """Sentences as the component would see them, with spaces between their words."""
    rng = random.Random(0)
    sentences = []
    for doc in english_tokenizer().pipe(" ".join(passage.split()) for passage in passages):
        words = [word.replace(" ", "") for word in plain_words([token.text for token in doc])]
        starts = sentence_starts(words, [bool(token.whitespace_) for token in doc])
        for start, end in zip(starts, [*starts[1:], len(words)], strict=False):
            # People often leave the last stop out, and published text doesn't.
            unstopped = words[end - 1] == "." and rng.random() < 0.1
            sentence = words[start : end - unstopped]
            if 0 < len(sentence) <= _LONGEST and not held_out.repeats(sentence):
                sentences.append(" ".join(sentence))
    return sentences
