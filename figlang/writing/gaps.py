"""The runs of words that may be cut from a line of verse, to be written anew."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, combinations

from figlang.figures.words import content_words
from figlang.prosody.meter import syllable_count

_SYLLABLES = range(2, 6)
_WORD = re.compile(r"[A-Za-z][A-Za-z'-]*")


@dataclass(frozen=True)
class Gap:
    """`start` and `end` count the line's syllables."""

    before: str
    words: str
    after: str
    start: int
    end: int


def gaps_in(line: str) -> Iterator[Gap]:
    """Each has several words, a full one among them, and no stop. The last word bears the rhyme, and stays."""
    words = list(_WORD.finditer(line))
    edges = [0, *accumulate(syllable_count(word[0]) for word in words)]
    for first, last in combinations(range(len(words) - 1), 2):
        left, right = words[first].start(), words[last].end()
        cut = line[left:right]
        if edges[last + 1] - edges[first] in _SYLLABLES and content_words(cut) and not re.search(r"[^\w' -]", cut):
            yield Gap(line[:left], cut, line[right:], edges[first], edges[last + 1])
