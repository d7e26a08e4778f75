"""The words that the example poems list as fit to stand in for their own, line by line."""

import re
from collections.abc import Iterable, Set
from itertools import combinations

from figlang.adapters.rows import Work
from figlang.decoding.constraints import has_phrase
from figlang.figures.words import content_lemmas
from figlang.prosody.meter import fits
from figlang.writing.gaps import Gap, gaps_in


class StandIns:
    def __init__(self, poems: Iterable[Work]) -> None:
        self._by_line = {line.text: line.stand_ins for poem in poems for line in poem.lines if line.stand_ins}

    def fitting(self, gap: Gap, meter: str) -> list[str]:
        """Those that scan in the gap."""
        listed = self._by_line.get(gap.line, ())
        others = (other for own, *others in listed if own == gap.words for other in others)
        return [other for other in others if fits(other, meter[gap.start : gap.end])]

    def suffice(self, line: str, meter: str, kept: Set[str] = frozenset()) -> bool:
        """Whether two words of the line can be changed with these alone, leaving the lemmas in `kept`."""
        gaps = [gap for gap in gaps_in(line) if self.fitting(gap, meter) and not kept & content_lemmas(gap.words)]
        return any(one.distance(other) >= 0 for one, other in combinations(gaps, 2))

    def as_reworded(self, image: str, example: str, text: str) -> str | None:
        """An example's image as the text has it, if nothing but listed stand-ins has changed it."""
        wordings = {image}
        for own, *others in self._by_line.get(example, ()):
            pattern = re.compile(rf"\b{re.escape(own)}\b")
            wordings |= {other.join(pattern.split(wording)) for wording in wordings for other in others}
        return max((wording for wording in sorted(wordings) if has_phrase(text, wording)), key=len, default=None)
