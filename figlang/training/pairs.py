"""Prompts and answers to train on, and how rows are held out."""

import random
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from figlang.core.errors import InputError
from figlang.training.recipe import Settings

Pair = tuple[str, str]
# The lessons that one row gives: pairs, unless the objective takes something else.
Draw = Callable[[int, random.Random], Iterable[Any]]


@dataclass(frozen=True)
class Split:
    """Row numbers. `spare` rows are those that `most_rows` left over."""

    train: list[int]
    validation: list[int]
    spare: list[int]


def split_by_key(keys: Sequence[str], settings: Settings, favoured: Container[int] = ()) -> Split:
    """Rows that share a key stay together, so that validation measures keys that training never saw.

    If only some rows are trained on, the favoured ones are taken first.
    """
    distinct = sorted(set(keys))
    if len(distinct) < 2:
        raise InputError("The data needs rows of at least two different keys: one to train on and one to validate.")
    chance = random.Random(settings.seed)
    held = set(chance.sample(distinct, min(max(1, round(settings.validation * len(distinct))), len(distinct) - 1)))
    train = [number for number, key in enumerate(keys) if key not in held]
    chance.shuffle(train)
    train.sort(key=lambda number: number not in favoured)
    most = settings.most_rows or len(train)
    return Split(train[:most], [number for number, key in enumerate(keys) if key in held], train[most:])


def draw_pairs(draw: Draw, rows: Sequence[int], passes: int, seed: int) -> list[Any]:
    chance = random.Random(seed)
    return [pair for _ in range(passes) for row in rows for pair in draw(row, chance)]
