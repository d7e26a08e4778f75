"""A recipe: everything that `figlang train` needs to make one adapter."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import Field, ValidationInfo, field_validator

from figlang.adapters.catalog import Adapter, Catalog
from figlang.adapters.manifest import FIGURE_KINDS, Base, Description
from figlang.adapters.rows import Work, read_rows
from figlang.core.errors import InputError, unknown_choice
from figlang.core.files import read_text
from figlang.core.validation import Strict, parse_yaml
from figlang.writing.story_files import STORY_SUFFIXES, read_work

Row = TypeVar("Row")
COLD, REUSE = "cold", "reuse"
MOST_SEED = 2**32 - 1


class Settings(Strict):
    rank: int = Field(4, ge=1, le=64)
    prefix_length: int = Field(16, ge=1, le=128, description="tokens in a prefix, which has no rank")
    passes: int = Field(3, ge=1, description="times that each row is shown, with a newly drawn prompt each time")
    most_rows: int | None = Field(None, ge=1, description="train on no more rows than this, and only index the rest")
    batch_size: int = Field(32, ge=1)
    learning_rate: float = Field(1.5e-3, gt=0)
    validation: float = Field(0.04, gt=0, lt=1)
    patience: int = Field(2, ge=1, description="stop after this many checks in a row with no lower validation loss")
    seed: int = Field(0, ge=0, le=MOST_SEED)
    start_from: str | None = Field(None, description="cold, reuse, or an installed adapter whose weights to go on from")

    @property
    def start(self) -> str:
        return self.start_from or COLD


class RecipeFile(Description):
    data: list[str] = Field(min_length=1, description="patterns of JSON Lines files, relative to the recipe")
    leave_alone: list[str] = Field([], description="the same, of sentences in which the figure does not belong")
    commonsense: list[str] = Field([], description="the same, of situations that seed a story's plan")
    plots: list[str] = Field([], description="the same, of stories to retell, which are not trained on")
    ratings: list[str] = Field([], description="the same, of rated drafts, to which a story's rescoring is fitted")
    swap_genders: bool = Field(False, description="train on half of the rows with their genders swapped")
    data_origin: str = "Not stated."
    limits: str = ""
    judged: str = Field("", description="what blind raters made of the adapter, for its card")
    training: Settings = Settings()

    @field_validator("method")
    @classmethod
    def _method_suits_kind(cls, method: str, info: ValidationInfo) -> str:
        if (method, info.data.get("kind")) == ("prefix", "critic"):
            raise ValueError("a critic uses only the encoder, which a prefix does not reach, so it must be lora")
        if method == "prefix" and info.data.get("kind") in ("mood", "regard"):
            raise ValueError("an anti-expert is a negation, which a prefix does not have, so it must be lora")
        return method


@dataclass(frozen=True)
class Recipe:
    path: Path
    spec: RecipeFile

    @classmethod
    def load(cls, path: Path) -> "Recipe":
        """Missing files and adapters are reported along with every other fault, each by its line."""

        class Located(RecipeFile):
            @field_validator("data", "leave_alone", "commonsense", "plots", "ratings")
            @classmethod
            def _files_exist(cls, patterns: list[str]) -> list[str]:
                if missing := [pattern for pattern in patterns if not _matches(path, pattern)]:
                    raise ValueError(f"no file matches {' or '.join(map(repr, missing))}")
                return patterns

            @field_validator("training")
            @classmethod
            def _start_exists(cls, settings: Settings, info: ValidationInfo) -> Settings:
                if settings.start not in (COLD, REUSE) and {"base", "method"} <= set(info.data):
                    choices = [COLD, REUSE, *_usable(info.data["base"], info.data["method"])]
                    if settings.start not in choices:
                        raise ValueError(
                            f"start_from names no installed adapter of this base and method: {settings.start!r}. "
                            f"Choose from: {', '.join(choices)}"
                        )
                return settings

        return cls(path, parse_yaml(Located, read_text(path), str(path)))

    def files(self, patterns: list[str]) -> list[Path]:
        found = []
        for pattern in patterns:
            if not (matches := _matches(self.path, pattern)):
                raise InputError(f"{self.path}: no file matches {pattern!r}.")
            found += matches
        return found

    def rows(self, kind: type[Row], patterns: list[str]) -> list[Row]:
        """The rows of all the files, each once."""
        return list(dict.fromkeys(row for file in self.files(patterns) for row in read_rows(kind, file)))

    def works(self) -> list[Work]:
        """Stories or poems: rows, or stories as their authors saved them, a file each."""
        files = self.files(self.spec.data)
        found = (
            [read_work(file)] if file.suffix.lower() in STORY_SUFFIXES else read_rows(Work, file) for file in files
        )
        return list(dict.fromkeys(work for works in found for work in works))

    def donors(self) -> dict[str, Path]:
        """The installed adapters that training may start from."""
        spec, start = self.spec, self.spec.training.start
        if start == COLD:
            return {}
        usable = _usable(spec.base, spec.method)
        if start == REUSE:
            # Not its own earlier self, which has seen the rows that are now held out.
            kinds = FIGURE_KINDS if spec.kind in FIGURE_KINDS else (spec.kind,)
            alike = (item for item in usable.values() if item.manifest.kind in kinds and item.name != spec.name)
            return {item.name: item.folder for item in alike}
        if start not in usable:
            raise unknown_choice("adapter to start from", start, [COLD, REUSE, *usable])
        return {start: usable[start].folder}

    def fingerprint(self) -> str:
        """Changes with anything that the trained weights depend on."""
        fields = {"name", "kind", "method", "base", "retrieval", "wordplay", "training"}
        settings = self.spec.model_dump_json(include=fields) + self.spec.training.start
        settings += "swapped" * self.spec.swap_genders
        data = b"".join(file.read_bytes() for file in self.files(self.spec.data))
        return hashlib.sha256(settings.encode() + data).hexdigest()[:16]


def _matches(recipe: Path, pattern: str) -> list[Path]:
    target = recipe.parent / pattern
    return sorted(target.parent.glob(target.name)) if target.name else []


def _usable(base: Base, method: str) -> dict[str, Adapter]:
    installed = Catalog().adapters.items()
    return {name: item for name, item in installed if (item.manifest.base, item.manifest.method) == (base, method)}
