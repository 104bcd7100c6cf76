"""CKY over span scores, as benepar decodes them: the best tree has the highest sum."""

from __future__ import annotations

import numpy as np

from ..util.compiled import compiled

# The columns of a table of brackets.
COLUMNS = 4
SENTENCE, CATEGORY, START, END = range(COLUMNS)


def best_brackets(
    scores: np.ndarray, phrases: np.ndarray, lengths: np.ndarray, chains: np.ndarray
) -> np.ndarray:
    """Decode a batch.

    Args:
        scores, phrases: (sentences, spans), each span's best label and its score, in the order
            of `spans.span_number`. Leaving a span out scores 0.
        chains: (labels, longest chain), each label's categories from the top down, then zeros.

    Returns:
        Rows of sentence, category, start and end, in preorder.
    """
    size = int(lengths.max()) + 1
    # A binary tree has fewer than two nodes a word.
    brackets = np.empty((2 * size * len(lengths) * chains.shape[1], COLUMNS), np.int64)
    best, split = np.empty((size, size), np.float32), np.empty((size, size), np.int64)
    stack = np.empty((size, 2), np.int64)
    count = _decode(scores, phrases, lengths, chains, best, split, stack, brackets)
    return brackets[:count].copy()


@compiled
def _decode(
    scores: np.ndarray,
    phrases: np.ndarray,
    lengths: np.ndarray,
    chains: np.ndarray,
    best: np.ndarray,
    split: np.ndarray,
    stack: np.ndarray,
    brackets: np.ndarray,
) -> int:
    """Fill `brackets`, and return how many there are."""
    count = 0
    for row in range(len(lengths)):
        for end in range(1, lengths[row] + 1):
            for start in range(end - 1, -1, -1):
                inside = np.float32(0)
                # best[start, end] is mirrored in best[end, start], so both parts lie along rows.
                for middle in range(start + 1, end):
                    total = best[start, middle] + best[end, middle]
                    if middle == start + 1 or total > inside:
                        inside, split[start, end] = total, middle
                own = scores[row, end * (end - 1) // 2 + start]
                best[start, end] = best[end, start] = inside + own if own > 0 else inside
        stack[0, 0], stack[0, 1] = 0, lengths[row]
        depth = 1
        while depth:
            depth -= 1
            start, end = stack[depth, 0], stack[depth, 1]
            span = end * (end - 1) // 2 + start
            for link in range(chains.shape[1]):
                category = chains[phrases[row, span], link]
                if category and scores[row, span] > 0:
                    brackets[count, SENTENCE], brackets[count, CATEGORY] = row, category
                    brackets[count, START], brackets[count, END] = start, end
                    count += 1
            if end - start > 1:
                stack[depth, 0] = stack[depth + 1, 1] = split[start, end]
                stack[depth, 1], stack[depth + 1, 0] = end, start
                depth += 2
    return count
