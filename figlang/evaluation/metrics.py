"""Automatic measures, as local `evaluate` modules. Each is a mean over sentences, with a bootstrap interval."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import datasets
import evaluate
import numpy as np

from figlang.decoding.constraints import OneOf
from figlang.decoding.search import Request, decode
from figlang.decoding.spelling import plain
from figlang.evaluation.statistics import bootstrap_interval
from figlang.figures.figure import Figure
from figlang.figures.locator import read
from figlang.figures.words import lower_words

_FLUENCY_PROMPT = "Write a sentence."


@dataclass(frozen=True)
class Outputs:
    """Columns with a row for each sentence. Where nothing was suggested, the prediction is the source."""

    sources: Sequence[str]
    predictions: Sequence[str]
    references: Sequence[str]
    images: Sequence[str]
    origins: Sequence[str]


def figure_present(figure: Figure, outputs: Outputs) -> list[float]:
    """The figure's own locator reads the output as holding the figure already."""
    return [figure.locator.locate(reading).already > 0.5 for reading in read(figure.model, outputs.predictions)]


def meaning_kept(figure: Figure, outputs: Outputs) -> list[float]:
    """Cosine of the sentence embeddings of input and output."""
    return _cosines(figure, outputs.sources, outputs.predictions)


def near_reference(figure: Figure, outputs: Outputs) -> list[float]:
    """Cosine of the sentence embeddings of the file's figurative sentence and the output."""
    return _cosines(figure, outputs.references, outputs.predictions)


def fluency(figure: Figure, outputs: Outputs) -> list[float]:
    """Mean log probability of a token under the base model, with no adapter."""
    model, texts = figure.model, map(plain, outputs.predictions)
    requests = [Request(_FLUENCY_PROMPT, None, "", [OneOf(model, [text])], max_tokens=1000) for text in texts]
    batches = (decode(model, requests[first : first + 32]) for first in range(0, len(requests), 32))
    return [found[0].fluency for batch in batches for found in batch if found]


def novelty(figure: Figure, outputs: Outputs) -> list[float]:
    """One minus the cosine between the image and the nearest example's; 0 where there is no image."""
    nearest = (figure.embedder.embed(outputs.images) @ figure.index.vectors["idea"].T).max(axis=1)
    return [max(1 - near, 0) * bool(image) for near, image in zip(nearest, outputs.images, strict=True)]


def diversity(figure: Figure, outputs: Outputs) -> list[float]:
    """The share of an image's word pairs that no other output's image has."""
    pairs = [set(pairwise(["", *lower_words(image)])) for image in outputs.images]
    counts = Counter(pair for found in pairs for pair in found)
    return [sum(counts[pair] == 1 for pair in found) / max(len(found), 1) for found in pairs]


def unchanged(figure: Figure, outputs: Outputs) -> list[float]:
    """The output is the input."""
    return [source == prediction for source, prediction in zip(outputs.sources, outputs.predictions, strict=True)]


def reused(figure: Figure, outputs: Outputs) -> list[float]:
    """The image is an example's, as it stands."""
    return [origin == "example" for origin in outputs.origins]


def _cosines(figure: Figure, first: Sequence[str], second: Sequence[str]) -> list[float]:
    return (figure.embedder.embed(first) * figure.embedder.embed(second)).sum(axis=1).tolist()


Measure = Callable[[Figure, Outputs], list[float]]
MEASURES: tuple[Measure, ...] = (
    figure_present,
    meaning_kept,
    near_reference,
    fluency,
    novelty,
    diversity,
    unchanged,
    reused,
)


class SentenceMetric(evaluate.Metric):
    def __init__(self, measure: Measure, figure: Figure) -> None:
        self._measure = measure
        self._figure = figure
        super().__init__(config_name=measure.__name__, keep_in_memory=True)

    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features({name: datasets.Value("string") for name in Outputs.__annotations__})
        return evaluate.MetricInfo(description=self._measure.__doc__ or "", citation="", features=features)

    def _compute(self, **columns: Any) -> dict[str, float]:
        values = np.array(self._measure(self._figure, Outputs(**columns)), dtype=float)
        low, high = bootstrap_interval(values)
        return {"mean": round(float(values.mean()), 3), "low": round(low, 3), "high": round(high, 3)}
