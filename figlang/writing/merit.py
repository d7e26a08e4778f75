"""How good a story's next sentence is: signals that need no training, and weights fitted to ratings."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import Field

from figlang.core.validation import Strict
from figlang.decoding.model import LanguageModel
from figlang.engine.encoders import Embedder
from figlang.engine.interface import Floats
from figlang.figures.words import content_lemmas, content_words, lemma, lower_words
from figlang.writing.drafting import Draft
from figlang.writing.reading import characters_of, time_of

TASTE_FILE = "taste.json"
QUICK_SIGNALS = (
    "fluency",
    "plain",
    "relevance",
    "linkage",
    "surprise",
    "stutter",
    "same_opening",
    "stands_still",
    "new_character",
    "new_pronoun",
)
SIGNALS = (*QUICK_SIGNALS, "coherence", "obviousness")
_DEFAULT_WEIGHTS = {"fluency": 1.0, "relevance": 1.0, "linkage": -1.5, "surprise": 1.0, "obviousness": -0.5}
# A sentence that does not follow spoils all those after it, which ratings of single sentences cannot show.
_CARRIED = {"coherence": 0.9, "obviousness": -0.4, "linkage": 1.6, "plain": 0.6}
_SENTENCES_JUDGED = 4
_PERSONS = (("he", "his", "him"), ("she", "her"), ("i", "my", "we", "our"))
_NEW_WORDS_COUNTED = 4


class Taste(Strict):
    """What a story adapter's folder knows beside its weights. The commonest genre comes first."""

    format_version: int = Field(1, ge=1, le=1)
    genres: list[str] = Field(default_factory=list)
    weights: dict[str, float] = Field(default=_DEFAULT_WEIGHTS)

    @classmethod
    def read(cls, folder: Path) -> "Taste":
        path = folder / TASTE_FILE
        return cls.model_validate_json(path.read_bytes()) if path.exists() else cls()

    def merits(self, signals: Floats) -> Floats:
        """Of the quick signals alone, or of all."""
        names = SIGNALS[: signals.shape[1]]
        return signals @ np.array([self.weights.get(name, 0.0) + _CARRIED.get(name, 0.0) for name in names], np.float32)


def quick_signals(embedder: Embedder, title: str, earlier: Sequence[str], drafts: Sequence[Draft]) -> Floats:
    """A row for each draft of the sentence after the earlier ones."""
    recent = earlier[-_SENTENCES_JUDGED:]
    subject, story, *vectors = embedder.embed([title, " ".join(recent) or title, *(draft.text for draft in drafts)])
    told, cast = content_lemmas(" ".join(recent)), set(characters_of(recent))
    persons = _persons(" ".join(recent))
    rows = []
    for draft, vector in zip(drafts, vectors, strict=True):
        lemmas = [lemma(word) for word in content_words(draft.text)]
        rows.append(
            [
                draft.fluency,
                draft.plain,
                vector @ subject,
                vector @ story,
                min(len(set(lemmas) - told), _NEW_WORDS_COUNTED) / _NEW_WORDS_COUNTED,
                len(lemmas) - len(set(lemmas)),
                sum(text.split()[:1] == draft.text.split()[:1] for text in recent[-2:]),
                bool(recent) and time_of(draft.text) == "vague",
                bool(recent) and not cast.issuperset(characters_of([draft.text])),
                bool(persons and _persons(draft.text) - persons),
            ]
        )
    return np.array(rows, np.float32)


def _persons(text: str) -> set[str]:
    words = set(lower_words(text))
    return {forms[0] for forms in _PERSONS if not words.isdisjoint(forms)}


def slow_signals(model: LanguageModel, stories: Sequence[Sequence[str]]) -> Floats:
    """A sentence that surely follows has often said nothing new, so coherence past even odds is weighed apart."""
    follows = coherence(model, stories) * np.array([len(story) > 1 for story in stories])
    return np.column_stack([follows, follows.clip(min=0)])


def coherence(model: LanguageModel, stories: Sequence[Sequence[str]]) -> Floats:
    """The base model's log odds that each story's last sentence follows from the rest. No adapter takes part."""
    prompts = [
        f"{' '.join(story[-1 - _SENTENCES_JUDGED : -1])} Is it likely that next: {story[-1]} yes or no?"
        for story in stories
    ]
    logits = model.first_logits(prompts, None)
    return logits[:, model.tokens("yes")[0]] - logits[:, model.tokens("no")[0]]
