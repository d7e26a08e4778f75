"""A figure is an edit: a span of the user's text and its replacement."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, Literal, TypeVar

Origin = Literal["example", "adapted", "generated"]
Span = tuple[int, int]
Result = TypeVar("Result", bound=Any)


@dataclass(frozen=True)
class Edit:
    """Offsets count code points of the input."""

    figure: str
    start: int
    end: int
    replacement: str
    score: float
    origin: Origin
    why: str

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Suggestion(Edit):
    """An edit, with the whole text that it makes."""

    text: str


class Ranked(list[Result]):
    """Results that are dataclasses, best first. When there are none, `reason` says why."""

    reason: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {"suggestions": [asdict(item) for item in self]} | ({} if self else {"reason": self.reason})


class Suggestions(Ranked[Suggestion]):
    """Suggestions for one input."""

    def __init__(self, source: str, found: Iterable[Suggestion] = (), reason: str | None = None) -> None:
        super().__init__(found)
        self.input = source
        self.reason = reason

    def to_dict(self) -> dict[str, Any]:
        return {"input": self.input} | super().to_dict()


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Splice edits that do not overlap into the text."""
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        pieces += [text[done : edit.start], edit.replacement]
        done = edit.end
    return "".join([*pieces, text[done:]])


def overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)
