"""Features from the role head on the parser's encoder. They need proposals as candidates."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..errors import SrlError
from ..registry import feature
from ..svm.odds import log_odds, scaled_odds

if TYPE_CHECKING:
    from ..candidates.constituents import Candidates


def _head_probabilities(c: Candidates) -> np.ndarray:
    if c.labels is None:
        raise SrlError('recipe: role_scores and role_guess need candidates = "proposals"')
    return c.labels


@feature
def role_scores(c: Candidates) -> np.ndarray:
    """The head's log-odds for each of its labels, and for there being a label at all."""
    labels = _head_probabilities(c)
    return scaled_odds(log_odds(np.column_stack([labels, labels.sum(1)])))


@feature
def role_guess(c: Candidates) -> np.ndarray:
    """The head's best label, as a symbol that the kernel pairs with the tree features."""
    return _head_probabilities(c).argmax(1) + 1


@feature
def span_vector(c: Candidates) -> np.ndarray:
    """The head's last hidden layer, which serves labels that the head has never seen."""
    if c.vectors is None:
        raise SrlError('recipe: span_vector needs candidates = "proposals"')
    return c.vectors


@feature
def node_count(c: Candidates) -> np.ndarray:
    """1 for a node of the best tree, and more for a span that takes several nodes to cover."""
    return np.minimum(c.pieces, 3)
