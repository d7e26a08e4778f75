"""What a writer can ask of a text's subject and mood."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from figlang.core import limits
from figlang.core.errors import InputError, unknown_choice
from figlang.text.checks import title_problem

METHODS = ("auto", "words", "classifier", "experts", "pplm")
MOST_STRENGTH = 3
_TOPIC_WORDS = 500
MOODS: dict[str, dict[str, str]] = tomllib.loads(Path(__file__).with_name("moods.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Steering:
    """It is false if it asks for nothing. A `fixed_weight` pulls equally hard at every token."""

    topic: tuple[str, ...] = ()
    mood: str | None = None
    strength: float = 1.0
    method: str = "auto"
    fixed_weight: bool = False

    def __post_init__(self) -> None:
        if self.mood is not None and self.mood not in MOODS:
            raise unknown_choice("mood", self.mood, MOODS)
        if self.method not in METHODS:
            raise unknown_choice("method", self.method, METHODS)
        if not 0 <= self.strength <= MOST_STRENGTH:
            raise InputError(f"strength must be from 0 to {MOST_STRENGTH}, not {self.strength}.")
        if len(self.topic) > _TOPIC_WORDS:
            raise InputError(f"A topic has at most {_TOPIC_WORDS} words, not {len(self.topic):,}.")
        for word in self.topic:
            if title_problem(word) or len(word.split()) > limits.KEYWORD_WORDS:
                raise InputError(
                    f"The topic {word[:40]!r} must be 1 to {limits.KEYWORD_WORDS} English words. Part a list by commas."
                )
        if not (self.topic or self.mood) and (self.strength, self.method, self.fixed_weight) != (1, "auto", False):
            raise InputError("There is nothing to steer toward. Give a topic or a mood.")
        if self.method == "experts" and self.topic:
            raise InputError("The experts know moods only. For a topic, choose from: auto, words, classifier, pplm.")
        if self.fixed_weight and self.method in ("experts", "pplm"):
            raise InputError("A fixed weight is for the methods auto, words and classifier.")

    def __bool__(self) -> bool:
        return bool((self.topic or self.mood) and self.strength)


def mood_words(mood: str) -> list[str]:
    return [word for name, entry in MOODS.items() if mood in (name, entry["side"]) for word in entry["words"].split()]
