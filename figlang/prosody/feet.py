"""The names of meters, and the patterns of weak and strong syllables that they stand for."""

import re

from figlang.core.errors import InputError

FEET = {"iambic": "ws", "trochaic": "sw", "anapestic": "wws", "dactylic": "sww", "amphibrachic": "wsw"}
LENGTHS = ("monometer", "dimeter", "trimeter", "tetrameter", "pentameter", "hexameter", "heptameter", "octameter")
LONGEST_PATTERN = 24


def parse_meter(name: str) -> str:
    """The pattern of a meter: "trochaic tetrameter" is "swswswsw". A bare pattern stands for itself."""
    spelled = name.casefold().replace("anapaestic", "anapestic").replace("metre", "meter")
    match re.findall(r"[^\s_|/-]+", spelled):
        case [foot, length] if foot in FEET and length in LENGTHS:
            return FEET[foot] * (LENGTHS.index(length) + 1)
        case parts if re.fullmatch("w*s[ws]*", pattern := "".join(parts)) and len(pattern) <= LONGEST_PATTERN:
            return pattern
    raise InputError(
        f"Unknown meter {name!r}. Give a foot ({', '.join(FEET)}) and a length ({', '.join(LENGTHS)}), "
        f'as in "iambic pentameter", or a pattern of up to {LONGEST_PATTERN} w and s with a beat in it, as in "wswsws".'
    )


def name_meter(pattern: str) -> str:
    """The inverse of `parse_meter`. A pattern with no name stands for itself."""
    for kind, foot in FEET.items():
        for count, length in enumerate(LENGTHS, 1):
            if foot * count == pattern:
                return f"{kind} {length}"
    return pattern
