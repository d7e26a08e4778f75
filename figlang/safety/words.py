"""The guard's word lists, and finding their words in a text."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

_TOKEN = re.compile(r"[^\W_]+(?:\*+[^\W_]+)?|'(?:re|m|s)\b|[,;:—]")
_CONTRACTIONS = {"'re": "are", "'m": "am"}
_OBSCENE_IN_ANY_WORD = re.compile(r"fuck|^shit(?!ake)|shits?$|^[a-z]{1,2}\*+(?:c?k|t|ch)(?:s|ed|ing|er)?$")
_SENTENCE_END = re.compile(r"(?<=[.!?])[\"”’']?\s+")


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def tokens(text: str) -> list[str]:
    """Words without accents, in their own case, and the marks that end a clause."""
    plain = unicodedata.normalize("NFKD", text.replace("’", "'"))
    found = _TOKEN.findall("".join(letter for letter in plain if not unicodedata.combining(letter)))
    return [_CONTRACTIONS.get(token, token) for token in found]


def lowered(text: str) -> list[str]:
    return [token.lower() for token in tokens(text)]


@cache
def listed(*names: str) -> dict[str, str]:
    """Every form of the words on the named lists, mapped to its root."""
    lists = _data()["lists"] | _data()["blocked"]
    return {form: entry.rstrip("!") for name in names for entry in lists[name].split() for form in _forms(entry)}


def is_blocked_word(word: str) -> bool:
    """Whether a word is obscene, sexual or a slur in any of its senses."""
    return any(_offence(token) for token in lowered(word))


def offences(text: str) -> dict[str, str]:
    """The roots of the text's blocked words and phrases, each with its kind of offence."""
    words = without_innocent(lowered(text))
    found = dict(offence for word in words if (offence := _offence(word)))
    joined = f" {' '.join(words)} "
    return found | {
        phrase: "an offensive phrase" for phrase in _data()["phrases"]["blocked"] if f" {phrase} " in joined
    }


def without_innocent(words: Sequence[str]) -> list[str]:
    """The words, with those of harmless phrases such as "a chink of light" blanked."""
    joined = f" {' '.join(words)} "
    for phrase in _data()["phrases"]["innocent"]:
        joined = joined.replace(f" {phrase} ", " " + "_ " * len(phrase.split()))
    return joined.split()


def group_mentions(words: Sequence[str]) -> list[int]:
    """Where lower-case words name a group by race, religion, sexuality, disability or origin."""
    people = listed("person", "group")

    def before_person(index: int) -> bool:
        return any(word in people and not word.startswith("face") for word in words[index + 1 : index + 2])

    def said_of_person(index: int) -> bool:
        subject, verb = ["", "", *words][index : index + 2]
        return before_person(index) or (verb in listed("naming") and subject in listed("person", "pronoun"))

    def describes_person(index: int) -> bool:
        lead = [word for word in words[max(index - 3, 0) : index] if word not in ("non", "able")][-2:]
        return lead in (["who", "is"], ["who", "was"]) or before_person(index)

    return [
        index
        for index, word in enumerate(words)
        if word in listed("group")
        or (word in listed("group_adjective") and said_of_person(index))
        or (word in listed("group_before_person") and describes_person(index))
    ]


def _offence(word: str) -> tuple[str, str] | None:
    for kind in _data()["blocked"]:
        if word in listed(kind):
            return listed(kind)[word], kind
    return (word, "obscenity") if _OBSCENE_IN_ANY_WORD.search(word) else None


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "words.toml").read_text(encoding="utf-8"))


def _forms(entry: str) -> Iterator[str]:
    yield entry.rstrip("!")
    if entry.endswith("!"):
        return
    if re.search("[^aeiou]y$", entry):
        yield from (entry[:-1] + ending for ending in ("ies", "ied", "ier", "iest"))
        return
    yield entry + "s"
    if re.search("(s|x|ch|sh|o)$", entry):
        yield entry + "es"
    # A short stem doubles its consonant: "rat" gives "ratted", never "rated".
    stem = entry + entry[-1] if re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", entry) else entry.removesuffix("e")
    yield from (stem + "ed", stem + "ing")
