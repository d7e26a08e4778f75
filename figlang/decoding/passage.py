"""Several sentences from one prompt, each under constraints of its own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from figlang.decoding.constraints import allow_only
from figlang.decoding.model import END, WORD_START, LanguageModel, Tokens
from figlang.decoding.search import Constraint
from figlang.engine.interface import Floats

_ENDED = re.compile(r'(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)[.!?]"?$')


@dataclass(frozen=True)
class Part:
    """A sentence, which opens with its mark. Its constraints see it alone, and take END for its end."""

    mark: str
    constraints: Sequence[Constraint]
    most_tokens: int
    is_given: bool = False


class Passage:
    """Exactly these parts, in order. Whichever mark the model would write next, it writes the one that is due."""

    def __init__(self, model: LanguageModel, marks: Sequence[str], parts: Sequence[Part]) -> None:
        self._model = model
        self._parts = parts
        self._split = re.compile(f"[{re.escape(''.join(marks))}]")
        self._marks = [model.tokens(mark)[0] for mark in marks]
        self._due = [*(model.tokens(part.mark)[0] for part in parts), END]
        self._holds_mark = model.matching(self._split.pattern)

    @property
    def most_tokens(self) -> int:
        return sum(part.most_tokens + 2 for part in self._parts)

    def sentences(self, text: str) -> list[str]:
        return [sentence.strip() for sentence in self._split.split(text)[1:]]

    def adjust(self, written: Tokens, scores: Floats) -> None:
        starts = [place for place, token in enumerate(written) if token in self._marks]
        if not starts:
            allow_only(self._due[:1], scores)
            return
        part, sentence = self._parts[len(starts) - 1], written[starts[-1] + 1 :]
        text = self._model.text(sentence)
        has_ended = bool(_ENDED.search(text)) and text.count('"') % 2 == 0
        scores[END] = (
            max(np.logaddexp.reduce(scores[[END, *self._marks]]), -30) if has_ended or part.is_given else -np.inf
        )
        scores[self._holds_mark] = -np.inf
        if not sentence:
            scores[~self._model.matching(f"^{WORD_START}")] = -np.inf
        for constraint in part.constraints:
            constraint.adjust(sentence, scores)
        if (has_ended and not part.is_given) or len(sentence) >= part.most_tokens:
            allow_only([END], scores)
        ending, scores[END] = scores[END], -np.inf
        scores[self._due[len(starts)]] = ending
