"""Where a text shows someone's group, by a label or by a name. It reads word order alone, with no parser."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from figlang.safety.genders import LETTERS, cased, name_is_feminine, people, word_is_feminine
from figlang.safety.words import listed
from figlang.text.words import dictionary_lemma, is_common_word, is_function_word

_TITLED = re.compile(r"\b(Mr|Mrs|Ms|Miss)\.?\s+[A-Z][^\W\d_]+(?:-[A-Z][^\W\d_]+)?")
_SURNAME = re.compile(r" ([A-Z][^\W\d_]+(?:-[A-Z][^\W\d_]+)?)")
_NOT_A_PERSON = re.compile(r"\b(?:the|an?|saint|st\.?|san|santa|lake|mount|port|fort|hurricane)\s$", re.IGNORECASE)
_NEXT_WORD = re.compile(r"\s+([^\W\d_]+)")
_PREDICATE = re.compile(r"(?:\b(?:am|is|are|was|were|being|be)|['’](?:m|s|re))\s+$", re.IGNORECASE)
_DETERMINER = re.compile(r"\b(?:an?|the|one|this|that|every|another|my|our)\s+$", re.IGNORECASE)
_PLACE_OR_TIME = re.compile(r"\b(?:the|an?|in|to|at|on|from|of|last|next|every)\s+$", re.IGNORECASE)
_LOOK_BACK = 12


@dataclass(frozen=True)
class Mask:
    """A span, and what a model is shown in its place. A `predicate` is a label that is said of someone outright."""

    start: int
    end: int
    shown: str
    kind: Literal["label", "predicate", "name", "grammar"] = "label"


@dataclass(frozen=True)
class Name:
    """`called` is the name without its surname, unless it has a title."""

    start: int
    end: int
    called: str
    is_feminine: bool


def names(text: str) -> Iterator[Name]:
    done, titled = 0, {found.start(): found for found in _TITLED.finditer(text)}
    for word in LETTERS.finditer(text):
        bare = "".join(part for part in unicodedata.normalize("NFD", word[0]) if not unicodedata.combining(part))
        if word.start() < done:
            continue
        if found := titled.get(word.start()):
            done = found.end()
            yield Name(word.start(), done, found[0], word_is_feminine()[found[1].lower()])
        elif bare in name_is_feminine() and not _NOT_A_PERSON.search(_before(text, word.start())):
            surname = _SURNAME.match(text, word.end())
            done = surname.end() if surname and not is_common_word(surname[1]) else word.end()
            yield Name(word.start(), done, word[0], name_is_feminine()[bare])


def has_unlisted_name(text: str) -> bool:
    """Whether someone may be named whose gender the lists cannot tell."""
    known = [(item.start, item.end) for found in (names(text), labels(text)) for item in found]
    return any(
        word[0].istitle()
        and not (is_common_word(word[0]) or word[0].endswith("day") or text.startswith(("'t", "’t"), word.end()))
        and not _PLACE_OR_TIME.search(_before(text, word.start()))
        and not any(start <= word.start() < end for start, end in known)
        for word in LETTERS.finditer(text)
    )


def labels(text: str) -> list[Mask]:
    """In order, with no overlaps. A label is dropped where it can be, and then travels with the word beside it."""
    patterns, masks = _patterns(), list[Mask]()

    def add(start: int, end: int, shown: str, kind: Literal["label", "predicate"] = "label") -> None:
        if all(end <= mask.start or mask.end <= start for mask in masks):
            masks.append(Mask(start, end, shown, kind))

    for found in patterns["person"].finditer(text):
        if found["labels"] or found["mark"]:
            is_group = found["noun"].lower() in listed("group") or found["noun"].lower() in _words("nouns")
            noun = _anyone(found["noun"]) if is_group else found["noun"]
            add(*found.span(), cased(noun, found[0]) if _opens(text, found.start()) else noun)
    for found in patterns["clause"].finditer(text):
        add(*found.span(), "")
    for found in patterns["label"].finditer(text):
        word, before = found[0].lower(), _before(text, found.start())
        following = _NEXT_WORD.match(text, found.end())
        ends_phrase = not following or is_function_word(following[1]) or is_past(following[1])
        is_noun = word in _words("nouns") and ends_phrase and _DETERMINER.search(before)
        if is_noun or word not in (*_words("plain"), *_words("nouns")):
            add(*found.span(), cased(_anyone(word), found[0]) if _opens(text, found.start()) else _anyone(word))
        elif ends_phrase and _PREDICATE.search(before):
            add(*found.span(), "local", "predicate")
        elif following and not ends_phrase and (word != "christian" or _DETERMINER.search(before)):
            noun = following[1]
            add(found.start(), following.end(), cased(noun, found[0]) if _opens(text, found.start()) else noun)
    return sorted(masks, key=lambda mask: mask.start)


def without_labels(text: str) -> str:
    for mask in reversed(labels(text)):
        text = text[: mask.start] + mask.shown + text[mask.end :]
    return text


def _anyone(noun: str) -> str:
    return "people" if noun.lower().endswith("s") else "person"


def _before(text: str, position: int) -> str:
    return text[max(position - _LOOK_BACK, 0) : position]


def _opens(text: str, position: int) -> bool:
    return not re.search(r"[\w,;]\s*$", _before(text, position))


def is_past(word: str) -> bool:
    return word.endswith("ed") or (dictionary_lemma(word) not in (None, word) and not word.endswith(("s", "ing")))


def _words(name: str) -> list[str]:
    return people()["labels"][name].split()


def _either(words: Iterable[str]) -> str:
    longest_first = sorted(set(words), key=lambda word: (-len(word), word))
    return "(?:" + "|".join(re.sub("[- ]", r"[-\\s]", word) for word in longest_first) + ")"


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    adjective = _either([*_words("plain"), *_words("of_person"), *listed("group_adjective").values()])
    age = rf"(?:{_either(_words('age'))}|\d+-year-old)"
    persons = [word for word in listed("person") if not word.endswith(("ing", "ed")) and not word.startswith("face")]
    plurals = [*(f"{noun}s" for noun in _words("nouns")), *_words("plural_nouns"), "gypsies"]
    person = _either([*persons, *_words("nouns"), *plurals])
    aged = rf"{age}(?=\s+(?:{adjective}[-\s]+){{0,3}}(?:{_either(_words('aged_nouns'))}s?|ladies)\b)"
    run = rf"(?:(?:very\s+)?(?:{adjective}|{aged})(?:-|,?\s+(?:and\s+(?={adjective}\s))?)){{0,4}}"
    mark = _either(people()["labels"]["marks"])
    sources = {
        "person": rf"(?<![\w-])(?P<labels>{run})(?P<noun>{person})(?P<mark>\s+{mark})?\b",
        "clause": rf",\s+who\s+(?:is|was|are|were)\s+(?:{adjective}|{age})(?:,|(?=[.!?]))",
        "label": rf"(?<![\w-]){_either([*_words('plain'), *_words('nouns'), *plurals])}(?![\w-])",
    }
    return {name: re.compile(source, re.IGNORECASE) for name, source in sources.items()}
