"""The result of scanning a poem, as data and as text."""

import re
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any

from rich.cells import cell_len

from figlang.prosody.inference import FREE_VERSE
from figlang.prosody.scheme import PERFECT

_MARKS = {"s": "/", "w": "x"}


@dataclass(frozen=True)
class Syllable:
    """`start` and `end` are code points into the line's text. `foot` counts from 1, and is None in a line with none."""

    start: int
    end: int
    stress: str
    foot: int | None


@dataclass(frozen=True)
class Note:
    name: str
    detail: str

    def __str__(self) -> str:
        return f"{self.name} ({self.detail})"


@dataclass(frozen=True)
class ScannedLine:
    text: str
    stress: str
    meter: str
    fits: bool
    rhyme: str
    rhyme_kind: str | None
    rhymes_with: int | None
    number: int
    stanza: int
    syllables: list[Syllable]
    variations: list[Note]
    breaks: list[Note]
    guessed: list[str]

    def marked(self) -> tuple[str, str]:
        """A row of stress marks, and under it the text with bars between its feet."""
        marks, text, done, foot = "", "", 0, None
        for syllable in self.syllables:
            gap = re.sub(r"\s", " ", self.text[done : syllable.start])
            if foot is not None and syllable.foot != foot:
                before, space, after = gap.rpartition(" ")
                gap = f"{before} | {after}" if space else f"{gap}|"
            # The syllables of "1914" share one span, so a dot stands for each after the first.
            letters = self.text[max(done, syllable.start) : syllable.end] or "·"
            vowel = re.search("[aeiou]|y(?![aeiou])", letters, re.IGNORECASE)
            marks = (
                marks.ljust(cell_len(text + gap + letters[: vowel.start() if vowel else 0])) + _MARKS[syllable.stress]
            )
            text, done, foot = text + gap + letters, syllable.end, syllable.foot
        return marks, text + self.text[done:]


@dataclass(frozen=True)
class Scan:
    lines: list[ScannedLine]
    meter: str
    headings: list[str]

    @property
    def scheme(self) -> str:
        """The rhyme letters, with a space between stanzas."""
        stanzas = groupby(self.lines, lambda line: line.stanza)
        return " ".join("".join(line.rhyme for line in lines) for _, lines in stanzas)

    def to_dict(self) -> dict[str, Any]:
        lines = [asdict(line) for line in self.lines]
        return {"meter": self.meter, "scheme": self.scheme, "headings": self.headings, "lines": lines}

    def __str__(self) -> str:
        rows = [f"Not scanned: {heading}" for heading in self.headings]
        width = min(max(cell_len(line.marked()[1]) for line in self.lines), 72)
        for _, stanza in groupby(self.lines, lambda line: line.stanza):
            rows += [""] if rows else []
            for line in stanza:
                marks, text = line.marked()
                meter = "" if line.meter == self.meter else line.meter
                padding = " " * (width - cell_len(text))
                rows += [f"      {marks}", f"{line.number:>4}  {text}{padding}  {line.rhyme}  {meter}".rstrip()]
                rows += [f"        {remark}" for remark in _remarks(line)]
        fitting = f"{sum(line.fits for line in self.lines)} of {len(self.lines)} lines fit"
        rows += ["", f"Meter: {self.meter}" + ("" if self.meter == FREE_VERSE else f"; {fitting}")]
        return "\n".join([*rows, f"Rhyme: {self.scheme}", "Key: / strong, x weak, | between feet"])


def _remarks(line: ScannedLine) -> list[str]:
    near_rhyme = [f"{line.rhyme_kind} (with line {line.rhymes_with})"] if line.rhyme_kind not in (None, PERFECT) else []
    groups = {
        "BREAK": [f"{note.name}: {note.detail}" for note in line.breaks],
        "variation": [*map(str, line.variations), *near_rhyme],
        "pronunciation guessed": line.guessed,
    }
    return [f"{label}: {'; '.join(items)}" for label, items in groups.items() if items]
