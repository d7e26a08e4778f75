"""Plans and their writing: the planners, the router and the writers, put together."""

from collections.abc import Sequence
from functools import cache, cached_property

from figlang.core import limits
from figlang.core.decoding import Decoding
from figlang.core.errors import InputError, unknown_choice
from figlang.figures.workshop import Workshop
from figlang.routing.router import Router
from figlang.writing.forms import STORY
from figlang.writing.plan import Plan, Progress, Written
from figlang.writing.poem import line_versions, write_poem
from figlang.writing.poem_plans import plan_images, plan_poem, route_images
from figlang.writing.poet import Poet
from figlang.writing.story import write_story
from figlang.writing.story_figures import add_figures, plan_figures
from figlang.writing.story_plans import plan_story, spread_keywords
from figlang.writing.storyteller import Storyteller, Telling

USUAL_DENSITY = 0.25


class Author:
    def __init__(self, workshop: Workshop, router: Router) -> None:
        self._workshop = workshop
        self._router = router
        self._poet = cache(lambda zero_shot: Poet(workshop, zero_shot))

    @cached_property
    def _teller(self) -> Storyteller:
        return Storyteller(self._workshop)

    def plan(
        self,
        plan: Plan,
        keywords: Sequence[str],
        figures: Sequence[str] | None,
        density: float,
        decoding: Decoding,
        seed: int,
        progress: Progress,
    ) -> None:
        """Fills in a plan whose lines are blank but for what the user fixed."""
        room = limits.KEYWORDS_A_LINE * sum(not line.locked for line in plan.lines)
        if len(keywords) > room:
            raise InputError(f"{len(keywords)} keywords are too many for these lines, which have room for {room}.")
        routed = self._router.figures(figures)
        if plan.form != STORY:
            poet, names = (
                self._poet(plan.zero_shot),
                [part for figure in routed for part in self._parts_of(figure.name)],
            )
            plan_poem(poet, plan, keywords, names, density, abs(seed))  # NumPy takes no seed below 0.
            plan_images(self._router, poet, plan, routed, density)
            return
        spread_keywords(plan, keywords)
        plan_story(self._telling(plan, decoding, progress), seed)
        # A retold plot reads better without a figure, so it gets one only on request.
        is_asked = figures is not None or density > USUAL_DENSITY
        if density and (is_asked or not any(line.reworks for line in plan.lines)):
            sketch = [sentence for scene in plan.outline for sentence in scene.sketch]
            plan_figures(self._router, plan.lines, sketch, routed, density, seed)

    def write(self, plan: Plan, decoding: Decoding, seed: int, progress: Progress) -> Written:
        """Fills in the plan that it is given."""
        if plan.form == STORY:
            write_story(self._telling(plan, decoding, progress), seed)
            add_figures(self._workshop, plan.lines, seed)
            for number, line in enumerate(plan.lines):
                progress(number, line.text or "")
            return Written(plan)
        poet = self._poet(plan.zero_shot)
        for number, line in enumerate(plan.lines):
            if line.figure and not line.image and not line.locked:
                line.reworks = None
                route_images(self._router, poet, plan, [number], self._router.figures([line.figure]), 1)
        write_poem(poet, plan, abs(seed), progress)
        return Written(plan)

    def versions(self, plan: Plan, number: int, count: int, seed: int) -> list[str]:
        return line_versions(self._poet(plan.zero_shot), plan, number, count, abs(seed))

    def _parts_of(self, name: str) -> list[str]:
        """An example passage holds one plain figure, so a blend welcomes those of its parts."""
        return [part.name for part, _ in self._workshop.catalog.figure(name).parts] or [name]

    def _telling(self, plan: Plan, decoding: Decoding, progress: Progress) -> Telling:
        if plan.genre and plan.genre not in self._teller.taste.genres:
            raise unknown_choice("genre", plan.genre, self._teller.taste.genres)
        return Telling(self._teller, plan, decoding, progress)
