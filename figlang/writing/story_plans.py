"""Planning a story: an outline if it is long, then each scene's lines, read off the best of many sketches."""

from collections.abc import Sequence
from dataclasses import replace

from figlang.core import limits
from figlang.core.errors import InputError
from figlang.decoding.search import derive_seed
from figlang.figures.inflections import has_keyword
from figlang.writing.plan import Line, Scene
from figlang.writing.planner import plan_lines
from figlang.writing.prompts import SceneBrief, scene_ranges
from figlang.writing.reading import characters_of, keywords_of, time_of
from figlang.writing.scenes import Draft, Slot
from figlang.writing.storyteller import Telling

_SKETCHES, _SKETCHES_FROM_COMMONSENSE, _SKETCHES_OF_A_PART = 14, 4, 8
_ROUNDS = 3
_MOST_CHARACTERS = 6
_KEYWORDS_BESIDE_A_STRANGER = 1


def plan_story(telling: Telling, seed: int) -> list[str]:
    """Fill in the plan's blank lines. Returns the sketch that they were read from, a sentence for each line."""
    plan, scenes = telling.plan, scene_ranges(len(telling.plan.lines))
    asked = [word for word in telling.asked if not any(has_keyword(line.text or "", word) for line in plan.lines)]
    if len(scenes) > 1:
        outline = plan_lines(
            telling.teller.workshop, plan.title, False, len(scenes), (), plan.lines[0].text or "", seed
        )
        plan.outline = [Scene(keywords=line.keywords) for line in outline]
    sketch: list[str] = []
    for number, scene in enumerate(scenes):
        # Each scene takes its share of the user's keywords, in their order.
        room = limits.KEYWORDS_A_LINE * sum(not line.locked for line in plan.lines[scene.stop :])
        share = max(-(-len(asked) // (len(scenes) - number)), len(asked) - room)
        share = min(share, limits.KEYWORDS_A_LINE * sum(not plan.lines[line].locked for line in scene))
        sketch += plan_scene(telling, number, sketch, asked[:share], seed)
        asked = asked[share:]
    return [telling.spelling.restore(sentence) for sentence in sketch]


def plan_scene(telling: Telling, number: int, earlier: Sequence[str], asked: Sequence[str], seed: int) -> list[str]:
    """Plan one scene to follow the earlier sentences, and return its sketch."""
    plan, scene = telling.plan, scene_ranges(len(telling.plan.lines))[number]
    opening = [telling.hide(line.text or "") for line in plan.lines[scene.start : scene.start + 1] if line.locked]
    lines = plan.lines[scene.start + len(opening) : scene.stop]
    slots = [Slot(line.time, is_last=line is plan.lines[-1]) for line in lines]
    briefs = _briefs(telling, number, [*earlier, *opening], len(lines), asked)

    def missed(draft: Draft) -> float:
        return sum(not has_keyword(" ".join(draft.sentences), telling.hide(word)) for word in asked)

    drafts = (telling.best(briefs, slots, derive_seed(seed, "plan", number, turn), missed) for turn in range(_ROUNDS))
    draft = next(filter(None, drafts), None)
    if draft is None:
        raise InputError(f"No fit story could be planned for {plan.title!r}. Change the title or the keywords.")
    sentences = [telling.spelling.restore(sentence) for sentence in draft.sentences]
    for line, sentence in zip(lines, sentences, strict=True):
        line.keywords, line.required = keywords_of(sentence), []
        line.time = "after" if line is plan.lines[0] else "before" if line.time == "before" else time_of(sentence)
    _assign(asked, lines, sentences)
    cast = characters_of([telling.spelling.restore(sentence) for sentence in [*earlier, *opening, *draft.sentences]])
    plan.characters = list(dict.fromkeys([*plan.characters, *cast]))[:_MOST_CHARACTERS]
    if plan.outline:
        plan.outline[number].planned = plan.digest(scene)
    return [*opening, *draft.sentences]


def _briefs(
    telling: Telling, number: int, earlier: Sequence[str], count: int, asked: Sequence[str]
) -> list[tuple[SceneBrief, int]]:
    plan = telling.plan
    outlined = plan.outline[number].keywords if plan.outline else []
    free = telling.brief(earlier, [[]] * count, asked or outlined)
    if plan.outline:
        return [(free, _SKETCHES_OF_A_PART)]
    usual = None if asked or count < 3 else telling.teller.commonsense.nearest(" ".join([plan.title, *earlier]))
    if usual is None:
        return [(free, _SKETCHES + _SKETCHES_FROM_COMMONSENSE)]
    chain = [usual.cause.split(), *[[]] * (count - 3), usual.want.split(), usual.consequence.split()]
    return [(free, _SKETCHES), (replace(free, lines=telling.brief([], chain).lines), _SKETCHES_FROM_COMMONSENSE)]


def _assign(asked: Sequence[str], lines: Sequence[Line], sentences: Sequence[str]) -> None:
    """Give each of the user's keywords to the line whose sketch has it or, failing that, to the least burdened."""
    for word in asked:
        holder = next((line for line, text in zip(lines, sentences, strict=True) if has_keyword(text, word)), None)
        if holder is None or len(holder.required) >= 2 * limits.KEYWORDS_A_LINE:
            holder = min([*lines[1:], lines[0]], key=lambda line: len(line.required))
            holder.keywords = holder.keywords[:_KEYWORDS_BESIDE_A_STRANGER]
        holder.required = [*holder.required, word]
