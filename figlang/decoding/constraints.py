"""Constraints on prose: values that the decoding loop takes, and that combine."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from figlang.decoding.model import END, LanguageModel, Tokens
from figlang.engine.interface import Floats


def allow_only(tokens: Iterable[int], scores: Floats) -> None:
    allowed = np.fromiter(tokens, dtype=np.int64)
    kept = scores[allowed]
    scores.fill(-np.inf)
    scores[allowed] = kept


def has_phrase(text: str, phrase: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text, re.IGNORECASE) is not None


class NoRepeats:
    """Forbids a run of `size` tokens that was already written, here or in the earlier text."""

    def __init__(self, size: int = 3, earlier: Tokens = ()) -> None:
        self._size = size
        self._earlier = earlier

    def adjust(self, written: Tokens, scores: Floats) -> None:
        history, lead = (*self._earlier, END, *written), self._size - 1
        if len(written) >= lead:
            for place in range(len(history) - lead):
                if history[place : place + lead] == written[-lead:] and history[place + lead] != END:
                    scores[history[place + lead]] = -np.inf


class RepeatCost:
    """Makes each piece of a word less likely for every time that it was written."""

    def __init__(self, model: LanguageModel, cost: float) -> None:
        self._pieces = model.pieces
        self._cost = cost

    def adjust(self, written: Tokens, scores: Floats) -> None:
        for token in written:
            if self._pieces[token][-2:].isalpha():
                scores[token] -= self._cost


class Banned:
    """Forbids the last token of each word or phrase."""

    def __init__(self, model: LanguageModel, phrases: Iterable[str]) -> None:
        forms = {form for phrase in phrases for form in (phrase, phrase.capitalize())}
        self._phrases = [tokens for form in forms if (tokens := model.tokens(form))]

    def adjust(self, written: Tokens, scores: Floats) -> None:
        for *lead, last in self._phrases:
            if not lead or written[-len(lead) :] == tuple(lead):
                scores[last] = -np.inf


class OneOf:
    """Allows only one of these texts, and then the end, which costs nothing."""

    def __init__(self, model: LanguageModel, texts: Iterable[str]) -> None:
        self._next = _continuations(map(model.prompt, texts))

    def adjust(self, written: Tokens, scores: Floats) -> None:
        allow_only(self._next.get(written, ()), scores)
        if END in self._next.get(written, ()):
            scores[END] = 0


class OpensWith:
    """Allows only one of these texts, and then anything."""

    def __init__(self, model: LanguageModel, texts: Iterable[str]) -> None:
        self._next = _continuations(map(model.tokens, texts))

    def adjust(self, written: Tokens, scores: Floats) -> None:
        if written in self._next:
            allow_only(self._next[written], scores)


def _continuations(runs: Iterable[Tokens]) -> dict[Tokens, set[int]]:
    following: dict[Tokens, set[int]] = {}
    for tokens in runs:
        for length, token in enumerate(tokens):
            following.setdefault(tokens[:length], set()).add(token)
    return following


class Required:
    """Makes every phrase appear: a pull that grows while one is missing, then force once `patience` tokens pass."""

    PULL_PER_TOKEN = 0.25

    def __init__(self, model: LanguageModel, phrases: Sequence[str], patience: int = 24) -> None:
        self._model = model
        self._phrases = {phrase: model.tokens(phrase) for phrase in phrases}
        self._patience = patience
        self._stops = [END, *(model.tokens(f"end{mark}")[-1] for mark in ".!?")]

    def adjust(self, written: Tokens, scores: Floats) -> None:
        text = self._model.text(written)
        missing = [tokens for phrase, tokens in self._phrases.items() if not has_phrase(text, phrase)]
        if any(written[-len(tokens) :] == tokens for tokens in self._phrases.values()):
            scores[self._model.continues_word] = -np.inf
        if not missing:
            return
        begun = [tokens[n] for tokens in missing for n in range(1, len(tokens)) if written[-n:] == tokens[:n]]
        wanted = begun or [tokens[0] for tokens in missing]
        scores[[stop for stop in self._stops if stop not in wanted]] = -np.inf
        # A user's phrase outranks the other constraints.
        scores[wanted] = np.minimum(np.maximum(scores[wanted], -20) + self.PULL_PER_TOKEN * len(written), 0)
        if len(written) >= self._patience:
            allow_only(wanted, scores)
