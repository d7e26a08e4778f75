"""Constraints on prose: values that the decoding loop takes, and that combine."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from figlang.decoding.model import END, WORD_START, LanguageModel, Tokens
from figlang.engine.interface import Floats

_ENDED = re.compile(r'(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)[.!?]"?$')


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


class OneSentence:
    """Opens with a capital, holds none of the `marks`, and ends at its first stop outside quotes."""

    def __init__(self, model: LanguageModel, marks: str) -> None:
        self._model = model
        self._holds_mark = model.matching(f"[{re.escape(marks)}]")
        self._opens = model.matching(f'^{WORD_START}(?:[A-Z"]|$)')

    def adjust(self, written: Tokens, scores: Floats) -> None:
        text = self._model.text(written)
        scores[self._holds_mark if written else ~self._opens] = -np.inf
        if written and not text:
            scores[~self._model.matching("^[A-Z]")] = -np.inf
        if _ENDED.search(text) and text.count('"') % 2 == 0:
            scores.fill(-np.inf)
            scores[END] = 0
        else:
            scores[END] = -np.inf


class FinishesSentence:
    """Goes on from `begun` with a new word, for `least` tokens or more. From twice that, a stop grows likelier."""

    def __init__(self, model: LanguageModel, begun: str, least: int) -> None:
        self._model, self._least = model, least
        self._stops = model.matching("[.!?]")
        self._unfit = model.matching(f"[^A-Za-z0-9,.!?;:'{WORD_START}-]|[.]{{2}}")
        follows = "^,$|" * begun[-1:].isalnum()
        self._opens = model.matching(f"{follows}^{WORD_START}(?:[A-Z{'a-z0-9' * bool(begun)}]|$)")

    def adjust(self, written: Tokens, scores: Floats) -> None:
        if _ENDED.search(self._model.text(written)):
            scores.fill(-np.inf)
            scores[END] = 0
            return
        scores[self._unfit if written else ~self._opens] = -np.inf
        if written and self._model.pieces[written[-1]] == WORD_START:
            scores[~self._model.continues_word] = -np.inf
        scores[self._stops] += -np.inf if len(written) < self._least else max(len(written) - 2 * self._least, 0) / 2


class Phrase:
    """Words that belong inside a sentence: exactly `words` of them, if that is given."""

    def __init__(self, model: LanguageModel, words: int | None, may_be_empty: bool) -> None:
        self._model = model
        self._words = words
        self._may_be_empty = may_be_empty
        self._starts_word = model.matching(f"^{WORD_START}")
        self._unfit = model.matching(f"[^A-Za-z0-9,'{WORD_START}-]|^{WORD_START}[,'-]").copy()
        self._unfit[END] = False

    def adjust(self, written: Tokens, scores: Floats) -> None:
        scores[self._unfit] = -np.inf
        begun, last = int(self._starts_word[list(written)].sum()), self._model.pieces[written[-1]] if written else ""
        if last == WORD_START:
            scores[~self._model.continues_word] = -np.inf
        if not written:
            scores[~self._starts_word & (np.arange(len(scores)) != END)] = -np.inf
        if begun == self._words:
            scores[self._starts_word | self._model.matching(",")] = -np.inf
        is_whole = last[-1:].isalnum() if written else self._may_be_empty
        if not is_whole or begun < (self._words or 0):
            scores[END] = -np.inf


class Required:
    """Makes every phrase appear: a pull that grows while one is missing, then force once `patience` tokens pass.

    A phrase may be given as the forms that it can take, of which any one will do.
    """

    def __init__(
        self, model: LanguageModel, phrases: Sequence[str | Sequence[str]], patience: int = 24, pull: float = 0.25
    ) -> None:
        self._model = model
        groups = ([phrase] if isinstance(phrase, str) else phrase for phrase in phrases)
        self._phrases = [{form: model.tokens(form) for form in forms} for forms in groups]
        self._patience = patience
        self._pull = pull
        self._stops = [END, *(model.tokens(f"end{mark}")[-1] for mark in ".!?")]

    def adjust(self, written: Tokens, scores: Floats) -> None:
        if not self._phrases:
            return
        text = self._model.text(written)
        every = [tokens for forms in self._phrases for tokens in forms.values()]
        if any(written[-len(tokens) :] == tokens for tokens in every):
            longer = going_on(written, every)
            kept = scores[longer]
            scores[self._model.continues_word] = -np.inf
            scores[longer] = kept
        missing = [forms for forms in self._phrases if not any(has_phrase(text, form) for form in forms)]
        if not missing:
            return
        runs = [tokens for forms in missing for tokens in forms.values()]
        wanted = going_on(written, runs) or [tokens[0] for tokens in runs]
        scores[[stop for stop in self._stops if stop not in wanted]] = -np.inf
        # A user's phrase outranks the other constraints.
        scores[wanted] = np.minimum(np.maximum(scores[wanted], -20) + self._pull * len(written), 0)
        if len(written) >= self._patience:
            allow_only(wanted, scores)


def going_on(written: Tokens, runs: Iterable[Tokens]) -> list[int]:
    """The next token of each run that has been begun."""
    return [tokens[n] for tokens in runs for n in range(1, len(tokens)) if written[-n:] == tokens[:n]]
