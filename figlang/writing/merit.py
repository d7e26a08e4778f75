"""How good a draft of a scene is: signals that need no training, and weights fitted to ratings."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import Field

from figlang.core.validation import Strict
from figlang.decoding.model import LanguageModel
from figlang.engine.encoders import Embedder
from figlang.engine.interface import Floats
from figlang.figures.words import content_words, lemma, lower_words
from figlang.writing.reading import characters_of
from figlang.writing.scenes import Draft

TASTE_FILE = "taste.json"
SIGNALS = ("fluency", "relevance", "linkage", "surprise", "echo", "repetition", "cast", "pronouns", "coherence")
_SENTENCES_JUDGED = 7


class Taste(Strict):
    """What a story adapter's folder knows beside its weights. The commonest genre comes first."""

    format_version: int = Field(1, ge=1, le=1)
    genres: list[str] = Field(default_factory=list)
    weights: dict[str, float] = Field(default={"fluency": 2.0, "relevance": 1.0, "repetition": -3.0, "coherence": 0.5})

    @classmethod
    def read(cls, folder: Path) -> "Taste":
        path = folder / TASTE_FILE
        return cls.model_validate_json(path.read_bytes()) if path.exists() else cls()

    def merits(self, signals: Floats) -> Floats:
        """A missing last column, coherence, counts for nothing."""
        return signals @ np.array([self.weights.get(name, 0.0) for name in SIGNALS[: signals.shape[1]]], np.float32)


def quick_signals(embedder: Embedder, title: str, earlier: Sequence[str], drafts: Sequence[Draft]) -> Floats:
    """All signals but coherence, a row for each draft."""
    stories = [[*earlier[-2:], *draft.sentences] for draft in drafts]
    texts = list(dict.fromkeys([title, *(sentence for story in stories for sentence in story)]))
    vector = dict(zip(texts, embedder.embed(texts), strict=True))
    rows = []
    for draft, story in zip(drafts, stories, strict=True):
        vectors = np.stack([vector[sentence] for sentence in story])
        # For each sentence, how near it is to the nearest one before it.
        links = np.tril(vectors @ vectors.T, -1).max(axis=1)[1:] if len(story) > 1 else np.zeros(1)
        lemmas = [lemma(word) for word in content_words(" ".join(story))]
        cast, words = len(characters_of(story)), set(lower_words(" ".join(story)))
        persons = sum(not words.isdisjoint(forms) for forms in (("he", "his"), ("she", "her"), ("i", "my")))
        rows.append(
            [
                draft.fluency,
                (vectors @ vector[title]).mean(),
                links.min(),
                1 - links.mean(),
                links.max(),
                1 - len(set(lemmas)) / max(len(lemmas), 1),
                max(cast - 1, 0),
                max(persons - 1, 0),
            ]
        )
    return np.array(rows, np.float32)


def coherence(model: LanguageModel, stories: Sequence[Sequence[str]]) -> Floats:
    """The base model's log odds that each story's last sentence follows from the rest. No adapter takes part."""
    prompts = [
        f"{' '.join(story[-_SENTENCES_JUDGED:-1])} Is it likely that next: {story[-1]} yes or no?" for story in stories
    ]
    logits = model.first_logits(prompts, None)
    return logits[:, model.tokens("yes")[0]] - logits[:, model.tokens("no")[0]]
