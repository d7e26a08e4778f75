"""What the planner and the writers learn from a story or a poem."""

import random
from collections.abc import Iterator, Sequence

from figlang.adapters.rows import Time, Work, WorkLine
from figlang.decoding.spelling import plain
from figlang.figures.words import verb_lemma
from figlang.prosody.meter import syllable_count
from figlang.training.pairs import Pair
from figlang.writing.endings import closing_phrases
from figlang.writing.gaps import gaps_in
from figlang.writing.prompts import (
    LATER_BLANK,
    SceneBrief,
    fill_prompt,
    gap_prompt,
    planner_answer,
    planner_prompt,
    scene_mark,
    scene_ranges,
    unmarked,
    verse_opening,
    verse_prompt,
)
from figlang.writing.reading import characters_of, keywords_of, time_of
from figlang.writing.verse_words import last_word

_OUTLINED_SCENES = 6
_OPENING_GIVEN, _CHARACTERS_GIVEN, _FILLS = 0.45, 0.3, 0.55
_GAPS, _RUN_WEIGHT = 0.9, 0.1


def planner_pairs(work: Work, chance: random.Random) -> Iterator[Pair]:
    keywords = [word for line in work.lines for word in line.keywords]
    asked = chance.sample(keywords, min(len(keywords), chance.choice([0, 0, 0, 1, 2, 3])))
    opening = work.lines[0].text if not work.scheme and chance.random() < 0.35 else ""
    # A line of verse is also planned by its last word, which says much of what the line is about.
    lines = [
        (list(dict.fromkeys([*line.keywords, *([last_word(line.text)] if work.scheme else [])])), line.time == "before")
        for line in work.lines
    ]
    if not work.scheme and len(scenes := scene_ranges(len(lines))) > 1:
        # A long story teaches its outline: the keywords of each scene's last line.
        lines = [(lines[scene[-1]][0], False) for scene in scenes[:_OUTLINED_SCENES]]
        asked = []
    yield planner_prompt(work.title, bool(work.scheme), len(lines), asked, opening), planner_answer(lines)


def story_pairs(work: Work, chance: random.Random) -> Iterator[Pair]:
    """A pair for each scene, so that a plan is encoded once for several sentences, and at times a gap to fill."""
    texts, scenes = [line.text for line in work.lines], scene_ranges(len(work.lines))
    characters = characters_of(texts)
    for scene in scenes:
        # An opening that the user gave is read with the prompt.
        numbers = scene[int(scene.start == 0 and len(scene) > 1 and chance.random() < _OPENING_GIVEN) :]
        lines, about = _guidance([work.lines[number] for number in numbers], len(scenes) > 1, chance)
        named = characters[:3] if scene.start or chance.random() < _CHARACTERS_GIVEN else []
        present = [name for name in named if name in " ".join(texts[: scene.stop])]
        brief = SceneBrief(work.title, work.genre, present, texts[: numbers.start], lines, about)
        marks = (scene_mark(_time(work.lines[number], chance), number == len(texts) - 1) for number in numbers)
        yield brief.prompt, " ".join(f"{mark} {unmarked(texts[n])}" for mark, n in zip(marks, numbers, strict=True))
    if chance.random() < _FILLS:
        yield _fill_pair(chance.choice(texts), chance)


def _guidance(lines: Sequence[WorkLine], is_long: bool, chance: random.Random) -> tuple[list[list[str]], list[str]]:
    """Keywords for every line, for some or for none; or words for the scene as a whole."""
    kind, every = chance.random(), [word for line in lines for word in line.keywords]
    if kind < 0.28:
        return [_loosened(keywords_of(line.text), chance) for line in lines], []
    if kind < 0.43:
        return [_uninflected(line.keywords, chance) * (chance.random() < 0.5) for line in lines], []
    about = chance.sample(every, min(len(every), chance.randint(1, 3))) if kind < (0.85 if is_long else 0.53) else []
    return [[] for _ in lines], _uninflected(about, chance)


def _uninflected(words: Sequence[str], chance: random.Random) -> list[str]:
    return [verb_lemma(word) or word if chance.random() < 0.6 else word for word in words]


def _time(line: WorkLine, chance: random.Random) -> Time:
    """A state is only at times marked as one, so that a line planned with no thought of time can still be one."""
    return "vague" if line.time == "after" and time_of(line.text) == "vague" and chance.random() < 0.3 else line.time


def _fill_pair(text: str, chance: random.Random) -> Pair:
    words, keywords = plain(text).rstrip(".").split(), keywords_of(text)
    kept = [place for place, word in enumerate(words) if word.lower() in keywords]
    if len(kept) > 1 and chance.random() < 0.45:
        # Growing a sentence: the gaps between keywords are filled from left to right, and may stay empty.
        edges = [-1, *sorted(chance.sample(kept, chance.randint(2, len(kept)))), len(words)]
        gap = chance.randrange(len(edges) - 1)
        after = " ".join(f"{words[place]} {LATER_BLANK}" for place in edges[gap + 1 : -1]) or "."
        start = edges[gap] + 1
        return fill_prompt(" ".join(words[:start]), after, None), " ".join(words[start : edges[gap + 1]])
    length = min(chance.choice([1, 1, 2, 2, 3, 3, 4, 5, 6]), len(words))
    start = chance.choice([place for place in kept if place + length <= len(words)] or [len(words) - length])
    before, after = " ".join(words[:start]), " ".join(words[start + length :]) + "." * text.endswith(".")
    return fill_prompt(before, after, chance.choice([length, None])), " ".join(words[start : start + length])


def verse_pairs(work: Work, chance: random.Random) -> Iterator[Pair]:
    texts = [line.text for line in work.lines]
    for number, line in enumerate(work.lines):
        if chance.random() < _GAPS and (gaps := list(gaps_in(line.text))):
            (gap,) = chance.choices(gaps, [_RUN_WEIGHT if gap.is_run else 1 for gap in gaps])
            around = ["", *texts, ""]
            yield gap_prompt(work.title, around[number], gap, around[number + 2]), gap.words
            continue
        closes = line.text.endswith((".", "?", "!")) and (number == len(texts) - 1 or chance.random() < 0.8)
        ends_on_image = line.image and line.text.rstrip(".,;:?!").endswith(line.image)
        syllables = syllable_count(line.text)
        phrases = closing_phrases(line.text, min(-(-syllables // 2), 5)) or [last_word(line.text)]
        ending = line.image if ends_on_image else phrases[0 if chance.random() < 0.85 else -1]
        # A plan's keywords often do not suit the ending that the rhyme brings, so the writer learns to do without.
        keywords = [word for word in line.keywords if word not in ending and chance.random() < 0.35]
        prompt = verse_prompt(work.title, texts[:number], keywords, "", closes, syllables)
        yield prompt, f"{verse_opening(ending)} {plain(line.text)}"


def _loosened(keywords: Sequence[str], chance: random.Random) -> list[str]:
    """A plan that a person edited may give a line few keywords, or none."""
    return [word for word in keywords if chance.random() > 0.12]
