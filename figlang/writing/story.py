"""Writing a story from its plan."""

from figlang.figures.inflections import has_keyword
from figlang.writing.plan import Line, Plan
from figlang.writing.prompts import scene_ranges
from figlang.writing.reading import characters_of, keywords_of, time_of
from figlang.writing.story_plans import plan_scene
from figlang.writing.storyteller import Telling


def write_story(telling: Telling, seed: int) -> None:
    """Fill in the text of every line that is not locked.

    Up to the user's first change, that is the sketch that the plan was read from. It is used once, so that writing
    again gives new sentences.
    """
    plan, scenes = telling.plan, scene_ranges(len(telling.plan.lines))
    outline = plan.outline if len(plan.outline) == len(scenes) else []
    untouched = [item.planned == plan.digest(scene) for item, scene in zip(outline, scenes, strict=False)]
    story: tuple[str, ...] = ()
    for number, scene in enumerate(scenes):
        # Once the user has changed a scene, the later ones that are still as planned no longer follow from it.
        if outline and untouched[number] and not all(untouched[:number]):
            plan_scene(telling, number, story, seed)
        sketch = dict(zip(scene, outline[number].sketch if outline else [], strict=False))
        first_change = scene.start
        if outline and untouched[number]:
            first_change = scene.stop
        elif outline and all(untouched[:number]):
            first_change = _first_change(plan, sketch) or scene.start
        for place in scene:
            line, offered = plan.lines[place], telling.hide(sketch.get(place, ""))
            stands = offered and place < first_change and _has_required(line, sketch[place])
            if stands and not line.locked:
                story = (*story, offered)
            else:
                (story,) = telling.extend({story: 0.0}, 1, seed, offered=offered)
            if not line.locked:
                line.text = sketch[place] if story[-1] == offered else telling.spelling.restore(story[-1])
                line.reworks = line.reworks if story[-1] == offered else None
    for item in plan.outline:
        item.sketch = []


def _first_change(plan: Plan, sketch: dict[int, str]) -> int | None:
    """The first line that no longer asks for its sketch. None if the change was to the whole, such as its cast."""
    if not set(characters_of(list(sketch.values()))) <= set(plan.characters):
        return None
    return next((place for place, text in sketch.items() if not _asks_for(plan.lines[place], text, place)), None)


def _asks_for(line: Line, sentence: str, place: int) -> bool:
    if line.locked:
        return line.text == sentence
    is_read_off = line.keywords == keywords_of(sentence) and line.time == (time_of(sentence) if place else "after")
    return is_read_off and not line.event and _has_required(line, sentence)


def _has_required(line: Line, sentence: str) -> bool:
    return all(has_keyword(sentence, word) for word in line.required)
