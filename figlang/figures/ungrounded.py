"""Figures with no examples to draw on: one published without them, and a plain PEFT adapter with a prompt."""

from functools import cached_property

import numpy as np

from figlang.adapters.folders import Adapter
from figlang.adapters.manifest import PLACEHOLDER
from figlang.adapters.rows import Example
from figlang.decoding.constraints import Banned
from figlang.decoding.model import LanguageModel
from figlang.decoding.search import Request
from figlang.engine.encoders import Embedder
from figlang.engine.interface import Floats
from figlang.figures.candidate import Candidate
from figlang.figures.carrying import spelling_of
from figlang.figures.figure import Attempt, Figure
from figlang.figures.habits import Habits
from figlang.figures.locator import Location, Reading
from figlang.figures.options import Options
from figlang.figures.pattern import BEAM
from figlang.figures.retrieval import ExampleIndex, embed_examples
from figlang.figures.sites import Site
from figlang.figures.spans import whole_sentence

# Beside retrieved images the critic gives invented ones about a tenth, which would leave such a figure nothing to show.
_ROOT = 3


class _NoExamples(ExampleIndex):
    """Holds one blank, like nothing and never retrieved, so that there is always a greatest likeness."""

    def nearest(self, likeness: Floats, count: int, same_above: float = 0.8) -> list[int]:
        return []


class UngroundedFigure(Figure):
    """The adapter invents every image."""

    @cached_property
    def index(self) -> ExampleIndex:
        blank = [Example(text="-", replacement="", key="")]
        vectors = {part: np.zeros_like(rows) for part, rows in embed_examples(self.embedder, blank).items()}
        return _NoExamples(blank, vectors, self.manifest.retrieval)

    def attempts(self, site: Site, reused: int, invented: int, options: Options) -> list[Attempt]:
        return super().attempts(site, reused, reused + invented, options)

    def worth(self, candidate: Candidate, critic: float) -> float:
        return super().worth(candidate, critic if self.pattern else critic ** (1 / _ROOT))


class _WholeSentence:
    def locate(self, reading: Reading) -> Location:
        return Location([(whole_sentence(reading.text), 1.0)], 1.0, 0.0)


class PromptedFigure(UngroundedFigure):
    """It has no locator either, so it rewrites whole sentences. Its own likeliest answers come first."""

    def __init__(self, adapter: Adapter, model: LanguageModel, embedder: Embedder) -> None:
        super().__init__(adapter, model, embedder, _WholeSentence())

    @cached_property
    def habits(self) -> Habits:
        return Habits(lenient=True)

    def worth(self, candidate: Candidate, critic: float) -> float:
        """The mean probability of its tokens. The critic cannot know what this adapter was meant to do."""
        return float(np.exp(candidate.fluency))

    def explain(self, candidate: Candidate) -> str:
        return f"the answer of {self.name} to its prompt"

    def attempts(self, site: Site, reused: int, invented: int, options: Options) -> list[Attempt]:
        sentence = spelling_of(site.place, self.writes_sentences).hide(site.place.span)
        prompt = (self.manifest.prompt or PLACEHOLDER).replace(PLACEHOLDER, sentence)
        longest = 28 + len(self.model.tokens(sentence))
        request = Request(prompt, self.folder, "", [Banned(self.model, options.avoid)], BEAM, max_tokens=longest)
        return [Attempt(Candidate(self.name, site.place, "", belief=0.0), request, rank) for rank in range(BEAM)]
