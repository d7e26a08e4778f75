"""Figures that are chosen without sight of the group, for one sentence or for a draft."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from figlang.blind.watched import watched
from figlang.core.edit import Suggestion, Suggestions
from figlang.decoding.constraints import has_phrase
from figlang.figures.candidate import Candidate
from figlang.figures.figure import Figure
from figlang.figures.options import Options
from figlang.figures.spans import Place
from figlang.figures.workshop import Workshop
from figlang.routing.router import Passage, Router, Routing
from figlang.safety.blinding import Blinding
from figlang.safety.guard import also_checking, rule_objection
from figlang.text.checks import sentence_problem

_LOSES_LABEL = "it loses or pictures the name of a person or a group"


class BlindWorkshop(Workshop):
    def rewrite(self, text: str, name: str, count: int, options: Options) -> Suggestions:
        figure = self.figure(name)
        if problem := sentence_problem(text) or self.refusal(figure, text):
            return Suggestions(text, reason=problem)
        blinding, rewrite = Blinding(text), super().rewrite
        options = replace(options, context=options.context and Blinding(options.context).hidden)
        hidden, focus = blinding.hidden, options.focus
        # A writer who names the label as the word to work on has asked for it to be seen.
        if sentence_problem(hidden) or (focus and not (has_phrase(hidden, focus) and has_phrase(text, focus))):
            return rewrite(text, name, count, options)
        # A pun is a new sentence on the subject, and keeps none of the writer's.
        is_edit = not figure.manifest.wordplay
        check = partial(_objection, [blinding]) if is_edit else lambda _, result: rule_objection(text, result)
        found = watched((hidden, name, count, options), check, lambda: rewrite(hidden, name, count, options))
        if hidden == text:
            return found
        real = [made for item in found if (made := _edit(blinding, item) if is_edit else _pun(text, item))]
        return Suggestions(text, real, None if real else found.reason or f"Every edit was refused: {_LOSES_LABEL}.")


class BlindRouter(Router):
    def route(
        self,
        passages: Iterable[Passage],
        figures: Sequence[Figure],
        density: float,
        options: Options,
        progress: Callable[[int], None] | None = None,
        plain: bool = False,
    ) -> Routing:
        blindings: dict[int, Blinding] = {}
        by_hidden: dict[str, list[Blinding]] = {}

        def hide(number: int, passage: Passage) -> Passage:
            if blinding := self._blinding(passage, figures):
                blindings[number] = blinding
                by_hidden.setdefault(blinding.hidden, []).append(blinding)
            return _hidden(blinding, passage)

        with also_checking(lambda source, result: _objection(by_hidden.get(source, ()), source, result)):
            hidden = (hide(*numbered) for numbered in enumerate(passages))
            routing = super().route(hidden, figures, density, options, progress, plain)
        placed = {number: _real(blindings.get(number), made) for number, made in routing.placed.items()}
        return replace(routing, placed={number: made for number, made in placed.items() if made})

    def alternatives(self, passage: Passage, figures: Sequence[Figure], options: Options) -> list[Candidate]:
        blinding = self._blinding(passage, figures)
        with also_checking(partial(_objection, [blinding] if blinding else [])):
            found = super().alternatives(_hidden(blinding, passage), figures, options)
        return [made for candidate in found if (made := _real(blinding, candidate))]

    def _blinding(self, passage: Passage, figures: Sequence[Figure]) -> Blinding | None:
        """None where there is nothing to hide, or where hiding would take away the reason for passing over."""
        text = passage.text
        if sentence_problem(text) or (blinding := Blinding(text)).hidden == text:
            return None
        refusal = self._workshop.refusal
        return None if any(refusal(item, text) != refusal(item, blinding.hidden) for item in figures) else blinding


def _objection(blindings: Iterable[Blinding], _: str, result: str) -> str | None:
    for blinding in blindings:
        real = blinding.revealed(result)
        if reason := _LOSES_LABEL if real is None else rule_objection(blinding.text, real):
            return reason
    return None


def _edit(blinding: Blinding, item: Suggestion) -> Suggestion | None:
    if not (edit := blinding.reveal(item.start, item.end, item.replacement)):
        return None
    start, end, replacement = edit
    text = blinding.text[:start] + replacement + blinding.text[end:]
    why = item.why.replace(f'"{item.replacement}"', "\0")
    why = f'"{replacement}"'.join(map(blinding.restore, why.split("\0")))
    return replace(item, start=start, end=end, replacement=replacement, text=text, why=why)


def _pun(text: str, item: Suggestion) -> Suggestion:
    return replace(item, start=0, end=len(text), replacement=item.text)


def _hidden(blinding: Blinding | None, passage: Passage) -> Passage:
    if blinding is None:
        return passage
    real_scans = passage.scans

    def scans(start: int, end: int, replacement: str) -> bool:
        edit = blinding.reveal(start, end, replacement)
        return bool(edit and real_scans and real_scans(*edit))

    return Passage(blinding.hidden, [*map(blinding.hidden_span, passage.barred)], scans if real_scans else None)


def _real(blinding: Blinding | None, made: Candidate) -> Candidate | None:
    if blinding is None:
        return made
    if not (edit := blinding.reveal(made.place.start, made.place.end, made.replacement)):
        return None
    tail, why = blinding.restore(made.tail), blinding.restore(made.why)
    return replace(made, place=Place(blinding.text, *edit[:2]), replacement=edit[2], tail=tail, why=why)
