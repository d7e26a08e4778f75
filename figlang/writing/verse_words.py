"""The words that a poem may use, drawn from a body of text."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np

from figlang.decoding.metered import MeteredWords, Slot
from figlang.decoding.model import LanguageModel
from figlang.engine.encoders import Embedder
from figlang.engine.interface import Floats
from figlang.figures.retrieval import cached_vectors
from figlang.figures.words import FUNCTION_WORDS, WORD, lemma, lower_words
from figlang.prosody.meter import advance
from figlang.safety.words import is_blocked_word

_METERS_KEPT = 12
_NEIGHBOURS, _ALIKE = 80, 14
_SENTENCE_END = re.compile(r"""[.!?]["”’']?\s*$""")


def slots(phrase: str, meter: str, trusted: bool = False) -> Iterator[Slot]:
    """Every place in a line where the phrase scans."""
    words = WORD.findall(phrase)
    for start in range(len(meter) if words else 0):
        end: int | None = start
        for word in words:
            end = None if end is None else advance(word, end, meter, trusted=trusted)
        if end is not None:
            yield Slot(phrase, start, end)


def closing_slot(phrase: str, meter: str, trusted: bool = False) -> Slot | None:
    return next((slot for slot in slots(phrase, meter, trusted) if slot.end == len(meter)), None)


def last_word(text: str) -> str:
    return ["", *lower_words(text)][-1]


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text))


class VerseWords:
    def __init__(self, model: LanguageModel, embedder: Embedder, texts: Sequence[str]) -> None:
        self._embedder = embedder
        self.known_lines = {tuple(lower_words(text)) for text in texts}
        spellings = {word for text in texts for word in WORD.findall(text)}
        words = sorted(word for word in spellings if word.islower() or word.split("'")[0] == "I")
        self.words = [word for word in words if not is_blocked_word(word)]
        self.metered = lru_cache(_METERS_KEPT)(lambda meter: MeteredWords(model, self.words, meter))

    @cached_property
    def _vectors(self) -> Floats:
        return cached_vectors(self._embedder, self.words)

    def alike(self, word: str, start: int, end: int, meter: str) -> list[str]:
        """The full words nearest in meaning that would fill the same syllables."""
        nearness = self._vectors @ self._embedder.embed([word.lower()])[0]
        near = (self.words[row] for row in np.argsort(-nearness)[:_NEIGHBOURS])
        others = (other for other in near if other not in FUNCTION_WORDS and lemma(other) != lemma(word.lower()))
        return [other for other in others if advance(other, start, meter) == end][:_ALIKE]
