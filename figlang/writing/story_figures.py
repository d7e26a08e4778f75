"""Figures in a story: routed on its sketch, and worked into the sentences once they are written."""

from collections.abc import Sequence

from figlang.figures.candidate import Candidate
from figlang.figures.figure import Figure
from figlang.figures.inflections import has_keyword
from figlang.figures.options import Options
from figlang.figures.workshop import Workshop
from figlang.routing.router import Passage, Router
from figlang.text.protected import protected_spans
from figlang.writing.plan import Line

_WORTH_WRITING = 0.25
_PLANNED_IMAGE_CREDIT = 0.05


def plan_figures(
    router: Router, lines: Sequence[Line], sketch: Sequence[str], figures: Sequence[Figure], density: float, seed: int
) -> None:
    passages = [
        Passage(text, [(0, len(text))] if line.locked else protected_spans(text))
        for line, text in zip(lines, sketch, strict=True)
    ]
    for number, made in router.route(passages, figures, density, Options(seed), plain=True).placed.items():
        lines[number].figure, lines[number].image = made.figure, made.image


def add_figures(workshop: Workshop, lines: Sequence[Line], seed: int) -> None:
    """Work each planned image into its sentence, or a better one. A line that takes none reports none."""
    used: list[Candidate] = []
    for line in lines:
        if line.figure and line.text and not line.locked:
            chosen = _choose(workshop, workshop.figure(line.figure), line.text, line, used, seed)
            used += chosen
            if not chosen:
                line.figure = line.image = None
            for made in chosen:
                line.text = made.suggestion().text
                line.image = made.image if made.image in line.text else made.tail or made.suggestion().replacement


def _choose(
    workshop: Workshop, figure: Figure, text: str, line: Line, used: Sequence[Candidate], seed: int
) -> list[Candidate]:
    options = Options(seed=seed, image=line.image)
    attempts = [] if workshop.refusal(figure, text) else workshop.attempts(figure, text, 1, options)
    candidates = [
        item
        for item in workshop.propose(attempts, options)
        if all(has_keyword(item.suggestion().text, word) for word in line.required)
    ]
    is_users_own = all(example.idea != line.image for example in figure.index.examples)
    for candidate in workshop.rank(candidates):
        if candidate.image == line.image:
            candidate.score += 1 if is_users_own else _PLANNED_IMAGE_CREDIT
    return workshop.choose(sorted(candidates, key=lambda item: -item.score), 1, _WORTH_WRITING, used)
