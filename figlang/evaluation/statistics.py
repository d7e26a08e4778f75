"""Small statistics for reports."""

from collections.abc import Sequence

import numpy as np


def auc(scores: Sequence[float], positive: Sequence[bool]) -> float:
    """The chance that a positive outscores a negative; a tie counts half."""
    values, labels = np.asarray(scores), np.asarray(positive)
    negatives = np.sort(values[~labels])
    below = np.searchsorted(negatives, values[labels], "left") + np.searchsorted(negatives, values[labels], "right")
    return float(below.mean() / (2 * len(negatives)))


def bootstrap_interval(values: np.ndarray, draws: int = 1000) -> tuple[float, float]:
    """A 95% interval for the mean."""
    random = np.random.default_rng(0)
    low, high = np.quantile([random.choice(values, len(values)).mean() for _ in range(draws)], [0.025, 0.975])
    return float(low), float(high)
