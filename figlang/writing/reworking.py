"""Reworking an example line: the critic judges new words for its gaps, and the best are put in, one or two at once."""

import math
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations, pairwise

import numpy as np

from figlang.decoding.constraints import has_phrase
from figlang.decoding.search import derive_seed
from figlang.figures.words import content_lemmas, content_words, lower_words
from figlang.prosody.meter import slack_places
from figlang.writing.gap_fills import Fill, GapFiller
from figlang.writing.line_layouts import LineLayouts, Texts
from figlang.writing.verse_lines import ECHO_COST, articles_agree, stutters

# A reworked line differs from its example in this many words or more, and one of the new words is a full one.
LEAST_NEW_WORDS = 2
_JUDGED_FULL, _JUDGED_SLIGHT, _JUDGED_KEYED = 7, 3, 3
_KEYWORD_CREDIT, _LOST_IMAGE_COST = 0.2, 1.0
_TOUCH_COST, _UNLISTED_COST, _SLACK_COST = 0.5, 1.0, 0.3
_LINES_HEARD = 3
_JITTER = 0.05


def reworkings(layouts: LineLayouts, number: int, texts: Texts, breadth: int, seed: int) -> dict[Texts, float]:
    """The poem with this line written, in each way that was found, and the line's score."""
    line = layouts.plan.lines[number]
    around = [text or other.reworks or "" for text, other in zip(texts, layouts.plan.lines, strict=True)]
    around[number] = ""
    filler = GapFiller(layouts, number, around[number - 1] if number else "", "".join(around[number + 1 : number + 2]))
    fills = _likeliest(filler.fills(breadth, derive_seed(seed, number, breadth)), line.all_keywords, breadth)
    worths = layouts.poet.workshop.critic.worth([fill.trial for fill in fills]) if fills else []
    heard = content_lemmas(" ".join(around[max(number - _LINES_HEARD, 0) : number + _LINES_HEARD + 1]))
    scores, random = {}, np.random.default_rng(derive_seed(seed, number))
    for chosen in _compatible(list(zip(fills, worths, strict=True))):
        text, new = _filled([fill for fill, _ in chosen]), " ".join(fill.words for fill, _ in chosen)
        if _is_new(layouts, line.reworks or "", text) and all(has_phrase(text, word) for word in line.required):
            echoes = len(content_lemmas(new) & heard) + 4 * (len(content_words(new)) - len(content_lemmas(new)))
            scores[(*texts[:number], text, *texts[number + 1 :])] = (
                sum(math.log(worth + 0.02) for _, worth in chosen)
                + _KEYWORD_CREDIT * sum(has_phrase(new, word) for word in line.keywords)
                - _LOST_IMAGE_COST * ((line.image or "") not in text)
                - _TOUCH_COST * any(one.gap.distance(other.gap) == 0 for (one, _), (other, _) in pairwise(chosen))
                - _UNLISTED_COST * sum(not fill.is_listed for fill, _ in chosen)
                - _SLACK_COST * slack_places(text, layouts.form.meters[number])
                - ECHO_COST * echoes
                + _JITTER * random.gumbel()
            )
    return scores


def changed_words(example: str, text: str) -> int:
    changes = SequenceMatcher(None, lower_words(example), lower_words(text), autojunk=False).get_opcodes()
    return sum(max(stop - start, end - begin) for kind, start, stop, begin, end in changes if kind != "equal")


def _likeliest(fills: Sequence[Fill], keywords: Sequence[str], breadth: int) -> list[Fill]:
    """The critic is the slowest step, so it reads only a few of each kind."""
    ranked = sorted((fill for fill in fills if articles_agree(fill.line)), key=lambda fill: -fill.promise)
    keyed = [fill for fill in ranked if any(has_phrase(fill.words, word) for word in keywords)]
    full = [fill for fill in ranked if fill not in keyed and content_words(fill.words)]
    slight = [fill for fill in ranked if not content_words(fill.words)]
    return [*keyed[: breadth * _JUDGED_KEYED], *full[: breadth * _JUDGED_FULL], *slight[: breadth * _JUDGED_SLIGHT]]


def _compatible(judged: Sequence[tuple[Fill, float]]) -> Iterator[Sequence[tuple[Fill, float]]]:
    yield from ([entry] for entry in judged)
    for pair in combinations(judged, 2):
        (one, _), (other, _) = pair
        # Each change was judged with no thought of the other, so only listed words are trusted side by side.
        if one.gap.distance(other.gap) >= (0 if one.is_listed and other.is_listed else 1):
            yield pair


def _filled(fills: Sequence[Fill]) -> str:
    last, *earlier = sorted(fills, key=lambda fill: -fill.gap.start)
    text = last.line
    for fill in earlier:
        text = f"{fill.gap.before}{fill.words}{text[len(fill.gap.before + fill.gap.words) :]}"
    return text


def _is_new(layouts: LineLayouts, example: str, text: str) -> bool:
    words = lower_words(text)
    return (
        changed_words(example, text) >= LEAST_NEW_WORDS
        and not content_lemmas(text) <= content_lemmas(example)
        and articles_agree(text)
        and not stutters(text)
        and tuple(words) not in layouts.poet.words.known_lines
    )
