"""The places in a sentence where a figure could go."""

from collections.abc import Sequence
from dataclasses import dataclass

from figlang.core.edit import Span
from figlang.figures.words import NEGATION, WORD


@dataclass(frozen=True)
class Place:
    """A span of a sentence."""

    text: str
    start: int
    end: int

    @property
    def span(self) -> str:
        return self.text[self.start : self.end]

    @property
    def before(self) -> str:
        return self.text[: self.start]

    @property
    def after(self) -> str:
        return self.text[self.end :]

    @property
    def is_negated(self) -> bool:
        """Whether a negation just before the span governs it, so that a figure there would be denied."""
        clause = self.before.rpartition(",")[2]
        return NEGATION.search(" ".join(clause.split()[-2:])) is not None


def word_spans(text: str) -> list[Span]:
    return [word.span() for word in WORD.finditer(text)]


def word_range(words: Sequence[Span], span: Span) -> tuple[int, int] | None:
    """The first and last word that a span touches."""
    touched = [index for index, (start, end) in enumerate(words) if start < span[1] and span[0] < end]
    return (touched[0], touched[-1]) if touched else None
