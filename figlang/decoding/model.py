"""The base model as the layers above see it: an engine and its vocabulary."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from figlang.engine.interface import Engine, Floats

# T5's fixed ids.
START, END = 0, 1
WORD_START = "▁"
Tokens = tuple[int, ...]


class LanguageModel:
    def __init__(self, engine: Engine, tokenizer: Tokenizer) -> None:
        self.engine = engine
        self._tokenizer = tokenizer
        self._matching: dict[str, NDArray[np.bool_]] = {}

    def on(self, engine: Engine) -> "LanguageModel":
        """The same vocabulary on another engine."""
        return LanguageModel(engine, self._tokenizer)

    def tokens(self, text: str) -> Tokens:
        return tuple(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def prompt(self, text: str) -> Tokens:
        return (*self.tokens(text), END)

    def text(self, tokens: Sequence[int]) -> str:
        return self._tokenizer.decode(list(tokens)).strip()

    @cached_property
    def pieces(self) -> list[str]:
        return [str(self._tokenizer.id_to_token(token)) for token in range(self._tokenizer.get_vocab_size())]

    @cached_property
    def writable(self) -> NDArray[np.bool_]:
        """Which tokens may be written: the end, and plain English text."""
        allowed = np.array([piece.lstrip(WORD_START).isascii() and "<" not in piece for piece in self.pieces])
        allowed[END] = True
        return allowed

    @cached_property
    def continues_word(self) -> NDArray[np.bool_]:
        return np.array([piece[0].isalnum() for piece in self.pieces])

    def matching(self, pattern: str) -> NDArray[np.bool_]:
        """Which tokens' pieces hold the pattern."""
        if pattern not in self._matching:
            self._matching[pattern] = np.array([bool(found) for found in map(re.compile(pattern).search, self.pieces)])
        return self._matching[pattern]

    def first_logits(self, prompts: Sequence[str], adapter: Path | None) -> Floats:
        state = self.engine.encode([self.prompt(prompt) for prompt in prompts], [adapter] * len(prompts))
        return self.engine.step(state, np.full(len(prompts), START, dtype=np.int64))

    def features(self, texts: Sequence[str], adapter: Path | None = None) -> list[tuple[Floats, NDArray[np.int64]]]:
        """For each text, the encoder's vector and the character offsets of each token."""
        encodings = [self._tokenizer.encode(text, add_special_tokens=False) for text in texts]
        vectors = self.engine.features([(*encoding.ids, END) for encoding in encodings], adapter)
        return [(rows[:-1], np.array(encoding.offsets)) for rows, encoding in zip(vectors, encodings, strict=True)]
