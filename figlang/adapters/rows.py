"""The rows that recipes train on and that adapter folders keep as examples."""

import gzip
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from figlang.core.edit import Span
from figlang.core.errors import InputError
from figlang.core.files import not_text, open_input
from figlang.core.validation import describe

EXAMPLES_FILE, COMMONSENSE_FILE = "examples.jsonl", "commonsense.jsonl"
Time = Literal["after", "before", "vague"]
Grade = Literal[1, 2, 3, 4, 5]
Row = TypeVar("Row")


@dataclass(frozen=True)
class Example:
    """One use of a figure. With no span, the replacement stands for the whole text.

    `grade` is the rating that it can expect in other sentences.
    """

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
    grade: Grade | None = None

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
    """Each of `stand_ins` is a word or phrase of a line of verse, followed by others that would do as well there."""

    text: str
    keywords: tuple[str, ...] = ()
    time: Time = "after"
    figure: str = ""
    image: str = ""
    stand_ins: tuple[Annotated[tuple[str, ...], Field(min_length=2)], ...] = ()


@dataclass(frozen=True)
class Work:
    """A story, or a poem if it has a rhyme scheme."""

    title: str
    lines: tuple[WorkLine, ...]
    genre: str = ""
    scheme: str = ""


@dataclass(frozen=True)
class Situation:
    """What usually brings a situation about, what a person in it wants or tries, and how it ends."""

    situation: str
    cause: str
    want: str
    consequence: str


@dataclass(frozen=True)
class RatedSentence:
    """A draft of the sentence that follows the earlier ones. A `plain` one is the base model's."""

    title: str
    text: str
    fluency: float
    rating: Grade
    earlier: tuple[str, ...] = ()
    plain: bool = False


@dataclass(frozen=True)
class Plain:
    """A sentence that should be left alone."""

    text: str
    why: str = ""


@dataclass(frozen=True)
class Match:
    """How well the example that an edit drew on suits the edit's place. The cosines are 0 if there was none."""

    grade: float = 0.0  # the example's, less 3
    chance: float = 0.0  # the logarithm of the locator's chance for the place
    sense: float = 0.0  # cosines: of the spans in their sentences, of the sentences, and of sentence and key
    sentence: float = 0.0
    key: float = 0.0
    same_words: bool = False
    same_frame: bool = False
    verbatim: bool = False
    invented: bool = False
    ends_sentence: bool = False
    lost_words: int = 0
    stranger: bool = False
    awkward: bool = False
    surprise: float = 0.0  # of a pun: see `pun_tension`
    support: float = 0.0


@dataclass(frozen=True)
class Trial:
    """An edit as the critic is shown it. `key` is that of the example that it drew on."""

    figure: str
    text: str
    start: int
    end: int
    replacement: str
    tail: str = ""
    likeness: float = 0.0
    fluency: float = 0.0
    key: str = ""
    match: Match = Match()


@dataclass(frozen=True, kw_only=True)
class Rating(Trial):
    """An edit, rated from 1 (broken) through 3 (apt) to 5 (memorable)."""

    rating: Grade


def examples_file(folder: Path) -> Path:
    """A folder may hold its examples gzipped."""
    packed = folder / f"{EXAMPLES_FILE}.gz"
    return packed if packed.exists() else folder / EXAMPLES_FILE


def read_rows(kind: type[Row], path: Path) -> list[Row]:
    reader, rows = TypeAdapter(kind), []
    with open_input(path) as stream:
        try:
            text = (gzip.decompress(stream.read()) if path.suffix == ".gz" else stream.read()).decode("utf-8-sig")
        except UnicodeDecodeError:
            raise not_text(path) from None
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{path} is damaged: {error}.") from None
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                rows.append(reader.validate_json(line))
            except ValidationError as error:
                raise InputError(f"{path}, line {number}: {'; '.join(map(describe, error.errors()))}.") from None
    return rows


def write_rows(kind: type[Row], rows: Iterable[Row], path: Path) -> None:
    writer = TypeAdapter(kind)
    path.write_bytes(b"".join(writer.dump_json(row, exclude_defaults=True) + b"\n" for row in rows))
