"""Going on from a text: the rest of its last sentence, or the next one if that is finished."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from figlang.core.decoding import Decoding
from figlang.decoding.choices import requests_for
from figlang.decoding.constraints import FinishesSentence, NoRepeats, Required
from figlang.decoding.model import LanguageModel
from figlang.decoding.search import Constraint, Request, decode, derive_seed
from figlang.decoding.spelling import Spelling
from figlang.figures.inflections import keyword_forms
from figlang.figures.workshop import Workshop

_LAST_STOP = re.compile(r""".*(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)[.!?]["']?(?: |$)""")
_LEAST_TOKENS, _MOST_TOKENS = 10, 40
_SPARE = 3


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


def continuation_prompt(earlier: str = "") -> str:
    return f"Write the next sentence of this story. {earlier}" if earlier else "Write a story."


def draft_continuations(
    model: LanguageModel,
    texts: Sequence[str],
    count: int,
    seed: int,
    decoding: Decoding | None = None,
    keywords: Sequence[str] = (),
) -> list[list[Continued]]:
    """Up to `count` drafts for each text, from one batch: unranked, unguarded and with repeats kept."""
    spellings = [Spelling(text, *keywords) for text in texts]
    jobs = [
        (number, request)
        for number, (text, spelling) in enumerate(zip(texts, spellings, strict=True))
        for template in [_request(model, spelling.hide(text), [*map(spelling.hide, keywords)], seed)]
        for request in requests_for(decoding or Decoding(), model, template, count)
    ]
    drafts: list[list[Continued]] = [[] for _ in texts]
    for (number, _), outputs in zip(jobs, decode(model, [request for _, request in jobs]), strict=True):
        drafts[number] += [_joined(texts[number], spellings[number].restore(output.text)) for output in outputs]
    return drafts


def continue_text(
    workshop: Workshop, text: str, count: int, seed: int, decoding: Decoding, keywords: Sequence[str]
) -> Continuations:
    (drafts,) = draft_continuations(workshop.model, [text], count + _SPARE, seed, decoding, keywords)
    own, found = " ".join([text, *keywords]), Continuations()
    for draft in dict.fromkeys(drafts):
        if len(found) < count and workshop.guard.objections([(own, draft.text)]) == [None]:
            found.append(draft)
    found.reason = None if found else "No fit continuation could be written. Try another seed."
    return found


def _request(model: LanguageModel, text: str, keywords: Sequence[str], seed: int) -> Request:
    """Finished sentences go into the prompt. An unfinished one opens the answer."""
    cut = finished.end() if (finished := _LAST_STOP.match(text)) else 0
    earlier, begun = text[:cut].strip(), text[cut:]
    constraints: list[Constraint] = [
        NoRepeats(3, model.tokens(text)),
        FinishesSentence(model, begun, _LEAST_TOKENS),
        Required(model, [*map(keyword_forms, keywords)], 16, 0.3),
    ]
    longest = _MOST_TOKENS + len(model.tokens(" ".join(keywords)))
    prompt = continuation_prompt(earlier)
    return Request(prompt, None, begun, constraints, max_tokens=longest, seed=derive_seed(seed, text))


def _joined(text: str, new: str) -> Continued:
    return Continued(f"{text}{'' if text[-1].isspace() or new[0] in ',;:' else ' '}{new}", new)
