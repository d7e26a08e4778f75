"""Grounding a poem in examples: the short phrases on which their lines end, found by subject and by rhyme.

A line that is decoded toward a whole phrase ("across the field") makes sense far more often than one aimed at a word.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np

from figlang.decoding.metered import Slot
from figlang.engine.encoders import Embedder
from figlang.engine.interface import Floats
from figlang.figures.retrieval import cached_vectors
from figlang.figures.words import FUNCTION_WORDS
from figlang.prosody.meter import syllable_count
from figlang.prosody.rhyme import rhyme_key, rhymes
from figlang.safety.words import is_blocked_word
from figlang.text.words import is_function_word
from figlang.writing.verse_words import closing_slot, last_word

_MOST_SYLLABLES = 5
_MAY_END_A_LINE = {"me", "you", "be", "do", "there", "all", "too", "then"}
_LAST_WORDS = re.compile(r"(?:\b(?:[a-z][a-z']*|I) )*(?<![\w'-])[a-z][a-z']*(?=\W*$)")
_CLAUSE_END = re.compile(r"[,;:.!?]|(?= (?:and|but|or|in|on|at|by|from|to|with|that|like|as|when|while) )")
_SHORTLIST = 40
_SPARE_RHYMES = 4
_FAMILY_WEIGHT = 0.6
_PHRASE_WEIGHT = 0.6
_JITTER = 0.03
_METERS_KEPT = 12


@dataclass(frozen=True)
class Ending:
    """`source` is the number of the example line, and `nearness` its likeness to what was asked."""

    slot: Slot
    source: int = -1
    nearness: float = 0.0
    is_grounded: bool = False  # whether the line opens as an example does, too

    @cached_property
    def word(self) -> str:
        return last_word(self.slot.text)


def closing_phrases(text: str, most_syllables: int = _MOST_SYLLABLES) -> list[str]:
    """The runs of words on which the text ends, longest first. One of several words starts at a joint."""
    found = _LAST_WORDS.search(text[-60:])
    words = found[0].split() if found else []
    starts = (n for n, word in enumerate(words) if n == len(words) - 1 or is_function_word(word) or word.endswith("s"))
    phrases = [" ".join(words[start:]) for start in starts]
    return [phrase for phrase in phrases if " " not in phrase or syllable_count(phrase) <= most_syllables]


class Endings:
    """`lines` are examples, each with the title that it stood under; `words` can end a line if no example does."""

    def __init__(self, embedder: Embedder, lines: Sequence[tuple[str, str]], words: Sequence[str]) -> None:
        self._embedder = embedder
        self._lines = lines
        self._words = words
        self._families = lru_cache(_METERS_KEPT)(self._find_families)

    @cached_property
    def vectors(self) -> Floats:
        return cached_vectors(self._embedder, [f"{title}: {line}" for title, line in self._lines])

    def rhyming(self, partners: Sequence[str], meter: str) -> list[Ending]:
        """Every ending that rhymes with all of these words."""
        key = rhyme_key(partners[0])
        family = self._families(meter).get(key or "", [])
        allowed = {word for word in {item.word for item in family} if all(rhymes(word, other) for other in partners)}
        if len(allowed) >= _SPARE_RHYMES or key is None:
            return [item for item in family if item.word in allowed]
        found = [item for item in family if item.word in allowed]
        for any_accent in (False, True):
            spare = (word for word in self._words if all(rhymes(word, other, any_accent) for other in partners))
            found += [Ending(slot) for word in spare if _may_end(word) and (slot := closing_slot(word, meter))]
            if found:
                break
        return found

    def is_rich(self, word: str, meter: str, answers: int) -> bool:
        """Whether so many lines could answer the word, with some choice left."""
        family = {item.word for item in self._families(meter).get(rhyme_key(word) or "", [])}
        return sum(rhymes(word, other) for other in family) >= answers + _SPARE_RHYMES

    def openers(self, subject: str, meter: str, answered_in: str | None) -> tuple[list[Ending], Floats]:
        """Every ending, with a credit for how near the subject the other words of its rhyme come."""
        endings = [item for family in self._families(meter).values() for item in family]
        if answered_in is None:
            return endings, np.zeros(len(endings), np.float32)
        nearness = self.vectors @ self._embedder.embed([subject])[0]
        best: dict[str, list[tuple[float, str]]] = {}
        for key, family in self._families(answered_in).items():
            by_word = {item.word: near for near, item in sorted(((nearness[i.source], i) for i in family), key=_first)}
            best[key] = sorted(((float(near), word) for word, near in by_word.items()), reverse=True)[:4]
        others = ([near for near, word in best.get(rhyme_key(i.word) or "", []) if word != i.word] for i in endings)
        return endings, _FAMILY_WEIGHT * np.array([sum(found[:3]) / 3 for found in others], np.float32)

    def choose(
        self,
        endings: Sequence[Ending],
        credits: Floats | float,
        subject: str,
        suits: Callable[[Ending], bool],
        count: int,
        seed: int,
    ) -> list[Ending]:
        """The suitable endings nearest the subject, each on another word."""
        if not endings:
            return []
        (wanted,) = self._embedder.embed([subject])
        sources = np.array([item.source for item in endings])
        nearness = np.where(sources >= 0, (self.vectors @ wanted)[sources], 0)
        scores = nearness + credits + _JITTER * np.random.default_rng(seed).gumbel(size=len(endings))
        ranked = (int(number) for number in np.argsort(-scores) if suits(endings[number]))
        short = list(islice(ranked, _SHORTLIST))
        own = self._embedder.embed([endings[number].slot.text for number in short]) @ wanted
        chosen: dict[str, Ending] = {}
        for place in np.argsort(-(scores[short] + _PHRASE_WEIGHT * own)):
            item = endings[short[place]]
            chosen.setdefault(item.word, Ending(item.slot, item.source, float(nearness[short[place]] + own[place]) / 2))
        return list(chosen.values())[:count]

    def _find_families(self, meter: str) -> dict[str, list[Ending]]:
        families = defaultdict(list)
        for source, text in self._sources(meter):
            word = last_word(text)
            if _may_end(word) and (key := rhyme_key(word)):
                phrases = closing_phrases(text, min(math.ceil(len(meter) / 2), _MOST_SYLLABLES))
                slot = next((found for phrase in phrases if (found := closing_slot(phrase, meter))), None)
                if slot and not any(map(is_blocked_word, slot.text.split())):
                    families[key].append(Ending(slot, source))
        return dict(families)

    def _sources(self, meter: str) -> Iterator[tuple[int, str]]:
        """Few lines end on a weak syllable, so for a meter that does, the clauses inside lines serve too."""
        for number, (_, line) in enumerate(self._lines):
            yield from ((number, part) for part in (_CLAUSE_END.split(line) if meter.endswith("w") else [line]))


def _may_end(word: str) -> bool:
    return word not in FUNCTION_WORDS or word in _MAY_END_A_LINE


def _first(entry: tuple[float, Ending]) -> float:
    return entry[0]
