"""Planning a story: an outline if it is long, then each scene's lines, read off the best of several sketches."""

from collections.abc import Sequence

from figlang.figures.inflections import has_keyword
from figlang.writing.plan import Plan, Scene
from figlang.writing.planner import plan_lines
from figlang.writing.plots import Plot
from figlang.writing.prompts import scene_ranges
from figlang.writing.reading import characters_of, keywords_of, time_of
from figlang.writing.storyteller import Beam, Telling

_SKETCHES = 2
_MOST_CHARACTERS = 6


def spread_keywords(plan: Plan, keywords: Sequence[str]) -> None:
    """The user's keywords are required in lines evenly apart, in their order."""
    wanted = [word for word in keywords if not any(has_keyword(line.text or "", word) for line in plan.lines)]
    free = [line for line in plan.lines if not line.locked]
    for number, word in enumerate(wanted):
        line = free[number * len(free) // len(wanted)]
        line.required = [*line.required, word]


def plan_story(telling: Telling, seed: int) -> None:
    plan, scenes = telling.plan, scene_ranges(len(telling.plan.lines))
    plan.outline = [Scene()]
    plot = None if plan.fresh else telling.teller.plots.best(plan, seed)
    if plot:
        plan.outline = [Scene() for _ in scenes]
        _borrow(telling, plot)
    elif len(scenes) > 1:
        outline = plan_lines(
            telling.teller.workshop, plan.title, False, len(scenes), (), plan.lines[0].text or "", seed, telling.aim
        )
        plan.outline = [Scene(keywords=line.keywords) for line in outline]
    story: tuple[str, ...] = ()
    for number in range(0 if plot else len(scenes)):
        story = plan_scene(telling, number, story, seed)
    plan.characters = characters_of([sentence for item in plan.outline for sentence in item.sketch])[:_MOST_CHARACTERS]
    for item, scene in zip(plan.outline, scenes, strict=True):
        item.planned = plan.digest(scene)


def _borrow(telling: Telling, plot: Plot) -> None:
    plan = telling.plan
    given = len(plan.lines) - len(plot.sentences)
    sketch = [line.text or "" for line in plan.lines[:given]] + plot.sentences
    for number, example in enumerate(plot.example, given):
        _read_off(plan, number, sketch[number])
        plan.lines[number].reworks = example
        telling.progress(number, sketch[number])
    for item, scene in zip(plan.outline, scene_ranges(len(sketch)), strict=True):
        item.sketch = sketch[scene.start : scene.stop]


def _read_off(plan: Plan, number: int, sentence: str) -> None:
    line = plan.lines[number]
    line.keywords = keywords_of(sentence)
    line.time = line.time if line.time == "before" or not number else time_of(sentence)


def plan_scene(telling: Telling, number: int, earlier: tuple[str, ...], seed: int) -> tuple[str, ...]:
    """Plan one scene to follow the earlier sentences. Returns them with its sketch."""
    plan, scene = telling.plan, scene_ranges(len(telling.plan.lines))[number]
    lines = plan.lines[scene.start : scene.stop]
    for line in lines:
        line.reworks = line.reworks if line.locked else None
        line.keywords, line.time = [], "before" if line.time == "before" else "after"
    is_whole = len(plan.outline) == 1
    hints = _hints(telling) if is_whole else {}
    beam: Beam = {earlier: 0.0}
    for place in scene:
        beam = telling.extend(beam, _SKETCHES if is_whole else 1, seed, hints.get(place, ()))
    story = next(iter(beam))
    sketch = [
        line.text or "" if line.locked else telling.spelling.restore(story[n])
        for n, line in zip(scene, lines, strict=True)
    ]
    for place, sentence in zip(scene, sketch, strict=True):
        if not plan.lines[place].locked:
            _read_off(plan, place, sentence)
    plan.outline[number].sketch, plan.outline[number].planned = sketch, plan.digest(scene)
    return story


def _hints(telling: Telling) -> dict[int, list[str]]:
    """For some lines, what usually causes the story's situation, what is tried, and what comes of it."""
    plan = telling.plan
    usual = telling.teller.commonsense.nearest(f"{plan.title} {plan.lines[0].text or ''}")
    last = len(plan.lines) - 1
    chain = {1: usual.cause, last - 1: usual.want, last: usual.consequence} if usual else {}
    return {number: words.split() for number, words in chain.items()}
