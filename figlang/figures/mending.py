"""Slips that a borrowed image brings from its own sentence: those that can be mended, and those to be weighed."""

import re

from figlang.adapters.rows import Example
from figlang.figures.spans import Place
from figlang.figures.words import NEGATION, content_lemmas, lower_words, verb_lemma
from figlang.text.words import is_common_word, is_function_word, word_set

_ASIDE = re.compile(r"^[^,]*, (?:un\w+ed|\w+ing)$|, (?:like|as) [^,]+$")
_DETERMINER_BEFORE = re.compile(r"\b(?:an?|the|my|your|his|its|our|their)\s+$|\w['’]s\s+$", re.IGNORECASE)
_WANTS_BARE_VERB = re.compile(r"(?:\b(?:to|will|would|can|could|should|must|may|might)|n['’]t)\s+$")
_ARTICLE = re.compile(r"(?:an?|the) ", re.IGNORECASE)
_PERSONS = tuple(
    map(
        word_set,
        (
            "he him his himself",
            "she her hers herself",
            "i me my myself i'm i'd i've",
            "we us our ourselves",
            "you your",
        ),
    )
)


def mend(place: Place, replacement: str) -> str:
    """No second article or capital in mid-sentence, a bare verb after "to" or "will", and a comma after an aside."""
    if _DETERMINER_BEFORE.search(place.before) and (article := _ARTICLE.match(replacement)):
        replacement = replacement[article.end() :]
    first = replacement.partition(" ")[0]
    if re.search(r"[\w,]\s*$", place.before) and is_function_word(first) and not re.match(r"I\b", first):
        replacement = first.lower() + replacement[len(first) :]
    own = lower_words(place.span)[0]
    if own == "will" and first.endswith(("s", "ed")) and (bare := verb_lemma(first)) and bare not in ("be", "have"):
        return mend(place, f"will {bare}{replacement[len(first) :]}")
    if _WANTS_BARE_VERB.search(place.before) and verb_lemma(own) == own and first.endswith(("s", "ed")):
        replacement = (verb_lemma(first) or first) + replacement[len(first) :]
    is_open = _ASIDE.search(replacement) and not _ASIDE.search(place.span) and re.match(r"\s+\w", place.after)
    return f"{replacement}," if is_open else replacement


def drops_negation(place: Place, replacement: str, source: Example | None) -> bool:
    """An example whose own span was negated has the negation in its image."""
    return bool(NEGATION.search(place.span)) and not NEGATION.search(f"{replacement} {source.span if source else ''}")


def coins_word(written: str, given: str) -> bool:
    """Whether the model wrote a word that neither English nor what it was given has."""
    known = set(lower_words(given))
    return any(
        word.isalpha() and word.islower() and word not in known and not is_common_word(word) for word in written.split()
    )


def lost_words(place: Place, replacement: str, source: Example | None) -> int:
    """Full words of the span, past the one that the image stands for, that nothing accounts for."""
    own, pictured = content_lemmas(place.span), content_lemmas(f"{source.span} {source.key}" if source else "")
    return min(max(len(own - pictured - content_lemmas(replacement)) - own.isdisjoint(pictured), 0), 3)


def brings_stranger(place: Place, replacement: str) -> bool:
    """Whether the replacement has a pronoun of a person whom the sentence does not mention."""
    added, own = set(lower_words(replacement)), set(lower_words(place.text))
    return any(added & person and not own & person for person in _PERSONS)
