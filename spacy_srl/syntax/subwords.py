"""Words as the encoder's sub-word ids, for training and for labeling alike."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain

import numpy as np
from tokenizers import Tokenizer

from .spans import MIN_WIDTH

# The encoders have 512 positions, and two go to the start and stop marks.
MAX_SUBWORDS = 510
MAX_SUBWORDS_A_WORD = 8
CASES = 3
LOWER_CASE, CAPITALIZED, CAPITALS = range(CASES)


class Subwords:
    """Cuts each word on its own, so that spacing never changes a result and words can be cached.

    Args:
        reads_case: Add `vocabulary_size` times the word's letter case to each id. A sentence in
            all capitals counts as lower case, since its capitals tell nothing.
    """

    def __init__(self, tokenizer: Tokenizer, reads_case: bool = False) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.start, self.stop = tokenizer.encode("").ids
        # A user's "[SEP]" is text.
        tokenizer.encode_special_tokens = True
        self.tokenizer = tokenizer
        self.reads_case = reads_case
        self.vocabulary_size = tokenizer.get_vocab_size()
        self.cut = lru_cache(maxsize=12_000)(self._cut)

    def _cut(self, word: str) -> tuple[int, ...]:
        ids = self.tokenizer.encode(word, add_special_tokens=False).ids or self.cut("_")
        if self.reads_case and word[:1].isupper():
            case = CAPITALS if len(word) > 1 and word.isupper() else CAPITALIZED
            ids = [number + case * self.vocabulary_size for number in ids]
        half = MAX_SUBWORDS_A_WORD // 2
        return tuple(ids) if len(ids) <= MAX_SUBWORDS_A_WORD else (*ids[:half], *ids[-half:])

    def encode(self, words: Sequence[str]) -> list[tuple[int, ...]]:
        """The pieces of each word, between the start and stop marks."""
        if self.reads_case and "".join(words).isupper():
            words = [word.lower() for word in words]
        pieces = list(map(self.cut, words))
        if sum(map(len, pieces)) > MAX_SUBWORDS:
            allowed = MAX_SUBWORDS // len(words)
            pieces = [piece[-allowed:] for piece in pieces]
        return [(self.start,), *pieces, (self.stop,)]


def pack(encoded: Sequence[list[tuple[int, ...]]]) -> tuple[np.ndarray, np.ndarray]:
    """Pad encoded sentences with zeros.

    Returns:
        ids: (sentences, sub-words).
        last: (sentences, words + 2), each word's last sub-word, which benepar reads it from.
    """
    ids = [list(chain.from_iterable(pieces)) for pieces in encoded]
    last = [[end - 1 for end in accumulate(map(len, pieces))] for pieces in encoded]
    return pad(ids), pad(last, MIN_WIDTH + 2)


def pad(rows: Sequence[list[int]], min_width: int = 1) -> np.ndarray:
    """The rows as a table, filled up with zeros."""
    width = max([min_width, *map(len, rows)])
    filled = [row + [0] * (width - len(row)) for row in rows]
    return np.array(filled, dtype=np.int64).reshape(len(rows), width)
