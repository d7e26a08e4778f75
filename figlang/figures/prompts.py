"""Prompts for figures and the critic. Training and inference both build their text here."""

from collections.abc import Sequence

from figlang.adapters.rows import Trial
from figlang.core.edit import Span
from figlang.decoding.spelling import Spelling, plain
from figlang.figures.spans import Place

INVENTED = "new"
TAIL_MARK = "|"
CRITIC_PARTS = 4
_WORDS_BEFORE, _WORDS_AFTER = 14, 9
_LETTERS_FOLLOWING = 6


def _marked(place: Place, inside: str, spelling: Spelling, before: int, after: int) -> str:
    left = spelling.hide(f"{place.before}x").split()[-before - 1 :]
    right = spelling.hide(f"x{place.after}").split()[: after + 1]
    return f"{' '.join(left)[:-1]}[{inside}]{' '.join(right)[1:]}"


def figure_prompt(figure: str, place: Place, ideas: Sequence[str], spelling: Spelling) -> str:
    sentence = _marked(place, spelling.hide(place.span), spelling, _WORDS_BEFORE, _WORDS_AFTER)
    return " | ".join([f"{figure}: {sentence}", *(f"{number} {plain(idea)}" for number, idea in enumerate(ideas, 1))])


def idea_choice(number: int | None) -> str:
    """An answer opens with the number of the idea that it uses, so one prompt yields a candidate for each."""
    return INVENTED if number is None else str(number + 1)


def figure_answer(number: int | None, replacement: str, tail: str) -> str:
    return " ".join([idea_choice(number), plain(replacement), *([TAIL_MARK, plain(tail)] if tail else [])])


def pun_prompt(subject: str, word: str, alt: str, context: Sequence[str], example: str) -> str:
    parts = [f"pun: {plain(subject)}", f"use {plain(alt)}", f"hint at {plain(word)}: {', '.join(context)}"]
    return " | ".join([*parts, *([plain(example)] if example else [])])


def critic_prompt(trial: Trial) -> tuple[str, list[Span]]:
    """The sentence as edited, and its parts: what is new, where that begins, what follows it, and the whole."""
    place, spelling = Place(trial.text, trial.start, trial.end), Spelling(trial.text)
    marked = _marked(place, spelling.hide(trial.replacement), spelling, _WORDS_BEFORE, _WORDS_AFTER)
    head = f"{trial.figure} for {spelling.hide(place.span)}: "
    start, end = len(head) + marked.index("["), len(head) + marked.index("]") - 1
    text = f"{head}{marked.replace('[', '').replace(']', '')} {spelling.hide(trial.tail)}".strip()
    new = (start, len(text) if trial.tail else end)
    return text, [new, (start, start + 1), (end, end + _LETTERS_FOLLOWING), (len(head), len(text))]


def digit_critic_prompt(trial: Trial) -> str:
    place, spelling = Place(trial.text, trial.start, trial.end), Spelling(trial.text)
    change = f"{spelling.hide(place.span)} = {spelling.hide(trial.replacement)}"
    return f"{trial.figure}: {_marked(place, change, spelling, 10, 6)} {spelling.hide(trial.tail)}".strip()
