"""Small statistics for reports."""

from collections.abc import Sequence

import numpy as np


def auc(scores: Sequence[float], positive: Sequence[bool]) -> float:
    """The chance that a positive outscores a negative; a tie counts half."""
    values, labels = np.asarray(scores), np.asarray(positive)
    negatives = np.sort(values[~labels])
    below = np.searchsorted(negatives, values[labels], "left") + np.searchsorted(negatives, values[labels], "right")
    return float(below.mean() / (2 * len(negatives)))
