"""What is known about single English words."""

import re
from collections.abc import Mapping
from functools import cache

WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f]|['’](?=[^\W\d_]))*")
_CLITIC = re.compile(r"(?:['’](?:s|d|ll|ve|re|m|st|t))+$", re.IGNORECASE)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTION_WORDS = word_set(
    """a about after again against all also always am an and another any are as at be because been before being both
    but by can cannot could did do does doth down each even every for from had has hath have he her here hers him his
    how however i if in into is it its just let like many me meanwhile more most much must my never no nor not nothing
    now o of off oh on once one only or our out over perhaps shall she should since so some soon still such than that
    the thee their them then there these they thine this those thou though through thus thy till to too under until up
    upon us very was we well were what when where which while who whom whose why with without would ye yes yet you
    your"""
)


def comma_list(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def stem(word: str) -> str:
    """The word without "'s", "'ll" or the like."""
    return _CLITIC.sub("", word)


def is_function_word(word: str) -> bool:
    lower = word.lower()
    return stem(lower) in FUNCTION_WORDS or lower.endswith(("n't", "n’t"))


@cache
def _lemmas() -> Mapping[str, str]:
    # Loading takes a moment, so callers settle what they can from FUNCTION_WORDS first.
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary("en")


def dictionary_lemma(word: str) -> str | None:
    return _lemmas().get(word)


def is_common_word(word: str) -> bool:
    """Whether English uses the word in lower case."""
    return is_function_word(word) or _lemmas().get(stem(word.lower()).replace("’", "'"), "").islower()


def is_listed_name(word: str) -> bool:
    """Whether English uses the word as a name. It may be a common word too, as "Jack" is."""
    return _lemmas().get(stem(word).capitalize(), "").istitle()
