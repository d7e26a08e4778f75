"""Fitting the weights by which a story's drafts are rescored."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from figlang.adapters.rows import RatedStory, Work
from figlang.decoding.model import LanguageModel
from figlang.engine.encoders import Embedder
from figlang.engine.interface import Floats
from figlang.evaluation.statistics import auc
from figlang.training.logistic import logistic_fit
from figlang.writing.merit import SIGNALS, TASTE_FILE, Taste, coherence, quick_signals
from figlang.writing.scenes import Draft

_RIDGE = 0.1
_FOLDS = 5


def fit_taste(
    model: LanguageModel, works: Sequence[Work], rated: Sequence[RatedStory], output: Path
) -> dict[str, float]:
    """With no rated drafts the weights are the defaults. Each draft is scored by weights fitted without its title."""
    taste = Taste(genres=[genre for genre, _ in Counter(work.genre for work in works).most_common() if genre])
    scores = {}
    if rated:
        embedder = Embedder()
        signals = np.stack([_signals(model, embedder, row) for row in rated])
        apt = np.array([row.rating >= 3 for row in rated])
        taste.weights = {
            name: round(float(weight), 3) for name, weight in zip(SIGNALS, _fit(signals, apt), strict=False)
        }
        folds, merits = np.unique([row.title for row in rated], return_inverse=True)[1] % _FOLDS, np.zeros(len(rated))
        for fold in np.unique(folds):
            merits[folds == fold] = signals[folds == fold] @ _fit(signals[folds != fold], apt[folds != fold])
        scores = {"auc_apt_of_rescoring": auc(merits.tolist(), apt.tolist())} if 0 < apt.mean() < 1 else {}
    (output / TASTE_FILE).write_text(taste.model_dump_json(indent=2) + "\n", encoding="utf-8")
    return scores


def _signals(model: LanguageModel, embedder: Embedder, row: RatedStory) -> Floats:
    (quick,) = quick_signals(embedder, row.title, row.earlier, [Draft(row.sentences, row.fluency)])
    return np.array([*quick, *coherence(model, [[*row.earlier, *row.sentences]]), 1], np.float32)


def _fit(signals: Floats, apt: np.ndarray) -> Floats:
    return logistic_fit(signals, apt[:, None], np.zeros((signals.shape[1], 1), np.float32), _RIDGE)[:, 0]
