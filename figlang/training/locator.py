"""Fitting a figure's locator to where its examples put it, and to sentences that should be left alone."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch.nn.functional import cross_entropy, dropout

from figlang.adapters.rows import Example
from figlang.core.edit import overlaps
from figlang.decoding.model import LanguageModel
from figlang.figures.locator import (
    ALREADY,
    LOCATOR_FILE,
    LONGEST_SPAN,
    NOWHERE,
    SOMEWHERE,
    Locator,
    Reading,
    averaging_matrix,
    locator_logits,
    read,
    word_ranges,
)
from figlang.figures.spans import Place, word_range, word_spans
from figlang.training.pairs import Split

_HIDDEN = 40
_EPOCHS = 8
_LEAST_STEPS = 300
_BATCH = 32
_MOST_ROWS = 4500
_ALREADY_SHARE = 5
_NO_SPAN = -100


@dataclass(frozen=True)
class _Lesson:
    reading: Reading
    verdict: int
    span: int = _NO_SPAN


def fit_locator(
    model: LanguageModel, examples: Sequence[Example], plain: Sequence[str], split: Split, seed: int, output: Path
) -> dict[str, float]:
    """Returns its scores on the held-out rows."""
    chance = random.Random(seed)
    plain = [text for text in plain if word_spans(text)]
    chance.shuffle(plain)
    held_plain, train_plain = plain[: len(plain) // 10], plain[len(plain) // 10 :]
    # A long sentence offers more wrong places, so it teaches more.
    train = sorted((examples[row] for row in split.train + split.spare), key=lambda item: -len(item.text))[:_MOST_ROWS]
    lessons = [
        _Lesson(reading, SOMEWHERE, _span_number(reading, example))
        for reading, example in zip(read(model, [example.text for example in train]), train, strict=True)
    ]
    lessons += [_Lesson(item, ALREADY) for item in read(model, [item.result for item in train[::_ALREADY_SHARE]])]
    lessons += [_Lesson(item, NOWHERE) for item in read(model, train_plain)]
    weights = _fit(lessons, chance)
    save_file({name: value.detach().half() for name, value in weights.items()}, output / LOCATOR_FILE)
    return _scores(model, Locator(output, False), [examples[row] for row in split.validation], held_plain)


def _span_number(reading: Reading, example: Example) -> int:
    ranges = word_ranges(len(reading.words)).tolist()
    wanted = list(word_range(reading.words, example.place) or ())
    return ranges.index(wanted) if example.span and wanted in ranges else _NO_SPAN


def _fit(lessons: Sequence[_Lesson], chance: random.Random) -> dict[str, torch.Tensor]:
    torch.manual_seed(chance.getrandbits(32))
    width = lessons[0].reading.vectors.shape[1]
    shapes: dict[str, tuple[int, ...]] = dict.fromkeys(("first", "last", "inside", "sentence"), (width, _HIDDEN))
    shapes |= {"length": (LONGEST_SPAN, _HIDDEN), "sentence_bias": (_HIDDEN,), "span_out": (_HIDDEN,)}
    shapes |= {"sentence_out": (_HIDDEN, 3), "out_bias": (3,)}
    weights = {name: (0.5 * torch.randn(shape) / shape[0] ** 0.5).requires_grad_() for name, shape in shapes.items()}
    # Sentences of one length share their ranges of words, so a batch needs no padding.
    by_length = defaultdict(list)
    for lesson in lessons:
        by_length[len(lesson.reading.words)].append(lesson)
    batches = []
    for group in by_length.values():
        chance.shuffle(group)
        batches += [group[first : first + _BATCH] for first in range(0, len(group), _BATCH)]
    epochs = max(_EPOCHS, _LEAST_STEPS // len(batches))
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, total_steps=epochs * len(batches))
    for _ in range(epochs):
        for batch in chance.sample(batches, len(batches)):
            vectors = torch.from_numpy(np.stack([lesson.reading.vectors for lesson in batch]))
            ranges = word_ranges(vectors.shape[1])
            averaging = torch.from_numpy(averaging_matrix(ranges, vectors.shape[1]))
            spans, verdicts = locator_logits(weights, dropout(vectors, 0.3), torch.from_numpy(ranges), averaging)
            loss = cross_entropy(spans, torch.tensor([lesson.span for lesson in batch]), reduction="sum")
            loss += cross_entropy(verdicts, torch.tensor([lesson.verdict for lesson in batch]), reduction="sum")
            optimiser.zero_grad()
            (loss / _BATCH).backward()
            optimiser.step()
            schedule.step()
    return weights


def _scores(model: LanguageModel, locator: Locator, held: Sequence[Example], plain: Sequence[str]) -> dict[str, float]:
    found = [locator.locate(reading) for reading in read(model, [example.text for example in held])]
    best = [(location.places[0][0], item) for location, item in zip(found, held, strict=True) if item.span]
    left = [locator.locate(reading) for reading in read(model, plain)]
    outcomes = {
        "locator_exact_span": [place == Place(item.text, *item.place) for place, item in best],
        "locator_overlapping_span": [overlaps((place.start, place.end), [item.place]) for place, item in best],
        "locator_takes_fit_sentence": [location.helps > 0.5 for location in found],
        "locator_leaves_unfit_sentence": [location.helps <= 0.5 for location in left],
    }
    return {name: float(np.mean(values)) for name, values in outcomes.items() if values}
