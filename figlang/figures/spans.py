"""The places in a sentence where a figure could go."""

from collections.abc import Sequence
from dataclasses import dataclass

from figlang.core.edit import Span
from figlang.figures.words import NEGATION, WORD, lower_words
from figlang.text.words import word_set

_COPULAS = word_set("am is are was were be been felt feels looked looks seemed seems became grew")
_NOUN_OPENERS = word_set("a an the this these those my your his her its our their i you he she it we they there")
_CLAUSE_JOINERS = word_set("and but or so because when while until though although if")
_PREPOSITIONS = word_set(
    "of in on at by for with from into onto upon about up out off over under through across down along around away back"
)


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

    @property
    def frame(self) -> tuple[str, str]:
        """Roughly, what kind of phrase the span is, and what follows it. Like frames take like replacements."""
        first, *rest = lower_words(self.span) or [""]
        if first in _COPULAS:
            kind = "predicate"
        elif not _COPULAS.isdisjoint(rest):
            kind = "clause"
        else:
            kind = "noun" if first in _NOUN_OPENERS else "word"
        following = WORD.match(self.after.lstrip().lower())
        if not following or following[0] in _CLAUSE_JOINERS or following[0] in _PREPOSITIONS:
            return kind, "nothing"
        return kind, following[0] if following[0] in ("to", "that") else "object"


def word_spans(text: str) -> list[Span]:
    return [word.span() for word in WORD.finditer(text)]


def word_range(words: Sequence[Span], span: Span) -> tuple[int, int] | None:
    """The first and last word that a span touches."""
    touched = [index for index, (start, end) in enumerate(words) if start < span[1] and span[0] < end]
    return (touched[0], touched[-1]) if touched else None
