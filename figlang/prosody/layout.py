"""Telling a saved poem's lines of verse from its title, byline and stanza numbers."""

import re
from dataclasses import dataclass
from itertools import groupby

from figlang.core.errors import InputError
from figlang.core.files import BOM
from figlang.prosody.lexicon import fold

POEM_BYTES = 200_000
LINE_CHARACTERS = 1_000

_LABEL = re.compile(
    r"#+\s.*|\[[^\]]*\]|\(?\d+[.)]?|(?:I\.|(?!I$)(?=[IVXLC])C{0,3}(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})\.?)"
    r"|(?i:(?:sonnet|canto|part|book|stanza|verse|psalm)\s+(?:\d+|[ivxlc]+)[.:]?|(?:chorus|refrain):?|title:.*)"
)
_NAME = r"(?:[A-Z][\w.'’-]*,? ?){1,5}(?:\(?[\d–-]{4,9}\)?)?"
_BYLINE = re.compile(rf"[*_]*(?:[Bb]y|BY) (?>{_NAME})[*_]*")
_SIGNATURE = re.compile(rf"[—–~-]+ ?(?>{_NAME})")
_MARGIN_NUMBER = re.compile(r"(?:\t| {2})\d*[05]$")
_RUNS_ON = (",", ";", ":", "—")
_SMALL_WORDS = {"a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "the", "to", "upon", "with"}


@dataclass(frozen=True)
class VerseLine:
    text: str
    number: int
    stanza: int


@dataclass(frozen=True)
class Layout:
    lines: list[VerseLine]
    headings: list[str]


def read_layout(text: str) -> Layout:
    """The lines of verse, and apart from them every other line that has words."""
    rows = _rows(text)
    filled = [number for number, row in rows.items() if re.search(r"[a-z0-9]", fold(re.sub(r"\W", "", row)))]
    apart = {number for number in filled if _is_label(number, rows)}
    apart |= {number for number in filled[1:2] if _BYLINE.fullmatch(rows[number])}
    apart |= {number for number in filled[1:][-1:] if _SIGNATURE.fullmatch(rows[number])}
    if len(filled) > 2 and _is_title(filled, rows):
        apart.add(filled[0])
    if len(filled) > 3 and _is_title_and_author(filled, rows):
        apart.update(filled[:2])
    verse = [number for number in filled if number not in apart]
    if not verse:
        raise InputError("There is nothing to scan. Give a poem in English, one line of verse to a line.")
    stanzas = [[number for _, number in run] for _, run in groupby(enumerate(verse), lambda pair: pair[1] - pair[0])]
    if len(stanzas) == len(verse):
        stanzas = _double_spaced(verse)
    lines = [VerseLine(rows[number], number, index) for index, stanza in enumerate(stanzas, 1) for number in stanza]
    return Layout(lines, [rows[number].lstrip("# ") for number in sorted(apart)])


def _rows(text: str) -> dict[int, str]:
    if len(text.encode(errors="replace")) > POEM_BYTES:
        raise InputError(f"The poem is over the limit of {POEM_BYTES:,} bytes. Scan it in parts.")
    rows = dict(enumerate((row.strip() for row in text.replace(BOM, "").splitlines()), 1))
    for number, row in rows.items():
        if len(row) > LINE_CHARACTERS:
            raise InputError(
                f"Line {number} is over the limit of {LINE_CHARACTERS:,} characters. Put one line of verse to a line."
            )
    return {number: _MARGIN_NUMBER.sub("", row).rstrip() for number, row in rows.items()}


def _is_label(number: int, rows: dict[int, str]) -> bool:
    # A bare "I" is a word inside a stanza, and a numeral at its head.
    return bool(_LABEL.fullmatch(rows[number])) or (rows[number] == "I" and not rows.get(number - 1))


def _is_title(filled: list[int], rows: dict[int, str]) -> bool:
    first, second, third = filled[:3]
    if rows[first].endswith(_RUNS_ON):
        return False
    stands_alone = second - first > third - second or bool(_BYLINE.fullmatch(rows[second]) or _is_label(second, rows))
    return stands_alone or (_is_title_case(rows[first]) and not _is_title_case(rows[second]))


def _is_title_and_author(filled: list[int], rows: dict[int, str]) -> bool:
    title, author, opening, following = filled[:4]
    set_apart = opening - author > following - opening
    named = _is_title_case(rows[author]) and not _is_title_case(rows[opening])
    return set_apart and named and not rows[title].endswith(_RUNS_ON) and not rows[author].endswith(_RUNS_ON)


def _is_title_case(row: str) -> bool:
    words = [word for word in re.findall(r"[^\W\d_][\w'’]*", row) if word not in _SMALL_WORDS]
    return row[-1] not in ".!?" and all(word[0].isupper() for word in words) and (len(words) > 1 or row.isupper())


def _double_spaced(verse: list[int]) -> list[list[int]]:
    """Where a blank follows every line, only a wider gap ends a stanza."""
    stanzas = [verse[:1]]
    for number in verse[1:]:
        if number - stanzas[-1][-1] > 2:
            stanzas.append([])
        stanzas[-1].append(number)
    return stanzas
