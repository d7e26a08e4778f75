"""Fitting the weights by which drafts of a story's next sentence are rescored."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from figlang.adapters.rows import RatedSentence, Work
from figlang.decoding.model import LanguageModel
from figlang.engine.encoders import Embedder
from figlang.engine.interface import Floats
from figlang.evaluation.statistics import auc
from figlang.figures.critic import FLOORS
from figlang.training.logistic import logistic_fit
from figlang.writing.drafting import Draft
from figlang.writing.merit import SIGNALS, TASTE_FILE, Taste, quick_signals, slow_signals

_RIDGE = 0.3
_FOLDS = 5
_BATCH = 16


def fit_taste(
    model: LanguageModel, works: Sequence[Work], rated: Sequence[RatedSentence], output: Path
) -> dict[str, float]:
    """With no rated drafts the weights are the defaults. Each draft is scored by weights fitted without its title."""
    taste = Taste(genres=[genre for genre, _ in Counter(work.genre for work in works).most_common() if genre])
    scores = {}
    if rated:
        signals = _signals(model, rated)
        reached = np.array([[row.rating >= floor for floor in FLOORS] for row in rated])
        taste.weights = dict(zip(SIGNALS, _fit(signals, reached).astype(float).round(3).tolist(), strict=False))
        folds, merits = np.unique([row.title for row in rated], return_inverse=True)[1] % _FOLDS, np.zeros(len(rated))
        for fold in np.unique(folds):
            merits[folds == fold] = signals[folds == fold] @ _fit(signals[folds != fold], reached[folds != fold])
        if len(set(reached[:, 0])) == 2:
            scores["auc_apt_of_rescoring"] = auc(merits.tolist(), reached[:, 0].tolist())
    (output / TASTE_FILE).write_text(taste.model_dump_json(indent=2) + "\n", encoding="utf-8")
    return scores


def _signals(model: LanguageModel, rated: Sequence[RatedSentence]) -> Floats:
    """Beside the signals: whether the sentence opens its story, and a constant. Neither tells two drafts apart."""
    embedder = Embedder()
    quick = [
        quick_signals(embedder, row.title, row.earlier, [Draft(row.text, row.fluency, row.plain)]) for row in rated
    ]
    stories = [[*row.earlier, row.text] for row in rated]
    follows = np.concatenate([slow_signals(model, stories[n : n + _BATCH]) for n in range(0, len(stories), _BATCH)])
    opens = np.array([not row.earlier for row in rated])
    return np.column_stack([np.concatenate(quick), follows, opens, np.ones(len(rated))]).astype(np.float32)


def _fit(signals: Floats, reached: np.ndarray) -> Floats:
    return logistic_fit(signals, reached, np.zeros((signals.shape[1], len(FLOORS)), np.float32), _RIDGE).mean(axis=1)
