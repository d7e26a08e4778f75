"""Writing a story from its plan, a sentence at a time."""

import re
from collections.abc import Sequence

from figlang.core.errors import InputError
from figlang.decoding.constraints import NoRepeats, Required, has_phrase
from figlang.decoding.search import Constraint, Output, Request, decode, derive_seed
from figlang.decoding.spelling import Spelling
from figlang.figures.candidate import Candidate
from figlang.figures.options import Options
from figlang.figures.words import content_lemmas, content_words, lemma
from figlang.figures.workshop import Workshop
from figlang.text.checks import sentence_problem
from figlang.writing.plan import Line, Plan
from figlang.writing.prompts import story_prompt

_DRAWS = 7
_ROUNDS = 3
_WORTH_WRITING = 0.25
_PLANNED_IMAGE_CREDIT = 0.05


def line_merit(output: Output, keywords: Sequence[str], earlier: Sequence[str]) -> float:
    """Fluent, true to its keywords, and not an echo of itself or of the lines before."""
    words = [lemma(word) for word in content_words(output.text)]
    wanted = content_lemmas(" ".join(keywords))
    covered = len(wanted.intersection(words)) / max(len(wanted), 1)
    echoed = len((set(words) - wanted) & content_lemmas(" ".join(earlier[-3:])))
    return output.fluency + 0.8 * covered - 0.12 * echoed - 0.6 * (len(words) - len(set(words)))


def write_story(workshop: Workshop, plan: Plan, seed: int) -> None:
    """Fill in the text of every line that is not locked."""
    spelling = Spelling(*plan.own_words, *(word for line in plan.lines for word in line.keywords))
    earlier: list[str] = []
    used: list[Candidate] = []
    for number, line in enumerate(plan.lines):
        if not line.locked:
            line.text = _sentence(workshop, plan, number, earlier, spelling, seed)
        # The writer goes on from the plain sentence, so that it does not take an image for an event.
        earlier.append(spelling.hide(line.text or ""))
        if line.figure and not line.locked:
            _add_figure(workshop, line, used, seed)


def _sentence(workshop: Workshop, plan: Plan, number: int, earlier: list[str], spelling: Spelling, seed: int) -> str:
    model, line = workshop.model, plan.lines[number]
    keywords = [spelling.hide(word) for word in line.all_keywords]
    coming = [spelling.hide(word) for word in plan.lines[number + 1].all_keywords] if plan.lines[number + 1 :] else None
    prompt = story_prompt(spelling.hide(plan.title), earlier, keywords, line.time == "before", coming)
    required = [spelling.hide(word) for word in line.required]
    constraints: list[Constraint] = [NoRepeats(4, model.tokens(" ".join(earlier))), Required(model, required)]
    folder, longest = workshop.catalog.of_kind("story").folder, 44 + len(model.tokens(" ".join(required)))
    own_words = " ".join([*plan.own_words, *line.keywords])
    for attempt in range(_ROUNDS):
        requests = [Request(prompt, folder, "", constraints, width=4, max_tokens=longest)] + [
            Request(prompt, folder, "", constraints, 1, 0.7, 20, longest, derive_seed(seed, number, attempt, draw))
            for draw in range(_DRAWS)
        ]
        outputs = [output for found in decode(model, requests) for output in found if _is_sentence(output.text)]
        for output in sorted(outputs, key=lambda output: -line_merit(output, keywords, earlier)):
            text = spelling.restore(output.text)
            if _has_all(text, line.required) and workshop.guard.objections([(own_words, text)]) == [None]:
                return text
    words = ", ".join(line.required or line.keywords)
    raise InputError(f"No fit sentence could be written for line {number + 1} ({words}). Change its keywords.")


def _is_sentence(text: str) -> bool:
    return bool(re.search(r'[.!?]"?$', text)) and text.count('"') % 2 == 0 and not sentence_problem(text)


def _has_all(text: str, phrases: Sequence[str]) -> bool:
    return all(has_phrase(text, phrase) for phrase in phrases)


def _add_figure(workshop: Workshop, line: Line, used: list[Candidate], seed: int) -> None:
    """Work the planned image into the sentence, or a better one. A line that takes none reports none."""
    assert line.figure and line.text
    figure, options = workshop.figure(line.figure), Options(seed=seed, image=line.image)
    attempts = [] if workshop.refusal(figure, line.text) else workshop.attempts(figure, line.text, 1, options)
    candidates = [
        item for item in workshop.propose(attempts, options) if _has_all(item.suggestion().text, line.required)
    ]
    is_users_own = all(example.idea != line.image for example in figure.index.examples)
    for candidate in workshop.rank(candidates):
        if candidate.image == line.image:
            candidate.score += 1 if is_users_own else _PLANNED_IMAGE_CREDIT
    chosen = workshop.choose(sorted(candidates, key=lambda item: -item.score), 1, _WORTH_WRITING, used)
    used += chosen
    if chosen:
        made = chosen[0]
        line.text = made.suggestion().text
        line.image = made.image if made.image in line.text else made.tail or made.replacement
    else:
        line.figure = line.image = None
