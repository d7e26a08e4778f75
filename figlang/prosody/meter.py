"""The generator's rules of meter. A meter is a letter a syllable: "wswswswsws", with "?" for any stress.

They are stricter than a reader's, so that any scanner built on CMUdict agrees with a line that they allow.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from figlang.core.errors import InputError
from figlang.prosody.lexicon import FIRST_IS_USUAL, Pronunciation, fold, is_listed, pronunciations, stresses, words
from figlang.text.words import is_function_word

ANY_STRESS = "?"
_NEVER_STRONG = {"the", "a", "an", "of"}
_SLIGHT = {"and", "to", "in", "on", "at", "for", "as", "is", "was", "it", "its", "his", "her", "my", "with", "that"}
# CMUdict gives these only a reading that many would dispute.
_DISPUTED = {"real", "really", "everybody", "everyday", "aren't", "weren't"}


def advance(word: str, position: int, meter: str, *, trusted: bool = False) -> int | None:
    """The position after the word, if its usual pronunciation fits the meter at `position`.

    A `trusted` word is the user's own: any pronunciation may serve, even a derived or disputed one.
    """
    if meter.strip(f"ws{ANY_STRESS}") or position < 0:
        raise InputError(f"A meter is made of 'w' and 's' and positions start at 0, not {meter!r} and {position}.")
    parts = _readings(word, trusted)
    for part, patterns in parts:
        fitting = [pattern for pattern in patterns if _suits(part, pattern, meter[position : position + len(pattern)])]
        if not fitting:
            return None
        position += len(fitting[0])
    return position if parts else None


def fits(text: str, meter: str, trusted: Iterable[str] = ()) -> bool:
    """Whether the text fills the meter exactly. `trusted` holds the user's own words."""
    own = set(words(" ".join(trusted)))
    position = 0
    for word in words(text):
        after = advance(word, position, meter, trusted=word in own)
        if after is None:
            return False
        position = after
    return position == len(meter)


@lru_cache(maxsize=1 << 17)
def syllable_count(text: str) -> int:
    """By each word's first pronunciation. A word of unknown sound counts as two."""
    return sum(len(stresses(sounds[0])) if (sounds := pronunciations(word)) else 2 for word in words(text))


def is_smothered(word: str, position: int, meter: str) -> bool:
    """Whether a full one-syllable word would fall off the beat inside a line. That scans, but it is heard as prose."""
    off_beat = position > 0 and meter[position] == "w" and advance(word, position, meter) == position + 1
    return off_beat and not is_function_word(word)


def slack_places(text: str, meter: str) -> int:
    """How many beats fall on a slight word or a weak syllable, and how many full words are smothered.

    With several, a reader may hear another meter.
    """
    count = position = 0
    for word in words(text):
        pattern = usual_stresses(word) or ""
        marks = "0" if len(pattern) == 1 and is_function_word(word) else pattern
        count += sum(pair == ("0", "s") for pair in zip(marks, meter[position:], strict=False))
        count += is_smothered(word, position, meter)
        position += len(pattern)
    return count


def is_against_the_beat(text: str, meter: str) -> bool:
    """Whether a line in double time would be heard in another meter, as short words can scan in any."""
    return "s" in meter and "ww" not in meter and slack_places(text, meter) >= meter.count("s")


def is_forced(word: str, position: int, meter: str) -> bool:
    """Whether a slight word would carry a beat in triple time, where no neighbour is weaker than it."""
    return "ww" in meter and meter[position] == "s" and word.lower() in _SLIGHT


def usual_stresses(word: str) -> str | None:
    """The word's stress digits, or None where readers or scanners could disagree about them."""
    word = fold(word)
    if word in _DISPUTED or not is_listed(word) or _is_abbreviation(word):
        return None
    listings = pronunciations(word)
    first = stresses(listings[0])
    if word in FIRST_IS_USUAL:
        return first
    primaries = {stresses(sounds).replace("2", "0") for sounds in listings}
    agreed = len(primaries) == 1 or all(len(pattern) == 1 for pattern in primaries)
    return first if agreed and not _has_gliding_r(word, listings[0]) else None


@lru_cache(maxsize=1 << 16)
def _readings(text: str, trusted: bool) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """Each part of a word that may be hyphenated, with the stress patterns allowed for it."""
    if trusted:
        return tuple((word, tuple(map(stresses, pronunciations(word)))) for word in words(text))
    return tuple((word, (usual,) if (usual := usual_stresses(word)) else ()) for word in words(text))


def _suits(word: str, pattern: str, beats: str) -> bool:
    if len(beats) < len(pattern):
        return False
    if len(pattern) == 1:
        return not (beats == "s" and word in _NEVER_STRONG)
    for index, (stress, beat) in enumerate(zip(pattern, beats, strict=True)):
        if stress == "1" and beat == "w":
            return False
        # A weak syllable takes a beat only away from the word's own stresses: "MEM-o-RY".
        if stress == "0" and beat == "s" and pattern[max(index - 1, 0) : index + 2].strip("0"):
            return False
    return True


def _is_abbreviation(word: str) -> bool:
    return word not in "aio" if len(word) == 1 else not re.search("[aeiouy]", word)


def _has_gliding_r(word: str, sounds: Pronunciation) -> bool:
    """Words such as "fire" and "hour" are one syllable or two; "higher" and "flower" spell their second."""
    return bool(re.search(r"A[YW][12] (ER0|R\b)", " ".join(sounds)) and re.search(r"[iy]re|iring|our|oir|fier", word))
