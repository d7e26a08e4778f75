"""Fitting how far the critic trusts its adapter, retrieval and fluency."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from figlang.adapters.rows import Rating
from figlang.decoding.model import LanguageModel
from figlang.engine.interface import Floats
from figlang.evaluation.statistics import auc
from figlang.figures.critic import BLEND_FILE, WORTH, Critic, blend
from figlang.figures.prompts import critic_prompt
from figlang.figures.spans import Place

_RIDGE = 0.1
_NEWTON_STEPS = 20
_FOLDS = 5


def rating_prompt(row: Rating) -> str:
    return critic_prompt(row.figure, Place(row.text, row.start, row.end), row.replacement, row.tail)


def fit_blend(model: LanguageModel, held_out: Sequence[Rating], output: Path) -> dict[str, float]:
    """Fitted on rows that the adapter never saw. Each row is scored by a blend that was fitted without it."""
    signals = Critic(model, output).signals([(rating_prompt(row), row.likeness, row.fluency) for row in held_out])
    ratings = np.array([row.rating for row in held_out])
    worth = WORTH[ratings - 1]
    save_file({"weights": _logistic_fit(signals, worth)}, output / BLEND_FILE)
    blended, folds = np.zeros(len(worth)), np.arange(len(worth)) * _FOLDS // len(worth)
    for fold in np.unique(folds):
        inside = folds == fold
        blended[inside] = blend(signals[inside], _logistic_fit(signals[~inside], worth[~inside]))
    return {
        f"auc_{label}{source}": auc(scores.tolist(), (ratings >= floor).tolist())
        for source, scores in (("", blended), ("_adapter_alone", signals[:, 0]), ("_likeness_alone", signals[:, 1]))
        for label, floor in (("apt", 3), ("keep", 4))
        if len(set(ratings >= floor)) == 2
    }


def _logistic_fit(signals: Floats, targets: Floats) -> Floats:
    weights = np.zeros(signals.shape[1], np.float32)
    for _ in range(_NEWTON_STEPS):
        predicted = blend(signals, weights)
        curvature = (signals.T * predicted * (1 - predicted)) @ signals + _RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, signals.T @ (targets - predicted) - _RIDGE * weights)
    return weights
