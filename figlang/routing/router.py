"""Deciding which sentences get which figure, and where. It knows figures only by what their folders hold."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TypeVar

import numpy as np

from figlang.adapters.rows import Example
from figlang.core.edit import Edit, Span, overlaps
from figlang.figures.candidate import Candidate
from figlang.figures.figure import Figure
from figlang.figures.locator import Location, read
from figlang.figures.options import Options
from figlang.figures.sites import Site
from figlang.figures.words import lower_words
from figlang.figures.workshop import Workshop
from figlang.text.checks import sentence_problem

# Sentences are routed a window at a time, so that time and memory grow in step with the text.
_WINDOW = 40
_TRIES_PER_EDIT = 4
_IDEAS_PER_TRY = 3
_TRIES_A_BATCH = 5
_HELPS_ABOVE = 0.2
_HELPS_WEIGHT = 0.1
_ALREADY_ABOVE = 0.99
_ALREADY_WITH_MARKER_ABOVE = 0.3
WORTH_PLACING = 0.45
_REPEAT_COST = 0.05
_SPACED_UP_TO = 0.35
Item = TypeVar("Item")


@dataclass(frozen=True)
class Passage:
    """A sentence, and the spans of it that no edit may touch. In verse, `scans` judges a span's replacement."""

    text: str
    barred: Sequence[Span] = ()
    scans: Callable[[int, int, str], bool] | None = None

    def allows(self, edit: Edit) -> bool:
        is_free = not overlaps((edit.start, edit.end), self.barred)
        return is_free and (self.scans is None or self.scans(edit.start, edit.end, edit.replacement))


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


def figures_wanted(density: float, sentences: int) -> int:
    """Any density above 0 asks for at least one."""
    return math.ceil(density * sentences - 0.5) or int(density > 0)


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
        plain: bool = False,
    ) -> Routing:
        """Edit about `density` of the sentences, less those that hold a figure already. A `plain` text holds none."""
        routing = Routing()
        for window in _batches(enumerate(passages), _WINDOW):
            routing.sentences += len(window)
            openings = self._openings(window, figures, options, routing, plain=plain)
            wanted = figures_wanted(density, routing.sentences)
            wanted = min(wanted - len(routing.placed) - len(routing.figurative), 2 * math.ceil(density * _WINDOW))
            tries = sorted(openings, key=lambda opening: -opening.promise)[: max(wanted, 0) * _TRIES_PER_EDIT]
            numbered = dict(window)
            pool = [entry for batch in _batches(tries, _TRIES_A_BATCH) for entry in self._try(batch, numbered, options)]
            self._place(pool, wanted, density, WORTH_PLACING, routing)
            if progress:
                progress(routing.sentences)
        return routing

    def alternatives(self, passage: Passage, figures: Sequence[Figure], options: Options) -> list[Candidate]:
        """Edits of one sentence that differ in image, best first."""
        openings = self._openings([(0, passage)], figures, options, Routing(), plain=True)
        pool = [candidate for _, candidate in self._try(openings, {0: passage}, options)]
        return self._workshop.choose(sorted(pool, key=lambda candidate: -candidate.score), len(pool))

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
        self._place(pool, wanted, wanted / (max(sketches) + 1), 0.0, routing)
        return routing.placed

    def _openings(
        self,
        window: list[tuple[int, Passage]],
        figures: Sequence[Figure],
        options: Options,
        routing: Routing,
        plain: bool = False,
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
            if not plain and any(_holds_already(passage.text, figure, location) for figure, location in locations):
                routing.figurative.add(number)
                continue
            for figure, location in locations:
                if refusal := self._workshop.refusal(figure, passage.text):
                    routing.passed_over[number] = refusal
                elif plain or location.helps > _HELPS_ABOVE:
                    sites = figure.sites(location, passage.barred, replace(options, same_length=bool(passage.scans)))
                    openings += [_Opening(number, figure, site, location.helps) for site in sites[:1]]
        return openings

    def _try(
        self, openings: Sequence[_Opening], passages: dict[int, Passage], options: Options
    ) -> list[tuple[int, Candidate]]:
        """Scored candidates for these openings, each with its sentence's number."""
        reused, invented = (0, _IDEAS_PER_TRY) if options.fresh else (_IDEAS_PER_TRY, 0)
        attempts = [
            (opening.number, attempt)
            for opening in openings
            for attempt in opening.figure.attempts(opening.site, reused, invented, options)
        ]
        numbers = {id(attempt.candidate): number for number, attempt in attempts}
        pool = []
        for candidate in self._workshop.propose([attempt for _, attempt in attempts], options):
            number = numbers[id(candidate)]
            if passages[number].allows(candidate.suggestion()):
                pool.append((number, candidate))
        self._workshop.rank([candidate for _, candidate in pool])
        return pool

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


def _holds_already(text: str, figure: Figure, location: Location) -> bool:
    """A locator takes much rich prose for a figure, so without the figure's marker word it has to be sure."""
    if marker := figure.manifest.marker:
        return location.already > _ALREADY_WITH_MARKER_ABOVE and not set(marker.split()).isdisjoint(lower_words(text))
    return location.already > _ALREADY_ABOVE


def _batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
