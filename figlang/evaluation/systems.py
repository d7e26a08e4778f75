"""The whole system and its ablations, each giving its first suggestion for a sentence."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from figlang.figures.candidate import Candidate
from figlang.figures.figure import Figure
from figlang.figures.options import Options
from figlang.figures.workshop import Workshop

System = Callable[[Workshop, Figure, str, Options], list[Candidate]]


def _examples_alone(workshop: Workshop, figure: Figure, text: str, options: Options) -> list[Candidate]:
    sites = workshop.sites(figure, text, options)[:1]
    return [figure.borrow(site, number) for site in sites for number in figure.index.nearest(site.likeness, 1)]


def _adapter_alone(workshop: Workshop, figure: Figure, text: str, options: Options) -> list[Candidate]:
    sites = [replace(site, likeness=site.likeness - np.inf) for site in workshop.sites(figure, text, options)[:1]]
    attempts = [attempt for site in sites for attempt in figure.attempts(site, 0, 8, options)]
    return sorted(workshop.propose(attempts, options), key=lambda item: -item.fluency)


def _both(workshop: Workshop, figure: Figure, text: str, options: Options) -> list[Candidate]:
    candidates = workshop.propose(workshop.attempts(figure, text, 3, options), options)
    return sorted(candidates, key=lambda item: -item.promise)


def _full(workshop: Workshop, figure: Figure, text: str, options: Options) -> list[Candidate]:
    return workshop.best(workshop.propose(workshop.attempts(figure, text, 3, options), options), 3)


def _fresh(workshop: Workshop, figure: Figure, text: str, options: Options) -> list[Candidate]:
    return _full(workshop, figure, text, replace(options, fresh=True))


SYSTEMS: dict[str, System] = {
    "copy": lambda *_: [],
    "examples": _examples_alone,
    "adapter": _adapter_alone,
    "both": _both,
    "full": _full,
    "fresh": _fresh,
}
