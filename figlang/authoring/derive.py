"""What pairs say about their figure: its kind of edit, its rows and its marker."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from figlang.adapters.rows import Example
from figlang.authoring.alignment import align, split_tail
from figlang.authoring.sheet import LeftOut, Pair
from figlang.figures.habits import keeps_words, reorders
from figlang.figures.locator import LONGEST_SPAN
from figlang.figures.words import WORD, content_lemmas, content_words, lemma, lower_words
from figlang.text.words import word_set

_KEY_WORDS = 4
_MARKER_WORDS = 4
_MARKER_LEADS, _MARKER_COVERS = 0.5, 0.97
_TOO_COMMON = word_set("a an the of to in")


def derive_kind(pairs: Sequence[Pair]) -> str:
    return Counter(map(_kind, pairs)).most_common(1)[0][0]


def _kind(pair: Pair) -> str:
    body, tail = split_tail(pair.plain, pair.figurative)
    if tail:
        return "replace+append"
    edit = align(pair.plain, body, pair.span)
    if edit is None or body.endswith("?") != pair.plain.endswith("?"):
        return "compose"
    place, replacement = edit
    is_long = len(lower_words(place.span)) > LONGEST_SPAN
    return "compose" if is_long or reorders(place.span, replacement) else "replace"


def derive_rows(pairs: Sequence[Pair], kind: str, left_out: LeftOut) -> dict[Pair, Example]:
    rows = {}
    for pair in pairs:
        body, tail = split_tail(pair.plain, pair.figurative) if kind == "replace+append" else (pair.figurative, "")
        given: dict[str, Any] = {"tag": pair.tag, "grade": int(pair.grade) if pair.grade else None}
        if kind == "compose":
            rows[pair] = Example(pair.plain, body, pair.key or _key(pair.plain), **given)
        elif kind == "replace+append" and not tail:
            left_out.add("no appended sentence, as the other rows have", pair)
        elif edit := align(pair.plain, body, pair.span):
            place, replacement = edit
            key = pair.key or _key(pair.plain if tail else place.span)
            image = pair.image or ("" if tail else _image(place.span, replacement))
            rows[pair] = Example(pair.plain, replacement, key, place.span, place.start, image, tail, **given)
        else:
            left_out.add("a change outside the span" if pair.span else "a change outside the words", pair)
    return rows


def _key(text: str) -> str:
    return " ".join((content_words(text) or lower_words(text))[:_KEY_WORDS])


def _image(span: str, replacement: str) -> str:
    """Where a replacement keeps its span's words, only what it puts beside them can go into another sentence."""
    own = content_lemmas(span) or set(map(lemma, lower_words(span)))
    kept = [word for word in WORD.finditer(replacement) if lemma(word[0].lower()) in own]
    if not kept or not keeps_words(span, replacement):
        return ""
    sides = [side.strip(" ,;:") for side in (replacement[: kept[0].start()], replacement[kept[-1].end() :])]
    full = [side for side in sides if content_words(side)]
    return full[0] if len(full) == 1 else ""


def derive_marker(rows: Sequence[Example]) -> str | None:
    """A few words of which nearly every row adds one, and most rows the first."""
    unmarked = [
        set(lower_words(f"{row.replacement} {row.tail}")) - set(lower_words(row.span or row.text)) for row in rows
    ]
    marker: list[str] = []
    while len(marker) < _MARKER_WORDS:
        counts = Counter(word for added in unmarked for word in sorted(added - _TOO_COMMON))
        word, count = (counts.most_common(1) or [("", 0)])[0]
        if count < (2 if marker else _MARKER_LEADS * len(rows)):
            break
        marker.append(word)
        unmarked = [added for added in unmarked if word not in added]
    return " ".join(marker) if len(unmarked) <= (1 - _MARKER_COVERS) * len(rows) else None
