"""Retelling sentences that were written in the first person, about the hero of a user's opening."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from figlang.decoding.metered import capitalised
from figlang.decoding.model import LanguageModel
from figlang.decoding.spelling import Spelling
from figlang.figures.words import lower_words
from figlang.writing.reading import characters_of

_FORMS = {
    "I": ("I", "me", "my", "mine", "myself"),
    "we": ("we", "us", "our", "ours", "ourselves"),
    "he": ("he", "him", "his", "his", "himself"),
    "she": ("she", "her", "her", "hers", "herself"),
    "they": ("they", "them", "their", "theirs", "themselves"),
}
_NARRATOR = re.compile(r"\b(?:I|[Mm]e|[Mm]y|(?<!\bthe )(?<!\ba )[Mm]ine|[Mm]yself)\b")
_SINGULAR_VERB = re.compile(r"\bI( (?:still|really|never|too|also))? was")
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”')
_OTHER_PERSON = re.compile(r"\b(?:he|she|him|her|his)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Hero:
    pronoun: str = "I"
    name: str = ""


def hero_of(model: LanguageModel, opening: str) -> Hero:
    """The narrator, if the opening has one. If not, the base model says which pronoun its first character takes."""
    narration = _QUOTED.sub("", opening)
    words = {word.partition("'")[0] for word in lower_words(narration)}
    for pronoun in ("I", "we"):
        if not words.isdisjoint(form.lower() for form in _FORMS[pronoun][:3]):
            return Hero(pronoun)
    name = min(characters_of([narration]), key=narration.index, default="")
    choices = ("he", "she") if name else ("he", "she", "they")
    who = f"Is {name} called" if name else "Is the main character called"
    asked = f"{opening} {who} {' or '.join(choices)}?"
    (logits,) = model.first_logits([Spelling(asked).hide(asked)], None)
    return Hero(max(choices, key=lambda pronoun: logits[model.tokens(pronoun)[0]]), name)


def is_first_person(sentences: Sequence[str]) -> bool:
    text = " ".join(sentences)
    return bool(_NARRATOR.search(text)) and not _QUOTED.search(text) and not characters_of(sentences)


def recast(sentences: Sequence[str], hero: Hero) -> list[str]:
    """The hero is named in every other sentence, and wherever a pronoun could be taken for someone else."""
    return [
        _recast(text, hero, number % 2 == 1 or bool(_OTHER_PERSON.search(text)))
        for number, text in enumerate(sentences)
    ]


def _recast(sentence: str, hero: Hero, is_named: bool) -> str:
    forms = dict(zip(("i", *_FORMS["I"][1:]), _FORMS[hero.pronoun], strict=True))
    named = {"i": hero.name, "me": hero.name, "my": f"{hero.name}'s"} if hero.name and is_named else {}
    if hero.pronoun in ("we", "they"):
        sentence = _SINGULAR_VERB.sub(r"I\1 were", sentence)

    def swap(found: re.Match[str]) -> str:
        own = found[0].lower()
        word = forms[own] if sentence.startswith("'", found.end()) else named.get(own, forms[own])
        named.clear()
        return word

    return capitalised(_NARRATOR.sub(swap, sentence))
