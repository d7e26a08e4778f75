"""The rows that recipes train on and that adapter folders keep as examples."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import TypeAdapter, ValidationError

from figlang.core.edit import Span
from figlang.core.errors import InputError
from figlang.core.validation import describe

EXAMPLES_FILE = "examples.jsonl"
Time = Literal["after", "before", "vague"]
Row = TypeVar("Row")


@dataclass(frozen=True)
class Example:
    """One use of a figure. With no span, the replacement stands for the whole text."""

    text: str
    replacement: str
    key: str
    span: str = ""
    start: int = 0
    image: str = ""
    tail: str = ""
    tag: str = ""
    word: str = ""
    alt: str = ""
    senses: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.text.startswith(self.span, self.start):
            raise ValueError(f"the span {self.span!r} does not stand at offset {self.start}")

    @property
    def place(self) -> Span:
        return (self.start, self.start + len(self.span)) if self.span else (0, len(self.text))

    @property
    def idea(self) -> str:
        """The part that can be carried over to another sentence."""
        return self.image or self.tail or self.replacement

    @property
    def adapts(self) -> bool:
        """Whether the image had to be reworded to fit this sentence."""
        return self.image not in self.replacement

    @property
    def result(self) -> str:
        start, end = self.place
        return f"{self.text[:start]}{self.replacement}{self.text[end:]} {self.tail}".strip()


@dataclass(frozen=True)
class WorkLine:
    text: str
    keywords: tuple[str, ...] = ()
    time: Time = "after"
    figure: str = ""
    image: str = ""


@dataclass(frozen=True)
class Work:
    """A story, or a poem if it has a rhyme scheme."""

    title: str
    lines: tuple[WorkLine, ...]
    genre: str = ""
    scheme: str = ""


@dataclass(frozen=True)
class Plain:
    """A sentence that should be left alone."""

    text: str
    why: str = ""


@dataclass(frozen=True)
class Rating:
    """An edit, rated from 1 (broken) through 3 (apt) to 5 (memorable)."""

    figure: str
    text: str
    start: int
    end: int
    replacement: str
    rating: Literal[1, 2, 3, 4, 5]
    tail: str = ""
    likeness: float = 0.0
    fluency: float = 0.0


def read_rows(kind: type[Row], path: Path) -> list[Row]:
    reader, rows = TypeAdapter(kind), []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):
        if line.strip():
            try:
                rows.append(reader.validate_json(line))
            except ValidationError as error:
                raise InputError(f"{path}, line {number}: {'; '.join(map(describe, error.errors()))}.") from None
    return rows


def write_rows(kind: type[Row], rows: Iterable[Row], path: Path) -> None:
    writer = TypeAdapter(kind)
    path.write_bytes(b"".join(writer.dump_json(row, exclude_defaults=True) + b"\n" for row in rows))
