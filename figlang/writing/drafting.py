"""Drafts of a story's next sentence, from the story adapter and from the base model alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from figlang.adapters.catalog import Adapter
from figlang.adapters.rows import Time
from figlang.core.decoding import Decoding
from figlang.decoding.choices import requests_for
from figlang.decoding.constraints import NoRepeats, OneSentence, OpensWith, Required
from figlang.decoding.model import LanguageModel
from figlang.decoding.search import Constraint, Request, decode, derive_seed
from figlang.figures.inflections import keyword_forms
from figlang.steering.aim import Aim
from figlang.writing.prompts import SCENE_MARKS, SceneBrief, scene_mark, sentence_prompt

_SENTENCE_TOKENS = 30
_PATIENCE = 16
_KEYWORD_PULL = 0.1
_REPEATED_RUN = 5
# A reader misses a flashback that only its tense marks, so the adapter chooses one of these to open it.
_LOOKING_BACK = (
    *(f"{time} earlier," for time in ("Years", "Months", "Weeks", "A year", "A month", "A week", "An hour")),
    *(f"The {time} before," for time in ("day", "night", "week", "summer", "winter", "year")),
    *(f"As a {age}," for age in ("child", "girl", "boy")),
    "Long ago,",
)
_DRAFTS, _HINTED_DRAFTS, _PLAIN_DRAFTS = 5, 2, 4


@dataclass(frozen=True)
class Slot:
    """A sentence to write, in the model's spelling. `hint` holds words from common sense that a few drafts try."""

    time: Time = "after"
    forced: Sequence[str] = ()
    is_last: bool = False
    hint: Sequence[str] = ()
    may_be_plain: bool = True
    aim: Aim | None = None


@dataclass(frozen=True)
class Draft:
    """A `plain` draft is the base model's: surer of cause and effect than the adapter's, and duller."""

    text: str
    fluency: float
    plain: bool = False


def draft_sentences(
    model: LanguageModel, adapter: Adapter, briefs: Sequence[SceneBrief], slot: Slot, decoding: Decoding, seed: int
) -> list[list[Draft]]:
    """For each brief, distinct drafts of the first of its lines."""
    jobs = [
        (number, request)
        for number, brief in enumerate(briefs)
        for source, (template, count) in enumerate(_sources(model, adapter, brief, slot))
        for request in requests_for(decoding, model, replace(template, seed=derive_seed(seed, source)), count)
    ]
    drafts: list[dict[str, Draft]] = [{} for _ in briefs]
    for (number, request), outputs in zip(jobs, decode(model, [request for _, request in jobs]), strict=True):
        for output in outputs:
            # The adapter would go on to the next sentence, so the stop that is forced on it does not count.
            fluency = (output.log_probability - output.end_log_probability) / max(output.length - 1, 1)
            drafts[number].setdefault(output.text, Draft(output.text, fluency, request.adapter is None))
    return [list(found.values()) for found in drafts]


def _sources(model: LanguageModel, adapter: Adapter, brief: SceneBrief, slot: Slot) -> Iterator[tuple[Request, int]]:
    looks_back = slot.time == "before"
    forced = [*map(keyword_forms, slot.forced), *(["had"] if looks_back else [])]
    constraints: list[Constraint] = [
        NoRepeats(_REPEATED_RUN, model.tokens(" ".join(brief.earlier[-6:]))),
        OneSentence(model, "".join(SCENE_MARKS)),
        Required(model, forced, _PATIENCE, _KEYWORD_PULL),
    ]
    if looks_back:
        constraints.insert(1, OpensWith(model, _LOOKING_BACK))
    if slot.aim:
        constraints.append(slot.aim.constraint)
    longest = _SENTENCE_TOKENS + len(model.tokens(" ".join(slot.forced)))
    own = Request(brief.prompt, adapter.folder, scene_mark(slot.time, slot.is_last), constraints, max_tokens=longest)
    if adapter.manifest.prompt_format == 1:
        coming = None if slot.is_last else [*brief.lines, brief.about][1]
        prompt = sentence_prompt(brief.title, brief.earlier, brief.lines[0], looks_back, coming)
        own = replace(own, prompt=prompt, prefix="")
    elif slot.hint:
        yield replace(own, prompt=replace(brief, lines=[slot.hint, *brief.lines[1:]]).prompt), _HINTED_DRAFTS
    is_shared = slot.may_be_plain and not looks_back and bool(brief.earlier)
    yield own, _DRAFTS if is_shared else _DRAFTS + _PLAIN_DRAFTS
    if is_shared:
        story = slot.aim.described("story") if slot.aim else "story"
        yield replace(own, prompt=brief.plain_prompt(slot.is_last, story), adapter=None, prefix=""), _PLAIN_DRAFTS
