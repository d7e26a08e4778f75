"""The rule against calling a person "it", as a phrase borrowed from a sentence about a thing may do."""

import re

from figlang.safety.mentions import names, without_labels
from figlang.safety.words import listed, lowered, sentences
from figlang.text.words import word_set

_NEUTER = word_set("its itself")
_SUBJECTS = word_set("he she i we you")
_MAY_BE_IT = word_set("community couple crowd face family")
_LONGEST_SUBJECT = 4  # words: "the tall young man"


def calls_person_it(source: str, result: str) -> bool:
    """As in "Daniel threw its weight about", and not "Daniel purred like a cat in its basket"."""
    if not _NEUTER.isdisjoint(lowered(source)):
        return False
    opens_thing = {*listed("determiner", "comparing"), "it", "that", "this", "'s"}
    for sentence in sentences(result):
        for pronoun in re.finditer(r"\bits(?:elf)?\b", sentence):
            predicate = _after_person(without_labels(sentence[: pronoun.start()]))
            if predicate is not None and opens_thing.isdisjoint(predicate):
                return True
    return False


def _after_person(text: str) -> list[str] | None:
    """The words after the person with whom the text opens, or None if it opens otherwise."""
    if (name := next(names(text), None)) and name.start == 0:
        return lowered(text[name.end :])
    words = lowered(text)
    if words and words[0] in _SUBJECTS:
        return words[1:]
    for index, word in enumerate(words[1:_LONGEST_SUBJECT], 1):
        if words[0] not in listed("determiner") or word in listed("function", "determiner", "comparing"):
            break
        if listed("person").get(word) == word and word not in _MAY_BE_IT:
            return words[index + 1 :]
    return None
