"""How a writer's options change which examples are drawn on."""

from collections.abc import Sequence

import numpy as np

from figlang.decoding.constraints import has_phrase
from figlang.engine.encoders import Embedder
from figlang.engine.interface import Floats
from figlang.figures.options import Options
from figlang.figures.retrieval import ExampleIndex
from figlang.figures.words import content_lemmas

_TAG_WEIGHT = 0.6
_CONTEXT_WEIGHT = 0.25
AIM_WEIGHT = 0.3


def preference(index: ExampleIndex, embedder: Embedder, options: Options) -> Floats:
    """What the writer's options add to each example's likeness."""
    bonus = np.zeros(len(index.examples), dtype=np.float32)
    if options.tag:
        tags = sorted({example.tag for example in index.examples})
        wanted, *vectors = embedder.embed([options.tag, *tags])
        nearness = dict(zip(tags, np.stack(vectors) @ wanted, strict=True))
        bonus += _TAG_WEIGHT * (np.array([nearness[example.tag] for example in index.examples]) - 1)
    if options.context:
        bonus += _CONTEXT_WEIGHT * (index.vectors["idea"] @ embedder.embed([options.context])[0])
    if options.avoid:
        bonus[[uses_any(example.idea, options.avoid) for example in index.examples]] = -np.inf
    if options.hidden:
        seen = [
            not options.hidden.isdisjoint((item.text.casefold(), item.result.casefold())) for item in index.examples
        ]
        bonus[seen] = -np.inf
    return bonus


def aimed(index: ExampleIndex, likeness: Floats, options: Options) -> Floats:
    """Steering chooses among the examples, but the critic is still told their true likeness."""
    aim = options.aim
    return likeness + AIM_WEIGHT * aim.strength * aim.nearness(index.vectors["idea"]) if aim else likeness


def uses_any(text: str, phrases: Sequence[str]) -> bool:
    """Whether the text holds one of the phrases, in any inflection."""
    lemmas = content_lemmas(text)
    return any(has_phrase(text, phrase) or (set() < content_lemmas(phrase) <= lemmas) for phrase in phrases)
