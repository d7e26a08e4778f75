"""What a figure's examples usually do to their spans, so that its edits are held to its own pattern."""

import re
from collections.abc import Callable, Sequence

from figlang.adapters.rows import Example
from figlang.figures.words import (
    FUNCTION_WORDS,
    NEGATION,
    content_lemmas,
    content_words,
    lower_words,
    meanings,
    opposite_meanings,
)

Trait = Callable[[str, str], bool]
_NEGATIVE = re.compile(rf"{NEGATION.pattern}|\b(?:none|nothing|far from|less than)\b", re.IGNORECASE)
_SAMPLE = 200
_USUAL, _ALWAYS = 0.25, 0.9
_WITHOUT_OPPOSITE = 0.85


def keeps_words(span: str, replacement: str) -> bool:
    return content_lemmas(span) <= content_lemmas(replacement)


def leaves_span(span: str, replacement: str) -> bool:
    return span == replacement


def only_adds(span: str, replacement: str) -> bool:
    own, written = lower_words(span), lower_words(replacement)
    return own in (written[: len(own)], written[-len(own) :])


def brings_no_word(span: str, replacement: str) -> bool:
    return not set(lower_words(replacement)) - set(lower_words(span)) - FUNCTION_WORDS


def repeats(span: str, replacement: str) -> bool:
    before, after = content_words(span), content_words(replacement)
    return len(after) - len(set(after)) > len(before) - len(set(before))


def only_moves(span: str, replacement: str) -> bool:
    return sorted(lower_words(span)) == sorted(lower_words(replacement))


def reorders(span: str, replacement: str) -> bool:
    """Whether most of the span's words come back, and in another order."""
    own, written = lower_words(span), lower_words(replacement)
    kept = [word for word in own if word in written]
    remaining = iter(written)
    return 3 * len(kept) > 2 * len(own) and not all(word in remaining for word in kept)


def negates(span: str, replacement: str) -> bool:
    return len(_NEGATIVE.findall(replacement)) > len(_NEGATIVE.findall(span))


def _senses(span: str, replacement: str) -> tuple[set[int], set[int]]:
    """The meanings that an edit takes out, and those that it puts in."""
    before, after = set(content_words(span)), set(content_words(replacement))
    return set().union(*map(meanings, before - after)), set().union(*map(meanings, after - before))


def uses_opposite(span: str, replacement: str) -> bool:
    removed, added = _senses(span, replacement)
    return bool(opposite_meanings(removed) & added)


def denies(span: str, replacement: str) -> bool:
    """Whether the edit negates the span's own word or a synonym, which reverses what the sentence says."""
    removed, added = _senses(span, replacement)
    is_same = keeps_words(span, replacement) or (bool(removed & added) and not uses_opposite(span, replacement))
    return is_same and negates(span, replacement) and "without" not in lower_words(replacement)


_FORM = (keeps_words, only_adds, brings_no_word, repeats, only_moves, reorders, negates, denies)


class Habits:
    def __init__(self, examples: Sequence[Example] = (), lenient: bool = False) -> None:
        """With no examples to go by, a `lenient` figure is allowed every trait, and any other none."""
        self._unknown = _USUAL * lenient
        sample = examples[:: len(examples) // _SAMPLE + 1]
        self._edits = [(item.span or item.text, item.replacement) for item in sample if item.replacement]
        self._shares: dict[Trait, float] = {}

    def share(self, trait: Trait) -> float:
        if not self._edits:
            return self._unknown
        if trait not in self._shares:
            self._shares[trait] = sum(trait(*edit) for edit in self._edits) / len(self._edits)
        return self._shares[trait]

    def often(self, trait: Trait) -> bool:
        return self.share(trait) >= _USUAL

    def always(self, trait: Trait) -> bool:
        return self.share(trait) > _ALWAYS

    def reverses(self, span: str, replacement: str) -> bool:
        """Whether a figure that negates the opposite of a word has negated the word itself."""
        return self.often(negates) and not self.often(denies) and denies(span, replacement)

    def typicality(self, span: str, replacement: str) -> float:
        """1 for an edit of a form that is usual in the examples, down to 0 for one that none of them has."""
        shares = [self.share(trait) if trait(span, replacement) else 1 - self.share(trait) for trait in _FORM]
        # The dictionary misses many opposites, so the lack of one is weak evidence.
        is_doubtful = self.often(uses_opposite) and not uses_opposite(span, replacement)
        return min(min(shares) / _USUAL, 1) * (_WITHOUT_OPPOSITE if is_doubtful else 1)
