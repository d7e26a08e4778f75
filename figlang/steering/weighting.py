"""Weighted decoding: constraints that make some tokens likelier and forbid none.

Unless it is fixed, the weight depends on the context. It is low where the model is sure of the next token, as within
a word or a set phrase, and it fades as the text comes to show what was asked for.
"""

from collections.abc import Callable, Sequence

import numpy as np

from figlang.decoding.constraints import going_on
from figlang.decoding.model import LanguageModel, Tokens
from figlang.decoding.search import largest, log_softmax
from figlang.engine.interface import Floats

_OPEN_ENTROPY = 3.0
_FADE = 0.5
_TELLING_LETTERS = 4
_TOKENS_CLASSIFIED = 24


class ByWordList:
    def __init__(self, model: LanguageModel, lists: Sequence[Sequence[str]], weight: float, fixed: bool) -> None:
        self._weight, self._fixed = weight, fixed
        spelt = [[tokens for word in words if (tokens := model.tokens(word))] for words in lists]
        # A short first piece opens too many other words to be worth a pull.
        self._openings = [
            {first for first, *rest in runs if not rest or len(model.pieces[first]) > _TELLING_LETTERS}
            for runs in spelt
        ]
        self._runs = [run for runs, first in zip(spelt, self._openings, strict=True) for run in runs if run[0] in first]

    def adjust(self, written: Tokens, scores: Floats) -> None:
        weight = self._weight * (1 if self._fixed else _openness(scores))
        for openings in self._openings:
            used = openings.intersection(written)
            scores[list(openings - used)] += weight * (1 if self._fixed else _FADE ** len(used))
        scores[going_on(written, self._runs)] += self._weight


class ByClassifier:
    """`judge` scores texts, up to 1. It reads what was written with each of the likeliest next tokens."""

    def __init__(self, model: LanguageModel, judge: Callable[[list[str]], Floats], weight: float, fixed: bool) -> None:
        self._model, self._judge = model, judge
        self._weight, self._fixed = weight, fixed

    def adjust(self, written: Tokens, scores: Floats) -> None:
        tokens = largest(scores, _TOKENS_CLASSIFIED)
        if len(tokens) > 1:
            judged = self._judge([self._model.text((*written, token)) for token in tokens.tolist()])
            context = 1 if self._fixed else _openness(scores) * (1 - _FADE * max(float(np.median(judged)), 0))
            scores[tokens] += self._weight * context * (judged - judged.min())


def _openness(scores: Floats) -> float:
    """From 0, where only one token will do, to 1."""
    allowed = scores[np.isfinite(scores)]
    logs = log_softmax(allowed) if len(allowed) else allowed
    return min(float(-(np.exp(logs) * logs).sum()) / _OPEN_ENTROPY, 1)
