"""Plans and their writing: the planner, the router and the writers, put together."""

import math
from collections.abc import Sequence
from functools import cache

from figlang.adapters.rows import Example
from figlang.core import limits
from figlang.core.errors import InputError
from figlang.figures.candidate import Candidate
from figlang.figures.workshop import Workshop
from figlang.routing.router import Router
from figlang.writing.forms import STORY, VERSE_FORMS
from figlang.writing.plan import Line, Plan, Written
from figlang.writing.planner import plan_lines
from figlang.writing.poem import PoemWriter, image_suits
from figlang.writing.story import write_story
from figlang.writing.verse_words import VerseWords


class Author:
    def __init__(self, workshop: Workshop, router: Router) -> None:
        self._workshop = workshop
        self._router = router
        self._verse_words = cache(self._load_verse_words)
        self._suits_verse = cache(lambda phrase, meter: image_suits(phrase, self._verse_words(meter)))

    def plan(
        self,
        title: str,
        form: str,
        count: int,
        keywords: Sequence[str],
        opening: str,
        figures: Sequence[str] | None,
        density: float,
        seed: int,
    ) -> Plan:
        room = limits.KEYWORDS_A_LINE * (count - bool(opening))
        if len(keywords) > room:
            raise InputError(f"{len(keywords)} keywords are too many for these lines, which have room for {room}.")
        lines = plan_lines(self._workshop, title, form != STORY, count, keywords, opening, seed)
        open_lines = {number: line for number, line in enumerate(lines) if not line.locked}
        if form != STORY:
            scheme = VERSE_FORMS[form].scheme
            for line, letter in zip(lines, scheme, strict=True):
                line.rhyme, line.time = letter, "after"
            # A line that has a rhyme to answer, or a user's keyword to hold, has no room for a fixed phrase too.
            open_lines = {
                n: line for n, line in open_lines.items() if scheme[n] not in scheme[:n] and not line.required
            }
        plan = Plan(title=title, form=form, lines=lines)
        self._route(plan, open_lines, figures, math.ceil(density * count - 0.5) or int(density > 0))
        return plan

    def write(self, plan: Plan, seed: int) -> Written:
        """Fills in the plan that it is given."""
        if plan.form == STORY:
            write_story(self._workshop, plan, seed)
            return Written(plan)
        for number, line in enumerate(plan.lines):
            if line.figure and not line.image and not line.locked:
                self._route(plan, {number: line}, [line.figure], 1)
        PoemWriter(self._workshop, self._verse_words(VERSE_FORMS[plan.form].meter), plan, seed).write()
        return Written(plan)

    def _route(self, plan: Plan, lines: dict[int, Line], figures: Sequence[str] | None, wanted: int) -> None:
        sketches = {number: " ".join(line.all_keywords) for number, line in lines.items() if line.all_keywords}
        used = {line.image for line in plan.lines}

        def suits(example: Example) -> bool:
            return plan.form == STORY or (
                example.replacement not in used and self._suits_verse(example.replacement, VERSE_FORMS[plan.form].meter)
            )

        def image(candidate: Candidate) -> str:
            # A line of verse is decoded whole, so it is given the figure's whole wording.
            return candidate.image if plan.form == STORY else candidate.replacement

        for number, made in self._router.route_images(sketches, self._router.figures(figures), wanted, suits).items():
            lines[number].figure, lines[number].image = made.figure, image(made)

    def _load_verse_words(self, meter: str) -> VerseWords:
        return VerseWords(self._workshop.model, self._workshop.catalog.of_kind("verse").folder, meter)
