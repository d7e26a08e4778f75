"""What figlang adds to a PEFT folder: figlang.json."""

from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError, field_validator

from figlang.core.errors import ModelError
from figlang.core.validation import Strict, describe

MANIFEST_FILE = "figlang.json"
PLACEHOLDER = "{text}"
FIGURE_KINDS = ("replace", "replace+append", "compose")
Kind = Literal["replace", "replace+append", "compose", "planner", "story", "verse", "critic", "mood", "regard"]


class Base(Strict):
    name: str
    revision: str | None = None

    def __str__(self) -> str:
        return f"{self.name}@{self.revision[:7]}" if self.revision else self.name


class Retrieval(Strict):
    """How many examples a prompt shows, and how much each likeness counts in finding them."""

    ideas: int = Field(5, ge=1, le=9)
    words: float = 0.25
    span: float = 0.3
    sense: float = 0.25
    sentence: float = 0.2
    frame: float = Field(0.0, description="the cost of each side on which the grammar around the span differs")


class Description(Strict):
    """The fields that a recipe hands on to its adapter."""

    format_version: int = Field(1, ge=1, le=1)
    name: str = Field(pattern=r"^[a-z][a-z0-9_-]*$")
    kind: Kind
    description: str = ""
    method: Literal["lora", "prefix"] = "lora"
    base: Base
    tone: Literal["plain", "comic"] = "plain"
    licence: str = "apache-2.0"
    retrieval: Retrieval = Retrieval()
    wordplay: bool = Field(False, description="whether each example names a pun word and the word that it recalls")
    tag: str | None = Field(None, description="what the examples' tags name, such as 'domain' or 'sense'")
    marker: str | None = Field(None, description="words, separated by spaces, of which a replacement must hold one")
    forbidden: str | None = Field(None, description="words, separated by spaces, that a replacement may not add")


class Manifest(Description):
    prompt_format: Literal[1, 2, 3] = 1
    scores: dict[str, float] = Field(default_factory=dict)
    prompt: str | None = Field(None, max_length=400, description="for an adapter that figlang did not train")

    @field_validator("prompt")
    @classmethod
    def _has_placeholder(cls, prompt: str | None) -> str | None:
        """It is only ever replaced as text. A prompt is never a format string."""
        if prompt is not None and (prompt.count(PLACEHOLDER), prompt.count("{"), prompt.count("}")) != (1, 1, 1):
            raise ValueError(f"it must hold {PLACEHOLDER} once, where the sentence goes, and no other braces")
        return prompt

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / MANIFEST_FILE
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError as error:
            raise ModelError(f"{path}: {'; '.join(map(describe, error.errors()))}.") from None

    def write(self, folder: Path) -> None:
        (folder / MANIFEST_FILE).write_text(self.model_dump_json(indent=2, exclude_none=True) + "\n", encoding="utf-8")
