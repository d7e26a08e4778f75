"""The adapter that predicts how an editor would rate an edit."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from figlang.decoding.model import LanguageModel
from figlang.decoding.search import log_softmax
from figlang.engine.interface import Floats

BLEND_FILE = "blend.safetensors"
RATINGS = ("1", "2", "3", "4", "5")
# What each rating is worth to a writer: 3 is apt, and 4 or more would be kept.
WORTH = np.array([0.0, 0.0, 0.6, 1.0, 1.0])
_BATCH = 32
# A critic prompt, the likeness of the example that the edit used, and the fluency of the edit.
Case = tuple[str, float, float]


class Critic:
    def __init__(self, model: LanguageModel, folder: Path) -> None:
        self._model = model
        self._folder = folder
        self._rating_tokens = [model.tokens(rating)[0] for rating in RATINGS]

    @cached_property
    def _weights(self) -> Floats:
        return load_file(self._folder / BLEND_FILE)["weights"]

    def worth(self, cases: Sequence[Case]) -> list[float]:
        """The expected worth of each edit, from 0 to 1."""
        return blend(self.signals(cases), self._weights).tolist() if cases else []

    def signals(self, cases: Sequence[Case]) -> Floats:
        """For each edit: the log odds of the adapter's own estimate, likeness, fluency, and a constant."""
        prompts, likeness, fluency = zip(*cases, strict=True)
        batches = (prompts[first : first + _BATCH] for first in range(0, len(prompts), _BATCH))
        logits = [self._model.first_logits(batch, self._folder)[:, self._rating_tokens] for batch in batches]
        own = (np.exp(log_softmax(np.concatenate(logits))) @ WORTH).clip(1e-4, 1 - 1e-4)
        return np.column_stack([np.log(own / (1 - own)), likeness, fluency, np.ones(len(own))])


def blend(signals: Floats, weights: Floats) -> Floats:
    return 1 / (1 + np.exp(-signals @ weights))
