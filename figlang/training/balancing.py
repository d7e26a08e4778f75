"""Swapping the genders of a random half of the rows, so that an adapter is taught as much of women as of men."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from figlang.adapters.rows import Example, Work
from figlang.safety.blinding import can_swap
from figlang.safety.genders import LETTERS, PRONOUNS, swapped

Row = TypeVar("Row")


def balanced(rows: Sequence[Row], swap: Callable[[Row], Row], seed: int) -> list[Row]:
    chance = random.Random(seed)
    return [swap(row) if chance.random() < 0.5 else row for row in rows]


def swapped_work(work: Work) -> Work:
    """In verse only pronouns may change, since "woman" does not scan as "man" does."""
    text = " ".join(line.text for line in work.lines)
    if not (_has_pronouns_only(text) if work.scheme else can_swap(text)):
        return work
    lines = (
        replace(line, text=swapped(line.text), keywords=(*map(swapped, line.keywords),), image=swapped(line.image))
        for line in work.lines
    )
    return replace(work, title=swapped(work.title), lines=(*lines,))


def swapped_example(row: Example) -> Example:
    """Only pronouns may change, since a figure may turn on "king" or "son"."""
    (start, end), text = row.place, row.text
    cuts_word = any(text[edge - 1 : edge + 1].isalpha() for edge in (start, end) if 0 < edge < len(text))
    if cuts_word or not _has_pronouns_only(f"{text} {row.result}") or not PRONOUNS.isdisjoint((row.word, row.alt)):
        return row
    before, span, after = _swapped_parts(text[:start], text[start:end], text[end:])
    replacement = _swapped_parts(f"{text[:start]} ", row.replacement, f" {text[end:]}")[1]
    row = replace(row, replacement=replacement, image=swapped(row.image), tail=swapped(row.tail))
    return replace(row, text=before + span + after, span=row.span and span, start=len(before))


def _has_pronouns_only(text: str) -> bool:
    pairs = zip(LETTERS.findall(text), LETTERS.findall(swapped(text)), strict=True)
    return all(old == new or old.lower() in PRONOUNS for old, new in pairs) and can_swap(text)


def _swapped_parts(*parts: str) -> list[str]:
    """They are swapped as one text, because it takes the next word to tell "his" from "him"."""
    words = iter(LETTERS.findall(swapped("".join(parts))))
    return [LETTERS.sub(lambda _: next(words), part) for part in parts]
