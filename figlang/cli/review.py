"""Stepping through a draft's edits in the terminal."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from figlang.cli.common import tell
from figlang.cli.diff import describe_edit
from figlang.core.edit import Edit
from figlang.routing.review import Item, Review

_QUESTION = "[a]ccept, [r]eject, a[n]other, [q]uit? "


def step_through(review: Review, path: Path, text: str, another: Callable[[Sequence[Edit]], Edit | None]) -> None:
    review.save(path)
    for number, item in enumerate(review.items, 1):
        while item.decision == "open":
            tell(f"\n{number}/{len(review.items)}, {describe_edit(text, item.edit)}")
            print(_QUESTION, end="", file=sys.stderr, flush=True)
            answer = (sys.stdin.readline() or "q").strip().lower()
            if answer in ("q", "quit"):
                tell(f"Saved in {path}. Run the same command to go on.")
                return
            _act(answer, item, review, another)
            review.save(path)


def _act(answer: str, item: Item, review: Review, another: Callable[[Sequence[Edit]], Edit | None]) -> None:
    if answer in ("a", "accept"):
        item.decision = "accepted"
    elif answer in ("r", "reject"):
        item.decision = "rejected"
    elif answer in ("n", "another"):
        if found := another(review.seen_for(item)):
            item.shown.append(found)
        else:
            tell("There is no other suggestion for this sentence, so the first is shown again.")
            item.shown.append(item.shown[0])
