"""Finding the one edit, from a word to a word, that turns a plain sentence into its figurative version."""

import re
from collections.abc import Iterator

from figlang.core.edit import Span
from figlang.figures.spans import Place, word_spans
from figlang.figures.words import content_lemmas, content_words

_STOP = re.compile(r"[.!?…]*$")
_SENTENCE_BREAK = re.compile(r"""(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)[.!?…]["”’]? (?=["“‘]?[A-Z])""")
_STRAIGHT = str.maketrans("’‘“”", "''\"\"")
_ARTICLE = re.compile(r"\b([Aa])n? $")
_MOST_WIDENING = 2


def split_tail(plain: str, figurative: str) -> tuple[str, str]:
    """The figurative version as far as the plain one goes, and the sentences that it appends."""
    breaks = list(_SENTENCE_BREAK.finditer(figurative))[len(_SENTENCE_BREAK.findall(plain)) :]
    if not breaks:
        return figurative, ""
    body, tail = figurative[: breaks[0].end() - 1], figurative[breaks[0].end() :]
    own = content_lemmas(plain)
    return (figurative, "") if len(own & content_lemmas(tail)) > len(own & content_lemmas(body)) else (body, tail)


def align(plain: str, figurative: str, span: str = "") -> tuple[Place, str] | None:
    """The place and its replacement, or None if no edit (of `span`, if it is given) turns one into the other."""
    # An edit leaves the closing stop alone, so a "!" for a "." must not stretch it to the end.
    figurative = _STOP.sub("", figurative, 1) + plain[len(_STOP.sub("", plain, 1)) :]
    words = word_spans(plain)
    if span:
        places = [found.span() for found in re.finditer(rf"(?<!\w){re.escape(span)}(?!\w)", plain)]
    else:
        places = list(_narrowest_first(plain, figurative, words))
    for start, end in places:
        if _replacement(plain, figurative, start, end):
            place = Place(plain, start, end) if span else _anchored(Place(plain, start, end), figurative, words)
            return place, _replacement(plain, figurative, place.start, place.end)
    return None


def _narrowest_first(plain: str, figurative: str, words: list[Span]) -> Iterator[Span]:
    for start, _ in reversed(words):
        if _shared_opening(plain[:start], figurative) is not None:
            yield from ((start, end) for _, end in words if end > start)


def _shared_opening(before: str, figurative: str) -> int | None:
    """Where `before` ends in the figurative sentence. "A" and "an" are one word, since an edit adjusts them."""
    forms = [before, _ARTICLE.sub(r"\1 ", before), _ARTICLE.sub(r"\1n ", before)]
    straight = figurative.translate(_STRAIGHT)
    return next((len(form) for form in forms if straight.startswith(form.translate(_STRAIGHT))), None)


def _replacement(plain: str, figurative: str, start: int, end: int) -> str:
    opening, after = _shared_opening(plain[:start], figurative), plain[end:]
    if opening is None or not figurative.translate(_STRAIGHT).endswith(after.translate(_STRAIGHT)):
        return ""
    return figurative[opening : max(len(figurative) - len(after), 0)].strip()


def _anchored(place: Place, figurative: str, words: list[Span]) -> Place:
    """Retrieval needs a full word in the span: the one that an insertion follows, or else the next."""
    text = place.text
    earlier = [word for word in words if word[1] <= place.start]
    later = [word for word in words if word[0] >= place.end]
    replacement = _replacement(text, figurative, place.start, place.end).lower()
    precedes, follows = replacement.endswith(f" {place.span.lower()}"), replacement.startswith(place.span.lower())
    if (precedes and not earlier) or (follows and not later):
        return place
    if precedes and content_words(text[slice(*earlier[-1])]) and _replacement(text, figurative, *earlier[-1]):
        return Place(text, *earlier[-1])
    wider = [Place(text, place.start, end) for _, end in later[:_MOST_WIDENING]]
    wider += [Place(text, start, place.end) for start, _ in earlier[::-1][:_MOST_WIDENING]]
    usable = (item for item in [place, *wider] if _replacement(text, figurative, item.start, item.end))
    return next((item for item in usable if content_words(item.span)), place)
