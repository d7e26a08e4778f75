"""Grounding a poem's train of thought: runs of whole sentences from the example poems, found by subject."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from figlang.adapters.rows import Work, WorkLine
from figlang.engine.encoders import Embedder
from figlang.engine.interface import Floats
from figlang.figures.locator import unit
from figlang.figures.retrieval import cached_vectors
from figlang.figures.words import lower_words
from figlang.text.words import word_set
from figlang.writing.verse_words import ends_sentence

LONGEST_PASSAGE = 8
_POINTS_BACK = word_set("he she it they him her them his its their he's she's it's they're he'll she'll they'll")
_FOLLOWS_ON = re.compile(r"(?:And(?! yet)|So|Then|That|These|Those|Instead|The (?:next|other|rest))\b")
_TURNS = re.compile(r"(?:But|Yet|And yet|Still,)(?: |$)")
_TITLE_SHARE = 0.25


@dataclass(frozen=True)
class Passage:
    """`poem` is the number of the example, and `first` that of the passage's first line in it."""

    poem: int
    first: int
    lines: tuple[WorkLine, ...]

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def turns(self) -> bool:
        return bool(_TURNS.match(self.lines[0].text))


class Passages:
    """`vectors` are those of all the poems' lines, in order."""

    def __init__(self, embedder: Embedder, poems: Sequence[Work], vectors: Floats) -> None:
        self._embedder = embedder
        self._by_length: dict[int, list[Passage]] = defaultdict(list)
        rows: dict[int, list[Floats]] = defaultdict(list)
        titles, offset = cached_vectors(embedder, [poem.title for poem in poems]), 0
        for number, poem in enumerate(poems):
            for first, stop in _sentence_runs(poem):
                self._by_length[stop - first].append(Passage(number, first, poem.lines[first:stop]))
                own = vectors[offset + first : offset + stop].mean(axis=0)
                rows[stop - first].append((1 - _TITLE_SHARE) * own + _TITLE_SHARE * titles[number])
            offset += len(poem.lines)
        self._vectors = {length: unit(np.stack(found)) for length, found in rows.items()}

    def nearest(self, subject: Floats, length: int) -> Iterator[tuple[Passage, float]]:
        """The passages of so many lines, each with its nearness to the subject, nearest first."""
        if length in self._vectors:
            nearness = self._vectors[length] @ subject
            yield from ((self._by_length[length][row], float(nearness[row])) for row in np.argsort(-nearness))


def _sentence_runs(poem: Work) -> Iterator[tuple[int, int]]:
    stops = [number for number, line in enumerate(poem.lines, 1) if ends_sentence(line.text)]
    for first in (0, *stops[:-1]):
        if first == 0 or _stands_alone(poem.lines[first].text):
            yield from ((first, stop) for stop in stops if 0 < stop - first <= LONGEST_PASSAGE)


def _stands_alone(opening: str) -> bool:
    return _POINTS_BACK.isdisjoint(lower_words(opening)) and not _FOLLOWS_ON.match(opening)
