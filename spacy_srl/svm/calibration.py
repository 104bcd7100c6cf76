"""Platt scaling (Platt 2000), from decision values to probabilities, and a curve to refine it."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

# With nothing to go on, an example on the margin is right 19 times in 20.
_FIRST_GUESS = np.array([3.0, 0.0])
_CURVE_BINS = 12
# Each bin is drawn towards its own probabilities, as if by this many more examples.
_CURVE_PRIOR = 100


def fit_sigmoids(scores: np.ndarray, targets: np.ndarray) -> Any:
    """The slopes and shifts (2, classes). A rare class stays near the sigmoid of all classes."""
    shared = fit_sigmoid(scores.ravel(), targets.ravel(), _FIRST_GUESS)
    own = [fit_sigmoid(*pair, shared) for pair in zip(scores.T, targets.T, strict=True)]
    return np.array(own, dtype=np.float32).T.copy()


def fit_sigmoid(scores: np.ndarray, targets: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """The slope and shift, drawn towards `prior` where there are few examples."""
    scores = scores.astype(np.float64)

    def cost(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        odds = parameters[0] * scores + parameters[1]
        errors, drift = expit(odds) - targets, parameters - prior
        value = (np.logaddexp(0, odds) - targets * odds).sum() + drift @ drift
        return value, np.array([(errors * scores).sum(), errors.sum()]) + 2 * drift

    return minimize(cost, prior, jac=True, method="L-BFGS-B").x


def fit_curve(probabilities: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The corners (2, corners) of a line that never falls, from probabilities to shares of hits."""
    corners = [(0.0, 0.0)]
    for part in np.array_split(probabilities.argsort(), _CURVE_BINS):
        if len(part):
            mean = probabilities[part].mean()
            share = (targets[part].sum() + _CURVE_PRIOR * mean) / (len(part) + _CURVE_PRIOR)
            corners.append((mean, share))
    return np.maximum.accumulate(np.array([*corners, (1.0, 1.0)]).T, axis=1)
