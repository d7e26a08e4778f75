"""A plan: the YAML file that a person edits between planning and writing."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator

from figlang.adapters.rows import Time
from figlang.core import limits
from figlang.core.errors import InputError
from figlang.core.files import display_name, read_text, write_atomically
from figlang.core.validation import Strict, describe, parse_yaml
from figlang.steering.value import Steering
from figlang.text.checks import sentence_problem, title_problem
from figlang.text.words import comma_list
from figlang.writing.forms import SONNETS, STORY, VerseForm, check_form, parse_meters, parse_scheme, verse_form
from figlang.writing.prompts import scene_ranges


def _unless(problem: Callable[[str], str | None]) -> AfterValidator:
    def check(text: str) -> str:
        if found := problem(text):
            raise ValueError(found.rstrip("."))
        return text

    return AfterValidator(check)


def keyword_problem(word: str) -> str | None:
    if not re.search(r"[^\W_]", word) or len(word.split()) > limits.KEYWORD_WORDS or len(word) > limits.KEYWORD_LETTERS:
        most = f"{limits.KEYWORD_WORDS} words, and at most {limits.KEYWORD_LETTERS} characters"
        return f"The keyword {word!r} must have 1 to {most}."
    return None


def _parsed(parse: Callable[[str], Any], keeps_result: bool = False) -> AfterValidator:
    def check(text: str) -> str:
        try:
            result = parse(text)
        except InputError as error:
            raise ValueError(str(error).rstrip(".")) from None
        return result if keeps_result else text

    return AfterValidator(check)


def _located(fault: Any) -> str:
    place = fault["loc"]
    return f"line {place[1] + 1}, {describe(fault)}" if place[:1] == ("lines",) and place[1:] else describe(fault)


def _split(value: Any) -> Any:
    return comma_list(value) if isinstance(value, str) else value


Keywords = Annotated[list[Annotated[str, _unless(keyword_problem)]], BeforeValidator(_split), Field(max_length=8)]
Prose = Annotated[str, _unless(sentence_problem)]


# Told a line's index and its text as it stands; told again if the line is revised. Raising from it cancels the work.
Progress = Callable[[int, str], None]


class Line(Strict):
    """`keywords` guide the line; `required` ones must appear in it. A `locked` line's text is kept as it is."""

    keywords: Keywords = Field(default_factory=list)
    required: Keywords = Field(default_factory=list)
    event: Prose | None = None
    time: Time = "after"
    rhyme: str | None = None
    end: Annotated[str, _unless(keyword_problem)] | None = None
    figure: str | None = None
    image: Prose | None = None
    reworks: Prose | None = None
    text: Prose | None = None
    locked: bool = False

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.locked and not self.text:
            raise ValueError("a locked line needs its text")
        return self

    @property
    def all_keywords(self) -> list[str]:
        return list(dict.fromkeys([*self.keywords, *self.required]))


class Scene(Strict):
    """`sketch` holds the sentences that the lines were read from. `planned` is a digest by which edits are seen."""

    keywords: Keywords = Field(default_factory=list)
    sketch: list[Prose] = Field(default_factory=list)
    planned: str | None = None


class Plan(Strict):
    format_version: int = Field(1, ge=1, le=1)
    title: Annotated[str, _unless(title_problem)]
    form: Annotated[str, _parsed(check_form, keeps_result=True)] = STORY
    scheme: Annotated[str, _parsed(parse_scheme)] | None = None
    meter: Annotated[str, _parsed(parse_meters)] | None = None
    turn: int | None = Field(None, ge=2)
    zero_shot: bool = False
    fresh: bool = False
    genre: Annotated[str, BeforeValidator(lambda name: str(name).lower())] | None = None
    topic: Annotated[list[str], BeforeValidator(_split)] = Field(default_factory=list)
    mood: Annotated[str, BeforeValidator(lambda name: str(name).lower())] | None = None
    strength: float = 1.0
    characters: Keywords = Field(default_factory=list)
    outline: list[Scene] = Field(default_factory=list)
    lines: list[Line] = Field(min_length=1)

    @model_validator(mode="after")
    def _fits_form(self) -> Self:
        if self.form == STORY and len(self.lines) > limits.STORY_SENTENCES:
            raise ValueError(f"a story has at most {limits.STORY_SENTENCES} lines, not {len(self.lines)}")
        if self.form != STORY and len(self.lines) != (count := len(self.verse_form.scheme)):
            raise ValueError(f"a {self.form} has {count} lines, not {len(self.lines)}")
        return self

    @model_validator(mode="after")
    def _can_steer(self) -> Self:
        try:
            _ = self.steering
        except InputError as error:
            raise ValueError(str(error).rstrip(".")) from None
        return self

    @property
    def steering(self) -> Steering:
        return Steering(tuple(self.topic), self.mood, self.strength)

    @classmethod
    def load(cls, path: str | Path) -> "Plan":
        return parse_yaml(cls, read_text(path, limits.PLAN_BYTES), display_name(path))

    @classmethod
    def of(cls, **fields: Any) -> "Plan":
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise InputError(f"The plan: {'; '.join(map(_located, error.errors()))}.") from None

    def checked(self) -> "Plan":
        """A copy, held to the rules of a plan file however it has been edited."""
        return self.of(**self.model_dump(warnings=False))

    @property
    def verse_form(self) -> VerseForm:
        return verse_form(self.form, self.scheme, self.meter, self.turn)

    def save(self, path: str | Path) -> None:
        write_atomically(path, self.to_yaml())

    def to_dict(self) -> dict[str, Any]:
        lines = [{"keywords": line.keywords} | line.model_dump(exclude_defaults=True) for line in self.lines]
        head = self.model_dump(include={"format_version", "title", "form"})
        return head | self.model_dump(exclude_defaults=True) | {"lines": lines}

    def to_yaml(self) -> str:
        return yaml.safe_dump(self.to_dict(), sort_keys=False, allow_unicode=True, default_flow_style=None, width=200)

    def digest(self, numbers: range) -> str:
        """Changes with any edit to what these lines are to say."""
        lines = self.lines[numbers.start : numbers.stop]
        said = [(line.keywords, line.required, line.event, line.time, line.locked and line.text) for line in lines]
        steered = [self.topic, self.mood, self.strength] if self.steering else []
        return hashlib.sha256(repr((self.title, self.genre, self.characters, said, *steered)).encode()).hexdigest()[:8]

    @property
    def own_words(self) -> list[str]:
        """What the user gave, as opposed to what figlang made."""
        locked = [line.text or "" for line in self.lines if line.locked]
        return [
            self.title,
            *self.characters,
            *(word for line in self.lines for word in (*line.required, line.end or "")),
            *locked,
        ]


@dataclass(frozen=True)
class Written:
    """A story or poem, and its plan with each line's text filled in."""

    plan: Plan

    @property
    def title(self) -> str:
        return self.plan.title

    @property
    def lines(self) -> list[Line]:
        return self.plan.lines

    @property
    def text(self) -> str:
        texts = [line.text or "" for line in self.lines]
        if self.plan.form != STORY:
            breaks = () if self.plan.form in SONNETS else self.plan.verse_form.stanza_ends
            return "\n".join(text + "\n" * (number in breaks) for number, text in enumerate(texts)).removesuffix("\n")
        return "\n\n".join(" ".join(texts[scene.start : scene.stop]) for scene in scene_ranges(len(texts)))

    def __str__(self) -> str:
        return f"{self.title}\n\n{self.text}"

    def to_dict(self) -> dict[str, Any]:
        lines = [
            {
                "text": line.text,
                "keywords": line.all_keywords,
                "figure": line.figure,
                "image": line.image,
                "reworks": line.reworks,
            }
            for line in self.lines
        ]
        return {"title": self.title, "lines": lines, "plan": self.plan.to_dict()}
