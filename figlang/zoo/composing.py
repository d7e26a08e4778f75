"""The verbs that plan, write and scan stories and poems."""

from pathlib import Path
from typing import Any

from figlang.core import limits
from figlang.core.decoding import Decoding
from figlang.core.errors import check_range
from figlang.prosody.scanned import Scan
from figlang.prosody.scansion import scan
from figlang.text.checks import sentence_problem, title_problem
from figlang.text.documents import TextDraft
from figlang.writing.author import USUAL_DENSITY
from figlang.writing.blank_plans import blank_poem, blank_story
from figlang.writing.forms import STORY, check_form
from figlang.writing.plan import Plan, Progress, Written, keyword_problem
from figlang.writing.story_files import plan_of, read_work, work_of
from figlang.zoo.arguments import Words, decoding_of, refuse, seed_of, steering_of, word_list
from figlang.zoo.loading import Loaded


class Composing(Loaded):
    def plan(
        self,
        title: str,
        form: str = STORY,
        *,
        sentences: int | None = None,
        keywords: Words = (),
        opening: str | None = None,
        genre: str | None = None,
        flashback: bool = False,
        scheme: str | None = None,
        meter: str | None = None,
        draft: str | None = None,
        zero_shot: bool = False,
        fresh: bool = False,
        topic: Words = (),
        mood: str | None = None,
        strength: float = 1.0,
        decoding: Decoding | str = "top-p",
        figures: Words | None = None,
        density: float = USUAL_DENSITY,
        seed: int | None = None,
        progress: Progress | None = None,
    ) -> Plan:
        """Keywords for each line, and figures for about `density` of them. Each of `keywords` will appear."""
        names, required = self._figure_names(figures, density), word_list(keywords)
        for problem in (title_problem(title), *map(keyword_problem, required)):
            refuse(problem)
        refuse(None if opening is None else sentence_problem(opening))
        if form.lower() == STORY and not (scheme or meter):
            refuse("Only a poem can be finished from a draft, or written zero-shot." if draft or zero_shot else None)
            plan = blank_story(title, sentences, opening, genre, flashback)
        else:
            is_storylike = genre or flashback or sentences is not None
            refuse("Only a story takes sentences, a genre or a flashback." if is_storylike else None)
            refuse("Give an opening or a draft, not both." if opening and draft else None)
            plan = blank_poem(title, form, scheme, meter, draft or " ".join((opening or "").split()), zero_shot)
        steering = steering_of(topic, mood, strength)
        plan.fresh, plan.topic, plan.mood, plan.strength = fresh, list(steering.topic), steering.mood, float(strength)
        self._models().author.plan(
            plan, required, names, density, decoding_of(decoding), seed_of(seed), progress or _untold
        )
        return plan

    def plan_from(self, story: str | Path, title: str | None = None) -> Plan:
        """The plan of a story that is already written: its text, or the Path of its file. No model is loaded."""
        return plan_of(read_work(story, title) if isinstance(story, Path) else work_of(TextDraft(story), title))

    def write(
        self,
        plan: Plan,
        *,
        decoding: Decoding | str = "top-p",
        seed: int | None = None,
        progress: Progress | None = None,
    ) -> Written:
        """Write every line that is not locked, telling `progress` of each. The plan that was passed stays as it is."""
        plan = plan.checked()
        self._figure_names([line.figure for line in plan.lines if line.figure and not line.locked], 0)
        return self._models().author.write(plan, decoding_of(decoding), seed_of(seed), progress or _untold)

    def story(self, title: str, **options: Any) -> Written:
        """`plan`, with its options, then `write`."""
        return self._plan_and_write(title, STORY, options)

    def poem(self, title: str, form: str = "sonnet", **options: Any) -> Written:
        """`plan`, with its options, then `write`."""
        if form.lower() == STORY:
            check_form(form, ())
        return self._plan_and_write(title, form, options)

    def _plan_and_write(self, title: str, form: str, options: dict[str, Any]) -> Written:
        shared = {name: options[name] for name in ("decoding", "seed", "progress") if name in options}
        return self.write(self.plan(title, form, **options), **shared)

    def versions(self, plan: Plan, line: int, n: int = 3, *, seed: int | None = None) -> list[str]:
        """Other versions of one line of a written poem, best first. Lines are counted from 1."""
        plan = plan.checked()
        check_range("n", n, 1, limits.SUGGESTIONS)
        check_range("line", line, 1, len(plan.lines))
        refuse("Only a poem's line has versions. In a story, lock the others." if plan.form == STORY else None)
        unwritten = [str(number) for number, other in enumerate(plan.lines, 1) if not other.text and number != line]
        refuse(f"Write the poem first. These lines have no text: {', '.join(unwritten)}." if unwritten else None)
        return self._models().author.versions(plan, line - 1, n, seed_of(seed))

    def scan(self, poem: str, meter: str | None = None) -> Scan:
        """The stresses, feet, meter and rhymes of any poem. No model is loaded."""
        return scan(poem, meter)


def _untold(line: int, text: str) -> None:
    pass
