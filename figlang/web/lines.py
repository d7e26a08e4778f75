"""Lines cut into the pieces that the page marks: syllables with their stresses, and a figure's words."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from figlang.core.edit import Span
from figlang.core.errors import InputError
from figlang.prosody.meter import ANY_STRESS
from figlang.prosody.scanned import ScannedLine
from figlang.writing.forms import STORY, UNRHYMED
from figlang.writing.plan import Line, Plan
from figlang.zoo import Zoo


@dataclass(frozen=True)
class Piece:
    text: str
    stress: str | None = None
    opens_foot: bool = False
    is_figure: bool = False


@dataclass(frozen=True)
class ShownLine:
    """A line with no pieces is still to come."""

    line: Line
    pieces: list[Piece]
    rhyme: str = ""
    ends_stanza: bool = False


def syllable_pieces(line: ScannedLine, image: Span = (0, 0)) -> list[Piece]:
    pieces, done, foot = [], 0, None
    for syllable in line.syllables:
        if done < syllable.start:
            pieces.append(Piece(line.text[done : syllable.start], is_figure=image[0] <= done < image[1]))
        # The syllables of "1914" share one span, so a dot stands for each after the first.
        letters = line.text[max(done, syllable.start) : syllable.end] or "·"
        opens_foot = foot is not None and syllable.foot != foot
        pieces.append(Piece(letters, syllable.stress, opens_foot, image[0] <= syllable.start < image[1]))
        done, foot = syllable.end, syllable.foot
    return [*pieces, Piece(line.text[done:])]


def shown_lines(zoo: Zoo, plan: Plan, pending: Collection[int]) -> list[ShownLine]:
    texts = ["" if index in pending else (line.text or "").strip() for index, line in enumerate(plan.lines)]
    if plan.form == STORY:
        return [ShownLine(line, _prose(line, text)) for line, text in zip(plan.lines, texts, strict=True)]
    form = plan.verse_form
    return [
        ShownLine(
            line,
            _verse(zoo, line, texts[index], form.meters[index]),
            (line.rhyme or form.scheme[index]).replace(UNRHYMED, ""),
            index in form.stanza_ends,
        )
        for index, line in enumerate(plan.lines)
    ]


def _prose(line: Line, text: str) -> list[Piece]:
    start, end = _image_span(line, text)
    pieces = [Piece(text[:start]), Piece(text[start:end], is_figure=True), Piece(text[end:])]
    return [piece for piece in pieces if piece.text]


def _verse(zoo: Zoo, line: Line, text: str, meter: str) -> list[Piece]:
    # A line that is empty, or that looks like a heading, has nothing to scan.
    with suppress(InputError):
        scanned = zoo.scan(" ".join(text.split()), None if ANY_STRESS in meter else meter).lines[0]
        return syllable_pieces(scanned, _image_span(line, scanned.text))
    return _prose(line, text)


def _image_span(line: Line, text: str) -> Span:
    found = re.search(re.escape(line.image), text, re.IGNORECASE) if line.figure and line.image else None
    return found.span() if found else (0, 0)
