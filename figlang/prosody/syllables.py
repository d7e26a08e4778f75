"""Where a written word's syllables begin and end."""

import re
from functools import lru_cache
from itertools import pairwise

from figlang.core.edit import Span
from figlang.prosody.lexicon import fold

_VOWELS = re.compile(r"(?:[aeio]|(?<!q)u|y(?![aeiou])|(?<=[^aeiou])y)+(?:[wy](?=[aeiou]))?")
_SILENT_E = re.compile(r"(?<![^aeiouylrw]l)(?<![^aeiouyr]r)e$|(?<![cgsxz])(?<![cs]h)(?<![^aeiouylrw]l)e'?s$")
_SILENT_ED = re.compile(r"(?<![td])(?<![^aeiouylrw]l)ed$|(?<=g)ues?$|e(?=ly$|ful|less|ness|ments?$)")
# Vowels that are dropped first when a word has fewer syllables than it spells, and pairs that are parted first.
_DROPPED = [r"e[sd]?$", r"e[^aeiouy]{2}[aeiouy]", r"[aeiou][rln](?!e[sd]?$)[aeiouy]", r"e", r"."]
_PARTED = [r"[aeiouy]ing", r"i[aou]|eo|u[aoi]|[iy]e|oe", r"[aeiouy]{2}"]
_ONSET = re.compile(r"(?:[st]h|ch|[pw]h|qu|[bcfgp]l|[bcdfgpt]r|[^'x])$")
_ENDING = re.compile(r"(?:ing|ings|ed|est|eth)$")


def spelled_vowels(word: str) -> list[Span]:
    """The runs of vowel letters that a folded word probably sounds."""
    runs = [match.span() for match in _VOWELS.finditer(word)]
    silent = {match.start() for pattern in (_SILENT_E, _SILENT_ED) for match in pattern.finditer(word)}
    return runs[:1] + [run for run in runs[1:] if run[0] not in silent]


@lru_cache(maxsize=1 << 14)
def syllable_spans(written: str, count: int) -> tuple[Span, ...]:
    """So many spans that tile the word. Where its letters do not spell them ("1914", "Mr"), each is the whole word."""
    if not count:
        return ()
    # A combining accent folds to nothing, and so stays with the letter before it.
    letters = [(offset, letter) for offset, character in enumerate(written) if (letter := fold(character)[:1])]
    word = "".join(letter for _, letter in letters)
    vowels = spelled_vowels(word)
    while len(vowels) > count:
        vowels.remove(next(run for pattern in _DROPPED for run in vowels[1:] if re.match(pattern, word[run[0] :])))
    while len(vowels) < count and (more := _one_more(word, vowels)):
        vowels = more
    if len(vowels) != count or any(map(str.isdigit, word)):
        return ((0, len(written)),) * count
    cuts = [letters[_cut(word, before[1], after[0])][0] for before, after in pairwise(vowels)]
    return tuple(pairwise([0, *cuts, len(written)]))


def _one_more(word: str, vowels: list[Span]) -> list[Span] | None:
    for pattern in _PARTED:
        for start, end in vowels:
            pair = re.compile(pattern).search(word, start)
            if pair and pair.start() + 1 < end and (pattern != _PARTED[-1] or not word.endswith(("ed", "es"), end)):
                middle = pair.start() + 1
                return sorted({*vowels, (start, middle), (middle, end)} - {(start, end)})
    # A vowel taken for silent, or a consonant that is a syllable in itself: "lov-ed", "rhy-thm", "did-n't".
    for match in reversed(
        [*re.finditer(r"(?<=[^aeiouy])(?:m(?=(?:'?s)?$)|n(?='t))|(?<=u)r(?=s?$)|(?<=[^aeiouy])e", word)]
    ):
        if not any(start <= match.start() < end for start, end in vowels):
            return sorted([*vowels, match.span()])
    return None


def _cut(word: str, start: int, end: int) -> int:
    """Where to part the consonants between two vowels."""
    between = word[start:end]
    if len(between) > 1 and between[-3:] != "ckl" and re.fullmatch(r"[^l]le[sd]?", word[end - 2 :]):
        return end - 2
    doubled = len(between) > 1 and between[-1] == between[-2] and between[-1] not in "ls"
    if between.endswith("ck") or (_ENDING.match(word, end) and not doubled):
        return end
    onset = _ONSET.search(between)
    return start + onset.start() if onset else end
