"""The numbering of a sentence's spans: by end, then by start.

A shorter sentence's spans are thus a prefix of a longer one's, and padding renumbers nothing.
"""

from __future__ import annotations

from typing import Any

import numpy as np

# Longer sentences are parsed in windows, since the chart grows with the square of the length.
MAX_WORDS = 160
# Batches are padded to this many words, to have more spans than the role head proposes.
MIN_WIDTH = 5
# The score of a span that must not be chosen.
IMPOSSIBLE = -1e4
# benepar joins the labels of a unary chain, which share a span, with this.
CHAIN = "::"

_LAST, STARTS = np.tril_indices(MAX_WORDS)
ENDS = _LAST + 1


def span_number(start: Any, end: Any) -> Any:
    """Works on numbers and on arrays."""
    return end * (end - 1) // 2 + start


def span_count(words: Any) -> Any:
    return words * (words + 1) // 2
