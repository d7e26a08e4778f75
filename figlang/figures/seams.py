"""Where a replacement joins its sentence badly: it strands the words after it, or is in another tense."""

import re

from figlang.figures.spans import Place
from figlang.figures.words import FUNCTION_WORDS, irregular_forms, lower_words, verb_lemma
from figlang.text.words import word_set

_PAST = word_set("was were had did")
_PRESENT = word_set("am is are has does")
_MODALS = word_set("will would can could should must may might won't wouldn't can't couldn't shouldn't")
_SUBJECTS = word_set("i you he she it we they who")
_SAME_IN_PAST = word_set(
    "beat bet bid broadcast burst cast cost cut fit hit hurt knit let proofread put quit read rid set shed shut slit"
    " spit split spread thrust upset wed wet"
)
_COMPARATIVE = re.compile(r"\b(?:more|less|\w{2,}er)$")
_NOUN_PHRASE = re.compile(r"\b(?:an?|the|my|your|his|its|our|their) \w+(?: \w+)?$")
_OPENS_OBJECT = word_set("a an the my your his its our their him them me us")
_TAKES_OBJECT = word_set(
    "of in on at by for with from into onto upon about up out off over under through across down along around to"
    " past like against behind round beneath"
)


def breaks_seam(place: Place, replacement: str) -> bool:
    return any(fault(place, replacement) for fault in (strands_comparison, strands_object, shifts_tense, loses_past))


def strands_comparison(place: Place, replacement: str) -> bool:
    """As in "whole warehouses of shoes than she needs", or "cost a fortune we expected"."""
    own, written, following = lower_words(place.span), lower_words(replacement), lower_words(place.after)
    if following[:1] == ["than"]:
        return not _COMPARATIVE.search(" ".join(written)) and {"more", "less"}.isdisjoint(written)
    if own[-1:] == ["than"]:
        return written[-1:] != ["than"]
    return "too" in own and following[:1] == ["to"] and "too" not in written


def strands_object(place: Place, replacement: str) -> bool:
    """As in "turned a blind eye the permits"."""
    own, written = lower_words(place.span), lower_words(replacement)
    if not (own and written and re.match(r"\s+\w", place.after)) or lower_words(place.after)[0] not in _OPENS_OBJECT:
        return False
    is_verb = own[-1] in _TAKES_OBJECT or bool(verb_lemma(own[-1]))
    return is_verb and written[-1] not in {*_TAKES_OBJECT, own[-1]} and bool(_NOUN_PHRASE.search(" ".join(written)))


def shifts_tense(place: Place, replacement: str) -> bool:
    """As in "will fall" becoming "drums". What someone could do suits any tense."""
    tenses = [_tense(word) for text in (place.span, replacement) for word in lower_words(text)[:1]]
    return len(tenses) == 2 and all(tenses) and tenses[0] != tenses[1] and tenses[1] != "modal"


def loses_past(place: Place, replacement: str) -> bool:
    """As in "The detective peer down at the knife", where the span was "examined"."""
    before, own, written = lower_words(place.before), lower_words(place.span), lower_words(replacement)
    if not (before and own and written) or _tense(own[0]) != "past" or not _may_be_subject(before[-1]):
        return False
    first = written[0]
    is_untensed = verb_lemma(first) == first or (first.endswith("ing") and bool(verb_lemma(first)))
    return is_untensed and first not in _SAME_IN_PAST and "past" not in map(_tense, written)


def _may_be_subject(word: str) -> bool:
    return word in _SUBJECTS or not (word in FUNCTION_WORDS or word.endswith("ly") or _tense(word) == "past")


def _tense(word: str) -> str | None:
    """None where the word alone does not show it."""
    if word in _MODALS:
        return "modal"
    if word in _PAST | _PRESENT:
        return "past" if word in _PAST else "present"
    base = verb_lemma(word)
    if not base or base == word or word.endswith("ing"):
        return None
    if word.endswith("s"):
        return "present"
    return "past" if word.endswith("ed") or word in irregular_forms(base) else None
