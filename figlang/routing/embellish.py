"""Routing figures into a writer's draft."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from figlang.core.edit import Edit, apply_edits
from figlang.figures.options import Options
from figlang.routing.router import Passage, Router
from figlang.text.draft import Sentence


@dataclass(frozen=True)
class PassedOver:
    start: int
    end: int
    reason: str


@dataclass(frozen=True)
class Embellished:
    """The routed draft. Offsets count into the draft as it was given; `reason` says why there are no edits."""

    text: str
    edits: list[Edit]
    passed_over: list[PassedOver]
    reason: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}


def embellish(
    router: Router,
    draft: str,
    sentences: Sequence[Sentence],
    figures: Sequence[str] | None,
    density: float,
    dialogue: bool,
    options: Options,
    progress: Callable[[int], None] | None = None,
) -> Embellished:
    passages = (Passage(item.text, item.protected + (() if dialogue else item.dialogue)) for item in sentences)
    routing = router.route(passages, router.figures(figures), density, options, progress)
    edits = []
    for number, candidate in sorted(routing.placed.items()):
        made, offset = candidate.suggestion(), sentences[number].start
        start, end = made.start + offset, made.end + offset
        edits.append(Edit(made.figure, start, end, made.replacement, made.score, made.origin, made.why))
    passed_over = [
        PassedOver(sentences[number].start, sentences[number].end, reason)
        for number, reason in routing.passed_over.items()
        if number not in routing.placed
    ]
    reason = None
    if not edits:
        full = len(routing.figurative) >= density * len(sentences)
        reason = "The draft is already as dense as asked." if full else "No figure was apt enough to place."
    return Embellished(apply_edits(draft, edits), edits, passed_over, reason)
