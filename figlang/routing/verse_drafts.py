"""Keeping a poet's meter and rhymes when figures are routed into verse."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from figlang.core.edit import Span
from figlang.core.errors import InputError
from figlang.figures.words import WORD
from figlang.prosody.meter import syllable_count
from figlang.prosody.scansion import scan
from figlang.routing.router import Passage
from figlang.text.draft import Sentence

_LONGEST_LINE = 16
_LEAST_SHARE_FITTING = 0.7
_LINE = re.compile(r"[^\r\n]*\w[^\r\n]*")


@dataclass(frozen=True)
class _Verse:
    span: Span
    meter: str | None


def keep_verse(draft: str, sentences: Sequence[Sentence], passages: Sequence[Passage]) -> list[Passage]:
    """In each metered stanza, line ends are barred, and an edit must leave its line scanning as it did."""
    kept = []
    for _, group in groupby(zip(sentences, passages, strict=True), key=lambda pair: pair[0].paragraph):
        pairs = list(group)
        verses = _verses(draft, pairs[0][0].start, pairs[-1][0].end)
        kept += [_in_verse(draft, sentence, passage, verses) if verses else passage for sentence, passage in pairs]
    return kept


def _verses(draft: str, start: int, end: int) -> list[_Verse]:
    lines = list(_LINE.finditer(draft, start, end))
    if len(lines) < 2 or any(
        len(line[0].split()) > _LONGEST_LINE or syllable_count(line[0]) > _LONGEST_LINE for line in lines
    ):
        return []
    try:
        scanned = scan("\n".join(line[0] for line in lines)).lines
    except InputError:
        return []
    if len(scanned) != len(lines) or sum(line.fits for line in scanned) < _LEAST_SHARE_FITTING * len(lines):
        return []
    return [_Verse(line.span(), read.meter if read.fits else None) for line, read in zip(lines, scanned, strict=True)]


def _in_verse(draft: str, sentence: Sentence, passage: Passage, verses: Sequence[_Verse]) -> Passage:
    ends = []
    for verse in verses:
        *_, last = WORD.finditer(draft, *verse.span)
        ends.append((last.start() - sentence.start, verse.span[1] + 1 - sentence.start))
    return replace(passage, barred=[*passage.barred, *ends], scans=partial(_scans, draft, sentence.start, verses))


def _scans(draft: str, offset: int, verses: Sequence[_Verse], start: int, end: int, replacement: str) -> bool:
    start, end = start + offset, end + offset
    verse = next((verse for verse in verses if verse.span[0] <= start and end <= verse.span[1]), None)
    if verse is None or verse.meter is None or syllable_count(replacement) != syllable_count(draft[start:end]):
        return False
    return scan(draft[verse.span[0] : start] + replacement + draft[end : verse.span[1]], verse.meter).lines[0].fits
