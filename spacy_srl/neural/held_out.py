"""Keeping evaluation text out of everything that a model learns from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..corpus import read_corpus
from ..records import Sentence
from ..text.normalize import normalize

# Any text with this many words in a row of a held-out sentence repeats it.
_RUN = 8
# So does a whole sentence on either side that lies inside the other, down to this length. Shorter
# ones, such as "Thank you", recur by chance.
_SHORTEST = 4
# In a plain text file: the labels and checks of benchmarks/cases, and its line breaks.
_CASE_MARKS = re.compile(r"\[(?:[RC]-)?ARG[\w-]+ | # \w+=.*|\\n")


class HeldOut:
    """Recognises text that repeats held-out text, however the two are cut into words."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.fragments: set[str] = set()
        self.telling: set[str] = set()
        for words in map(_letters, texts):
            self.fragments.update(_runs(words, range(_SHORTEST, _RUN + 1)))
            if len(words) >= _SHORTEST:
                self.telling.update(_runs(words, [min(len(words), _RUN)]))

    @classmethod
    def from_paths(cls, paths: Iterable[Path]) -> HeldOut:
        """From corpora, and from `.txt` files with a sentence a line."""
        return cls(text for path in paths for text in _texts(path))

    def repeats(self, tokens: list[str]) -> bool:
        words = _letters(" ".join(tokens))
        runs = _runs(words, range(_SHORTEST, _RUN + 1))
        return " ".join(words) in self.fragments or not self.telling.isdisjoint(runs)

    def without(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        """The sentences that repeat nothing held out."""
        return [sentence for sentence in sentences if not self.repeats(sentence.words)]


def _texts(path: Path) -> Iterable[str]:
    if path.suffix == ".txt":
        return _CASE_MARKS.sub(" ", path.read_text(encoding="utf-8")).splitlines()
    return (" ".join(sentence.words) for sentence in read_corpus(path))


def _letters(text: str) -> list[str]:
    # Corpora disagree on how to cut "don't", so clitics are joined to their word first.
    return re.findall(r"\w+", re.sub(r" (n't|'\w{1,2})\b", r"\1", normalize(text).lower()))


def _runs(words: list[str], lengths: Iterable[int]) -> Iterator[str]:
    for length in lengths:
        for start in range(len(words) - length + 1):
            yield " ".join(words[start : start + length])
