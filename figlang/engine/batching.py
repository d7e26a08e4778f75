"""Putting sequences of unequal length into batches."""

from collections.abc import Callable, Sequence, Sized
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from figlang.engine.interface import Floats

MASKED = -1e9

Item = TypeVar("Item", bound=Sized)
Result = TypeVar("Result")


def map_by_length(run: Callable[[list[Item]], Sequence[Result]], items: Sequence[Item], tokens: int) -> list[Result]:
    """Run on batches of like length that hold about `tokens` when padded. Results keep the order of the items."""
    batches: list[list[int]] = []
    for index in sorted(range(len(items)), key=lambda index: len(items[index])):
        if not batches or (len(batches[-1]) + 1) * len(items[index]) > tokens:
            batches.append([])
        batches[-1].append(index)
    results: dict[int, Result] = {}
    for batch in batches:
        results.update(zip(batch, run([items[index] for index in batch]), strict=True))
    return [results[index] for index in range(len(items))]


def filled_slots(lengths: Sequence[int]) -> NDArray[np.bool_]:
    """Sequences by longest length: true where a padded batch holds a token."""
    return np.arange(max(lengths)) < np.asarray(lengths)[:, None]


def padding_bias(lengths: Sequence[int]) -> Floats:
    """Added to attention scores (sequences by heads by queries by keys), it hides the padding."""
    return np.where(filled_slots(lengths), 0, MASKED).astype(np.float32)[:, None, None]
