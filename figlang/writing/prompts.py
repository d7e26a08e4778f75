"""Prompt format 1 for the planner and the writers. Training and inference both build their text here."""

from collections.abc import Sequence

from figlang.decoding.spelling import plain

LINE_MARK = "|"
FLASHBACK = "earlier:"
_SENTENCES_RECALLED = 4
_LINES_RECALLED = 3


def _join(*parts: str) -> str:
    return " | ".join(part for part in parts if part)


def _labelled(label: str, words: Sequence[str]) -> str:
    return f"{label}: {plain(', '.join(words))}" if words else ""


def planner_prompt(title: str, is_verse: bool, count: int, keywords: Sequence[str], opening: str) -> str:
    head = f"plan a {'poem' if is_verse else 'story'} in {count}: {plain(title)}"
    return _join(head, _labelled("use", keywords), _labelled("opens", [opening] if opening else []))


def planner_answer(lines: Sequence[tuple[Sequence[str], bool]]) -> str:
    """Each line is its keywords, and whether it is a flashback."""
    return _join(*(f"{FLASHBACK if earlier else ''} {plain(', '.join(words))}".strip() for words, earlier in lines))


def story_prompt(
    title: str, earlier: Sequence[str], keywords: Sequence[str], flashback: bool, coming: Sequence[str] | None
) -> str:
    """`coming` holds the next line's keywords, and is None for the last line."""
    # The first sentence names the characters, so it is always recalled.
    recalled = [*earlier[:1], *earlier[1:][1 - _SENTENCES_RECALLED :]]
    return _join(
        f"story: {plain(title)}",
        plain(" ".join(recalled)),
        _labelled("flashback" if flashback else "next", keywords) or "next",
        "the end" if coming is None else _labelled("later", coming),
    )


def verse_prompt(title: str, earlier: Sequence[str], keywords: Sequence[str], image: str, closes: bool) -> str:
    return _join(
        f"verse: {plain(title)}",
        " / ".join(map(plain, earlier[-_LINES_RECALLED:])),
        _labelled("next", keywords) or "next",
        _labelled("with", [image] if image else []),
        "close" if closes else "",
    )


def verse_opening(end_word: str) -> str:
    """A line's answer opens with its last word, so that the model knows where it must arrive."""
    return f"{plain(end_word).lower()} {LINE_MARK}"
