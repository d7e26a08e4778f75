"""Choosing the example passages that a poem will rework, around the lines and rhymes that its poet fixed."""

from collections.abc import Collection, Sequence
from itertools import islice, takewhile

import numpy as np

from figlang.adapters.rows import WorkLine
from figlang.figures.locator import unit
from figlang.figures.words import content_lemmas, lower_words
from figlang.prosody.meter import slack_places
from figlang.text.words import stem, word_set
from figlang.writing.line_layouts import LineLayouts
from figlang.writing.passages import LONGEST_PASSAGE, Passage, Passages
from figlang.writing.verse_words import ends_sentence

# Further than this, a passage is about something else, and lines are composed in its place.
_NEAR_ABOVE = 0.1
_SHORTLIST = 12
_LOOKED_AT = 1500
# A passage that is one thought from end to end is worth a little distance from the subject.
_CREDIT_A_LINE, _OPENING_CREDIT, _TURN_CREDIT, _FIGURE_CREDIT = 0.06, 0.03, 0.08, 0.08
_HARD_LINE_COST, _SLACK_COST = 0.16, 0.08
_AIM_CREDIT = 0.2
_ECHO_COST = 0.015
_JITTER = 0.015
_NEIGHBOUR_SHARE, _THREAD_SHARE = 0.4, 0.25
_TITLE_WORD_CREDIT, _KEYWORD_CREDIT = 0.08, 0.3
_PLACED_ABOVE = 0.5
# Embeddings put all kin close together, but a poem for a grandmother must not be about a father.
_KIN = (
    "mother mom mum mama",
    "father dad papa",
    "grandmother grandma granny nana",
    "grandfather grandpa granddad",
    *word_set("sister brother daughter son wife husband aunt uncle"),
)
# Nor is one feast any use in a poem for another, or for none.
_FEASTS = word_set("christmas thanksgiving easter halloween diwali hanukkah passover eid ramadan valentine")


class PassagePlanner:
    """`figures` may stand in a passage, and `wanted` of them are looked for."""

    def __init__(self, layouts: LineLayouts, passages: Passages, figures: Collection[str], wanted: int, seed: int):
        self._layouts, self._passages, self._figures, self._wanted = layouts, passages, figures, wanted
        self._lines, self._form = layouts.plan.lines, layouts.form
        self._random = np.random.default_rng(seed)
        self._used: set[int] = set()
        self._unplaced: list[str] = []
        self._title, self._kin = content_lemmas(layouts.plan.title), _kin_in(layouts.plan.title)
        self._feasts = _feasts_in(" ".join(layouts.plan.own_words))

    def plan(self, keywords: Sequence[str]) -> None:
        number, self._unplaced = 0, list(keywords)
        while number < len(self._lines):
            passage = self._best(number, keywords) if self._opens_sentence(number) else None
            for line, example in zip(self._lines[number:], passage.lines if passage else (), strict=False):
                line.reworks, line.keywords = example.text, list(example.keywords)
                line.figure, line.image = example.figure or None, example.image or None
                self._wanted -= bool(example.figure)
            welcomes = self._welcomes(passage, number) if passage else {}
            self._unplaced = [word for word in self._unplaced if welcomes.get(word, 0) < _PLACED_ABOVE]
            self._used |= {passage.poem} if passage else set()
            number += len(passage.lines) if passage else 1

    def _opens_sentence(self, number: int) -> bool:
        return not number or not (before := self._lines[number - 1]).locked or ends_sentence(before.text or "")

    def _best(self, number: int, keywords: Sequence[str]) -> Passage | None:
        end = min(end for end in self._form.stanza_ends if end >= number)
        room = len(list(takewhile(lambda line: not line.locked, self._lines[number : end + 1])))
        given = " ".join(line.text or "" for line in self._lines if line.locked)
        chosen = " ".join(line.reworks for line in self._lines if line.reworks)
        title, rest, thread = self._layouts.poet.workshop.embedder.embed(
            [self._layouts.plan.title, f"{given} {' '.join(keywords)}", chosen]
        )
        subject = unit(
            title + _NEIGHBOUR_SHARE * bool(given or keywords) * rest + _THREAD_SHARE * bool(chosen) * thread
        )
        aim = self._layouts.aim
        subject = aim.leaning(subject) if aim else subject
        scored = []
        for length in range(1, min(room, LONGEST_PASSAGE) + 1):
            found = islice(self._passages.nearest(subject, length), _LOOKED_AT)
            near = takewhile(lambda entry: entry[1] > _NEAR_ABOVE, found)
            fitting = (entry for entry in near if self._suits(entry[0], number))
            for passage, nearness in islice(fitting, _SHORTLIST * (5 if self._unplaced else 1)):
                scored.append((nearness + self._credit(passage, number) + _JITTER * self._random.gumbel(), passage))
        # Pieces of a stanza lose its thread, so they serve only where no passage fills it.
        whole = [entry for entry in scored if len(entry[1].lines) == room]
        if aim:
            best = sorted(whole or scored, key=lambda entry: -entry[0])[:_SHORTLIST]
            aimed = aim.scores([passage.text for _, passage in best])
            whole = [
                (own + _AIM_CREDIT * aim.strength * more, passage)
                for (own, passage), more in zip(best, aimed, strict=True)
            ]
        return max(whole or scored, key=lambda entry: entry[0], default=(0, None))[1]

    def _suits(self, passage: Passage, number: int) -> bool:
        if passage.poem in self._used or (passage.turns and not number):
            return False
        if self._kin and (named := _kin_in(passage.text)) and not named & self._kin:
            return False
        if not _feasts_in(passage.text) <= self._feasts:
            return False
        texts = list(self._layouts.fixed_texts())
        for place, example in enumerate(passage.lines, number):
            if not self._is_welcome(example) or not self._layouts.may_rework(place, tuple(texts), example.text):
                return False
            texts[place] = example.text
        return all(self._layouts.can_be_answered(number + n, tuple(texts)) for n in range(len(passage.lines)))

    def _is_welcome(self, example: WorkLine) -> bool:
        return not example.figure or example.figure in self._figures

    def _credit(self, passage: Passage, number: int) -> float:
        said = content_lemmas(" ".join(line.reworks or line.text or "" for line in self._lines))
        own = content_lemmas(passage.text)
        figures = sum(bool(line.figure) for line in passage.lines)
        return (
            _CREDIT_A_LINE * len(passage.lines)
            + _OPENING_CREDIT * (passage.first == 0)
            + _TURN_CREDIT * passage.turns * (1 if number == self._form.turn else -2)
            + _FIGURE_CREDIT * (min(figures, 1) if self._wanted > 0 else -figures)
            + _TITLE_WORD_CREDIT * len(own & self._title - said) / max(len(self._title), 1)
            + _KEYWORD_CREDIT * sum(self._welcomes(passage, number).values())
            - _ECHO_COST * len(own & said - self._title)
            - float(np.mean([self._line_cost(line, place) for place, line in enumerate(passage.lines, number)]))
        )

    def _welcomes(self, passage: Passage, number: int) -> dict[str, float]:
        """How good a place the passage has for each keyword that still needs one."""
        welcome = self._layouts.keyword_places.welcome
        lines = list(zip(passage.lines, self._form.meters[number:], strict=False))
        return {word: max(welcome(word, line.text, meter) for line, meter in lines) for word in self._unplaced}

    def _line_cost(self, line: WorkLine, number: int) -> float:
        """A line is worth less if too few of its words have stand-ins, or if its beat is hard to hear."""
        meter = self._form.meters[number]
        is_hard = not self._layouts.poet.stand_ins.suffice(line.text, meter, self._title)
        return _HARD_LINE_COST * is_hard + _SLACK_COST * max(slack_places(line.text, meter) - 1, 0)


def _feasts_in(text: str) -> set[str]:
    return {stem(word) for word in lower_words(text)} & _FEASTS


def _kin_in(text: str) -> set[str]:
    words = {stem(word).removesuffix("s") for word in lower_words(text)}
    return {names for names in _KIN if word_set(names) & words}
