"""Keeping evaluation text out of everything that a model learns from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ..records import Sentence

_RUN = 8
# Shorter sentences, such as "Thank you", recur by chance.
_SHORTEST = 4


class HeldOut:
    """Recognises text that repeats a held-out sentence, or eight words in a row of one."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self.runs = {run for sentence in sentences for run in _runs(sentence.words)}

    def repeats(self, words: list[str]) -> bool:
        return not self.runs.isdisjoint(_runs(words))


def _runs(words: list[str]) -> Iterator[str]:
    # Corpora disagree on how to cut "don't", so clitics are joined to their word first.
    text = re.sub(r" (n't|'\w{1,2})\b", r"\1", " ".join(words).lower())
    letters = re.findall(r"\w+", text)
    if len(letters) >= _SHORTEST:
        for start in range(max(len(letters) - _RUN, 0) + 1):
            yield " ".join(letters[start : start + _RUN])
