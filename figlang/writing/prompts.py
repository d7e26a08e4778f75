"""Prompts for the planner and the writers. Training and inference both build their text here."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from figlang.adapters.rows import Time
from figlang.decoding.spelling import Spelling, plain
from figlang.writing.gaps import Gap

LINE_MARK = "|"
FLASHBACK = "earlier:"
# In a scene, each sentence opens with the mark of its place in time, or with that of the story's last sentence.
TIME_MARKS: dict[Time, str] = {"after": LINE_MARK, "before": "#", "vague": "+"}
LAST_MARK = "="
SCENE_MARKS = (*TIME_MARKS.values(), LAST_MARK)
BLANK, LATER_BLANK = "___", "..."
_SCENE_SENTENCES, _LONGEST_SINGLE_SCENE = 5, 7
_CHARACTERS_RECALLED = 2
_WORDS_RECALLED = 30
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


def scene_ranges(sentences: int) -> list[range]:
    count = 1 if sentences <= _LONGEST_SINGLE_SCENE else round(sentences / _SCENE_SENTENCES)
    return [range(*ends) for ends in pairwise(scene * sentences // count for scene in range(count + 1))]


@dataclass(frozen=True)
class SceneBrief:
    """What the story writer is told. `lines` holds each sentence's keywords, and `about` words for any of them."""

    title: str
    genre: str
    characters: Sequence[str]
    earlier: Sequence[str]
    lines: Sequence[Sequence[str]]
    about: Sequence[str] = ()

    @property
    def prompt(self) -> str:
        memory = self._memory()
        return _join(
            f"{self.genre} story in {len(self.lines)}: {plain(self.title)}".strip(),
            _labelled("who", [name for name in self.characters if name not in memory]),
            plain(memory),
            _labelled("use", self.about),
            *(f"{number} {plain(' '.join(words))}" for number, words in enumerate(self.lines, 1) if words),
        )

    def plain_prompt(self, is_last: bool, story: str = "story") -> str:
        """The same request in words that the base model knows."""
        using = f" Use these words: {', '.join(self.lines[0])}." if self.lines[0] else ""
        return plain(f"Write the {'ending' if is_last else 'next sentence'} of this {story}.{using} {self._memory()}")

    def _memory(self) -> str:
        """The first sentence, the one that brings in each main character, and the last three. Its size is bounded."""
        count = len(self.earlier)
        entrances = [
            next((number for number, text in enumerate(self.earlier) if name in text), 0)
            for name in self.characters[:_CHARACTERS_RECALLED]
        ]
        recalled = (self.earlier[n] for n in sorted({0, *entrances, *range(count - 3, count)}) if 0 <= n < count)
        return " ".join(word for text in recalled for word in text.split()[:_WORDS_RECALLED])


def scene_mark(time: Time, is_last: bool) -> str:
    return LAST_MARK if is_last and time != "before" else TIME_MARKS[time]


def unmarked(text: str) -> str:
    return plain(text.translate(dict.fromkeys(map(ord, SCENE_MARKS), " ")))


def is_unmarked(word: str) -> bool:
    """Whether the word, or a stand-in for its letters, comes through a scene whole."""
    spelling = Spelling(word)
    return spelling.restore(unmarked(spelling.hide(word))) == word


def fill_prompt(before: str, after: str, words: int | None) -> str:
    """`after` may hold a LATER_BLANK for each gap that is still open."""
    return plain(f"fill{f' in {words}' if words else ''}: {before} {BLANK} {after}")


def sentence_prompt(
    title: str, earlier: Sequence[str], keywords: Sequence[str], flashback: bool, coming: Sequence[str] | None
) -> str:
    """For prompt format 1. `coming` holds the next line's keywords, and is None for the last line."""
    # The first sentence names the characters, so it is always recalled.
    recalled = [*earlier[:1], *earlier[1:][1 - _SENTENCES_RECALLED :]]
    return _join(
        f"story: {plain(title)}",
        plain(" ".join(recalled)),
        _labelled("flashback" if flashback else "next", keywords) or "next",
        "the end" if coming is None else _labelled("later", coming),
    )


def verse_prompt(
    title: str, earlier: Sequence[str], keywords: Sequence[str], image: str, closes: bool, syllables: int | None
) -> str:
    """Prompt format 1 gives no count of syllables, and recalls more lines."""
    return _join(
        f"verse{f' in {syllables}' if syllables else ''}: {plain(title)}",
        " / ".join(map(plain, earlier[-1:] if syllables else earlier[-_LINES_RECALLED:])),
        _labelled("next", keywords) or "next",
        _labelled("with", [image] if image else []),
        "close" if closes else "",
    )


def gap_prompt(title: str, previous: str, gap: Gap, following: str) -> str:
    """For prompt format 3. The following line is shown only where the sentence runs on into it."""
    runs_on = not gap.after.endswith((".", "?", "!"))
    text = f"{previous} {gap.before}{BLANK}{gap.after} {following if runs_on else ''}"
    return plain(f"fill {gap.end - gap.start}: {title} | {text}")


def verse_opening(ending: str) -> str:
    """A line's answer opens with its ending, so that the model knows where it must arrive."""
    return f"{plain(ending).lower()} {LINE_MARK}"
