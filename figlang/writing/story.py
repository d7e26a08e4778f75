"""Writing a story from its plan, a scene at a time."""

import math
from collections.abc import Sequence

from figlang.core.errors import InputError
from figlang.decoding.search import derive_seed
from figlang.figures.inflections import has_keyword
from figlang.writing.plan import Line
from figlang.writing.prompts import scene_ranges
from figlang.writing.reading import keywords_of
from figlang.writing.scenes import Draft, Slot
from figlang.writing.story_plans import plan_scene
from figlang.writing.storyteller import Telling

_DRAFTS = 7
# Each round says whether all keywords are forced, or only the required ones.
_ROUNDS = (True, False, False, False)


def write_story(telling: Telling, seed: int) -> None:
    """Fill in the text of every line that is not locked."""
    plan = telling.plan
    scenes = scene_ranges(len(plan.lines))
    outline = plan.outline if len(plan.outline) == len(scenes) else []
    untouched = [item.planned == plan.digest(scene) for item, scene in zip(outline, scenes, strict=False)]
    earlier: list[str] = []
    for number, scene in enumerate(scenes):
        lines = plan.lines[scene.start : scene.stop]
        # Once the user has changed a scene, the later ones that are still as planned no longer follow from it.
        if outline and untouched[number] and not all(untouched[:number]):
            plan_scene(telling, number, earlier, [word for line in lines for word in line.required], seed)
        _write_scene(telling, scene, earlier, outline[number].keywords if outline else [], seed)
        earlier += [telling.hide(line.text or "") for line in lines]


def _write_scene(telling: Telling, scene: range, earlier: Sequence[str], about: Sequence[str], seed: int) -> None:
    plan, hide = telling.plan, telling.hide
    unlocked = [number for number in scene if not plan.lines[number].locked]
    if not unlocked:
        return
    earlier = [*earlier, *(hide(line.text or "") for line in plan.lines[scene.start : unlocked[0]])]
    lines = plan.lines[unlocked[0] : scene.stop]
    guides = [keywords_of(line.text or "") if line.locked else _guide(line) for line in lines]
    brief = telling.brief(earlier, guides, [] if all(guides) else about)

    def missed(draft: Draft) -> float:
        written = [
            (line, telling.spelling.restore(text))
            for line, text in zip(lines, draft.sentences, strict=True)
            if not line.locked
        ]
        if not all(has_keyword(text, word) for line, text in written for word in line.required):
            return math.inf
        return sum(not has_keyword(text, word) for line, text in written for word in line.keywords)

    for turn, forces_all in enumerate(_ROUNDS):
        slots = [
            Slot(
                line.time,
                [hide(word) for word in (line.all_keywords if forces_all else line.required)],
                hide(line.text or "") if line.locked else None,
                line is plan.lines[-1],
            )
            for line in lines
        ]
        if draft := telling.best([(brief, _DRAFTS)], slots, derive_seed(seed, scene.start, turn), missed):
            for line, text in zip(lines, draft.sentences, strict=True):
                line.text = line.text if line.locked else telling.spelling.restore(text)
            return
    required = [word for line in lines if not line.locked for word in line.required]
    words = ", ".join(required or (word for line in lines for word in line.keywords))
    raise InputError(f"Lines {unlocked[0] + 1} to {scene.stop} could not be written with these keywords: {words}.")


def _guide(line: Line) -> list[str]:
    unplanned = [word for word in line.required if not has_keyword(" ".join(line.keywords), word)]
    return list(dict.fromkeys([*line.keywords, *keywords_of(line.event or ""), *unplanned]))
