"""Words that can stand in for another in a line of verse."""

from collections.abc import Iterable

from figlang.adapters.rows import StandIns
from figlang.prosody.meter import fits
from figlang.writing.gaps import Gap

# How far the critic is told to trust a stand-in. Any other word has a grade of 0.
SAFE, POSSIBLE = 1.0, 0.5


class Thesaurus:
    def __init__(self, entries: Iterable[StandIns]) -> None:
        self._grades = {
            entry.word: dict.fromkeys(entry.possible, POSSIBLE) | dict.fromkeys(entry.safe, SAFE) for entry in entries
        }

    def stand_ins(self, gap: Gap, meter: str) -> dict[str, float]:
        """Those that scan in the gap, with their grades."""
        listed, beats = self._grades.get(gap.words.lower(), {}), meter[gap.start : gap.end]
        return {words: grade for words, grade in listed.items() if fits(words, beats)}

    def ease(self, gap: Gap, meter: str) -> float:
        """The grade of the gap's best stand-in."""
        return max(self.stand_ins(gap, meter).values(), default=0.0)
