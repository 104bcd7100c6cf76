"""Features from the role head on the parser's encoder. They need proposals as candidates."""

from __future__ import annotations

import numpy as np

from ..candidates.constituents import Candidates
from ..registry import feature
from ..svm.odds import log_odds, scaled_odds

_MOST_PIECES = 3


@feature(reads=Candidates, proposals=True)
def role_scores(c: Candidates) -> np.ndarray:
    """The head's log-odds for each of its labels, and for there being a label at all."""
    return scaled_odds(log_odds(np.column_stack([c.labels, c.labels.sum(1)])))


@feature(reads=Candidates, proposals=True)
def role_guess(c: Candidates) -> np.ndarray:
    """The head's best label, as a symbol that the kernel pairs with the tree features."""
    return c.labels.argmax(1) + 1


@feature(reads=Candidates, proposals=True)
def span_vector(c: Candidates) -> np.ndarray:
    """The head's last hidden layer, which serves labels that the head has never seen."""
    return c.vectors


@feature(reads=Candidates)
def node_count(c: Candidates) -> np.ndarray:
    """1 for a node of the best tree, and more for a span that takes several nodes to cover."""
    return np.minimum(c.pieces, _MOST_PIECES)
