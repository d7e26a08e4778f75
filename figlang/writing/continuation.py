"""Going on from a text: the rest of its last sentence, or the next one if that is finished."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from figlang.core.decoding import Decoding
from figlang.decoding.choices import requests_for
from figlang.decoding.constraints import FinishesSentence, NoRepeats, Required
from figlang.decoding.model import LanguageModel
from figlang.decoding.search import Constraint, Output, Request, decode, derive_seed
from figlang.decoding.spelling import Spelling
from figlang.figures.inflections import keyword_forms
from figlang.figures.workshop import Workshop
from figlang.safety.remarks import unkind_remark
from figlang.steering.aim import Aim
from figlang.steering.experts import opposed_guides, regard_guides
from figlang.steering.value import Steering
from figlang.text.sentences import stops_short

_LAST_STOP = re.compile(r""".*(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)(?<!\b[A-HJ-Z])[.!?]["']?(?: |$)""")
_LEAST_TOKENS, _MOST_TOKENS = 10, 40
_PATIENCE, _KEYWORD_PULL = 16, 0.3
_SPARE, _STEERED_DRAFTS = 3, 8
_FLUENCY_WEIGHT = 0.4


@dataclass(frozen=True)
class Continued:
    """The whole text, and the part of it that is new."""

    text: str
    continuation: str


class Continuations(list[Continued]):
    """Best first. When there are none, `reason` says why."""

    reason: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {"suggestions": [asdict(item) for item in self]} | ({} if self else {"reason": self.reason})


def continuation_prompt(earlier: str = "", story: str = "story") -> str:
    return f"Write the next sentence of this {story}. {earlier}" if earlier else f"Write a {story}."


def draft_continuations(model: LanguageModel, texts: Sequence[str], count: int, seed: int) -> list[list[Continued]]:
    """Up to `count` default drafts for each text, from one batch: unsteered, unguarded and with repeats kept."""
    openings = [_Opening(text) for text in texts]
    jobs = [requests_for(Decoding(), model, opening.request(model, seed), count) for opening in openings]
    outputs = iter(decode(model, [request for requests in jobs for request in requests]))
    return [
        [opening.continued(output) for _ in requests for output in next(outputs)]
        for opening, requests in zip(openings, jobs, strict=True)
    ]


def continue_text(
    workshop: Workshop,
    text: str,
    count: int,
    seed: int,
    decoding: Decoding,
    steering: Steering,
    keywords: Sequence[str],
) -> Continuations:
    """Unsteered drafts are given in the order drawn. Steered ones are ranked by their aim, then by fluency."""
    opening, model, aim = _Opening(text, keywords), workshop.model, workshop.steerer.aim(steering)
    request = opening.request(model, seed, aim.described("story") if aim and steering.method == "auto" else "story")
    request = replace(request, guides=regard_guides(workshop.catalog))
    if aim:
        model, request = _steered(workshop, request, aim)
    requests = requests_for(decoding, model, request, max(count + _SPARE, _STEERED_DRAFTS if aim else 0))
    drafts = {opening.continued(output): output.fluency for outputs in decode(model, requests) for output in outputs}
    drafts = {draft: fluency for draft, fluency in drafts.items() if not stops_short(draft.text)}
    ranked = list(drafts)
    if aim and len(drafts) > 1:
        aimed = aim.scores([f"{request.prefix} {draft.continuation}" for draft in drafts])
        merits = aim.strength * aimed + _FLUENCY_WEIGHT * np.array(list(drafts.values()))
        ranked = [ranked[number] for number in np.argsort(-merits, kind="stable")]
    own, found = " ".join([text, *keywords]), Continuations()
    for draft in ranked:
        is_wanted = len(found) < count and not unkind_remark(" ".join([own, *steering.topic]), draft.text)
        if is_wanted and workshop.guard.objections([(own, draft.text)]) == [None]:
            found.append(draft)
    found.reason = None if found else "No fit continuation could be written. Try another seed, or more drafts."
    return found


def _steered(workshop: Workshop, request: Request, aim: Aim) -> tuple[LanguageModel, Request]:
    model, steering = workshop.model, aim.steering
    if steering.method == "pplm":
        from figlang.steering.pplm import PplmEngine

        forced = len(model.tokens(request.prefix))
        engine = PplmEngine(model.engine, aim.token_chances(), aim.strength, forced)
        return model.on(engine), replace(request, guides=())
    if steering.method == "experts" and steering.mood:
        guides = opposed_guides(workshop.catalog.of_kind("mood").folder, steering.mood, aim.strength)
        return model, replace(request, guides=[*request.guides, *guides])
    return model, replace(request, constraints=[*request.constraints, aim.constraint])


class _Opening:
    def __init__(self, text: str, keywords: Sequence[str] = ()) -> None:
        self._text, self._keywords = text, keywords
        self._spelling = Spelling(text, *keywords)

    def request(self, model: LanguageModel, seed: int, story: str = "story") -> Request:
        """Finished sentences go into the prompt. An unfinished one opens the answer."""
        text, *keywords = map(self._spelling.hide, [self._text, *self._keywords])
        cut = finished.end() if (finished := _LAST_STOP.match(text)) else 0
        earlier, begun = text[:cut].strip(), text[cut:]
        constraints: list[Constraint] = [
            NoRepeats(3, model.tokens(text)),
            FinishesSentence(model, begun, _LEAST_TOKENS),
            Required(model, [*map(keyword_forms, keywords)], _PATIENCE, _KEYWORD_PULL),
        ]
        longest = _MOST_TOKENS + len(model.tokens(" ".join(keywords)))
        prompt = continuation_prompt(earlier, story)
        return Request(prompt, None, begun, constraints, max_tokens=longest, seed=derive_seed(seed, text))

    def continued(self, output: Output) -> Continued:
        text, new = self._text, self._spelling.restore(output.text)
        return Continued(f"{text}{'' if text[-1].isspace() or new[0] == ',' else ' '}{new}", new)
