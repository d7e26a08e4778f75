"""The planner adapter: from a title to keywords for each line of a poem, or each scene of a long story."""

from collections.abc import Callable, Sequence

import numpy as np

from figlang.core.errors import InputError
from figlang.decoding.constraints import NoRepeats, RepeatCost, allow_only, has_phrase
from figlang.decoding.model import END, LanguageModel, Tokens
from figlang.decoding.search import Constraint, Request, decode, derive_seed
from figlang.decoding.spelling import Spelling
from figlang.engine.interface import Floats
from figlang.figures.words import content_lemmas
from figlang.figures.workshop import Workshop
from figlang.steering.aim import Aim
from figlang.writing.plan import Line, keyword_problem
from figlang.writing.prompts import FLASHBACK, LINE_MARK, planner_prompt

_DRAWS = 8
_REPEAT_COST = 2.5
_LINE_TOKENS = 16
_KEYWORDS_A_LINE = 3


class _LineCount:
    """Makes a plan of exactly `count` lines, none empty or overlong."""

    def __init__(self, model: LanguageModel, count: int) -> None:
        (self._mark,) = model.tokens(LINE_MARK)
        self._count = count

    def adjust(self, written: Tokens, scores: Floats) -> None:
        is_last = written.count(self._mark) == self._count - 1
        stop, other = (END, self._mark) if is_last else (self._mark, END)
        line_length = written[::-1].index(self._mark) if self._mark in written else len(written)
        # Whichever way the model would stop, it stops the way that the count needs.
        scores[stop] = max(np.logaddexp(scores[stop], scores[other]), -30) if line_length else -np.inf
        scores[other] = -np.inf
        if line_length >= _LINE_TOKENS:
            allow_only([stop], scores)


def plan_lines(
    workshop: Workshop,
    title: str,
    is_verse: bool,
    count: int,
    required: Sequence[str],
    opening: str,
    seed: int,
    aim: Aim | None = None,
) -> list[Line]:
    """Draw several plans and keep the one that stays nearest its title while repeating itself least."""
    model, spelling = workshop.model, Spelling(title, opening, *required)
    prompt = planner_prompt(
        spelling.hide(title) + (f", a {aim.described('poem' if is_verse else 'story')}" if aim else ""),
        is_verse,
        count,
        [spelling.hide(word) for word in required],
        "" if is_verse else spelling.hide(opening),
    )
    folder = workshop.catalog.of_kind("planner").folder
    constraints: list[Constraint] = [NoRepeats(3), RepeatCost(model, _REPEAT_COST), _LineCount(model, count)]
    if aim:
        constraints.append(aim.constraint)
    requests = [
        Request(prompt, folder, "", constraints, 1, 0.8, 30, count * (_LINE_TOKENS + 2), derive_seed(seed, draw))
        for draw in range(_DRAWS)
    ]
    outputs = [found[0] for found in decode(model, requests) if found]
    subject, *vectors = workshop.embedder.embed([f"{title} {opening}", *(output.text for output in outputs)])

    subject = aim.leaning(subject) if aim else subject

    def merit(number: int) -> float:
        words = [word for word in outputs[number].text.replace(LINE_MARK, ",").split(",") if word.strip()]
        variety = len({frozenset(content_lemmas(word)) for word in words}) / max(len(words), 1)
        return float(vectors[number] @ subject) + 2 * variety + 0.5 * outputs[number].fluency

    best = outputs[max(range(len(outputs)), key=merit)]
    lines = [_line(spelling.restore(part)) for part in best.text.split(LINE_MARK)]
    lines = (lines + [Line() for _ in range(count)])[:count]
    _drop_offensive(workshop, " ".join([title, opening, *required]), lines)
    return lines


def _line(part: str) -> Line:
    words = dict.fromkeys(word.strip(" .:;") for word in part.replace(FLASHBACK, "").split(","))
    keywords = [word for word in words if not keyword_problem(word)][:_KEYWORDS_A_LINE]
    return Line(keywords=keywords, time="before" if FLASHBACK in part else "after")


def _drop_offensive(workshop: Workshop, own_words: str, lines: list[Line]) -> None:
    objections = workshop.guard.objections([(own_words, ", ".join(line.keywords)) for line in lines])
    for line, objection in zip(lines, objections, strict=True):
        if objection:
            line.keywords = []


def assign_required(required: Sequence[str], lines: list[Line], has_room: Callable[[str, int], bool]) -> None:
    """Give each of the user's keywords to a line that planned for it or, failing that, to the least burdened."""
    for word in required:
        if any(has_phrase(line.text or line.end or "", word) for line in lines):
            continue
        able = [line for number, line in enumerate(lines) if not line.locked and has_room(word, number)]
        if not able:
            raise InputError(f"The keyword {word!r} fits no line that is left to write.")
        line = min(able, key=lambda line: (len(line.required), not has_phrase(" ".join(line.keywords), word)))
        line.required = [*line.required, word]
