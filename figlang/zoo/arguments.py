"""Checks and conversions of the arguments that the verbs share."""

import secrets
from collections.abc import Sequence
from typing import Any

from figlang.core.decoding import Decoding
from figlang.core.errors import InputError
from figlang.steering.value import Steering

Words = str | Sequence[str]


def refuse(problem: str | None) -> None:
    if problem:
        raise InputError(problem)


def decoding_of(choice: Decoding | str) -> Decoding:
    return Decoding(choice) if isinstance(choice, str) else choice


def steering_of(topic: Words, mood: str | None, *settings: Any) -> Steering:
    return Steering(tuple(word_list(topic)), mood and mood.strip().lower(), *settings)


def seed_of(seed: int | None) -> int:
    return secrets.randbits(32) if seed is None else seed


def word_list(words: Words) -> list[str]:
    given = words.split(",") if isinstance(words, str) else words
    return list(dict.fromkeys(word.strip() for word in given if word.strip()))
