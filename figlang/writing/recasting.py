"""Retelling sentences that were written in the first person, about the hero of a user's opening."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from figlang.decoding.metered import capitalised
from figlang.decoding.model import LanguageModel
from figlang.decoding.spelling import Spelling
from figlang.figures.words import WORD, lower_words
from figlang.text.words import is_function_word, stem
from figlang.writing.reading import characters_of

_FORMS = {
    "I": ("I", "me", "my", "mine", "myself"),
    "we": ("we", "us", "our", "ours", "ourselves"),
    # A bare "his" could not be told back into "her" or "hers" once the hero's sex has been hidden.
    "he": ("he", "him", "his", "his own", "himself"),
    "she": ("she", "her", "her", "her own", "herself"),
    "they": ("they", "them", "their", "theirs", "themselves"),
}
_NARRATOR = re.compile(r"\b(?:I|[Mm]e|[Mm]y|(?<!\bthe )(?<!\ba )[Mm]ine|[Mm]yself)\b")
_SINGULAR_VERB = re.compile(r"\bI( (?:still|really|never|too|also))? was")
_WITH_ANOTHER = re.compile(r"^My ((?:best |little |old )?\w+) and I\b")
_TITLED = re.compile(
    r"\b(?:(?:Mrs?|Ms|Dr)\.?|Miss|Aunt|Uncle|Grandma|Grandpa|Father|Sister|Rabbi|Imam|Pastor|Captain|Officer|Professor"
    r"|Doctor|Nurse|Judge|Coach|Chef|Farmer|Little|Young|Old) [A-Z]\w+"
)
# With smaller log odds than this for a name's sex, its bearer is "they".
_SURE_ABOVE = 1.0
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”')
_OTHER_PERSON = re.compile(r"\b(?:he|she|him|her|his)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Hero:
    """`stands_out` is whether a pronoun straight after the opening could only mean the hero."""

    pronoun: str = "I"
    name: str = ""
    stands_out: bool = True


def hero_of(model: LanguageModel, opening: str) -> Hero:
    """The narrator, if the opening has one, or else its first character."""
    narration = _QUOTED.sub("", opening)
    words = {word.partition("'")[0] for word in lower_words(narration)}
    said = [pronoun for pronoun, forms in _FORMS.items() if not words.isdisjoint(map(str.lower, forms))]
    if said and said[0] in ("I", "we"):
        return Hero(said[0])
    name = _first_name(model, narration)
    stands_out = narration.startswith(f"{name} ") and not narration.startswith(f"{name} and ")
    if stands_out and said in (["he"], ["she"]):
        return Hero(said[0], name)
    if name:
        odds = _odds(model, f"{name} is a boy or a girl?", "boy", "girl")
        return Hero("they" if abs(odds) < _SURE_ABOVE else "he" if odds > 0 else "she", name, stands_out)
    (logits,) = model.first_logits([_spelt(f"{opening} Is the main character called he or she or they?")], None)
    return Hero(said[0] if said else max(("he", "she", "they"), key=lambda word: logits[model.tokens(word)[0]]))


def _first_name(model: LanguageModel, opening: str) -> str:
    """A name that is also a word, such as Grace, is told from the word by the base model."""
    names, first = [*_TITLED.findall(opening), *characters_of([opening])], stem("".join(WORD.findall(opening)[:1]))
    if not any(name.startswith(first) for name in names) and first.istitle() and not is_function_word(first):
        odds = _odds(model, f'{opening} Is "{first}" the name of a person? yes or no?', "yes", "no")
        names += [first] * (odds > -_SURE_ABOVE)
    return min(names, key=opening.index, default="")


def _odds(model: LanguageModel, question: str, answer: str, other: str) -> float:
    (logits,) = model.first_logits([_spelt(question)], None)
    return float(logits[model.tokens(answer)[0]] - logits[model.tokens(other)[0]])


def _spelt(text: str) -> str:
    return Spelling(text).hide(text)


def is_first_person(sentences: Sequence[str]) -> bool:
    text = " ".join(sentences)
    return bool(_NARRATOR.search(text)) and not _QUOTED.search(text) and not characters_of(sentences)


def recast(sentences: Sequence[str], hero: Hero) -> list[str]:
    """The hero is named in every other sentence, and wherever a pronoun could be taken for someone else."""
    named = [
        (number + hero.stands_out) % 2 == 0 or bool(_OTHER_PERSON.search(text)) for number, text in enumerate(sentences)
    ]
    return [_recast(text, hero, is_named) for text, is_named in zip(sentences, named, strict=True)]


def _recast(sentence: str, hero: Hero, is_named: bool) -> str:
    forms = dict(zip(("i", *_FORMS["I"][1:]), _FORMS[hero.pronoun], strict=True))
    named = {"i": hero.name, "me": hero.name, "my": f"{hero.name}'s"} if hero.name and is_named else {}
    if hero.pronoun != "I":
        sentence = _WITH_ANOTHER.sub(r"I and my \1", sentence)
    if hero.pronoun in ("we", "they"):
        # A name that stands for the first "I" keeps its "was".
        first = _NARRATOR.search(sentence)
        plural_from = first.end() if first and named else 0
        sentence = sentence[:plural_from] + _SINGULAR_VERB.sub(r"I\1 were", sentence[plural_from:])

    def swap(found: re.Match[str]) -> str:
        own = found[0].lower()
        word = forms[own] if sentence.startswith("'", found.end()) else named.get(own, forms[own])
        named.clear()
        return word

    return capitalised(_NARRATOR.sub(swap, sentence))
