"""Swapping the genders of a text, so that a model can be shown one and the writer given the other."""

import re
import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from figlang.text.words import is_function_word, word_set

PRONOUNS = word_set("he him his himself she her hers herself")
LETTERS = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f])*")
_NEXT_WORD = re.compile(r"\s+([\w'’\0-]+)")
_LAST_WORD = re.compile(r"(\w+)\s+$")
# After these "her" is an object even where a noun follows: "gave her flowers", "made her laugh".
_TAKES_OBJECT = word_set("give gave gives giving let lets make made makes making wish wished bring call called calls")
_ENDS_OBJECT = word_set(
    "away back home outside inside today tomorrow yesterday around across along behind near anyway goodbye alone"
)
_AFTER_POSSESSIVE = word_set("very only own many every most one")


@cache
def people() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "people.toml").read_text(encoding="utf-8"))


@cache
def gender_words(name: str) -> frozenset[str]:
    return word_set(people()["gender"][name])


@cache
def name_is_feminine() -> dict[str, bool]:
    return {name: gender == "feminine" for gender, names in people()["names"].items() for name in names.split()}


@cache
def word_is_feminine() -> dict[str, bool]:
    pairs = [pair.split(":") for pair in gender_words("pairs")]
    return {word: bool(side) for pair in pairs for side, word in enumerate(pair)} | {"ms": True, "miss": True}


@cache
def opposites() -> dict[str, str]:
    """Words in lower case, and names as they are written."""
    pairs = [tuple(pair.split(":")) for pair in gender_words("pairs")]
    pairs += zip(*(names.split() for names in people()["names"].values()), strict=True)
    one_way = [pair.split(":") for pair in gender_words("one_way")]
    return {word: other for pair in (*pairs, *(pair[::-1] for pair in pairs), *one_way) for word, other in [pair]}


def opposite(found: re.Match[str]) -> str:
    """The other gender's word for this one, or the word itself."""
    word, lower = found[0], found[0].lower()
    before, after = found.string[max(found.start() - 30, 0) : found.start()], found.string[found.end() :][:30]
    if word in name_is_feminine():
        return opposites()[word]
    if lower == "her":
        return cased("his" if _owns(before, after) else "him", word)
    if lower == "his" and not _NEXT_WORD.match(after):
        return cased("hers", word)
    if lower not in opposites() or after.startswith("-") or before.endswith("-"):
        return word
    near = f"{before}{word}{after}".lower().replace("’", "'")
    is_fixed = any(lower in LETTERS.findall(phrase) and phrase in near for phrase in people()["gender"]["fixed"])
    return word if is_fixed else cased(opposites()[lower], word)


def swapped(text: str, only: Callable[[re.Match[str]], bool] = bool) -> str:
    """The text with "he" for "she", "wife" for "husband" and so on, and the reverse."""
    text = LETTERS.sub(lambda found: opposite(found) if only(found) else found[0], text)
    return re.sub(r"\b([Aa])n?(?= (?:uncle|aunt)\b)", r"\1n", text)


def has_bodily_word(text: str) -> bool:
    return not gender_words("bodily").isdisjoint(LETTERS.findall(text.lower()))


def cased(word: str, model: str) -> str:
    if model.isupper() and len(model) > 1:
        return word.upper()
    return word[:1].upper() + word[1:] if model[:1].isupper() else word


def _owns(before: str, after: str) -> bool:
    """Whether a "her" between these is possessive."""
    following, last = _NEXT_WORD.match(after), _LAST_WORD.search(before)
    word = following[1].lower() if following else ""
    if word in _AFTER_POSSESSIVE or word in word_is_feminine().keys() - PRONOUNS:
        return True
    is_noun = word and not is_function_word(word) and word not in _ENDS_OBJECT and not word.endswith("ly")
    takes_object = last and last[1].lower() in _TAKES_OBJECT and word not in ("way", "bed", "name", "living")
    return bool(is_noun or word == "family") and not takes_object
