"""The forms that a plan can take. Each form of verse is a data file, and a user's own is written the same way."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from pathlib import Path

from pydantic import Field

from figlang.core import limits
from figlang.core.errors import InputError, unknown_choice
from figlang.core.files import read_text
from figlang.core.validation import Strict, parse_yaml
from figlang.prosody.feet import parse_meter
from figlang.prosody.meter import ANY_STRESS

STORY, OWN_FORM = "story", "custom"
UNRHYMED = "x"
# These are printed as one block, whatever their stanzas.
SONNETS = ("sonnet", "petrarchan")
_FOLDER = Path(__file__).parent / "data"
_ALIASES = {"shakespearean": "sonnet", "couplets": "couplet", "quatrains": "quatrain"}
_DEFAULTS_FROM = "quatrain"
# A line of free verse is decoded to a length too, but no two neighbours share one.
_FREE_LENGTHS = (8, 6, 10, 7, 9, 5, 11)


class FormFile(Strict):
    """`turn` is the number of the line at which the poem turns."""

    format_version: int = Field(1, ge=1, le=1)
    description: str = ""
    scheme: str
    meter: str
    turn: int | None = Field(None, ge=2)

    @classmethod
    def load(cls, path: Path) -> "FormFile":
        return parse_yaml(cls, read_text(path, limits.PLAN_BYTES), str(path))


@dataclass(frozen=True)
class VerseForm:
    """A rhyme letter and a meter for each line. Lines are counted from 0."""

    scheme: str
    meters: tuple[str, ...]
    stanza_ends: frozenset[int]
    turn: int | None


@cache
def _files() -> dict[str, FormFile]:
    return {path.stem: FormFile.load(path) for path in sorted(_FOLDER.glob("*.yaml"))}


def verse_form_names() -> list[str]:
    return list(_files())


def check_form(name: str, choices: tuple[str, ...] = (STORY,)) -> str:
    """The form's own name. Every form of verse is known, and `choices` besides."""
    spelt = re.sub(r"[ _-](?:sonnet|verse)$", "", name.strip().lower())
    spelt = _ALIASES.get(spelt, spelt)
    if spelt not in (*choices, *_files(), OWN_FORM):
        raise unknown_choice("form", name, [*choices, *_files()])
    return spelt


def verse_form(name: str, scheme: str | None = None, meter: str | None = None, turn: int | None = None) -> VerseForm:
    """The named form, with whatever is given in place of its own."""
    file = _files()[_DEFAULTS_FROM if name == OWN_FORM else name]
    stanzas = parse_scheme(scheme or file.scheme)
    letters, meters = "".join(stanzas), parse_meters(meter or file.meter)
    turn = turn or (None if scheme else file.turn)
    ends = frozenset(end - 1 for end in accumulate(map(len, stanzas)))
    return VerseForm(letters, tuple(meters[n % len(meters)] for n in range(len(letters))), ends, turn and turn - 1)


def parse_scheme(scheme: str) -> list[str]:
    """The letters of each stanza. A scheme with no spaces is cut wherever its rhymes are all answered."""
    stanzas = re.findall(r"[^\s,/]+", scheme.upper().replace("X", UNRHYMED))
    letters = "".join(stanzas)
    if not re.fullmatch("[A-Zx]+", letters) or len(letters) > limits.POEM_LINES:
        raise InputError(
            f"The scheme {scheme!r} must be 1 to {limits.POEM_LINES} letters, as in 'ABAB CDCD', with x for no rhyme."
        )
    if (most := max(map(letters.count, set(letters) - {UNRHYMED}), default=0)) > limits.LINES_ON_A_RHYME:
        raise InputError(f"The scheme has {most} lines on one rhyme; the limit is {limits.LINES_ON_A_RHYME}.")
    if len(stanzas) > 1:
        return stanzas
    stanzas = [""]
    for number, letter in enumerate(letters):
        stanzas[-1] += letter
        rest = letters[number + 1 :]
        if len(stanzas[-1]) >= 4 and len(rest) > 1 and set(stanzas[-1]).isdisjoint(set(rest) - {UNRHYMED}):
            stanzas.append("")
    return stanzas


def parse_meters(names: str) -> list[str]:
    """The patterns that the lines take in turn."""
    if names.strip().lower() in ("free", "free verse"):
        return [ANY_STRESS * length for length in _FREE_LENGTHS]
    meters = []
    for name in names.split(","):
        counted = re.fullmatch(r"\s*(\d{1,2}) syllables\s*", name.lower())
        meters.append(ANY_STRESS * int(counted[1]) if counted else parse_meter(name))
        if not 2 <= len(meters[-1]) <= limits.LINE_SYLLABLES:
            raise InputError(f"A line must have 2 to {limits.LINE_SYLLABLES} syllables, and {name.strip()!r} has not.")
    return meters
