"""Grounding a line's first half: how example lines open, up to the word with which a chosen ending begins."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from figlang.decoding.metered import Slot
from figlang.engine.encoders import Embedder
from figlang.engine.interface import Floats
from figlang.figures.words import content_lemmas
from figlang.prosody.meter import fits, syllable_count
from figlang.safety.words import is_blocked_word
from figlang.text.words import is_common_word
from figlang.writing.endings import Ending

_PLAIN_WORDS = re.compile(r"[A-Za-z][a-z']*,?(?: (?:[a-z][a-z']*|I(?:'\w+)?),?)*")
# Under this share of a line, an opening says too little; over it, the line would be nearly the example.
_LEAST_SHARE, _MOST_SHARE = 0.3, 0.7
_SHORTLIST = 12
_ENDING_WEIGHT = 0.5
_LIKE_REST_WEIGHT = 0.5


class Openings:
    """`vectors` are those of the example lines."""

    def __init__(self, embedder: Embedder, lines: Sequence[str], vectors: Floats) -> None:
        self._embedder = embedder
        self._lines = lines
        self._vectors = vectors

    @cached_property
    def _by_joint(self) -> dict[str, list[tuple[int, int]]]:
        """For each word, the lines in which it comes, and where."""
        found = defaultdict(list)
        for source, line in enumerate(self._lines):
            for word in re.finditer(r"(?<= )[a-z']+", line):
                found[word[0]].append((source, word.start()))
        return dict(found)

    def before(
        self, ending: Ending, meter: str, subject: Floats, opens: bool, said: set[str], count: int
    ) -> list[tuple[Slot, float]]:
        """Openings whose own lines went on much as the ending does, each with its nearness to the subject."""
        room, text = ending.slot.start, ending.slot.text
        joints = self._by_joint.get(text.partition(" ")[0], [])
        if not joints or not _LEAST_SHARE <= room / len(meter) <= _MOST_SHARE:
            return []
        (own,) = self._embedder.embed([text])
        vectors = self._vectors[[source for source, _ in joints]]
        nearness = vectors @ subject
        scores = nearness + _ENDING_WEIGHT * (vectors @ own)
        short: list[int] = []
        for number in np.argsort(-scores):
            source, cut = joints[number]
            head, rest = self._lines[source][:cut].rstrip(), self._lines[source][cut:]
            if self._suits(head, meter[:room], opens) and content_lemmas(head).isdisjoint(said | content_lemmas(text)):
                short += [int(number)] * content_lemmas(rest).isdisjoint(content_lemmas(text))
            if len(short) == _SHORTLIST:
                break
        rests = self._embedder.embed([self._lines[joints[number][0]][joints[number][1] :] for number in short])
        best = np.argsort(-(scores[short] + _LIKE_REST_WEIGHT * (rests @ own)))[:count]
        chosen = (short[place] for place in best)
        return [(Slot(self._lines[joints[n][0]][: joints[n][1]].rstrip(), 0, room), float(nearness[n])) for n in chosen]

    def _suits(self, head: str, meter: str, opens: bool) -> bool:
        first = head.partition(" ")[0].rstrip(",")
        return (
            (head[0].isupper() == opens or first == "I")
            and syllable_count(head) == len(meter)
            and _PLAIN_WORDS.fullmatch(head) is not None
            and is_common_word(first)
            and fits(head, meter)
            and not any(map(is_blocked_word, head.lower().split()))
        )
