"""Drafts of one scene: a few sentences that the story adapter writes from one prompt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from figlang.adapters.catalog import Adapter
from figlang.adapters.rows import Time
from figlang.core.decoding import Decoding
from figlang.decoding.choices import requests_for
from figlang.decoding.constraints import NoRepeats, OneOf, Required
from figlang.decoding.model import LanguageModel
from figlang.decoding.passage import Part, Passage
from figlang.decoding.search import Constraint, Request, decode, derive_seed
from figlang.figures.inflections import keyword_forms
from figlang.writing.prompts import SCENE_MARKS, SceneBrief, scene_mark, sentence_prompt

_SENTENCE_TOKENS = 40
_PATIENCE = 18
_KEYWORD_PULL = 0.08
_REPEATED_RUN = 5


@dataclass(frozen=True)
class Slot:
    """A sentence that must hold its `forced` words, or one that is `given`, in the model's spelling."""

    time: Time = "after"
    forced: Sequence[str] = ()
    given: str | None = None
    is_last: bool = False


@dataclass(frozen=True)
class Draft:
    sentences: tuple[str, ...]
    fluency: float


def draft_scene(
    model: LanguageModel,
    adapter: Adapter,
    briefs: Sequence[tuple[SceneBrief, int]],
    slots: Sequence[Slot],
    decoding: Decoding,
    seed: int,
) -> list[Draft]:
    """Distinct drafts. Each brief comes with the number to draw from it."""
    if adapter.manifest.prompt_format == 1:
        return _sentence_by_sentence(model, adapter, briefs[0][0], slots, decoding, seed)
    passage = Passage(model, SCENE_MARKS, [_part(model, slot) for slot in slots])
    # Only the last sentences are checked while decoding, so that a scene costs the same wherever it stands.
    recent = model.tokens(" ".join(briefs[0][0].earlier[-6:]))
    has_fixed_words = any(slot.given for slot in slots)
    constraints: list[Constraint] = [passage] if has_fixed_words else [NoRepeats(_REPEATED_RUN, recent), passage]
    requests = [
        request
        for number, (brief, count) in enumerate(briefs)
        for request in requests_for(
            decoding,
            model,
            Request(brief.prompt, adapter.folder, "", constraints, max_tokens=passage.most_tokens, seed=seed + number),
            count,
        )
    ]
    outputs = (output for found in decode(model, requests) for output in found)
    return list(
        {output.text: Draft(tuple(passage.sentences(output.text)), output.fluency) for output in outputs}.values()
    )


def _part(model: LanguageModel, slot: Slot) -> Part:
    mark = scene_mark(slot.time, slot.is_last)
    if slot.given is not None:
        return Part(mark, [OneOf(model, [slot.given])], len(model.tokens(slot.given)), is_given=True)
    required = Required(model, [keyword_forms(word) for word in slot.forced], _PATIENCE, _KEYWORD_PULL)
    return Part(mark, [required], _SENTENCE_TOKENS + len(model.tokens(" ".join(slot.forced))))


def _sentence_by_sentence(
    model: LanguageModel, adapter: Adapter, brief: SceneBrief, slots: Sequence[Slot], decoding: Decoding, seed: int
) -> list[Draft]:
    """One draft from an adapter in prompt format 1, which was trained on a prompt for each sentence."""
    sentences: list[str] = []
    for number, slot in enumerate(slots):
        coming = None if slot.is_last else [*brief.lines, brief.about][number + 1]
        keywords = brief.lines[number] or brief.about
        prompt = sentence_prompt(brief.title, [*brief.earlier, *sentences], keywords, slot.time == "before", coming)
        part = _part(model, slot)
        request = Request(prompt, adapter.folder, "", [NoRepeats(), *part.constraints], max_tokens=part.most_tokens + 1)
        requests = requests_for(decoding, model, replace(request, seed=derive_seed(seed, number)), 6)
        outputs = [output for found in decode(model, requests) for output in found]
        if not outputs and slot.given is None:
            return []
        sentences.append(slot.given or max(outputs, key=lambda output: output.fluency).text)
    return [Draft(tuple(sentences), 0.0)]
