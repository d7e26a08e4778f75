"""Deciding which sentences get which figure, and where. It knows figures only by what their folders hold."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from figlang.adapters.rows import Example
from figlang.core.edit import Span, overlaps
from figlang.figures.candidate import Candidate
from figlang.figures.figure import Figure, Site
from figlang.figures.locator import read
from figlang.figures.options import Options
from figlang.figures.workshop import Workshop
from figlang.text.checks import sentence_problem

# Sentences are routed a window at a time, so that time and memory grow in step with the text.
_WINDOW = 40
_TRIES_PER_EDIT = 5
_IDEAS_PER_TRY = 4
_HELPS_ABOVE = 0.2
_HELPS_WEIGHT = 0.1
_ALREADY_ABOVE = 0.95
WORTH_PLACING = 0.45
_REPEAT_COST = 0.05
_SPACED_UP_TO = 0.35


@dataclass(frozen=True)
class Passage:
    """A sentence, and the spans of it that no edit may touch."""

    text: str
    barred: Sequence[Span] = ()


@dataclass
class Routing:
    """Both `placed` and `passed_over` are keyed by the sentence's number."""

    placed: dict[int, Candidate] = field(default_factory=dict)
    passed_over: dict[int, str] = field(default_factory=dict)
    figurative: set[int] = field(default_factory=set)
    sentences: int = 0


@dataclass(frozen=True)
class _Opening:
    number: int
    figure: Figure
    site: Site
    helps: float

    @property
    def promise(self) -> float:
        return self.site.promise + _HELPS_WEIGHT * math.log(self.helps + 1e-9)


class Router:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop

    def figures(self, names: Sequence[str] | None) -> list[Figure]:
        """The figures named or, by default, all that leave the tone as it is."""
        names = self._workshop.catalog.default_figures() if names is None else names
        return [self._workshop.figure(name) for name in dict.fromkeys(names)]

    def route(
        self,
        passages: Iterable[Passage],
        figures: Sequence[Figure],
        density: float,
        options: Options,
        progress: Callable[[int], None] | None = None,
    ) -> Routing:
        """Edit about `density` of the sentences, less those that hold a figure already."""
        routing = Routing()
        for window in _windows(enumerate(passages)):
            routing.sentences += len(window)
            openings = self._openings(window, figures, options, routing)
            wanted = math.ceil(density * routing.sentences - 0.5) or int(density > 0)
            wanted = min(wanted - len(routing.placed) - len(routing.figurative), 2 * math.ceil(density * _WINDOW))
            tries = sorted(openings, key=lambda opening: -opening.promise)[: max(wanted, 0) * _TRIES_PER_EDIT]
            barred = {number: passage.barred for number, passage in window}
            pool = [
                (opening.number, candidate)
                for opening in tries
                for candidate in self._candidates(opening, barred[opening.number], options)
            ]
            self._place(pool, wanted, density, WORTH_PLACING, routing)
            if progress:
                progress(routing.sentences)
        return routing

    def route_images(
        self,
        sketches: dict[int, str],
        figures: Sequence[Figure],
        wanted: int,
        suits: Callable[[Example], bool] | None = None,
    ) -> dict[int, Candidate]:
        """For sentences not yet written, choose a figure and an example from a sketch of each. Nothing is decoded."""
        routing, pool = Routing(), []
        if not wanted or not sketches:
            return {}
        readings = read(self._workshop.model, list(sketches.values()))
        for figure in figures:
            examples = figure.index.examples
            unsuited = np.array([0.0 if suits is None or suits(item) else -np.inf for item in examples], np.float32)
            for number, reading in zip(sketches, readings, strict=True):
                sites = figure.sites(figure.locator.locate(reading), (), Options())
                sites = [replace(site, likeness=site.likeness + unsuited) for site in sites]
                for site in sorted(sites, key=lambda site: -site.promise)[:1]:
                    pool += [(number, figure.borrow(site, item)) for item in figure.index.nearest(site.likeness, 1)]
        pool = sorted(pool, key=lambda entry: -entry[1].likeness)[: wanted * _TRIES_PER_EDIT]
        self._workshop.rank([candidate for _, candidate in pool])
        for _, candidate in pool:
            # A sketch gives the critic little to go on, so the example's nearness counts as much.
            candidate.score = (candidate.score + candidate.likeness) / 2
        self._place(pool, wanted, wanted / (max(sketches) + 1), 0.0, routing)
        return routing.placed

    def _openings(
        self, window: list[tuple[int, Passage]], figures: Sequence[Figure], options: Options, routing: Routing
    ) -> list[_Opening]:
        usable = []
        for number, passage in window:
            if problem := sentence_problem(passage.text):
                routing.passed_over[number] = problem
            else:
                usable.append((number, passage))
        openings = []
        readings = read(self._workshop.model, [passage.text for _, passage in usable]) if usable else []
        for (number, passage), reading in zip(usable, readings, strict=True):
            locations = [(figure, figure.locator.locate(reading)) for figure in figures]
            if any(location.already > _ALREADY_ABOVE for _, location in locations):
                routing.figurative.add(number)
                continue
            for figure, location in locations:
                if refusal := self._workshop.refusal(figure, passage.text):
                    routing.passed_over[number] = refusal
                elif location.helps > _HELPS_ABOVE:
                    sites = figure.sites(location, passage.barred, options)
                    openings += [_Opening(number, figure, site, location.helps) for site in sites[:1]]
        return openings

    def _candidates(self, opening: _Opening, barred: Sequence[Span], options: Options) -> list[Candidate]:
        reused, invented = (0, _IDEAS_PER_TRY) if options.fresh else (_IDEAS_PER_TRY, 0)
        candidates = self._workshop.propose(opening.figure.attempts(opening.site, reused, invented, options), options)
        edits = [(candidate, candidate.suggestion()) for candidate in candidates]
        return self._workshop.rank([item for item, edit in edits if not overlaps((edit.start, edit.end), barred)])

    def _place(
        self, pool: list[tuple[int, Candidate]], wanted: int, density: float, floor: float, routing: Routing
    ) -> None:
        """Take the best of the pool, one a sentence, with no image twice and, if there is room, none side by side."""
        reach = (-1, 0, 1) if density <= _SPACED_UP_TO else (0,)
        taken: list[str] = []
        while len(taken) < wanted:
            pool = [entry for entry in pool if all(entry[0] + step not in routing.placed for step in reach)]
            if not pool:
                return
            number, best = max(pool, key=lambda entry: entry[1].score - _REPEAT_COST * taken.count(entry[1].figure))
            pool = [entry for entry in pool if entry[1] is not best]
            if self._workshop.choose([best], 1, floor, list(routing.placed.values())):
                routing.placed[number] = best
                taken.append(best.figure)


def _windows(items: Iterator[tuple[int, Passage]]) -> Iterator[list[tuple[int, Passage]]]:
    while window := list(islice(items, _WINDOW)):
        yield window
