"""How words sound: how alike two are, for puns, and which article one takes."""

import math
import re
from collections.abc import Iterable
from functools import cache, lru_cache

from figlang.prosody.lexicon import Pronunciation, fold, pronunciations, unstressed

_VOWELS = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW"
# What it costs to swap two phonemes of one family. Any other swap, an insertion or a deletion costs 1.
_FAMILIES = {
    0.25: ["AA AO", "AH IH", "S Z"],
    0.4: ["P B", "T D", "K G", "F V", "TH DH", "SH ZH", "CH JH", "M N NG", "IH IY", "IH EH", "EH AE", "UH UW", "ER R"],
    0.6: ["P T K", "B D G", "F TH S", "S SH", "SH CH", "V DH Z", "B V", "V W", "L R W", "EH EY", "AA AH", "AO OW"],
    0.8: [_VOWELS],
}
_ENDINGS = ("", "s", "es", "'s", "'", "s'", "d", "ed")


def sound_distance(a: str, b: str) -> float:
    """Phoneme edit distance between the closest pronunciations: 0 for homophones, infinite for an unknown word."""
    return min((_edit_distance(x, y) for x in _sounds(a) for y in _sounds(b)), default=math.inf)


def sound_alikes(word: str, vocabulary: Iterable[str], within: float = 1.0) -> list[str]:
    """The vocabulary's words `within` that distance of the word, closest first, less its own inflections."""
    own = _sounds(word)
    distances = {
        other: sound_distance(word, other)
        for other in vocabulary
        if any(_may_be_near(x, y, within) for x in own for y in _sounds(other)) and not _same_word(word, other)
    }
    return sorted((other for other in distances if distances[other] <= within), key=lambda w: (distances[w], w))


@lru_cache(maxsize=1 << 16)
def _sounds(word: str) -> frozenset[Pronunciation]:
    return frozenset(map(unstressed, pronunciations(word)))


def _same_word(a: str, b: str) -> bool:
    short, long = sorted((fold(a), fold(b)), key=len)
    return long.startswith(short) and long.removeprefix(short) in _ENDINGS


def _may_be_near(a: Pronunciation, b: Pronunciation, within: float) -> bool:
    """A cheap bound that spares most of a vocabulary the full distance."""
    return abs(len(a) - len(b)) <= within and sum(_cheapest_swap(phoneme, a) for phoneme in b) <= within


@lru_cache(maxsize=1 << 10)
def _cheapest_swap(phoneme: str, others: Pronunciation) -> float:
    return min(_swap_cost(phoneme, other) for other in others)


@cache
def _swap_cost(a: str, b: str) -> float:
    shared = (cost for cost, families in _FAMILIES.items() if any({a, b} <= set(f.split()) for f in families))
    return 0.0 if a == b else min(shared, default=1.0)


def _edit_distance(a: Pronunciation, b: Pronunciation) -> float:
    row = [float(length) for length in range(len(b) + 1)]
    for x in a:
        above, row = row, [row[0] + 1]
        for index, y in enumerate(b):
            row.append(min(above[index] + _swap_cost(x, y), above[index + 1] + 1, row[index] + 1))
    return round(row[-1], 2)


def opens_with_vowel(text: str) -> bool:
    word = re.split(r"[\s,-]", text)[0]
    sounds = pronunciations(word)
    return sounds[0][0][-1].isdigit() if sounds else word[:1].lower() in tuple("aeiou")
