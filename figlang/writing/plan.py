"""A plan: the YAML file that a person edits between planning and writing."""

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
from figlang.text.checks import sentence_problem, title_problem
from figlang.writing.forms import STORY, VERSE_FORMS, check_form


def _unless(problem: Callable[[str], str | None]) -> AfterValidator:
    def check(text: str) -> str:
        if found := problem(text):
            raise ValueError(found.rstrip("."))
        return text

    return AfterValidator(check)


def keyword_problem(word: str) -> str | None:
    if not re.search(r"[^\W_]", word) or len(word.split()) > limits.KEYWORD_WORDS or len(word) > limits.KEYWORD_LETTERS:
        return f"The keyword {word!r} must have 1 to {limits.KEYWORD_WORDS} words."
    return None


def _form_problem(name: str) -> str | None:
    try:
        check_form(name)
    except InputError as error:
        return str(error)
    return None


def _split(value: Any) -> Any:
    return [word.strip() for word in value.split(",") if word.strip()] if isinstance(value, str) else value


Keywords = Annotated[list[Annotated[str, _unless(keyword_problem)]], BeforeValidator(_split), Field(max_length=8)]
Prose = Annotated[str, _unless(sentence_problem)]


class Line(Strict):
    """`keywords` guide the line; `required` ones must appear in it. A `locked` line's text is kept as it is."""

    keywords: Keywords = Field(default_factory=list)
    required: Keywords = Field(default_factory=list)
    time: Time = "after"
    rhyme: str | None = None
    figure: str | None = None
    image: Prose | None = None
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


class Plan(Strict):
    format_version: int = Field(1, ge=1, le=1)
    title: Annotated[str, _unless(title_problem)]
    form: Annotated[str, BeforeValidator(lambda name: str(name).lower()), _unless(_form_problem)] = STORY
    lines: list[Line] = Field(min_length=1)

    @model_validator(mode="after")
    def _fits_form(self) -> Self:
        if self.form == STORY and len(self.lines) > limits.STORY_SENTENCES:
            raise ValueError(f"a story has at most {limits.STORY_SENTENCES} lines, not {len(self.lines)}")
        if self.form != STORY and len(self.lines) != (count := len(VERSE_FORMS[self.form].scheme)):
            raise ValueError(f"a {self.form} has {count} lines, not {len(self.lines)}")
        return self

    @classmethod
    def load(cls, path: str | Path) -> "Plan":
        return parse_yaml(cls, read_text(path, limits.PLAN_BYTES), display_name(path))

    def checked(self) -> "Plan":
        """A copy, held to the rules of a plan file however it has been edited."""
        try:
            return Plan.model_validate(self.model_dump(warnings=False))
        except ValidationError as error:
            raise InputError(f"The plan: {'; '.join(map(describe, error.errors()))}.") from None

    def save(self, path: str | Path) -> None:
        write_atomically(path, self.to_yaml())

    def to_dict(self) -> dict[str, Any]:
        lines = [{"keywords": line.keywords} | line.model_dump(exclude_defaults=True) for line in self.lines]
        return self.model_dump() | {"lines": lines}

    def to_yaml(self) -> str:
        return yaml.safe_dump(self.to_dict(), sort_keys=False, allow_unicode=True, default_flow_style=None, width=200)

    @property
    def own_words(self) -> list[str]:
        """What the user gave, as opposed to what figlang made."""
        locked = [line.text or "" for line in self.lines if line.locked]
        return [self.title, *(word for line in self.lines for word in line.required), *locked]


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
        return (" " if self.plan.form == STORY else "\n").join(line.text or "" for line in self.lines)

    def __str__(self) -> str:
        return f"{self.title}\n\n{self.text}"

    def to_dict(self) -> dict[str, Any]:
        lines = [
            {"text": line.text, "keywords": line.all_keywords, "figure": line.figure, "image": line.image}
            for line in self.lines
        ]
        return {"title": self.title, "lines": lines, "plan": self.plan.to_dict()}
