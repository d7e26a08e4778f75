"""Quoted speech, told apart from apostrophes and inch marks."""

import re
from dataclasses import dataclass

from figlang.core.edit import Span
from figlang.text.protected import merge_spans

_DOUBLE = re.compile(r'["“”«»]')
_SINGLE = re.compile(r"(?<![^\W_])['‘’]|['‘’](?![^\W_])")
_ELISION = re.compile(
    r"(?:t(?:is|was|were|will|would|ill?|wixt|ween)|em|n|cause|bout|round|neath|mid|gainst)\b|\d", re.I
)
# How many paragraphs without a quotation mark one speech may run through.
_LONGEST_RUN = 8


@dataclass(frozen=True)
class _Mark:
    at: int
    opens: bool
    sure: bool


def dialogue_spans(paragraphs: list[str]) -> list[tuple[Span, ...]]:
    """For each paragraph, its quoted speech with the quotation marks."""
    speech: list[list[Span]] = [[] for _ in paragraphs]
    for pattern in (_DOUBLE, _SINGLE):
        left_open: int | None = None
        for number, text in enumerate(paragraphs):
            marks = _marks(text, pattern)
            if not marks:
                continue
            start = None
            if left_open is not None and not marks[0].opens and number - left_open <= _LONGEST_RUN:
                start = 0
                for between in range(left_open + 1, number):
                    speech[between].append((0, len(paragraphs[between])))
            for mark in marks:
                if mark.opens and start is None:
                    start = mark.at
                elif not mark.opens and start is not None:
                    speech[number].append((start, mark.at + 1))
                    start = None
            left_open = None if start is None else number
            if start is not None:
                speech[number].append((start, len(text)))
    return [merge_spans(spans) for spans in speech]


def _marks(text: str, pattern: re.Pattern[str]) -> list[_Mark]:
    """The quotation marks of a paragraph. One that may be an apostrophe counts only if the sure ones need it."""
    kept: list[_Mark] = []
    maybe: _Mark | None = None
    for found in pattern.finditer(text):
        mark = _classify(text, found.start())
        inside = bool(kept) and kept[-1].opens
        if mark.sure:
            if maybe and maybe.opens != mark.opens:
                kept.append(maybe)
            kept.append(mark)
            maybe = None
        elif mark.opens != inside and maybe is None:
            maybe = mark
    return [*kept, maybe] if maybe and not maybe.opens else kept


def _classify(text: str, at: int) -> _Mark:
    mark, before, after = text[at], text[at - 1 : at] or " ", text[at + 1 : at + 2] or " "
    if mark in "“«”»":
        return _Mark(at, mark in "“«", True)
    leads = before.isspace() or before in "([“‘" or (not before.isalnum() and after.isalnum())
    opens = mark == "‘" or (leads and not after.isspace()) or (at < 3 and not text[:at].strip("*_\"'"))
    if mark == '"':
        return _Mark(at, opens, not before.isdigit())
    if opens:
        return _Mark(at, True, mark != "’" and not _ELISION.match(text, at + 1))
    return _Mark(at, False, not before.isalnum())
