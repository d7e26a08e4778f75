"""An adapter's answer on its way to becoming an edit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from figlang.adapters.manifest import Manifest
from figlang.adapters.rows import Example, Match, Trial
from figlang.core.edit import Origin, Suggestion
from figlang.engine.interface import Floats
from figlang.figures.habits import Habits, brings_no_word, leaves_span, repeats
from figlang.figures.mending import brings_stranger, coins_word, drops_negation, lost_words
from figlang.figures.spans import Place
from figlang.figures.words import FUNCTION_WORDS, content_lemmas, content_words, lemma, lower_words
from figlang.prosody.sounds import opens_with_vowel

_ARTICLE_BEFORE = re.compile(r"(?<![\w'’-])([Aa]n?)(\s+)$")
_LINE_BREAK = re.compile(r"[ \t]*(?:\r\n?|\n)[ \t]*")
_FLUENCY_WEIGHT = 0.3
_BELIEF_WEIGHT = 0.25
_CLOSED = re.compile(r"""[.!?…][\s"'”’)*_]*$|[^\w\s"'”’)*_,;:]$""")


@dataclass
class Candidate:
    figure: str
    place: Place
    replacement: str
    tail: str = ""
    image: str = ""
    source: Example | None = None
    origin: Origin = "generated"
    why: str = ""
    likeness: float = 0.0
    fluency: float = 0.0
    score: float = 0.0
    # Of an answer that a rule-like figure wrote unaided: the log probability of its place and, once decoded, its words.
    belief: float | None = None
    match: Match = field(default_factory=Match)
    vector: Floats = field(default_factory=lambda: np.zeros(0, np.float32), repr=False, compare=False)

    @property
    def promise(self) -> float:
        """A guess at its worth that costs nothing."""
        return self.likeness + _FLUENCY_WEIGHT * (self.fluency if self.belief is None else self.belief * _BELIEF_WEIGHT)

    @property
    def trial(self) -> Trial:
        place, source = self.place, self.source
        match = replace(
            self.match,
            verbatim=source is not None and source.replacement == self.replacement,
            invented=not self.match.sense,
            ends_sentence=not lower_words(place.after),
            lost_words=lost_words(place, self.replacement, source),
            stranger=brings_stranger(place, self.replacement),
            awkward=place.is_graded,
        )
        edit = self.figure, place.text, place.start, place.end, self.replacement, self.tail
        return Trial(*edit, self.likeness, self.fluency, source.key if source else "", match)

    def suggestion(self) -> Suggestion:
        place, text = self.place, self.place.text
        start, end = place.start, place.end
        replacement = _rewrap(place.span, _match_case(place, self.replacement))
        if article := _ARTICLE_BEFORE.search(place.before):
            fitting = article[1][0] + ("n" if opens_with_vowel(replacement) else "")
            if fitting != article[1]:
                start, replacement = article.start(), f"{fitting}{article[2]}{replacement}"
        if self.tail:
            end = len(text.rstrip())
            replacement += text[place.end : end]
            replacement += f"{'' if _CLOSED.search(replacement) else '.'} {self.tail}"
        result = text[:start] + replacement + text[end:]
        return Suggestion(self.figure, start, end, replacement, round(self.score, 3), self.origin, self.why, result)


def added_image(place: Place, replacement: str) -> str:
    """What a replacement brings, less the words that it repeats and those that lead in."""
    kept = content_lemmas(place.span)
    words = [word for word in lower_words(replacement) if lemma(word) not in kept]
    while words and words[0] in FUNCTION_WORDS - {"a", "an", "the"}:
        words.pop(0)
    return " ".join(words)


def is_sound(candidate: Candidate, manifest: Manifest, must_keep: Sequence[str], habits: Habits | None = None) -> bool:
    """Checks that need no model: the edit adds something, is of its figure's form, and loses no name or number."""
    place, written = candidate.place, f"{candidate.replacement} {candidate.tail}"
    source, habits = candidate.source, habits or Habits()
    own = lower_words(place.span)
    added = set(lower_words(written)) - set(own)
    content = content_words(candidate.replacement)
    may_repeat = manifest.kind == "compose" or candidate.origin == "example" or habits.often(repeats)
    marks = set("[]|") - set(place.span if candidate.belief is not None else "")
    return (
        (bool(added - FUNCTION_WORDS) or (habits.often(brings_no_word) and lower_words(written) != own))
        and bool(candidate.replacement)
        and (candidate.replacement != place.span or habits.often(leaves_span))
        and bool(candidate.tail) == (manifest.kind == "replace+append")
        and not (manifest.kind == "replace" and drops_negation(place, candidate.replacement, candidate.source))
        and not habits.reverses(place.span, candidate.replacement)
        and not coins_word(written, f"{place.text} {source.result if source else ''}")
        and marks.isdisjoint(written)
        and written.count('"') % 2 == 0
        and (may_repeat or len(content) == len(set(content)))
        and (not manifest.marker or not set(manifest.marker.split()).isdisjoint(lower_words(written)))
        and added.isdisjoint((manifest.forbidden or "").split())
        and all(word in candidate.replacement for word in must_keep)
        and len(_LINE_BREAK.findall(place.span)) <= candidate.replacement.count(" ")
    )


def _match_case(place: Place, replacement: str) -> str:
    if place.text.isupper():
        return replacement.upper()
    opens_sentence = not re.search(r"[\w,;]\s*$", place.before)
    return replacement[0].upper() + replacement[1:] if opens_sentence and place.span[0].isupper() else replacement


def _rewrap(span: str, replacement: str) -> str:
    """Give a replacement the line breaks of the span that it replaces, as near their places as its spaces allow."""
    for line_break in reversed(list(_LINE_BREAK.finditer(span))):
        spaces = [space.start() for space in re.finditer(r"(?<=\S) (?=\S)", replacement)]
        if spaces:
            place = min(spaces, key=lambda space: abs(space - line_break.start()))
            replacement = replacement[:place] + line_break[0] + replacement[place + 1 :]
    return replacement
