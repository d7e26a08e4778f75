"""The feet that each meter accepts in place of its own, with their names and how unusual they are."""

import re
from dataclasses import dataclass
from functools import cache

from figlang.prosody.feet import FEET, LENGTHS


@dataclass(frozen=True)
class Foot:
    marks: str
    cost: float = 0.0
    variation: str | None = None
    width: int = 1  # How many of the meter's feet it stands for.
    unpaused: float = 0.0  # The further cost where no pause comes before it.
    last: bool = False


INVERSION, FEMININE, HEADLESS, _CATALEXIS = "inversion", "feminine ending", "headless line", "catalexis"
_DOUBLE_IAMB = Foot("wwss", 1.4, "double iamb", width=2)
_ANAPEST, _DACTYL = "anapestic substitution", "dactylic substitution"
_IAMB, _TROCHEE = "iambic substitution", "trochaic substitution"
_ANACRUSIS = "anacrusis"

# For each meter: what may open a line, what may follow, and what the last foot may become.
_SUBSTITUTES = {
    "iambic": (
        [Foot("sw", 0.5, INVERSION), Foot("s", 1.6, HEADLESS), Foot("wws", 1.9, _ANAPEST), _DOUBLE_IAMB],
        [Foot("sw", 0.7, INVERSION, unpaused=1.2), Foot("wws", 2.0, _ANAPEST), _DOUBLE_IAMB],
        [Foot("wsw", 0.6, FEMININE)],
    ),
    "trochaic": (
        [Foot("wsw", 1.9, _ANACRUSIS), Foot("sww", 2.0, _DACTYL)],
        [Foot("sww", 2.0, _DACTYL)],
        [Foot("s", 0.1, _CATALEXIS)],
    ),
    "anapestic": (
        [Foot("ws", 0.2, _IAMB), Foot("s", 1.8, HEADLESS)],
        [Foot("ws", 1.1, _IAMB)],
        [Foot("wwsw", 0.3, FEMININE), Foot("wsw", 1.5, FEMININE), Foot("wwsww", 1.8, "triple ending")],
    ),
    "dactylic": (
        [Foot("sw", 0.8, _TROCHEE), Foot("wsww", 1.8, _ANACRUSIS)],
        [Foot("sw", 0.8, _TROCHEE)],
        [Foot("sw", 0.0, _CATALEXIS), Foot("s", 0.3, _CATALEXIS)],
    ),
    "amphibrachic": (
        [Foot("sw", 1.2, HEADLESS), Foot("wwsw", 1.2, _ANACRUSIS)],
        [],
        [Foot("ws", 0.1, _CATALEXIS)],
    ),
}


@dataclass(frozen=True, eq=False)
class Frame:
    """For each foot of a line: the feet that a run of marks completes, if any. A run that is absent leads nowhere."""

    places: tuple[dict[str, list[Foot]], ...]
    triple: bool = False


@cache
def open_frame(kind: str) -> Frame:
    """Lines of one kind of foot, at any length."""
    opening, middle, closing = _SUBSTITUTES[kind]
    own = Foot(FEET[kind])
    # The end of a line is where a meter is strictest, so only a foot that keeps its last beat may stand there.
    endings = [own, *closing, *(foot for foot in middle if foot.marks[-1] == own.marks[-1] == "s")]
    last = [Foot(foot.marks, foot.cost, foot.variation, foot.width, last=True) for foot in endings]
    places = (_index([own, *opening, *last]), *[_index([own, *middle, *last])] * (len(LENGTHS) - 1))
    return Frame(places, triple=len(own.marks) == 3)


def exact_frame(pattern: str) -> Frame:
    """A pattern with no name is taken at its word."""
    feet = re.findall("sw*" if pattern[0] == "s" else "w*s(?:w+$)?", pattern)
    return Frame(tuple(_index([Foot(marks, last=place == len(feet))]) for place, marks in enumerate(feet, 1)))


def _index(feet: list[Foot]) -> dict[str, list[Foot]]:
    runs = {foot.marks[:length] for foot in feet for length in range(1, len(foot.marks) + 1)}
    return {run: [foot for foot in feet if foot.marks == run] for run in runs}
