"""Measuring whether a figure's adapter has learnt a rule that it can apply with no example shown."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from figlang.adapters.manifest import Description
from figlang.adapters.rows import Example
from figlang.decoding.model import LanguageModel
from figlang.decoding.search import decode
from figlang.figures.carrying import spelling_of
from figlang.figures.pattern import OWN_ANSWERS, unaided_request, writes_sentences
from figlang.figures.spans import Place
from figlang.figures.words import content_words, lower_words

_MOST_ROWS = 48
_BATCH = 8
_STOCK_SHARE = 0.2
_SPARE_TOKENS = 6


def unaided_score(
    model: LanguageModel, spec: Description, examples: Sequence[Example], held: Sequence[int], folder: Path
) -> dict[str, float]:
    """The share of held-out rows for which one of the adapter's best answers has the row's own words."""
    counts = Counter(word for item in examples for word in set(content_words(f"{item.replacement} {item.tail}")))
    # "Not cheap" and "not exactly cheap" are one answer.
    stock = {word for word, count in counts.items() if count > _STOCK_SHARE * len(examples)}
    stock |= set((spec.marker or "").split())
    requests, wanted = [], []
    for item in (examples[row] for row in held[:: (len(held) - 1) // _MOST_ROWS + 1]):
        place = Place(item.text, *item.place)
        spelling = spelling_of(place, writes_sentences(spec))
        answer = spelling.hide(f"{item.replacement} {item.tail}")
        requests.append(unaided_request(spec.name, folder, place, spelling, len(model.tokens(answer)) + _SPARE_TOKENS))
        wanted.append(_words(answer, stock))
    batches = (decode(model, requests[first : first + _BATCH]) for first in range(0, len(requests), _BATCH))
    found = [[_words(output.text, stock) for output in outputs] for batch in batches for outputs in batch]
    return {OWN_ANSWERS: sum(words in answers for words, answers in zip(wanted, found, strict=True)) / len(wanted)}


def _words(answer: str, stock: set[str]) -> list[str]:
    return [word for word in content_words(answer) if word not in stock] or lower_words(answer)
