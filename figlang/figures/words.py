"""Words, their lemmas, and which of them are alike or opposite (from WordNet)."""

import gzip
import json
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from figlang.text.words import word_set

WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
NEGATION = re.compile(r"\b(?:not|never|no|hardly|scarcely|cannot|nor|neither)\b|n['’]t\b", re.IGNORECASE)
# Words that carry no image. Intensifiers are among them, so that "very cold" is found by "cold".
FUNCTION_WORDS = word_set(
    """a an the this that these those some any each every all both i me my you your he him his she her it its we us
    our they them their who whom whose which what am is are was were be been being has have had having do does did
    will would shall should can could may might must and or but nor so yet if as like than then of to in on at by for
    with from into onto upon about up out off not no very really quite too rather just completely utterly totally
    extremely such there when while where how it's i'm i'd i'll i've don't didn't can't won't that's"""
)
_ENDINGS = {
    "verb": [("ies", "y"), ("ied", "y"), ("s", ""), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
    "adj": [("ily", "y"), ("ly", ""), ("ly", "le"), ("ally", ""), ("er", ""), ("er", "e"), ("est", ""), ("est", "e")],
}


@cache
def _table() -> dict[str, Any]:
    return json.loads(gzip.decompress((Path(__file__).parent / "data/word_relations.json.gz").read_bytes()))


def _stem(word: str, part: str) -> str | None:
    table = _table()
    stems = [table["irregular"].get(word, "")]
    stems += [word.removesuffix(ending) + rest for ending, rest in _ENDINGS[part] if word.endswith(ending)]
    return next((stem for stem in stems if len(stem) > 1 and stem in table[part]), None)


def verb_lemma(word: str) -> str | None:
    return _stem(word, "verb") or (word if word in _table()["verb"] else None)


def is_adjective(word: str) -> bool:
    return word in _table()["adj"]


def irregular_forms(verb: str) -> list[str]:
    table = _table()
    return [form for form, base in table["irregular"].items() if base == verb] if verb in table["verb"] else []


@lru_cache(maxsize=50_000)
def lemma(word: str) -> str:
    """A form that a word's inflections share."""
    plural = word.endswith("s") and not word.endswith(("ss", "us", "is"))
    if word in _table()["adj"] and not word.endswith(("ed", "ing", "ly")):
        return word
    return verb_lemma(word) or _stem(word, "adj") or (word[:-1] if plural else word)


def lower_words(text: str) -> list[str]:
    return WORD.findall(text.lower().replace("’", "'"))


def content_words(text: str) -> list[str]:
    return [word for word in lower_words(text) if word not in FUNCTION_WORDS]


def content_lemmas(text: str) -> set[str]:
    return {lemma(word) for word in content_words(text)}


def meanings(word: str) -> set[int]:
    """The groups of near synonyms that a word belongs to."""
    table = _table()
    adjective = table["adj"].get(_stem(word, "adj") if word.endswith("ly") else word) or table["adj"].get(word)
    return set(adjective or table["verb"].get(lemma(word), ()))


def opposite_meanings(groups: set[int]) -> set[int]:
    opposites = _table()["opposites"]
    return {other for group in groups for other in opposites.get(str(group), ())} - groups
