"""What a figure's folder holds, and what its examples show of the way that it works."""

from functools import cached_property

import numpy as np

from figlang.adapters.catalog import Adapter
from figlang.adapters.rows import Example, examples_file, read_rows
from figlang.decoding.model import LanguageModel
from figlang.engine.encoders import Embedder
from figlang.figures.habits import Habits, keeps_words, only_adds
from figlang.figures.lead_ins import find_lead_ins
from figlang.figures.locator import Locates, Locator
from figlang.figures.pattern import Pattern, writes_sentences
from figlang.figures.retrieval import ExampleIndex, cached_embeddings
from figlang.prosody.meter import syllable_count

_HABIT_SAMPLE = 200


class Traits:
    def __init__(
        self, adapter: Adapter, model: LanguageModel, embedder: Embedder, locator: Locates | None = None
    ) -> None:
        self.name, self.manifest, self.folder = adapter.name, adapter.manifest, adapter.folder
        self.model = model
        self.embedder = embedder
        self.pattern = Pattern.of(adapter.manifest)
        self.writes_sentences = writes_sentences(adapter.manifest)
        self.locator = locator or Locator(adapter.folder, takes_all=adapter.manifest.kind == "compose")

    @cached_property
    def index(self) -> ExampleIndex:
        file = examples_file(self.folder)
        examples = read_rows(Example, file)
        vectors = cached_embeddings(self.embedder, examples, file)
        return ExampleIndex(examples, vectors, self.manifest.retrieval)

    @cached_property
    def habits(self) -> Habits:
        """A pun's examples are no edits of their texts, so they show none."""
        return Habits(() if self.manifest.wordplay else self.index.examples, lenient=self.pattern is not None)

    @cached_property
    def lead_ins(self) -> list[str]:
        return find_lead_ins(self.index.examples)

    @cached_property
    def keeps_span(self) -> bool:
        """Whether the figure adds to the words that it works on, as a simile does, and does not replace them."""
        sample = self.index.examples[:: len(self.index.examples) // _HABIT_SAMPLE + 1]
        return bool(
            np.mean([keeps_words(item.span, item.replacement) for item in sample if item.span] or [False]) > 0.9
        )

    @cached_property
    def replaces_words(self) -> bool:
        """Whether the span gives way to other words, and does not just gain some beside it."""
        return self.manifest.kind == "replace" and not self.habits.always(only_adds)

    @cached_property
    def syllables(self) -> np.ndarray:
        return np.array([syllable_count(example.replacement) for example in self.index.examples])
