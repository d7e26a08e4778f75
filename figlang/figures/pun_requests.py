"""A new pun, asked for by topic or by word."""

from dataclasses import dataclass

from figlang.core.edit import Origin, Ranked
from figlang.core.errors import ModelError
from figlang.figures.figure import Attempt
from figlang.figures.options import Options
from figlang.figures.puns import PunCandidate, PunFigure
from figlang.figures.workshop import NOTHING_APT, WORTH_SHOWING, Workshop
from figlang.safety.targets import names_group


@dataclass(frozen=True)
class Pun:
    text: str
    word: str
    alt: str
    score: float
    origin: Origin
    why: str


class Puns(Ranked[Pun]):
    """Puns for one request."""


def pun_attempts(
    figure: PunFigure, topic: str | None, word: str | None, alt: str | None, count: int, options: Options
) -> list[Attempt]:
    site = figure.site_for(topic or word or "", options)
    if word:
        return figure.pair_attempts(site, word, alt, 9 + count, options)
    return (
        figure.attempts(site, 0, 9 + count, options) if options.fresh else figure.attempts(site, 3 + count, 3, options)
    )


def make_puns(
    workshop: Workshop, topic: str | None, word: str | None, alt: str | None, count: int, options: Options
) -> Puns:
    figure, puns = workshop.figure("pun"), Puns()
    if not isinstance(figure, PunFigure):
        raise ModelError(f"The adapter in {figure.folder} is named pun, but its recipe did not set wordplay.")
    puns.reason = workshop.refusal(figure, topic or "")
    if any(names_group(subject) for subject in (topic, word, alt) if subject):
        puns.reason = puns.reason or "A pun is declined here, because it would be about a group of people."
    if puns.reason:
        return puns
    ranked = workshop.rank(workshop.propose(pun_attempts(figure, topic, word, alt, count, options), options))
    for made in workshop.choose(ranked, count, floor=0.0 if word else WORTH_SHOWING):
        assert isinstance(made, PunCandidate)
        puns.append(Pun(made.replacement, made.word, made.alt, round(made.score, 3), made.origin, made.why))
    puns.reason = None if puns else NOTHING_APT
    return puns
