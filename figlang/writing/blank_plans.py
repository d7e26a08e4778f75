"""A plan as the user's request leaves it, before anything is planned."""

import re
from pathlib import Path
from typing import Any

from figlang.core import limits
from figlang.core.errors import InputError, check_range
from figlang.prosody.lexicon import fold
from figlang.writing.forms import OWN_FORM, STORY, FormFile, check_form, verse_form
from figlang.writing.plan import Plan

_STORY_SENTENCES = 5
# A line of an unfinished poem that is left to figlang, perhaps with the word to end on.
# Markdown editors save the underscores with backslashes.
_GAP = r"(?:\\?_){3,}"
_OPEN_LINE = re.compile(rf"""{_GAP}\s*["“]?(?P<end>[^_]*?)[.,;:!?"”]*""")


def blank_story(title: str, sentences: int | None, opening: str | None, genre: str | None, flashback: bool) -> Plan:
    count = _STORY_SENTENCES if sentences is None else sentences
    check_range("sentences", count, 2, limits.STORY_SENTENCES)
    lines: list[dict[str, Any]] = [{"text": opening, "locked": opening is not None}, *({} for _ in range(count - 1))]
    lines[count // 2]["time"] = "before" if flashback else "after"
    return Plan.of(title=title, genre=genre, lines=lines)


def _is_title(line: str, title: str) -> bool:
    return line.startswith("# ") or fold(line.lstrip("# ")).split() == fold(title).split()


def blank_poem(title: str, form: str, scheme: str | None, meter: str | None, given: str, zero_shot: bool) -> Plan:
    """`form` is a name or a form file; `given` is the poem so far."""
    turn = None
    if Path(form).suffix.lower() in (".yaml", ".yml"):
        file = FormFile.load(Path(form))
        form, scheme, meter, turn = OWN_FORM, scheme or file.scheme, meter or file.meter, file.turn
    elif form == STORY or scheme:
        form = OWN_FORM if form in (STORY, "sonnet") else form
    form = check_form(form, ())
    count = len(verse_form(form, scheme, meter).scheme)
    texts = [text for line in given.splitlines() if (text := line.strip("\ufeff \t"))]
    if texts and _is_title(texts[0], title):
        del texts[0]
    if len(texts) > count:
        raise InputError(f"The poem has {len(texts)} lines already, and its form has {count}.")
    lines = [_given_line(text) for text in [*texts, *["___"] * (count - len(texts))]]
    return Plan.of(title=title, form=form, scheme=scheme, meter=meter, turn=turn, zero_shot=zero_shot, lines=lines)


def _given_line(text: str) -> dict[str, Any]:
    if found := _OPEN_LINE.fullmatch(text):
        return {"end": found["end"] or None}
    if re.search(_GAP, text) or not any(map(str.isalpha, text)):
        raise InputError(
            f"The poem's line {text[:60]!r} is neither yours to keep nor figlang's to write. "
            "Give the whole line, or ___ alone, or ___ and the word to end on."
        )
    return {"text": text, "locked": True}
