"""A bare fact has no attitude to reverse, so an appended figure leads into it, as "Wonderful," does."""

from collections import Counter
from collections.abc import Sequence

from figlang.adapters.rows import Example
from figlang.figures.spans import Place, word_spans
from figlang.text.protected import protected_spans
from figlang.text.words import stem

_LEAST_SHARE = 0.05
_COMMONEST = 14


def find_lead_ins(examples: Sequence[Example]) -> list[str]:
    """The phrases that examples most often put before a sentence, if that is a habit of the figure."""
    found = Counter(
        item.replacement[: -len(item.span)].strip()
        for item in examples
        if item.tail and item.span and item.start == 0 and item.replacement.lower().endswith(f" {item.span.lower()}")
    )
    return [phrase for phrase, _ in found.most_common(_COMMONEST)] * (found.total() >= _LEAST_SHARE * len(examples))


def first_word(text: str) -> Place:
    return Place(text, *word_spans(text)[0])


def led_into(place: Place, lead_ins: Sequence[str]) -> list[str]:
    """Each lead-in with the sentence's first word, which loses a capital that it had only for coming first."""
    word = place.span
    is_name = any(start == place.start for start, _ in protected_spans(place.text))
    if word[1:] == word[1:].lower() and not is_name and stem(word) != "I":
        word = word.lower()
    return [f"{phrase} {word}" for phrase in lead_ins]
