"""A blend at work. Its weights also share out the places that are tried and the ideas that are shown."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from figlang.adapters.folders import Adapter
from figlang.engine.interface import Floats
from figlang.figures.candidate import Candidate
from figlang.figures.figure import Attempt, Figure
from figlang.figures.locator import Location, Reading
from figlang.figures.options import Options
from figlang.figures.retrieval import ExampleIndex
from figlang.figures.sites import Site
from figlang.figures.spans import Place

Parts = Sequence[tuple[Figure, float]]
# An example's likeness falls by this much for each factor of e by which its figure is lighter than the heaviest.
_LIGHTNESS_COST = 0.1


class MixedLocator:
    """Every chance is the weighted mean of the parts' chances."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def locate(self, reading: Reading) -> Location:
        chances: dict[Place, float] = defaultdict(float)
        helps = already = 0.0
        for figure, weight in self._parts:
            location = figure.locator.locate(reading)
            helps, already = helps + weight * location.helps, already + weight * location.already
            for place, chance in location.places:
                chances[place] += weight * chance
        return Location(sorted(chances.items(), key=lambda entry: -entry[1]), helps, already)


class MixedIndex(ExampleIndex):
    """All the parts' examples. `owners` holds the number of each one's part."""

    def __init__(self, parts: Parts) -> None:
        self._indexes = [figure.index for figure, _ in parts]
        self._shares = np.array([weight for _, weight in parts], np.float32)
        self.owners = np.repeat(np.arange(len(parts)), [len(index.examples) for index in self._indexes])
        examples = [example for index in self._indexes for example in index.examples]
        vectors = {
            name: np.concatenate([index.vectors[name] for index in self._indexes]) for name in self._indexes[0].vectors
        }
        # Each part compares words for itself, in `likeness`.
        super().__init__(examples, vectors, parts[0][0].manifest.retrieval.model_copy(update={"words": 0.0}))

    def likeness(self, places: Sequence[Place], vectors: dict[str, Floats]) -> Floats:
        own = np.concatenate([index.likeness(places, vectors) for index in self._indexes], axis=1)
        return own + _LIGHTNESS_COST * np.log(self._shares / self._shares.max())[self.owners]

    def nearest(self, likeness: Floats, count: int, same_above: float = 0.8) -> list[int]:
        """The parts take turns in proportion to their weights, however many examples each has."""
        turns = []
        for part, (index, share) in enumerate(zip(self._indexes, self._shares, strict=True)):
            rows = np.flatnonzero(self.owners == part)
            found = rows[index.nearest(likeness[rows], count, same_above)]
            turns += [((rank + 0.5) / share, -likeness[row], int(row)) for rank, row in enumerate(found)]
        return [row for _, _, row in sorted(turns)[:count]]


class BlendedFigure(Figure):
    def __init__(self, adapter: Adapter, figures: Sequence[Figure]) -> None:
        self._parts = [(figure, weight) for figure, (_, weight) in zip(figures, adapter.parts, strict=True)]
        self._ungrounded_share = sum(weight for part, weight in adapter.parts if not part.has_examples)
        super().__init__(adapter, figures[0].model, figures[0].embedder, MixedLocator(self._parts))

    @cached_property
    def index(self) -> MixedIndex:
        return MixedIndex(self._parts)

    @cached_property
    def keeps_span(self) -> bool:
        return all(figure.keeps_span for figure, _ in self._parts)

    def attempts(self, site: Site, reused: int, invented: int, options: Options) -> list[Attempt]:
        """A part with no examples has its share invented."""
        moved = round(reused * self._ungrounded_share)
        return super().attempts(site, reused - moved, invented + moved, options)

    def explain(self, candidate: Candidate) -> str:
        if candidate.source is None:
            return super().explain(candidate)
        part, _ = self._parts[self.index.owners[self.index.examples.index(candidate.source)]]
        return f"{part.explain(candidate)}, from {part.name}"
