"""The ways in which a reader of verse may say a written word."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from figlang.prosody.guesses import guess, say_number
from figlang.prosody.lexicon import Pronunciation, fold, is_listed, pronunciations, stresses

ELISION = "elision"
_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u00ad])"
_TOKEN = re.compile(rf"\d+(?:[,.]\d+)+|['’‘]?{_LETTER}+(?:['’‘]{_LETTER}+)*['’]?|&")
_PAUSE = re.compile(r"[,;:.!?()—–…]|--| - ")
_CLIPPED = {
    "t'": "T", "i'": "IH0 N", "o'": "AH0", "a'": "AO1", "wi'": "W IH0", "'t": "T", "'s": "S", "'tween": "T W IY1 N",
    "'mongst": "M AH1 NG S T", "'mong": "M AH1 NG", "'twould": "T W UH1 D", "&": "AE0 N D",
}  # fmt: skip
# The dictionary lacks these, or has only a name or an abbreviation that is spelled alike.
_OLD = {
    "ere": "EH1 R", "wert": "W ER1 T", "doth": "D AH1 TH", "dost": "D AH1 S T", "saith": "S EH1 TH",
    "whate'er": "W AH0 T EH1 R", "whene'er": "W EH0 N EH1 R", "where'er": "W EH0 R EH1 R",
    "howe'er": "HH AW0 EH1 R", "whoe'er": "HH UW0 EH1 R", "wherefore": "W EH1 R F AO2 R",
    "poesy": "P OW1 AH0 S IY0", "thereon": "DH EH2 R AA1 N", "whereon": "W EH2 R AA1 N", "whereof": "W EH2 R AH1 V",
}  # fmt: skip
# Each rule drops one weak vowel: "wand(e)ring", "hid(e)ous", "be(i)ng", "heav(e)n", "spir(i)t", "mak(e)st".
_CONTRACTIONS = [
    (r"(\d [A-Z ]*?)ER0(?= \w+[02])", r"\1R", 0.3),
    (r"(\d [A-Z ]*?)(?:AH|IH)0 (?=[RLN] \w+[02])", r"\1", 0.4),
    (r"(?:IY|UW|OW)0 (?=\w+0)", "Y ", 0.2),
    (r"((?:AY|AW|OY|UW|IY|EY|OW)[12]) ER0", r"\1 R", 0.2),
    (r"((?:AY|AW|OY|UW|IY|EY|OW)[12]) (?:AH|IH)0", r"\1", 0.6),
    (r"(1 V) (?:AH|IH)0(?= [NL]\b)", r"\1", 0.4),
    (r"((?:EH|OW)1) (?:V|DH) ER0", r"\1 R", 1.2),
    (r"^(S P IH1 R) \w+0", r"\1", 0.5),
]
_SECOND_PERSON_COST = 0.9
_SOUNDED_ED_COST = 1.3
_EXPANSION_COST = 1.6


@dataclass(frozen=True)
class Reading:
    """`cost` is how far a reader must go out of the way to say it so, and `licence` the name for doing that."""

    sounds: Pronunciation
    cost: float = 0.0
    licence: str | None = None


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    key: str
    readings: tuple[Reading, ...]
    guessed: bool
    after_pause: bool


def read_words(line: str) -> list[Word]:
    words, end = [], 0
    for match in _TOKEN.finditer(line):
        start, text = _without_quotes(match)
        key, readings, guessed = _look_up(text)
        words.append(Word(text, start, key, readings, guessed, not end or bool(_PAUSE.search(line, end, start))))
        end = match.end()
    return words


def _without_quotes(match: re.Match[str]) -> tuple[int, str]:
    """Keep an outer apostrophe only where it stands for letters: "'tis", "th'", "singin'"."""
    text, key = match[0], fold(match[0])
    if key in _CLIPPED or re.fullmatch(r"th'|\w{3,}in'|'(?:tis|tw\w+|gainst|neath)", key):
        return match.start(), text
    return match.start() + (text[0] in "'’‘"), text.strip("'’‘")


@lru_cache(maxsize=1 << 15)
def _look_up(text: str) -> tuple[str, tuple[Reading, ...], bool]:
    key = fold(text).replace("\u00ad", "")
    if re.search(r"\d", key):
        return key, tuple(map(Reading, say_number(key))), not re.fullmatch(r"\d{1,2}|\d+(?:st|nd|rd|th)", key)
    spoken, guessed = _pronounce(key)
    if re.search("[èéë]d$", unicodedata.normalize("NFC", text.lower())):
        marked = (_sound_ed(sounds) or sounds for sounds in spoken)
        return key, tuple(Reading(sounds, 0, "sounded -ed") for sounds in marked), guessed
    # The dictionary's later entries are the less usual, which settles a tie.
    readings = [Reading(sounds, 0.1 * bool(index)) for index, sounds in enumerate(spoken)]
    readings += [licensed for sounds in spoken for licensed in _licences(key, sounds)]
    if guessed and len(pattern := stresses(spoken[0])) > 1:
        readings.append(Reading(tuple(re.sub(r"\d", "2", sound) for sound in spoken[0]), 0.2 * len(pattern)))
    return key, tuple(readings), guessed


def _pronounce(key: str) -> tuple[tuple[Pronunciation, ...], bool]:
    """The pronunciations, and whether they are a guess. A regular form of a listed word is no guess."""
    if special := _CLIPPED.get(key) or _OLD.get(key):
        return (tuple(special.split()),), False
    if clipped := re.fullmatch(r"(th|t)'([aeiou]\w\w+)", key):
        return _pronounce(clipped[2])
    if archaic := re.fullmatch(r"(can|could|did|had|may|might|should|would)'?st", key):
        return ((*pronunciations(archaic[1])[0], "S", "T"),), False
    found = pronunciations(key)
    if not found:
        return (guess(key),), True
    stem = re.sub(r"(?:(?<=[sxzh])es|'?s|['e]d|['e]?st|eth|ing|in'|ly|ness|less)$", "", key)
    undoubled = re.sub(r"(.)\1$", r"\1", stem)
    forms = (key, stem, stem + "e", undoubled, key.replace("'", "e"), stem.replace("'", "e"), key.replace("our", "or"))
    return found, not (any(map(is_listed, forms)) or re.fullmatch(r"'\w+|th'|\w{1,2}'e[rn]", key))


def _licences(key: str, sounds: Pronunciation) -> Iterator[Reading]:
    spoken = " ".join(sounds)
    for pattern, replacement, cost in _CONTRACTIONS:
        if (shorter := re.sub(pattern, replacement, spoken, count=1)) != spoken:
            yield Reading(tuple(shorter.split()), cost, ELISION)
    if key.endswith("est") and re.search(r"\d.* (?:AH|IH)0 S T$", spoken):
        yield Reading((*sounds[:-3], "S", "T"), _SECOND_PERSON_COST, ELISION)
    if key.endswith("ed") and (longer := _sound_ed(sounds)):
        yield Reading(longer, _SOUNDED_ED_COST, "sounded -ed")
    if "'" in key[1:-2] and key.endswith("'d") and re.search(r"[^TD] (?:AH|IH)0 D$", spoken):
        yield Reading((*sounds[:-2], "D"))
    for pattern, replacement, cost in (
        (r"(A[YW][12]) R\b", r"\1 ER0", 0.4),
        (r"\b(SH|ZH) (AH0 N)", r"\1 IY0 \2", _EXPANSION_COST),
        (r"\b([LN]) Y (\w+0)", r"\1 IY0 \2", _EXPANSION_COST),
    ):
        if (expanded := re.sub(pattern, replacement, spoken, count=1)) != spoken:
            yield Reading(tuple(expanded.split()), cost, "expansion")


def _sound_ed(sounds: Pronunciation) -> Pronunciation | None:
    silent = len(sounds) > 1 and sounds[-1] in ("T", "D") and sounds[-2] not in ("IH0", "AH0")
    return (*sounds[:-1], "IH0", "D") if silent else None
