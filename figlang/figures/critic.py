"""The adapter that predicts how an editor would rate an edit."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from figlang.decoding.model import LanguageModel
from figlang.decoding.search import log_softmax

RATINGS = ("1", "2", "3", "4", "5")
# What each rating is worth to a writer: 3 is apt, and 4 or more would be kept.
WORTH = np.array([0.0, 0.0, 0.6, 1.0, 1.0])
_BATCH = 32


class Critic:
    def __init__(self, model: LanguageModel, folder: Path) -> None:
        self._model = model
        self._folder = folder
        self._rating_tokens = [model.tokens(rating)[0] for rating in RATINGS]

    def worth(self, prompts: Sequence[str]) -> list[float]:
        """The expected worth, from 0 to 1, of the edit in each critic prompt."""
        scores: list[float] = []
        for first in range(0, len(prompts), _BATCH):
            logits = self._model.first_logits(prompts[first : first + _BATCH], self._folder)
            scores += (np.exp(log_softmax(logits[:, self._rating_tokens])) @ WORTH).tolist()
        return scores
