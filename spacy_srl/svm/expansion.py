"""The degree-2 kernel as explicit, hashed conjunctions.

If two rows agree in m one-hot features, `(m + 1)^2 = 3 m + 2 C(m, 2) + 1`. That is the dot
product of vectors with sqrt(3) for each feature, sqrt(2) for each pair of features, and a bias.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ..util.compiled import compiled

SINGLE = 3**0.5
PAIR = 2**0.5


class Rows(NamedTuple):
    """Examples for a machine."""

    # (examples, features) uint32: each feature's value, and 0 where it is absent.
    symbols: np.ndarray
    # (examples, inputs) float32: real numbers, which get a linear kernel.
    numbers: np.ndarray

    def take(self, chosen: np.ndarray | slice) -> Rows:
        return Rows(self.symbols[chosen], self.numbers[chosen])

    @classmethod
    def join(cls, parts: list[Rows]) -> Rows:
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))

    @classmethod
    def from_columns(cls, columns: list[np.ndarray], count: int) -> Rows:
        """Integer arrays become symbols, and float arrays numbers. Each is (count,) or 2-D."""
        symbols, numbers = [np.empty((count, 0), np.uint32)], [np.empty((count, 0), np.float32)]
        for column in columns:
            group = numbers if column.dtype.kind == "f" else symbols
            group.append(column if column.ndim == 2 else column[:, None])
        return cls(
            np.ascontiguousarray(np.concatenate(symbols, 1, dtype=np.uint32, casting="unsafe")),
            np.ascontiguousarray(np.concatenate(numbers, 1, dtype=np.float32)),
        )


@compiled
def _conjoin(symbols: np.ndarray, bits: int, keys: np.ndarray, buckets: np.ndarray) -> tuple:
    """Fill `buckets` with a row's single features, then its pairs. Return how many of each."""
    singles = 0
    for column in range(len(symbols)):
        if symbols[column]:
            key = (np.uint64(symbols[column]) << np.uint64(20)) + np.uint64(column + 1)
            key *= np.uint64(0x9E3779B97F4A7C15)
            key = (key ^ (key >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
            keys[singles] = (key ^ (key >> np.uint64(32))) | np.uint64(1)
            singles += 1
    shift, count = np.uint64(64 - bits), singles
    for first in range(singles):
        buckets[first] = keys[first] >> shift
        for second in range(first):
            buckets[count] = (keys[first] * keys[second]) >> shift
            count += 1
    return singles, count


@compiled
def expand(symbols: np.ndarray, numbers: np.ndarray, bits: int) -> tuple:
    """The CSR arrays (data, indices, indptr) of the expanded rows, and each column's bucket.

    The numbers come first. Buckets get columns in the order of their first use, which keeps the
    solver's weight vector short and its accesses close together.
    """
    width, inputs = symbols.shape[1], numbers.shape[1]
    keys = np.empty(width, np.uint64)
    buckets = np.empty(width * (width + 1) // 2, np.uint32)
    size = 0
    for row in range(len(symbols)):
        present = 0
        for symbol in symbols[row]:
            present += symbol != 0
        size += present * (present + 1) // 2
        for number in numbers[row]:
            size += number != 0
    data, indices = np.empty(size, np.float64), np.empty(size, np.int32)
    indptr = np.zeros(len(symbols) + 1, np.int32)
    column_of = np.zeros(1 << bits, np.int32)
    bucket_of = np.empty(min(size, 1 << bits), np.uint32)
    used = filled = 0
    for row in range(len(symbols)):
        for column in range(inputs):
            if numbers[row, column]:
                data[filled], indices[filled] = numbers[row, column], column
                filled += 1
        singles, count = _conjoin(symbols[row], bits, keys, buckets)
        for place in range(count):
            bucket = buckets[place]
            if not column_of[bucket]:
                bucket_of[used] = bucket
                used += 1
                column_of[bucket] = used
            data[filled] = SINGLE if place < singles else PAIR
            indices[filled] = inputs + column_of[bucket] - 1
            filled += 1
        indptr[row + 1] = filled
    return data, indices, indptr, bucket_of[:used]


def add_scores(scores: np.ndarray, rows: Rows, bits: int, *weights: Any) -> None:
    """Add the decision values to `scores` (examples, classes). See `machine` for the weights."""
    width = rows.symbols.shape[1]
    keys = np.empty(width, np.uint64)
    buckets = np.empty(width * (width + 1) // 2, np.uint32)
    found = np.empty((len(buckets), 3), np.int64)
    sums = np.zeros((2, scores.shape[1]), np.int64)
    _add_scores(scores, *rows, bits, *weights, keys, buckets, found, sums)


@compiled
def _add_scores(
    scores: np.ndarray,
    symbols: np.ndarray,
    numbers: np.ndarray,
    bits: int,
    occupied: np.ndarray,
    rank: np.ndarray,
    offsets: np.ndarray,
    entries: np.ndarray,
    step: float,
    dense: np.ndarray,
    keys: np.ndarray,
    buckets: np.ndarray,
    found: np.ndarray,
    sums: np.ndarray,
) -> None:
    """A row of `found` is the start and end of a bucket's entries, and 1 for a pair of features.
    `sums` has one row for single features and one for pairs."""
    for row in range(len(symbols)):
        singles, count = _conjoin(symbols[row], bits, keys, buckets)
        # Finding all the lists before reading any lets the cache misses overlap.
        hits = 0
        for place in range(count):
            word, bit = buckets[place] >> 6, np.uint64(buckets[place] & 63)
            below = occupied[word] & ((np.uint64(1) << bit) - np.uint64(1))
            found[hits, 0], found[hits, 2] = rank[word] + _count_bits(below), place >= singles
            hits += (occupied[word] >> bit) & np.uint64(1) != 0
        for hit in range(hits):
            found[hit, 0], found[hit, 1] = offsets[found[hit, 0]], offsets[found[hit, 0] + 1]
        for hit in range(hits):
            for entry in range(found[hit, 0], found[hit, 1]):
                sums[found[hit, 2], entries[entry, 0]] += entries[entry, 1]
        for label in range(scores.shape[1]):
            scores[row, label] += step * (SINGLE * sums[0, label] + PAIR * sums[1, label])
            sums[0, label] = sums[1, label] = 0
        # Not BLAS, whose rounding depends on how many rows it is given.
        for column in range(numbers.shape[1]):
            number = numbers[row, column]
            if number:
                for label in range(scores.shape[1]):
                    scores[row, label] += number * dense[column, label]


@compiled
def _count_bits(word: np.uint64) -> np.int64:
    # The compiler turns this loop into one instruction.
    count = np.int64(0)
    while word:
        word &= word - np.uint64(1)
        count += 1
    return count
