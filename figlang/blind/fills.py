"""Blanks that are filled without sight of the group."""

import re
from collections.abc import Callable, Sequence

from figlang.safety.blinding import Blinding, can_swap
from figlang.safety.guard import also_checking, prose_objection
from figlang.text.words import is_function_word
from figlang.writing.fill import BLANK, Filled, Fillings


def blind_fills(text: str, fill: Callable[[Sequence[str]], Fillings]) -> Fillings:
    """`fill` takes the pieces of a text around its blanks."""
    blinding, pieces = Blinding(text), BLANK.split(text)
    # In "the Muslim ___" the label waits for its noun, and cannot be dropped.
    is_awaited = any(
        mask.shown.lower() == "person" and BLANK.match(text[mask.end :].lstrip()) for mask in blinding.masks
    )
    if is_awaited or blinding.hidden == text:
        return fill(pieces)
    shown = BLANK.split(blinding.hidden)

    def real(fills: Sequence[str]) -> Filled:
        # What follows a blank tells "her" from "hers", so a mark stands for the noun while the fill is restored.
        own = [
            blinding.cast.restore(words + " \0" * _opens_with_noun(after)).removesuffix(" \0")
            for words, after in zip(fills, shown[1:], strict=True)
        ]
        return Filled(pieces[0] + "".join(words + piece for words, piece in zip(own, pieces[1:], strict=True)), (*own,))

    def check(_: str, result: str) -> str | None:
        if not (found := re.fullmatch("(.*?)".join(map(re.escape, shown)), result, re.DOTALL)):
            return None
        if blinding.cast.is_swapped and not can_swap(" ".join(found.groups())):
            return "it does not suit the person's gender"
        return prose_objection(" ".join(pieces), real(found.groups()).text)

    with also_checking(check):
        found = fill(shown)
    found[:] = [real(item.fills) for item in found]
    return found


def _opens_with_noun(piece: str) -> bool:
    found = re.match(r" +(\w+)", piece)
    return bool(found and not is_function_word(found[1]))
