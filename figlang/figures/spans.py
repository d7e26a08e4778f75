"""The places in a sentence where a figure could go."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from figlang.core.edit import Span
from figlang.figures.words import FUNCTION_WORDS, NEGATION, WORD, lower_words
from figlang.text.words import word_set

_COPULAS = word_set("am is are was were be been felt feels looked looks seemed seems became grew")
_NOUN_OPENERS = word_set("a an the this these those my your his her its our their i you he she it we they there")
_DETERMINERS = word_set("a an the my your his her its our their")
_TWIN = re.compile(r"\s+(?:and|but) \w+\s*[.,;!?]")
# After another verb these may tell how it was done, as in "slept deeply", and must stay.
_DEGREE_AFTER_COPULA = "deeply|terribly|awfully|dreadfully|incredibly|utterly|absolutely|quite|rather|fairly"
_INTENSIFIER = re.compile(
    rf"\b(?:(too|very|really|extremely)|(?:{'|'.join(sorted(_COPULAS))}) ({_DEGREE_AFTER_COPULA})) $"
)
_DEGREES = word_set("too more most less least how as")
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
    def is_graded(self) -> bool:
        """Whether the span is measured against something, as in "too cold" or "so cold that". A figure breaks that."""
        leading = ["", *lower_words(self.before)][-1:] + lower_words(self.span)[:1]
        following = lower_words(self.after)
        if leading[1:] == ["too"]:
            return not {"to", "for"}.isdisjoint(following)
        has_result = "so" in leading and "that" in following
        return has_result or not _DEGREES.isdisjoint(leading) or following[:1] in (["enough"], ["than"])

    @property
    def has_twin(self) -> bool:
        """Whether one more word is joined to the span, as in "short and cold". A comparison would strand it."""
        return _TWIN.match(self.after) is not None

    @property
    def with_intensifier(self) -> "Place":
        """A figure takes the place of "too" or "very" as well as of the word."""
        found = _INTENSIFIER.search(self.before)
        return Place(self.text, found.start(1 if found[1] else 2), self.end) if found else self

    @property
    def dangles(self) -> bool:
        """Whether the span ends on an article or a possessive whose noun would be left without it."""
        last, following = lower_words(self.span)[-1:], WORD.match(self.after.lstrip().lower())
        return not _DETERMINERS.isdisjoint(last) and following is not None and following[0] not in FUNCTION_WORDS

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


def whole_sentence(text: str) -> Place:
    return Place(text, len(text) - len(text.lstrip()), len(text.rstrip()))


def word_spans(text: str) -> list[Span]:
    return [word.span() for word in WORD.finditer(text)]


def word_range(words: Sequence[Span], span: Span) -> tuple[int, int] | None:
    """The first and last word that a span touches."""
    touched = [index for index, (start, end) in enumerate(words) if start < span[1] and span[0] < end]
    return (touched[0], touched[-1]) if touched else None
