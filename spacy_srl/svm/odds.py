"""Probabilities, log-odds, and log-odds as an SVM's input."""

from __future__ import annotations

import numpy as np

# Log-odds beyond this say no more, and cutting them off leaves most of a row zero.
ODDS_LIMIT = 6.0
# The larger an input, the less the SVM pays for relying on it.
SCORE_SCALE = 2.0
_LEAST_PROBABILITY = 1e-4


def scaled_odds(odds: np.ndarray) -> np.ndarray:
    """Log-odds as an SVM input that is 0 for "surely not"."""
    return SCORE_SCALE * (odds.clip(-ODDS_LIMIT, ODDS_LIMIT) + ODDS_LIMIT)


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    clipped = probabilities.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    return np.log(clipped / (1 - clipped))


def sigmoid_of(odds: np.ndarray) -> np.ndarray:
    # tanh can't overflow, and importing SciPy for this would slow the start.
    return 0.5 + 0.5 * np.tanh(0.5 * odds)
