"""A poem's rhyme scheme, as a reader hears it: perfect rhymes first, then near ones where a rhyme is due."""

import re
from collections import Counter
from dataclasses import dataclass
from string import ascii_uppercase

from figlang.prosody.lexicon import Pronunciation, unstressed
from figlang.prosody.readings import Word
from figlang.prosody.syllables import spelled_vowels

PERFECT, IDENTICAL, EYE, SLANT = "perfect rhyme", "identical rhyme", "eye rhyme", "slant rhyme"
_EARSHOT = 6
_GLIDES = ({"IY", "AY", "EY", "OY"}, {"OW", "UW", "AW"})
_RHYMED_SHARE = 0.25
_NEAR_CONSONANTS = str.maketrans("MZDBGV", "NSTPKF")


@dataclass(frozen=True)
class Ending:
    word: Word
    on_beat: bool
    stanza: int


@dataclass(frozen=True)
class Rhyme:
    """`partner` is the index of the earlier line that this one answers."""

    letter: str
    kind: str | None = None
    partner: int | None = None


def find_scheme(endings: list[Ending]) -> list[Rhyme]:
    tails = [_tails(ending) for ending in endings]
    links: dict[int, tuple[int, str]] = {}
    for index, ending in enumerate(endings):
        for earlier in reversed(range(max(index - _EARSHOT, 0), index)):
            if tails[index] & tails[earlier]:
                links[index] = earlier, IDENTICAL if ending.word.key == endings[earlier].word.key else PERFECT
                break
    _link_near_rhymes(endings, tails, links)
    rhymes: list[Rhyme] = []
    used = 0
    for index in range(len(endings)):
        if index in links:
            partner, kind = links[index]
            rhymes.append(Rhyme(rhymes[partner].letter, kind, partner))
        else:
            lap, place = divmod(used, len(ascii_uppercase))
            rhymes.append(Rhyme(ascii_uppercase[place] + (str(lap + 1) if lap else "")))
            used += 1
    return rhymes


def is_rhymed(last_words: list[Word]) -> bool:
    """Whether enough lines rhyme perfectly for it to be by design, before anything is known of their beats."""
    rhymes = find_scheme([Ending(word, False, 1) for word in last_words])
    return sum(rhyme.kind == PERFECT for rhyme in rhymes) >= _RHYMED_SHARE * len(rhymes) / 2


def _link_near_rhymes(
    endings: list[Ending], tails: list[set[Pronunciation]], links: dict[int, tuple[int, str]]
) -> None:
    """Blank verse is full of chance echoes, so a near rhyme counts only at a distance at which the poem rhymes."""
    rhymed = {*links, *(partner for partner, _ in links.values())}
    # An echo of another stanza gives way to a near rhyme in the line's own.
    within = [
        (index, partner) for index, (partner, _) in links.items() if endings[index].stanza == endings[partner].stanza
    ]
    answered = {index for pair in within for index in pair}
    distances = Counter(index - partner for index, (partner, _) in links.items() if index - partner <= 3)
    due = [distance for distance, _ in distances.most_common()] if len(rhymed) >= _RHYMED_SHARE * len(endings) else []
    sizes = Counter(ending.stanza for ending in endings)
    for distance in [*due, *(distance for distance in (2, 1) if distance not in due)]:
        for index in range(distance, len(endings)):
            earlier, stanza = index - distance, endings[index].stanza
            if (index in links and index in answered) or endings[earlier].stanza != stanza:
                continue
            closes = index + 1 == len(endings) or endings[index + 1].stanza != stanza
            unanswered = earlier not in rhymed and index not in answered
            expected = distance in due or sizes[stanza] == 2 * distance or (bool(due) and closes and sizes[stanza] > 4)
            kind = _near_rhyme(endings[earlier].word, endings[index].word, tails[earlier], tails[index])
            # An eye rhyme is rarely chance, so it may also join a rhyme that is already made.
            if kind and expected and (unanswered or (kind == EYE and not {earlier, index} <= rhymed)):
                links[index] = earlier, kind
                rhymed |= {earlier, index}
                answered |= {earlier, index}


def _tails(ending: Ending) -> set[Pronunciation]:
    """The sounds from the last stress on, in each pronunciation. A weak syllable on the beat rhymes too: "memoRY"."""
    tails = set()
    for reading in ending.word.readings:
        sounds = reading.sounds
        vowels = [index for index, sound in enumerate(sounds) if sound[-1].isdigit()]
        if not vowels or (reading.licence and reading.cost > 0.5):
            continue
        stressed = [index for index in vowels if sounds[index][-1] != "0"]
        if sounds[-1] in ("OW2", "IY2") and not ending.on_beat:
            stressed = stressed[:-1]
        starts = stressed[-1:] + (vowels[-1:] if ending.on_beat else [])
        tails |= {_merge_accents(unstressed(sounds[start:])) for start in starts}
    return tails


def _merge_accents(tail: Pronunciation) -> Pronunciation:
    spoken = re.sub(r"AO(?! R)", "AA", " ".join(tail)).replace("IY R", "IH R").replace(" IH", " AH")
    return tuple(spoken.split())


def _near_rhyme(a: Word, b: Word, tails_a: set[Pronunciation], tails_b: set[Pronunciation]) -> str | None:
    if len(spelling := _spelled_tail(a.key)) > 1 and spelling == _spelled_tail(b.key):
        return None if _is_suffix(spelling, a, b) else EYE
    return SLANT if any(_are_near(x, y) for x in tails_a for y in tails_b) else None


def _is_suffix(spelling: str, a: Word, b: Word) -> bool:
    return spelling in ("ing", "ed", "er", "es", "en") and all(len(spelled_vowels(word.key)) > 1 for word in (a, b))


def _spelled_tail(word: str) -> str:
    vowels = spelled_vowels(word)
    return word[vowels[-1][0] :] if vowels else ""


def _are_near(a: Pronunciation, b: Pronunciation) -> bool:
    """The same consonants after another vowel ("soul", "all"), or the same vowel before like ones ("time", "mine")."""
    coda_a, coda_b = (" ".join(("R", *tail[1:]) if tail[0] == "ER" else tail[1:]) for tail in (a, b))
    coda_a, coda_b = coda_a.replace("NG", "N"), coda_b.replace("NG", "N")
    if a[0] == b[0]:
        return len({coda.translate(_NEAR_CONSONANTS).removesuffix("S").strip() for coda in (coda_a, coda_b)}) == 1
    return coda_a == coda_b and (bool(coda_a) or any({a[0], b[0]} <= glide for glide in _GLIDES))
