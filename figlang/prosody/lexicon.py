"""Pronunciations from CMUdict, and those that follow from them by rule."""

import gzip
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

Pronunciation = tuple[str, ...]

_DICTIONARY = Path(__file__).parent / "data" / "cmudict.txt.gz"
_LETTERS = str.maketrans({"’": "'", "‘": "'", "ʼ": "'", "æ": "ae", "œ": "oe", "ø": "o"})
_WORD = re.compile(r"'?[^\W_]+(?:'[^\W_]+)*'?")
_LONGEST_WORD = 40
_SIBILANTS = {"S", "Z", "SH", "ZH", "CH", "JH"}
_VOICELESS = {"P", "T", "K", "F", "TH", "S", "SH", "CH"}

# CMUdict adds casual, regional or foreign readings of these, but the first is the one that a poem means.
FIRST_IS_USUAL = {
    "again", "against", "already", "am", "anyone", "around", "as", "asked", "aunt", "because", "calm", "cannot",
    "cars", "catch", "center", "clothes", "color", "didn't", "don't", "eleven", "emerged", "emotions", "empty",
    "enter", "everyone", "families", "family", "fine", "for", "forget", "friends", "from", "gentle", "get", "gets",
    "going", "hands", "hello", "history", "into", "isn't", "job", "just", "kept", "last", "length", "miles", "most",
    "museum", "narrow", "next", "nice", "often", "palms", "poor", "pounds", "roof", "roofs", "room", "root", "roots",
    "says", "scent", "softly", "someone", "sounds", "spring", "springs", "strength", "stronger", "sure", "them",
    "then", "toward", "towards", "us", "victory", "was", "what", "when", "with", "without", "your", "yours",
}  # fmt: skip
_POETIC = {
    "o'er": "AO1 R", "e'er": "EH1 R", "ne'er": "N EH1 R", "e'en": "IY1 N", "ta'en": "T EY1 N", "th'": "DH",
    "'twas": "T W AH1 Z", "'twere": "T W ER1", "'twill": "T W IH1 L", "'twixt": "T W IH1 K S T",
    "'gainst": "G EH1 N S T", "'neath": "N IY1 TH",
}  # fmt: skip
_SUFFIXES = {
    "ing": "IH0 NG", "in'": "IH0 N", "er": "ER0", "est": "AH0 S T", "eth": "AH0 TH", "'st": "S T", "ly": "L IY0",
    "ness": "N AH0 S", "less": "L AH0 S", "ful": "F AH0 L", "ment": "M AH0 N T", "ish": "IH0 SH", "y": "IY0",
    "'ll": "AH0 L", "'ve": "AH0 V",
}  # fmt: skip
_PREFIXES = {"un": "AH0 N", "re": "R IY0", "dis": "D IH0 S", "mis": "M IH0 S", "be": "B IH0", "en": "EH0 N"}
_BRITISH = [
    (r"(?<=\w\w)our", "or"), (r"(?<=[tb])re(?=s?$)", "er"), (r"(?<=\w\w[iy])s(?=e|ing|ation)", "z"),
    (r"ence(?=s?$|less)", "ense"), (r"ll(?=ed|ing|er|ous)", "l"), (r"(?<=\w)[ao]e(?=\w\w)", "e"),
    (r"ough", "ow"), (r"(?<=m)oul", "ol"), (r"grey", "gray"),
]  # fmt: skip


def fold(text: str) -> str:
    """Lower case, with straight apostrophes and no accents."""
    decomposed = unicodedata.normalize("NFKD", text.casefold().translate(_LETTERS))
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter))


def words(text: str) -> list[str]:
    """The folded words and numbers of a text. Hyphens separate words; quotation marks are dropped."""
    return [word if word in _POETIC else word.strip("'") for word in _WORD.findall(fold(text))]


def stresses(pronunciation: Pronunciation) -> str:
    """A digit a syllable: 1 primary, 2 secondary, 0 unstressed."""
    return "".join(phoneme[-1] for phoneme in pronunciation if phoneme[-1].isdigit())


def unstressed(pronunciation: Pronunciation) -> Pronunciation:
    return tuple(phoneme.rstrip("012") for phoneme in pronunciation)


def is_listed(word: str) -> bool:
    """Whether CMUdict itself has the word, so that nothing about it is derived."""
    return bool(_listed(fold(word)))


def listed_words() -> Iterator[str]:
    """CMUdict's words in order, once for each pronunciation."""
    return (entry.partition(" ")[0] for entry in _entries() if entry)


@lru_cache(maxsize=1 << 16)
def pronunciations(word: str) -> tuple[Pronunciation, ...]:
    """ARPAbet pronunciations in CMUdict's order; empty if the word is unknown."""
    word = fold(word).strip()
    if len(word) > _LONGEST_WORD:
        return ()
    return _known(word) or _known(word.strip("'")) or _compound(word)


@cache
def _entries() -> list[str]:
    # Searching sorted lines spares the time that building a table of 135,000 words would take.
    return gzip.decompress(_DICTIONARY.read_bytes()).decode().split("\n")


def _listed(word: str) -> tuple[Pronunciation, ...]:
    entries, prefix = _entries(), word + " "
    first, last = bisect_left(entries, prefix), bisect_left(entries, word + "!")
    return () if " " in word else tuple(tuple(entry.split()[1:]) for entry in entries[first:last])


@lru_cache(maxsize=1 << 14)
def _known(word: str, steps: int = 2) -> tuple[Pronunciation, ...]:
    """The listing, or else the first derivation that reaches one in so many steps."""
    if word in _POETIC:
        return (tuple(_POETIC[word].split()),)
    if (listed := _listed(word)) or not steps:
        return listed
    return next((found for depth in range(steps) for found in _derivations(word, depth) if found), ())


def _derivations(word: str, steps: int) -> Iterator[tuple[Pronunciation, ...]]:
    for pattern, american in _BRITISH:
        if re.search(pattern, word):
            yield _known(re.sub(pattern, american, word), steps)
    for suffix in ("'s", "s", "es", "'d", "ed", *_SUFFIXES):
        if word.endswith(suffix):
            for stem in _stems(word.removesuffix(suffix), suffix):
                yield tuple(_inflect(sounds, suffix) for sounds in _known(stem, steps))
    if re.search(r"\w'\w", word):
        for vowel in "eoia":
            yield tuple(_elide(sounds) for sounds in _known(word.replace("'", vowel, 1), steps))
    for prefix, start in _PREFIXES.items():
        if word.startswith(prefix) and len(word) >= len(prefix) + 3:
            yield tuple((*start.split(), *sounds) for sounds in _known(word.removeprefix(prefix), steps))


def _stems(rest: str, suffix: str) -> list[str]:
    """The spellings that a stem may have had before the suffix changed it, likeliest first."""
    stems = [rest]
    if suffix[0] in "eiy" or suffix in ("'d", "'st"):
        # One vowel and one consonant would have doubled, so "hoping" comes from "hope".
        stems.insert(0 if re.search(r"[^aeiou][aeiou][^aeiouwxy]$|[cgvu]$", rest) else 1, rest + "e")
        if rest[-2:-1] == rest[-1:]:
            stems.append(rest[:-1])
    if rest.endswith("i") and suffix not in ("s", "'s"):
        stems.insert(0, rest[:-1] + "y")
    return [stem for stem in stems if len(stem) >= 3 or suffix[0] == "'"]


def _inflect(sounds: Pronunciation, suffix: str) -> Pronunciation:
    last = sounds[-1]
    if suffix in ("'s", "s", "es"):
        ending = "IH0 Z" if last in _SIBILANTS else "S" if last in _VOICELESS else "Z"
    elif suffix in ("'d", "ed"):
        ending = "IH0 D" if last in ("T", "D") else "T" if last in _VOICELESS else "D"
    else:
        ending = _SUFFIXES[suffix].removeprefix(last + " ")
    return (*sounds, *ending.split())


def _elide(sounds: Pronunciation) -> Pronunciation:
    """Drop the first weak vowel after the stress: "heav'n", "wand'ring"."""
    for index, phoneme in enumerate(sounds):
        if phoneme.endswith("0") and "1" in stresses(sounds[:index]):
            return (*sounds[:index], *(["R"] if phoneme == "ER0" else []), *sounds[index + 1 :])
    return sounds


def _compound(word: str) -> tuple[Pronunciation, ...]:
    if "-" in word:
        parts = [pronunciations(part) for part in word.split("-")]
        return (tuple(phoneme for part in parts for phoneme in part[0]),) if all(parts) else ()
    for cut in sorted(range(3, len(word) - 2), key=lambda cut: abs(2 * cut - len(word))):
        if (left := _known(word[:cut], 0)) and (right := _known(word[cut:], 1)):
            if word[:cut] in ("over", "under", "o'er"):
                return tuple(_demote(left[0]) + sounds for sounds in right)
            return tuple(left[0] + _demote(sounds) for sounds in right)
    return ()


def _demote(sounds: Pronunciation) -> Pronunciation:
    return tuple(phoneme.replace("1", "2") for phoneme in sounds)
