"""Perfect rhyme."""

import re
from functools import lru_cache

from figlang.prosody.lexicon import FIRST_IS_USUAL, Pronunciation, fold, is_listed, pronunciations, stresses, unstressed

# CMUdict gives these one reading, though they have two.
_HETERONYMS = {"row", "rows", "mow", "entrance"}
_ONSET = re.compile(r"\b(S [PTK] [RLWY]|[PBKGFS] L|(?:[PBTDKGF]|TH|SH) R|[TDKS] W|S [PTKMN]|[PBKFVMH]+ Y|\w+)$")


@lru_cache(maxsize=1 << 16)
def rhyme_key(word: str) -> str | None:
    """The sounds from the last stressed vowel on. None if the word is unknown, or read in two ways ("wind")."""
    word = fold(word)
    stressed = _stressed_forms(word)
    if not stressed or word in _HETERONYMS:
        return None
    keys = [" ".join(unstressed(sounds[_rhyme_start(sounds) :])) for sounds in stressed]
    return keys[0] if word in FIRST_IS_USUAL or len({_without_accent(key) for key in keys}) == 1 else None


def rhymes(a: str, b: str, any_accent: bool = False) -> bool:
    """Whether two words rhyme perfectly. A word never rhymes with itself, its homophone or its compound.

    With `any_accent`, it is enough that some speakers say them alike, as with CMUdict's "falling" and "calling".
    """
    key, other = rhyme_key(a), rhyme_key(b)
    if key is None or other is None or (_without_accent(key) != _without_accent(other) if any_accent else key != other):
        return False
    a, b = fold(a), fold(b)
    return _onsets(a).isdisjoint(_onsets(b)) and _heads(a).isdisjoint(_heads(b))


def _stressed_forms(word: str) -> list[Pronunciation]:
    return [sounds for sounds in pronunciations(word) if stresses(sounds).strip("0")]


def _rhyme_start(sounds: Pronunciation) -> int:
    # CMUdict marks a stress at the end of "shadow" and "tomorrow" that no ear hears.
    if sounds[-1] in ("OW2", "IY2") and stresses(sounds).endswith("12"):
        sounds = sounds[:-1]
    return max(index for index, phoneme in enumerate(sounds) if phoneme[-1] in "12")


def _without_accent(key: str) -> str:
    """Merge what differs by accent alone: the vowels of "cot" and "caught", of "near", and weak vowels."""
    key = key.replace("AO", "AA").replace("IY R", "IH R").replace(" ER", " R")
    return key.replace(" IH", " AH")


@lru_cache(maxsize=1 << 14)
def _onsets(word: str) -> frozenset[str]:
    """The consonants that open the rhyming syllable, in each pronunciation."""
    found = set()
    for sounds in _stressed_forms(word):
        before = " ".join(sounds[: _rhyme_start(sounds)]).replace("ER0", "AH0 R")
        onset = _ONSET.search(re.split(r"\d", before)[-1])
        found.add(onset[0] if onset else "")
    return frozenset(found)


@lru_cache(maxsize=1 << 14)
def _heads(word: str) -> frozenset[str]:
    """The word, and any word that it ends in as a compound: "lamplight" ends in "light"."""
    if len(stresses(pronunciations(word)[0])) == 1:
        return frozenset([word])
    cuts = [cut for cut in range(3, len(word) - 2) if is_listed(word[:cut].rstrip("-")) and is_listed(word[cut:])]
    return frozenset(word[cut:] for cut in (0, *cuts) if rhyme_key(word[cut:]) == rhyme_key(word))
