"""The constraint that makes a line scan: only words that fit the meter, around phrases fixed in place."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from figlang.decoding.constraints import allow_only
from figlang.decoding.model import END, LanguageModel, Tokens
from figlang.engine.interface import Floats
from figlang.prosody.meter import advance, is_forced, is_smothered

_NEVER = 999


@dataclass(eq=False)
class _Node:
    """By the position where a word starts: `ends` for the word that stops here, `soonest` for any word from here on."""

    children: dict[int, "_Node"] = field(default_factory=dict)
    ends: Mapping[int, int] = field(default_factory=dict)
    soonest: dict[int, int] = field(default_factory=dict)
    _allowed: dict[tuple[int, int], list[int]] = field(default_factory=dict)

    def add(self, tokens: Tokens, ends: Mapping[int, int]) -> None:
        node = self
        for token in tokens:
            node = node.children.setdefault(token, _Node())
            for start, end in ends.items():
                node.soonest[start] = min(end, node.soonest.get(start, _NEVER))
        node.ends = ends

    def allowed(self, start: int, limit: int) -> list[int]:
        if (start, limit) not in self._allowed:
            fitting = [token for token, child in self.children.items() if child.soonest.get(start, _NEVER) <= limit]
            self._allowed[start, limit] = fitting
        return self._allowed[start, limit]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


class MeteredWords:
    """A vocabulary laid out by token, for one meter."""

    def __init__(self, model: LanguageModel, words: Iterable[str], meter: str) -> None:
        self.meter = meter
        self.within, self.opening = _Node(), _Node()
        for word in words:
            starts = [
                start
                for start in range(len(meter))
                if not is_smothered(word, start, meter) and not is_forced(word, start, meter)
            ]
            ends = {start: end for start in starts if (end := advance(word, start, meter))}
            if ends:
                self.within.add(model.tokens(word), ends)
            if 0 in ends:
                self.opening.add(model.tokens(capitalised(word)), {0: ends[0]})


@dataclass(frozen=True)
class Slot:
    """A phrase fixed to the syllables from `start` up to `end`."""

    text: str
    start: int
    end: int


class MeteredLine:
    """A line that `opens` a sentence starts with a capital; one that `closes` ends it.

    Given a `part`, only the syllables from its start to its end are written, with no stop.
    """

    def __init__(
        self,
        model: LanguageModel,
        words: MeteredWords,
        slots: Iterable[Slot],
        opens: bool,
        closes: bool,
        part: tuple[int, int] | None = None,
    ) -> None:
        self._words = words
        first, self._length = part or (0, len(words.meter))
        self._opens = opens
        self._slots: dict[int, _Node] = {}
        for slot in slots:
            text = capitalised(slot.text) if opens and slot.start == 0 else slot.text
            self._slots.setdefault(slot.start, _Node()).add(model.tokens(text), {slot.start: slot.end})
        mark = {mark: model.tokens(f"end{mark}")[-1] for mark in ",;.?"}
        self._pauses = [] if part else [mark[","]]
        self._endings = [END] if part else [mark["."], mark["?"]] if closes else [*mark.values(), END]
        # For each run of tokens: where its last word starts and how far that word has got, or None between words.
        self._states: dict[Tokens, tuple[int, _Node | None]] = {(): (first, None)}

    def adjust(self, written: Tokens, scores: Floats) -> None:
        allow_only(self._allowed(*self._state(written)), scores)

    def _root(self, position: int) -> _Node:
        if position in self._slots:
            return self._slots[position]
        return self._words.opening if position == 0 and self._opens else self._words.within

    def _limit(self, position: int) -> int:
        if position in self._slots:
            return self._length
        return min((start for start in self._slots if start > position), default=self._length)

    def _allowed(self, start: int, node: _Node | None) -> list[int]:
        limit = self._limit(start)
        if node is None:
            return [END] if start == self._length else self._root(start).allowed(start, limit)
        longer, end = node.allowed(start, limit), node.ends.get(start, _NEVER)
        if end > limit:
            return longer
        return longer + (self._endings if end == self._length else self._pauses + self._allowed(end, None))

    def _state(self, written: Tokens) -> tuple[int, _Node | None]:
        if written not in self._states:
            (start, node), token = self._state(written[:-1]), written[-1]
            if node is not None and token in node.children:
                self._states[written] = start, node.children[token]
            else:
                position = start if node is None else node.ends[start]
                starts_word = position < self._length and token in self._root(position).children
                self._states[written] = position, self._root(position).children[token] if starts_word else None
        return self._states[written]
