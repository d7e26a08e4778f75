"""Routing figures into a writer's draft."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from figlang.core.edit import Edit, apply_edits
from figlang.figures.candidate import Candidate
from figlang.figures.options import Options
from figlang.figures.preferences import uses_any
from figlang.routing.router import Passage, Router
from figlang.routing.verse_drafts import keep_verse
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
    passages = keep_verse(draft, sentences, [_passage(sentence, dialogue) for sentence in sentences])
    routing = router.route(passages, router.figures(figures), density, options, progress)
    apostrophe = _usual_apostrophe(draft)
    edits = [_edit(candidate, sentences[number], apostrophe) for number, candidate in sorted(routing.placed.items())]
    passed_over = [
        PassedOver(sentences[number].start, sentences[number].end, reason)
        for number, reason in routing.passed_over.items()
        if number not in routing.placed
    ]
    reason = None
    if not sentences:
        reason = "The draft has no prose. Headings, code and tables are never edited."
    elif not edits:
        full = len(routing.figurative) >= density * len(sentences)
        reason = "The draft is already as dense as asked." if full else "No figure was apt enough to place."
    return Embellished(apply_edits(draft, edits), edits, passed_over, reason)


def another_edit(
    router: Router,
    draft: str,
    sentences: Sequence[Sentence],
    shown: Sequence[Edit],
    figures: Sequence[str] | None,
    dialogue: bool,
    options: Options,
) -> Edit | None:
    """The best edit for the sentence of the last one shown, with an image that none of those shown has."""
    sentence = next(sentence for sentence in sentences if shown[-1].start < sentence.end)
    stanza = [other for other in sentences if other.paragraph == sentence.paragraph]
    passage = keep_verse(draft, stanza, [_passage(other, dialogue) for other in stanza])[stanza.index(sentence)]
    for candidate in router.alternatives(passage, router.figures(figures), options):
        if not any(uses_any(edit.replacement, [candidate.image]) for edit in shown):
            return _edit(candidate, sentence, _usual_apostrophe(draft))
    return None


def _passage(sentence: Sentence, dialogue: bool) -> Passage:
    return Passage(sentence.text, sentence.protected + (() if dialogue else sentence.dialogue))


def _usual_apostrophe(draft: str) -> str:
    return max("'’", key=draft.count)


def _edit(candidate: Candidate, sentence: Sentence, apostrophe: str) -> Edit:
    made = candidate.suggestion()
    replacement = made.replacement.replace("'", apostrophe)
    start, end = made.start + sentence.start, made.end + sentence.start
    return Edit(made.figure, start, end, replacement, made.score, made.origin, made.why)
