"""A small head on the base encoder that scores where in a sentence a figure could go, or nowhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from figlang.core.edit import Span
from figlang.decoding.model import LanguageModel
from figlang.decoding.search import log_softmax
from figlang.decoding.spelling import Spelling
from figlang.engine.checkpoint import Checkpoint
from figlang.engine.interface import Floats
from figlang.figures.spans import Place, whole_sentence, word_spans

LOCATOR_FILE = "locator.safetensors"
LONGEST_SPAN = 8
NOWHERE, ALREADY, SOMEWHERE = range(3)


@dataclass(frozen=True)
class Reading:
    """A sentence's words and a vector for each, which all locators share."""

    text: str
    words: list[Span]
    vectors: Floats


def read(model: LanguageModel, texts: Sequence[str]) -> list[Reading]:
    spans = [word_spans(text) for text in texts]
    hidden = [_hide(text, words) for text, words in zip(texts, spans, strict=True)]
    features = model.features([text for text, _ in hidden])
    readings = []
    for text, words, (_, places), (vectors, offsets) in zip(texts, spans, hidden, features, strict=True):
        pooled = pooling(offsets, places) @ vectors
        readings.append(Reading(text, words, unit(pooled) * np.float32(pooled.shape[1] ** 0.5)))
    return readings


def _hide(text: str, words: list[Span]) -> tuple[str, list[Span]]:
    """The sentence as the model can read it, and where each word then stands."""
    spelling, hidden, places, done = Spelling(text), "", [], 0
    for start, end in words:
        hidden += spelling.hide(f"x{text[done:start]}x")[1:-1]
        word = spelling.hide(text[start:end]) or "it"
        places.append((len(hidden), len(hidden) + len(word)))
        hidden, done = hidden + word, end
    return hidden + spelling.hide(text[done:]), places


def pooling(offsets: np.ndarray, spans: Sequence[Span]) -> Floats:
    """Spans by tokens: the weights that average each span's tokens, or all tokens if it has none."""
    starts, ends = np.array(spans).T[:, :, None]
    inside = (offsets[:, 0] < ends) & (offsets[:, 1] > starts)
    inside |= ~inside.any(axis=1, keepdims=True)
    return (inside / inside.sum(axis=1, keepdims=True)).astype(np.float32)


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def word_ranges(count: int) -> np.ndarray:
    return np.array(
        [(first, last) for first in range(count) for last in range(first, min(first + LONGEST_SPAN, count))]
    )


def locator_logits(weights: Any, vectors: Any, ranges: Any, averaging: Any) -> tuple[Any, Any]:
    """Logits for each range of words, and for NOWHERE, ALREADY and SOMEWHERE, from NumPy arrays or torch tensors."""
    hidden = (
        (vectors @ weights["first"])[..., ranges[:, 0], :]
        + (vectors @ weights["last"])[..., ranges[:, 1], :]
        + averaging @ (vectors @ weights["inside"])
        + weights["length"][ranges[:, 1] - ranges[:, 0]]
    )
    sentence = (vectors @ weights["sentence"] + weights["sentence_bias"]).clip(min=0).mean(-2)
    return hidden.clip(min=0) @ weights["span_out"], sentence @ weights["sentence_out"] + weights["out_bias"]


def averaging_matrix(ranges: np.ndarray, count: int) -> Floats:
    inside = (np.arange(count) >= ranges[:, :1]) & (np.arange(count) <= ranges[:, 1:])
    return (inside / inside.sum(axis=1, keepdims=True)).astype(np.float32)


@dataclass(frozen=True)
class Location:
    """`places` come best first, with chances that add up to 1; `helps` is the chance that any place is right."""

    places: list[tuple[Place, float]]
    helps: float
    already: float


class Locates(Protocol):
    def locate(self, reading: Reading) -> Location: ...


class Locator:
    def __init__(self, folder: Path, takes_all: bool) -> None:
        stored = Checkpoint(folder, LOCATOR_FILE)
        self._weights = {name: stored[name] for name in stored.files}
        self._takes_all = takes_all

    def locate(self, reading: Reading) -> Location:
        text, words = reading.text, reading.words
        ranges = word_ranges(len(words))
        spans, sentence = locator_logits(self._weights, reading.vectors, ranges, averaging_matrix(ranges, len(words)))
        verdict = np.exp(log_softmax(sentence))
        if self._takes_all:
            places = [(whole_sentence(text), 1.0)]
        else:
            chances = np.exp(log_softmax(spans))
            places = [
                (Place(text, words[ranges[index, 0]][0], words[ranges[index, 1]][1]), float(chances[index]))
                for index in np.argsort(-chances)
            ]
        return Location(places, float(verdict[SOMEWHERE]), float(verdict[ALREADY]))
