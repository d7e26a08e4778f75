"""Pronunciations for what the dictionary lacks: numbers, and words said by analogy with their endings."""

import re
from bisect import bisect_left
from collections import Counter
from functools import cache
from os.path import commonprefix

from unicode_rbnf import FormatPurpose, RbnfEngine

from figlang.prosody.lexicon import Pronunciation, listed_words, pronunciations, stresses
from figlang.prosody.syllables import spelled_vowels

_LONGEST_NUMBER = 12
_ANALOGIES = 12
_WEAK_PREFIX = re.compile(r"a(?=[^aeiou][aeiou])|be|un|en|em|in|im|re|de|dis|mis|con|com|ex|for|o'er|out|up")


def say_number(token: str) -> list[Pronunciation]:
    """The ways to say a token with digits in it: "1914" is a year or a count, "3rd" an ordinal."""
    number = re.fullmatch(rf"(\d{{1,{_LONGEST_NUMBER}}})(st|nd|rd|th)?('?s)?", token.replace(",", ""))
    if not number:
        pieces = re.findall(r"\d|[a-z]+", token.replace(".", "point"))
        return [_say(" ".join(_spell(int(piece)) if piece.isdigit() else piece for piece in pieces))]
    value, plural = int(number[1]), "'s" if number[3] else ""
    if number[2]:
        return [_say(_spell(value, FormatPurpose.ORDINAL) + plural)]
    count = _spell(value)
    year = [_spell(value, FormatPurpose.YEAR)] if len(token.rstrip("'s")) == 4 else []
    with_and = re.sub(r"hundred (?!thousand|million)", "hundred and ", count)
    return [_say(spoken + plural) for spoken in dict.fromkeys([*year, count, with_and])]


def guess(word: str) -> Pronunciation:
    """Syllables by spelling; stress and last sounds from listed words that end alike. Only its end is fit to rhyme."""
    count = max(len(spelled_vowels(word)), 1)
    alike = _ending_alike(word)
    same_length = [stresses(sounds) for sounds in alike if len(stresses(sounds)) == count]
    if count == 2 and _WEAK_PREFIX.match(word) and not re.search(r"(?:y|er|ing|le|en|on|ess|ish|ous)s?$", word):
        pattern = "01"
    elif same_length:
        pattern = Counter(same_length).most_common(1)[0][0]
    else:
        pattern = ("20" * count + "10")[-count:] if count > 1 else "1"
    model = alike[0] if alike else ("AH1",)
    last = max((index for index, phoneme in enumerate(model) if phoneme[-1].isdigit()), default=0)
    opening = [sound for stress in pattern[:-1] for sound in ("AH" + stress, "?")]
    return (*opening, model[last].rstrip("012") + pattern[-1], *model[last + 1 :])


@cache
def _engine() -> RbnfEngine:
    return RbnfEngine.for_language("en")


def _spell(value: int, purpose: FormatPurpose = FormatPurpose.CARDINAL) -> str:
    return _engine().format_number(value, purpose).text


def _say(spoken: str) -> Pronunciation:
    words = re.findall(r"[a-z']+", spoken)
    return tuple(sound for word in words for sound in (pronunciations(word) or [guess(word)])[0])


@cache
def _backward_words() -> list[str]:
    return sorted({word[::-1] for word in listed_words()})


def _ending_alike(word: str) -> list[Pronunciation]:
    backward, known = word[::-1], _backward_words()
    place = bisect_left(known, backward)
    near = known[max(place - _ANALOGIES, 0) : place + _ANALOGIES]
    near.sort(key=lambda other: (-len(commonprefix([other, backward])), abs(len(other) - len(word))))  # noqa: RUF071
    return [sounds for other in near[:_ANALOGIES] for sounds in pronunciations(other[::-1])[:1]]
