"""A Steering joined to the models: a constraint for decoding, a nearness for retrieval, and a score for ranking."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from figlang.decoding.model import WORD_START, LanguageModel
from figlang.decoding.search import Constraint
from figlang.decoding.spelling import plain
from figlang.engine.encoders import Embedder
from figlang.engine.interface import Floats
from figlang.safety.words import is_blocked_word
from figlang.steering.value import MOODS, Steering, mood_words
from figlang.steering.weighting import ByClassifier, ByWordList
from figlang.text.words import is_common_word, is_function_word

_NEIGHBOURS = 60
_WORDS_NAMED = 3
_LEAN = 0.8
# The cosines at which a text is plainly on a topic, and plainly in a mood.
_ON_TOPIC, _IN_MOOD = 0.3, 0.2
# With `auto`, the prompt or retrieval does part of the work.
_WEIGHTS = {"auto": 2.0, "words": 6.0, "classifier": 12.0}


class Steerer:
    """`embed_once` embeds a long list of texts and keeps the result."""

    def __init__(self, model: LanguageModel, embedder: Embedder, embed_once: Callable[[list[str]], Floats]) -> None:
        self.model, self.embedder = model, embedder
        self._embed_once = embed_once
        self.aim = lru_cache(maxsize=8)(lambda steering: Aim(self, steering) if steering else None)

    @cached_property
    def words(self) -> dict[str, int]:
        """The English content words that are one token each, with their tokens."""
        tokens = np.flatnonzero(self.model.matching(f"^{WORD_START}[a-z]{{3,}}$")).tolist()
        found = {self.model.pieces[token][1:]: token for token in tokens}
        return {
            word: token
            for word, token in found.items()
            if is_common_word(word) and not is_function_word(word) and not is_blocked_word(word)
        }

    @cached_property
    def vectors(self) -> Floats:
        return self._embed_once(list(self.words))


class Aim:
    """A topic and a mood are each a linear classifier on sentence embeddings, made from their words."""

    def __init__(self, steerer: Steerer, steering: Steering) -> None:
        self.steering, self.strength = steering, steering.strength
        self._steerer, self._model, self._embed = steerer, steerer.model, steerer.embedder.embed
        self._heads: dict[str, Floats] = {}
        if steering.topic:
            self._heads["topic"] = _head(self._embed(steering.topic), steerer.vectors) / _ON_TOPIC
        if steering.mood:
            own, other = (self._embed(mood_words(name)) for name in (steering.mood, MOODS[steering.mood]["opposite"]))
            self._heads["mood"] = _head(own, other) / _IN_MOOD

    @property
    def subject(self) -> Sequence[str]:
        """The topic in short. A long list is summed up in a word, or the model would recite it."""
        return self.steering.topic if len(self.steering.topic) <= _WORDS_NAMED else self._neighbours[:1]

    def described(self, noun: str) -> str:
        """Such as "sad story about sailing"."""
        told = MOODS[self.steering.mood]["told"] if self.steering.mood else ""
        return plain(f"{told} {noun} {'about' * bool(self.subject)} {', '.join(self.subject)}")

    def nearness(self, vectors: Floats) -> Floats:
        """For each embedding, about 0 if it is neutral and 1 at most. It costs nothing, so retrieval can use it."""
        return np.mean([np.tanh(vectors @ head) for head in self._heads.values()], axis=0)

    def leaning(self, subject: Floats) -> Floats:
        """A unit vector to retrieve by, turned toward the aim."""
        turned = subject + _LEAN * self.strength * sum(head / np.linalg.norm(head) for head in self._heads.values())
        return turned / np.linalg.norm(turned)

    def scores(self, texts: Sequence[str]) -> Floats:
        """From 0 to 1. Embeddings are poor judges of mood, so the base model is asked about that."""
        parts = []
        if "topic" in self._heads:
            parts.append(np.tanh(self._embed(texts) @ self._heads["topic"]).clip(min=0))
        if mood := self.steering.mood:
            parts.append(self._mood_chances(texts, mood))
        return np.mean(parts, axis=0)

    def _mood_chances(self, texts: Sequence[str], mood: str) -> Floats:
        if not texts:
            return np.zeros(0, np.float32)
        options = (mood, MOODS[mood]["opposite"], "neutral")
        question = f"Is this {', '.join(sorted(options[:2]))} or neutral?"
        logits = self._model.first_logits([f"{plain(text)} {question}" for text in texts], None)
        odds = np.exp(logits[:, [self._model.tokens(word)[0] for word in options]] - logits.max(axis=1, keepdims=True))
        return odds[:, 0] / odds.sum(axis=1)

    @cached_property
    def word_lists(self) -> list[list[str]]:
        """The topic's words with their nearest neighbours, and the mood's words."""
        lists = [mood_words(self.steering.mood)] if self.steering.mood else []
        if "topic" in self._heads:
            lists.append([*map(plain, self.steering.topic), *self._neighbours])
        return lists

    def hint(self, number: int) -> list[str]:
        """Keywords to offer the writer of a line: one from each list, and others for each line."""
        return [words[number % len(words)] for words in self.word_lists]

    @cached_property
    def _neighbours(self) -> list[str]:
        known, nearness = list(self._steerer.words), self._steerer.vectors @ self._heads["topic"]
        return [known[number] for number in np.argsort(-nearness, kind="stable")[:_NEIGHBOURS]]

    @cached_property
    def constraint(self) -> Constraint:
        """Weighted decoding."""
        model, fixed = self._model, self.steering.fixed_weight
        weight = _WEIGHTS[self.steering.method] * self.strength
        if self.steering.method == "classifier":
            return ByClassifier(model, lambda texts: self.nearness(self._embed(texts)), weight, fixed)
        return ByWordList(model, self.word_lists, weight, fixed)

    def token_chances(self) -> Floats:
        """For the topic and for the mood, each token's chance of showing it: by word list, and by classifier."""
        words = self._steerer.words
        chances = np.zeros((len(self._heads), len(self._model.pieces)), np.float32)
        if "topic" in self._heads:
            chances[0, [words[word] for word in map(str.lower, self.word_lists[-1]) if word in words]] = 1
        if "mood" in self._heads:
            chances[-1, list(words.values())] = 1 / (1 + np.exp(8 * (1 - self._steerer.vectors @ self._heads["mood"])))
        return chances


def _head(own: Floats, others: Floats) -> Floats:
    direction = own.mean(axis=0) - others.mean(axis=0)
    return direction / np.linalg.norm(direction)
