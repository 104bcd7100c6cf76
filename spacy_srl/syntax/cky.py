"""CKY over span scores, as benepar decodes them: the best tree has the highest sum."""

from __future__ import annotations

import numpy as np

from ..util.compiled import compiled


@compiled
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
    brackets = np.empty((2 * lengths.sum() * chains.shape[1], 4), np.int64)
    count = 0
    size = lengths.max() + 1
    # best[start, end] is mirrored in best[end, start], so that both parts are read along rows.
    best = np.empty((size, size), np.float32)
    split = np.empty((size, size), np.int64)
    stack = np.empty((size, 2), np.int64)
    for row in range(len(lengths)):
        for end in range(1, lengths[row] + 1):
            for start in range(end - 1, -1, -1):
                inside = np.float32(0)
                for middle in range(start + 1, end):
                    total = best[start, middle] + best[end, middle]
                    if middle == start + 1 or total > inside:
                        inside, split[start, end] = total, middle
                own = max(scores[row, end * (end - 1) // 2 + start], np.float32(0))
                best[start, end] = best[end, start] = inside + own
        stack[0, 0], stack[0, 1] = 0, lengths[row]
        depth = 1
        while depth:
            depth -= 1
            start, end = stack[depth, 0], stack[depth, 1]
            span = end * (end - 1) // 2 + start
            for category in chains[phrases[row, span]]:
                if category and scores[row, span] > 0:
                    brackets[count, 0], brackets[count, 1] = row, category
                    brackets[count, 2], brackets[count, 3] = start, end
                    count += 1
            if end - start > 1:
                stack[depth, 0] = stack[depth + 1, 1] = split[start, end]
                stack[depth, 1], stack[depth + 1, 0] = end, start
                depth += 2
    return brackets[:count]
