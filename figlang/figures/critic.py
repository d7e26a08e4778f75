"""The adapter that predicts how an editor would rate an edit.

It reads the edited sentence with the encoder alone. Its reading is then blended with what retrieval knew.
"""

from collections.abc import Sequence
from dataclasses import astuple
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from figlang.adapters.rows import Trial
from figlang.decoding.model import LanguageModel
from figlang.decoding.search import log_softmax
from figlang.engine.interface import Floats
from figlang.figures.locator import pooling, unit
from figlang.figures.prompts import critic_prompt, digit_critic_prompt

HEAD_FILE, BLEND_FILE = "head.safetensors", "blend.safetensors"
ANY_FIGURE = "*"
# The least ratings that are apt and that would be kept, and what reaching each is worth to a writer.
FLOORS = (3, 4)
_WORTH = np.array([0.6, 0.4])
# Pooled vectors of this length keep the head's steps in training about the size of the adapter's.
POOLED_LENGTH = 8


class Critic:
    def __init__(self, model: LanguageModel, folder: Path) -> None:
        self._model = model
        self._folder = folder

    @cached_property
    def _head(self) -> dict[str, Floats]:
        return load_file(self._folder / HEAD_FILE)

    @cached_property
    def _blends(self) -> dict[str, Floats]:
        return load_file(self._folder / BLEND_FILE)

    def worth(self, trials: Sequence[Trial]) -> list[float]:
        """The expected worth of each edit, from 0 to 1."""
        blends = (self._blends.get(trial.figure, self._blends[ANY_FIGURE]) for trial in trials)
        return [float(sigmoid(row @ blend) @ _WORTH) for row, blend in zip(self.signals(trials), blends, strict=True)]

    def signals(self, trials: Sequence[Trial]) -> list[Floats]:
        """For each edit: the adapter's log odds for each floor, then the evidence, and a constant."""
        prompts = [critic_prompt(trial) for trial in trials]
        features = self._model.features([text for text, _ in prompts], self._folder)
        signals = []
        for trial, (_, parts), (vectors, offsets) in zip(trials, prompts, features, strict=True):
            pooled = POOLED_LENGTH * unit(pooling(offsets, parts) @ vectors).ravel()
            own = self._head["weight"] @ pooled + self._head["bias"]
            signals.append(np.array([*own, trial.likeness, trial.fluency, *astuple(trial.match), 1], np.float32))
        return signals


class DigitCritic(Critic):
    """A critic folder in prompt format 1, whose adapter writes a rating."""

    def worth(self, trials: Sequence[Trial]) -> list[float]:
        digits = [self._model.tokens(digit)[0] for digit in "12345"]
        worth = []
        for trial in trials:
            (logits,) = self._model.first_logits([digit_critic_prompt(trial)], self._folder)
            chances = np.exp(log_softmax(logits[digits]))
            own = np.clip(np.array([chances[floor - 1 :].sum() for floor in FLOORS]) @ _WORTH, 1e-4, 1 - 1e-4)
            signals = np.array([np.log(own / (1 - own)), trial.likeness, trial.fluency, 1])
            worth.append(float(sigmoid(signals @ self._blends["weights"])))
        return worth


def sigmoid(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-log_odds))
