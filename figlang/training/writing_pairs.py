"""What the planner and the writers learn from a story or a poem."""

import random
from collections.abc import Iterator, Sequence

from figlang.adapters.rows import Work
from figlang.decoding.spelling import plain
from figlang.training.pairs import Pair
from figlang.writing.prompts import planner_answer, planner_prompt, story_prompt, verse_opening, verse_prompt
from figlang.writing.verse_words import last_word

_STANZA = 4


def planner_pairs(work: Work, chance: random.Random) -> Iterator[Pair]:
    keywords = [word for line in work.lines for word in line.keywords]
    asked = chance.sample(keywords, min(len(keywords), chance.choice([0, 0, 0, 1, 2, 3])))
    opening = work.lines[0].text if not work.scheme and chance.random() < 0.35 else ""
    # A line of verse is also planned by its last word, which says much of what the line is about.
    lines = [
        (list(dict.fromkeys([*line.keywords, *([last_word(line.text)] if work.scheme else [])])), line.time == "before")
        for line in work.lines
    ]
    yield planner_prompt(work.title, bool(work.scheme), len(lines), asked, opening), planner_answer(lines)


def story_pairs(work: Work, chance: random.Random) -> Iterator[Pair]:
    texts = [line.text for line in work.lines]
    for number, line in enumerate(work.lines):
        coming = work.lines[number + 1].keywords if work.lines[number + 1 :] else None
        keywords = _loosened(line.keywords, chance)
        yield story_prompt(work.title, texts[:number], keywords, line.time == "before", coming), plain(line.text)


def verse_pairs(work: Work, chance: random.Random) -> Iterator[Pair]:
    texts = [line.text for line in work.lines]
    for number, line in enumerate(work.lines):
        closes = number % _STANZA == _STANZA - 1 or number == len(texts) - 1
        # The planned last word often loses to the rhyme, so it is shown only at times.
        keywords = [*_loosened(line.keywords, chance), *([last_word(line.text)] if chance.random() < 0.3 else [])]
        prompt = verse_prompt(work.title, texts[:number], list(dict.fromkeys(keywords)), line.image, closes)
        yield prompt, f"{verse_opening(last_word(line.text))} {plain(line.text)}"


def _loosened(keywords: Sequence[str], chance: random.Random) -> list[str]:
    """A plan that a person edited may give a line few keywords, or none."""
    return [word for word in keywords if chance.random() > 0.12]
