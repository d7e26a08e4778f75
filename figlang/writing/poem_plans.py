"""Planning a poem: keywords from its title, and figures to end some of its lines."""

import re
from collections.abc import Sequence
from functools import lru_cache

from figlang.adapters.rows import Example
from figlang.decoding.spelling import Spelling
from figlang.figures.figure import Figure
from figlang.routing.router import Router, figures_wanted
from figlang.writing.forms import UNRHYMED
from figlang.writing.line_layouts import LineLayouts
from figlang.writing.passage_plans import PassagePlanner
from figlang.writing.plan import Plan
from figlang.writing.planner import assign_required, plan_lines
from figlang.writing.poem import checked_writer, refuse_unmetrical
from figlang.writing.poet import Poet
from figlang.writing.verse_words import closing_slot, last_word, slots

# A line needs this many syllables of its own before a figure, for a subject and a verb.
_ROOM_BEFORE_IMAGE = 3
_MOST_LINES_PLANNED = 14


def plan_poem(
    poet: Poet, plan: Plan, keywords: Sequence[str], figures: Sequence[str], density: float, seed: int
) -> None:
    """Give the lines that are not locked an example to rework or, failing that, keywords from the planner."""
    form, spelling = plan.verse_form, Spelling(*keywords)
    refuse_unmetrical([spelling.hide(word) for word in keywords], form.meters)
    layouts = checked_writer(poet, plan, seed).layouts
    if not plan.fresh and poet.passages:
        wanted = figures_wanted(density, len(plan.lines))
        PassagePlanner(layouts, poet.passages, figures if wanted else (), wanted, seed).plan(keywords)
        _wish_for(layouts, keywords)
    if unplanned := [number for number, line in enumerate(plan.lines) if not line.locked and not line.reworks]:
        given = next((line.text for line in plan.lines if line.text), "")
        count = min(len(unplanned), _MOST_LINES_PLANNED)
        planned = plan_lines(poet.workshop, plan.title, True, count, keywords, given, seed, layouts.aim)
        for place, number in enumerate(unplanned):
            plan.lines[number].keywords = planned[place % count].keywords

    def has_room(word: str, number: int) -> bool:
        return any(slots(spelling.hide(word), form.meters[number], trusted=True))

    assign_required(keywords, plan.lines, has_room)


def _wish_for(layouts: LineLayouts, words: Sequence[str]) -> None:
    """Each word becomes a keyword of the reworked line that has the best place for it, or else the nearest sense."""
    plan, poet = layouts.plan, layouts.poet
    free = [(line, meter) for line, meter in zip(plan.lines, layouts.form.meters, strict=True) if line.reworks]
    for word in words[: len(free)]:
        wanted, *vectors = poet.workshop.embedder.embed([word, *(line.reworks or "" for line, _ in free)])
        merits = [
            (layouts.keyword_places.welcome(word, line.reworks or "", meter), float(vector @ wanted))
            for (line, meter), vector in zip(free, vectors, strict=True)
        ]
        line, _ = free.pop(merits.index(max(merits)))
        line.keywords = list(dict.fromkeys([*line.keywords, word]))


def plan_images(router: Router, poet: Poet, plan: Plan, figures: Sequence[Figure], density: float) -> None:
    """A line that has a rhyme to answer, or the poet's words to hold, has no room for a fixed phrase too."""
    letters = [line.rhyme for line in plan.lines]
    fixed = {line.rhyme for line in plan.lines if line.locked or line.end or line.reworks}
    numbers = [
        number
        for number, line in enumerate(plan.lines)
        if line.rhyme == UNRHYMED or line.rhyme not in (*letters[:number], *fixed)
        if not (line.locked or line.required or line.end or line.reworks)
    ]
    longest = max((plan.verse_form.meters[number] for number in numbers), key=len, default="")
    numbers = [number for number in numbers if plan.verse_form.meters[number] == longest]
    wanted = figures_wanted(density, len(plan.lines)) - sum(bool(line.figure) for line in plan.lines)
    route_images(router, poet, plan, numbers, figures, max(wanted, 0))


def route_images(
    router: Router, poet: Poet, plan: Plan, numbers: Sequence[int], figures: Sequence[Figure], wanted: int
) -> None:
    """A line of verse is decoded whole, so it is given the figure's whole wording. The lines share a meter."""
    if not numbers:
        return
    lines, meter = plan.lines, plan.verse_form.meters[numbers[0]]
    used = {line.image for line in lines}
    sketches = {number: f"{plan.title}: {' '.join(lines[number].all_keywords)}" for number in numbers}

    def suits(example: Example) -> bool:
        return example.replacement not in used and _ends_a_line(poet, example.replacement, meter)

    for number, made in router.route_images(sketches, figures, wanted, suits).items():
        lines[number].figure, lines[number].image = made.figure, made.replacement


@lru_cache(maxsize=1 << 17)
def _ends_a_line(poet: Poet, phrase: str, meter: str) -> bool:
    if not 3 <= len(phrase.split()) <= len(meter) - _ROOM_BEFORE_IMAGE or not re.fullmatch(r"[a-z][a-z ,'-]+", phrase):
        return False
    slot = closing_slot(phrase, meter)
    return bool(slot and slot.start >= _ROOM_BEFORE_IMAGE and poet.endings.is_rich(last_word(phrase), meter, 3))
