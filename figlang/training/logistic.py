"""Logistic regression, for the few weights that blend signals into a score."""

import numpy as np

from figlang.engine.interface import Floats
from figlang.figures.critic import sigmoid

_NEWTON_STEPS = 20


def logistic_fit(signals: Floats, targets: np.ndarray, prior: Floats, ridge: float) -> Floats:
    """A column of weights for each column of targets, held to the prior as firmly as `ridge` says."""
    weights = prior.copy()
    for column, own in enumerate(weights.T):
        for _ in range(_NEWTON_STEPS):
            predicted = sigmoid(signals @ own)
            curvature = (signals.T * predicted * (1 - predicted)) @ signals + ridge * np.eye(len(own))
            slope = signals.T @ (targets[:, column] - predicted) - ridge * (own - prior[:, column])
            own += np.linalg.solve(curvature, slope)
    return weights
