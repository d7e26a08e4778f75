"""Finding the examples nearest to a place in a sentence."""

import hashlib
import io
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from figlang.adapters.manifest import Retrieval
from figlang.adapters.rows import Example, Match
from figlang.core.files import write_atomically
from figlang.core.paths import cache_folder
from figlang.engine.encoders import Embedder
from figlang.engine.interface import Floats
from figlang.figures.locator import pooling, unit
from figlang.figures.spans import Place
from figlang.figures.words import NEGATION, content_lemmas, content_words, meanings, opposite_meanings

_INDEX_VERSION = 1
_SLOW_TO_INDEX_BYTES = 100_000
_GRADE_WEIGHT = 0.035
_SYNONYM_CREDIT = 0.5
_OPPOSITE_PENALTY = 0.5


def embed_places(embedder: Embedder, places: Sequence[Place]) -> dict[str, Floats]:
    """Each place as its words alone, as their sense in the sentence, and as the whole sentence."""
    texts = list(dict.fromkeys(place.text for place in places))
    sentence: dict[str, Floats] = {}
    sense: dict[Place, Floats] = {}
    wanted = defaultdict(list)
    for place in places:
        wanted[place.text].append(place)
    for first in range(0, len(texts), 256):
        chunk = texts[first : first + 256]
        for text, (vectors, offsets) in zip(chunk, embedder.tokens(chunk), strict=True):
            sentence[text] = vectors.mean(axis=0)
            pooled = pooling(offsets, [(place.start, place.end) for place in wanted[text]]) @ vectors
            sense |= dict(zip(wanted[text], pooled, strict=True))
    return {
        "span": embedder.embed([" ".join(content_words(place.span)) or place.span for place in places]),
        "sense": unit(np.stack([sense[place] for place in places])),
        "sentence": unit(np.stack([sentence[place.text] for place in places])),
    }


def vectors_of(vectors: dict[str, Floats], number: int) -> dict[str, Floats]:
    return {part: rows[number] for part, rows in vectors.items()}


def embed_examples(embedder: Embedder, examples: Sequence[Example]) -> dict[str, Floats]:
    vectors = embed_places(embedder, [Place(example.text, *example.place) for example in examples])
    key = embedder.embed([example.key for example in examples])
    idea = embedder.embed([example.idea for example in examples])
    return {
        "span": unit(vectors["span"] + 0.7 * key),
        "sense": vectors["sense"],
        "sentence": unit(vectors["sentence"] + 0.5 * key + 0.3 * idea),
        "key": key,
        "idea": idea,
    }


def cached_embeddings(embedder: Embedder, examples: Sequence[Example], file: Path) -> dict[str, Floats]:
    return _cached(file.read_bytes(), lambda: embed_examples(embedder, examples))


def cached_vectors(embedder: Embedder, texts: Sequence[str]) -> Floats:
    return _cached("\n".join(texts).encode(), lambda: {"texts": embedder.embed(texts)})["texts"]


def _cached(source: bytes, embed: Callable[[], dict[str, Floats]]) -> dict[str, Floats]:
    path = cache_folder() / "examples" / f"{hashlib.sha256(source).hexdigest()[:24]}-{_INDEX_VERSION}.npz"
    # One that is absent or damaged is made again.
    with suppress(OSError, EOFError, ValueError, BadZipFile), path.open("rb") as file, np.load(file) as stored:
        return dict(stored)
    if len(source) > _SLOW_TO_INDEX_BYTES:
        print("Indexing a set of examples for this machine, once.", file=sys.stderr)
    vectors, stream = embed(), io.BytesIO()
    np.savez(stream, allow_pickle=False, **vectors)
    write_atomically(path, stream.getvalue())
    return vectors


class ExampleIndex:
    def __init__(self, examples: Sequence[Example], vectors: dict[str, Floats], weights: Retrieval) -> None:
        self.examples = examples
        self.vectors = vectors
        self._weights = weights
        self._by_lemma: dict[str, list[int]] = defaultdict(list)
        self._by_meaning: dict[int, list[int]] = defaultdict(list)
        self._negated = np.array([bool(NEGATION.search(example.span)) for example in examples])
        self._frames = np.array([Place(example.text, *example.place).frame for example in examples])
        self._grades = np.array([(example.grade or 3) - 3 for example in examples], np.float32)
        self._sizes = np.ones(len(examples), dtype=np.float32)
        for number, example in enumerate(examples if weights.words else ()):
            self._sizes[number] = max(len(content_lemmas(example.span)), 1)
            for word in content_lemmas(f"{example.span} {example.key}"):
                self._by_lemma[word].append(number)
            for group in _meanings(example.span):
                self._by_meaning[group].append(number)

    def likeness(self, places: Sequence[Place], vectors: dict[str, Floats]) -> Floats:
        """How near each example is to each place, up to about 1."""
        weights = self._weights
        scores: Any = sum(
            getattr(weights, part) * (vectors[part] @ self.vectors[part].T) for part in ("span", "sense", "sentence")
        )
        scores += _GRADE_WEIGHT * self._grades
        if weights.words:
            scores += np.stack([self._word_likeness(place) for place in places])
        if weights.frame:
            scores -= weights.frame * np.stack([(self._frames != place.frame).sum(axis=1) for place in places])
        return scores

    def match(self, place: Place, vectors: dict[str, Floats], number: int) -> Match:
        """`vectors` are the place's own."""
        example = self.examples[number]
        return Match(
            grade=(example.grade or 3) - 3,
            sense=float(vectors["sense"] @ self.vectors["sense"][number]),
            sentence=float(vectors["sentence"] @ self.vectors["sentence"][number]),
            key=float(vectors["sentence"] @ self.vectors["key"][number]),
            same_words=content_lemmas(example.span) == content_lemmas(place.span),
            same_frame=tuple(self._frames[number]) == place.frame,
        )

    def _word_likeness(self, place: Place) -> Floats:
        """Embeddings put "hot" beside "cold" and "not heavy" beside "heavy", so words are also compared as words."""
        lemmas, groups = content_lemmas(place.span), _meanings(place.span)
        shared = np.zeros(len(self.examples), dtype=np.float32)
        for word in lemmas:
            shared[self._by_lemma.get(word, [])] += 1
        same = np.minimum(shared / np.maximum(self._sizes, len(lemmas)), 1)
        alike = np.maximum(same, _SYNONYM_CREDIT * self._having(groups))
        opposite = self._having(opposite_meanings(groups)) * (alike == 0)
        flipped = self._negated != bool(NEGATION.search(place.span))
        agrees, contradicts = np.where(flipped, opposite, alike), np.where(flipped, alike > 0, opposite)
        return (self._weights.words * agrees - _OPPOSITE_PENALTY * contradicts).astype(np.float32)

    def _having(self, groups: set[int]) -> Floats:
        found = np.zeros(len(self.examples), dtype=np.float32)
        found[[number for group in groups for number in self._by_meaning.get(group, ())]] = 1
        return found

    def nearest(self, likeness: Floats, count: int, same_above: float = 0.8) -> list[int]:
        """The best examples with distinct ideas. Minus infinity rules one out."""
        chosen: list[int] = []
        ideas = self.vectors["idea"]
        for number in np.argsort(-likeness, kind="stable"):
            if len(chosen) == count or not np.isfinite(likeness[number]):
                break
            if not chosen or (ideas[chosen] @ ideas[number]).max() < same_above:
                chosen.append(int(number))
        return chosen


def _meanings(span: str) -> set[int]:
    """Only a short span has a meaning that one word can stand for."""
    words = content_words(span)
    return meanings(words[-1]) if 0 < len(words) <= 2 else set()
