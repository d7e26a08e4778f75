"""Stories and continuations that are written without sight of the group."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from figlang.blind.watched import watched
from figlang.safety.blinding import Blinding, Cast, can_swap
from figlang.safety.guard import also_checking, prose_objection
from figlang.safety.mentions import labels, without_labels
from figlang.writing.author import Author
from figlang.writing.continuation import Continuations
from figlang.writing.forms import STORY
from figlang.writing.plan import Plan, Progress, Written
from figlang.writing.prompts import scene_ranges


class BlindAuthor(Author):
    """A poem loses only its title's labels, since a stand-in would not scan as a name does."""

    def plan(self, plan: Plan, keywords: Sequence[str], *settings: Any) -> None:
        if plan.form != STORY:
            with _unlabelled(plan, keywords):
                return super().plan(plan, keywords, *settings)
        view, make = _View(plan), super().plan
        hidden, required = view.hidden, [*map(view.cast.hide, keywords)]

        def work() -> Plan:
            make(hidden, required, *view.told(settings))
            return hidden

        made = view.real(watched((hidden, required, settings), view.check(keywords), work))
        for field in Plan.model_fields:
            setattr(plan, field, getattr(made, field))

    def write(self, plan: Plan, *settings: Any) -> Written:
        if plan.form != STORY:
            with _unlabelled(plan):
                return super().write(plan, *settings)
        view = _View(plan)
        work = partial(super().write, view.hidden, *view.told(settings))
        written = watched((view.hidden, settings), view.check(()), work)
        return replace(written, plan=view.real(written.plan))

    def versions(self, plan: Plan, *settings: Any) -> list[str]:
        with _unlabelled(plan):
            return super().versions(plan, *settings)


@contextmanager
def _unlabelled(plan: Plan, keywords: Sequence[str] = ()) -> Iterator[None]:
    """Within this, a poem's title names no group. The guard still knows that it does."""
    title, own = plan.title, " ".join([*plan.own_words, *keywords])
    plan.title = without_labels(title)
    try:
        with also_checking(lambda source, result: prose_objection(f"{own} {source}", result) if labels(own) else None):
            yield
    finally:
        plan.title = title


def blind_continuations(
    text: str, keywords: Sequence[str], job: Any, write: Callable[[str, list[str]], Continuations]
) -> Continuations:
    """`write` continues a text with some keywords, and `job` is whatever else its result depends on."""
    blinding = Blinding(text)
    cast, hidden = blinding.cast, blinding.hidden
    required = [*map(cast.hide, keywords)]

    def check(_: str, result: str) -> str | None:
        return _objection(cast, " ".join([text, *keywords]), text, result.removeprefix(hidden))

    found = watched((hidden, required, job), check, lambda: write(hidden, required))
    real = Continuations(
        replace(item, text=text + new, continuation=new.lstrip())
        for item in found
        for new in [cast.restore(item.text.removeprefix(hidden))]
    )
    real.reason = found.reason
    return real


def _objection(cast: Cast, own: str, before: str, new: str) -> str | None:
    if cast.is_swapped and not can_swap(new):
        return "it does not suit the person's gender"
    return prose_objection(own, before + cast.restore(new))


class _View:
    """A story's plan as the writer sees it. The title and the locked lines come back as the user gave them."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._locked = {number: line.text or "" for number, line in enumerate(plan.lines) if line.locked}
        self.cast = Cast(*self._locked.values(), plan.title)
        shown = {number: Blinding(text, self.cast).hidden for number, text in self._locked.items()}
        self.hidden = _turned(plan, self.cast.hide, Blinding(plan.title, self.cast).hidden, shown)

    def real(self, plan: Plan) -> Plan:
        made = _turned(plan, self.cast.restore, self._plan.title, self._locked)
        for line, own, now in zip(made.lines, self._plan.lines, plan.lines, strict=True):
            # Swapping twice turns "mum" into "mom", so what the user set and the writer left alone is copied back.
            for field in ("keywords", "required", "event", "image"):
                if getattr(own, field) and getattr(now, field) == _each(self.cast.hide, getattr(own, field)):
                    setattr(line, field, getattr(own, field))
        return _redigested(made, plan)

    def check(self, keywords: Sequence[str]) -> Callable[[str, str], str | None]:
        own = " ".join([*self._plan.own_words, *keywords])
        if self.hidden.own_words == self._plan.own_words:
            return lambda source, result: None
        return lambda source, result: _objection(self.cast, f"{own} {self.cast.restore(source)}", "", result)

    def told(self, settings: Sequence[Any]) -> list[Any]:
        """The settings, with their progress callback told of the real sentences."""

        def tell(progress: Progress, number: int, text: str) -> None:
            progress(number, self._locked.get(number) or self.cast.restore(text))

        return [partial(tell, item) if callable(item) else item for item in settings]


def _turned(plan: Plan, turn: Callable[[str], str], title: str, locked: dict[int, str]) -> Plan:
    made = plan.model_copy(deep=True)
    made.title, made.characters = title, _each(turn, plan.characters)
    for number, line in enumerate(made.lines):
        for field in ("keywords", "required", "event", "image", "text"):
            setattr(line, field, _each(turn, getattr(line, field)))
        line.text = locked.get(number, line.text)
    for scene, numbers in zip(made.outline, scene_ranges(len(plan.lines)), strict=False):
        scene.keywords = _each(turn, scene.keywords)
        scene.sketch = [
            locked[number] if number in locked and text == plan.lines[number].text else turn(text)
            for number, text in enumerate(scene.sketch, numbers.start)
        ]
    return _redigested(made, plan)


def _redigested(made: Plan, source: Plan) -> Plan:
    """A scene that was as planned still is."""
    for scene, old, numbers in zip(made.outline, source.outline, scene_ranges(len(made.lines)), strict=False):
        scene.planned = made.digest(numbers) if old.planned == source.digest(numbers) else old.planned
    return made


def _each(turn: Callable[[str], str], value: Any) -> Any:
    return [*map(turn, value)] if isinstance(value, list) else value and turn(value)
