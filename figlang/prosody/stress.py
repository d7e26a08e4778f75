"""How much each syllable of a line resists taking a beat, or going without one."""

from dataclasses import dataclass

from figlang.prosody.lexicon import stresses
from figlang.prosody.readings import ELISION, Reading, Word
from figlang.text.words import stem, word_set

WRENCHED = 3.0  # A syllable that costs this much is mispronounced, not merely bent.

_ARTICLES = word_set("the a an")
_LIGHT = word_set(
    """& am and are as at be been but by can could did do dost doth for from had has hast hath have he her him his i i'
    if in is it its may me my nor o' of on or our shall shalt she should than that thee their them they thou thy
    till 'tis tis to 'twas twas us was we were wert wi' will wilt with would ye you your canst couldst didst hadst
    mayst shouldst wouldst"""
)
# These lean on the next word, so they cannot bear the weight of a phrase's end.
_LEANING = word_set("& and as at but from if its my nor of or our than their thy to with your")
_EITHER = word_set(
    """all art both down each ere here how let like might mine more most much must no not now o o'er off oh once one out
    own since so some still such then there these thine this those though through thus too up what when whence where
    which while whilst who whom whose why yet"""
)
_LIGHT_DISYLLABLES = word_set(
    "about after against among any before between even ever every into many never only onto over under unto until "
    "upon very within without"
)
_THE_ELIDED_COST = 1.0
_HURRIED_COST = 0.9


@dataclass(frozen=True)
class Weight:
    on_beat: float
    off_beat: float
    leads_weak: bool = False

    def cost(self, mark: str, triple: bool) -> float:
        if mark == "s":
            return self.on_beat
        # Two weak places side by side can carry a whole word: "his clothes HARD-ly MAT-tered" loses its "HARD".
        return min(self.off_beat, _HURRIED_COST) if triple and self.leads_weak else self.off_beat

    @property
    def spoken(self) -> str:
        """The mark in plain speech."""
        return "s" if self.off_beat > self.on_beat + 0.25 else "w"


@dataclass(frozen=True)
class Choice:
    """One reading of a word in its place in a line."""

    word: Word
    reading: Reading
    weights: tuple[Weight, ...]


def weigh(words: list[Word]) -> list[list[Choice]]:
    """Each word's choices, the most usual first, and only the cheapest of those that are stressed alike."""
    line = []
    for index, word in enumerate(words):
        before = words[index - 1] if index and not word.after_pause else None
        after = words[index + 1] if index + 1 < len(words) and not words[index + 1].after_pause else None
        readings = list(word.readings)
        if word.key in ("the", "to") and after and after.readings[0].sounds[0][-1].isdigit():
            readings.append(Reading(readings[0].sounds[:1], _THE_ELIDED_COST, ELISION))
        choices: dict[tuple[Weight, ...], Choice] = {}
        for reading in sorted(readings, key=lambda reading: reading.cost):
            pattern = stresses(reading.sounds)
            weights = (_monosyllable(word, before, after),) if len(pattern) == 1 else _polysyllable(word, pattern)
            choices.setdefault(weights, Choice(word, reading, weights))
        line.append(list(choices.values()))
    return line


def _is_full(word: Word) -> bool:
    return not any(stem(word.key) in group or word.key in group for group in (_ARTICLES, _LIGHT, _EITHER))


def _monosyllable(word: Word, before: Word | None, after: Word | None) -> Weight:
    """A word of one syllable bends, and most easily where its neighbours are no different from it."""
    beside_stress = any(
        neighbour and _is_full(neighbour) and stresses(neighbour.readings[0].sounds)[edge:][:1] in ("1", "2")
        for neighbour, edge in ((before, -1), (after, 0))
    )
    if _is_full(word):
        ends_phrase = 0.5 if after is None else 0.0
        return Weight(0.0, (0.45 if beside_stress else 1.3 if before else 0.8) + ends_phrase)
    if word.key in _ARTICLES:
        # Before a weak syllable an article may rise: "or BENDS with THE reMOver".
        rises = after is not None and stresses(after.readings[0].sounds).startswith("0") and _is_full(after)
        return Weight(1.0 if rises and not beside_stress else 2.0, 0.0)
    if word.key in _LEANING and after is None:
        return Weight(1.2, 0.0)
    if stem(word.key) in _EITHER:
        return Weight(0.1, 0.4) if after is None else Weight(0.2 if beside_stress else 0.1, 0.1)
    return Weight(0.1 if after is None else 0.6 if beside_stress else 0.25, 0.0)


def _polysyllable(word: Word, pattern: str) -> tuple[Weight, ...]:
    if word.key in _LIGHT_DISYLLABLES:
        either_way = word.key in ("into", "unto", "onto")
        return tuple(
            Weight(0.0, 0.5) if stress == "1" else Weight(0.3 if either_way else 1.8, 0.0) for stress in pattern
        )
    weights = []
    for index, stress in enumerate(pattern):
        neighbours = pattern[max(index - 1, 0) : index] + pattern[index + 1 : index + 2]
        if stress == "1":
            # Compounds ("mankind", "sunset") and "nineteen" let their two stresses hover.
            off_beat = 0.6 if "1" in neighbours else 1.6 if "2" in neighbours else WRENCHED
            weights.append(Weight(0.0, off_beat, leads_weak=pattern == "10"))
        elif stress == "2":
            weights.append(Weight(0.8, 0.0) if "1" in neighbours else Weight(0.0, 0.3))
        else:
            weights.append(Weight(WRENCHED if "1" in neighbours else 1.0 if "2" in neighbours else 0.2, 0.0))
    return tuple(weights)
