"""The words, and runs of words, that may be cut from a line of verse to be written anew."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, combinations_with_replacement

from figlang.figures.words import NEGATION, content_words
from figlang.prosody.meter import syllable_count
from figlang.text.words import word_set

_MOST_SYLLABLES = 5
_WORD = re.compile(r"[A-Za-z][A-Za-z'-]*")
# The slight words that another can often stand in for. A pronoun or a helping verb binds the lines around it.
_LOOSE = word_set("the a this that my our your some all each and but on in at by with from can will may just when as")


@dataclass(frozen=True)
class Gap:
    """`start` and `end` count the line's syllables."""

    before: str
    words: str
    after: str
    start: int
    end: int

    @property
    def line(self) -> str:
        return f"{self.before}{self.words}{self.after}"

    @property
    def is_run(self) -> bool:
        return " " in self.words

    @property
    def is_slight(self) -> bool:
        return not content_words(self.words)

    def distance(self, other: "Gap") -> int:
        """The syllables between the two: 0 if they touch, and fewer if they overlap."""
        return max(other.start - self.end, self.start - other.end)


def gaps_in(line: str) -> Iterator[Gap]:
    """None holds a stop or a negation. The last word bears the rhyme, and stays."""
    words = list(_WORD.finditer(line))
    edges = [0, *accumulate(syllable_count(word[0]) for word in words)]
    for first, last in combinations_with_replacement(range(len(words) - 1), 2):
        left, right = words[first].start(), words[last].end()
        cut = line[left:right]
        is_whole = edges[last + 1] - edges[first] <= _MOST_SYLLABLES and not re.search(r"[^\w' -]", cut)
        if is_whole and not NEGATION.search(cut) and (content_words(cut) or cut.lower() in _LOOSE):
            yield Gap(line[:left], cut, line[right:], edges[first], edges[last + 1])
