"""A writer's decisions on the edits of a draft, saved as they are made."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from figlang.core.edit import Edit
from figlang.core.errors import InputError
from figlang.core.files import read_text, write_atomically
from figlang.core.validation import Strict, describe


class Item(Strict):
    """One sentence's edits in the order shown. The decision is on the last."""

    shown: list[Edit] = Field(min_length=1)
    decision: Literal["open", "accepted", "rejected"] = "open"

    @property
    def edit(self) -> Edit:
        return self.shown[-1]


class Review(Strict):
    format_version: int = Field(1, ge=1, le=1)
    draft_sha256: str
    items: list[Item]

    @classmethod
    def start(cls, draft: str, edits: Iterable[Edit]) -> "Review":
        return cls(draft_sha256=_digest(draft), items=[Item(shown=[edit]) for edit in edits])

    @classmethod
    def load(cls, path: Path, draft: str) -> "Review":
        try:
            review = cls.model_validate_json(read_text(path, limit=100 * len(draft) + 100_000))
        except ValidationError as error:
            raise InputError(f"{path} is not a review: {describe(error.errors()[0])}.") from None
        if review.draft_sha256 != _digest(draft):
            raise InputError(f"The draft has changed since {path} was begun. Restore it, or delete that review.")
        return review

    def save(self, path: Path) -> None:
        write_atomically(path, self.model_dump_json(indent=1) + "\n")

    def seen_for(self, item: Item) -> list[Edit]:
        """The edits whose images another for this item must not repeat, with its own last."""
        elsewhere = [other.edit for other in self.items if other is not item and other.decision != "rejected"]
        return [*elsewhere, *item.shown]

    @property
    def accepted(self) -> list[Edit]:
        return [item.edit for item in self.items if item.decision == "accepted"]


def _digest(draft: str) -> str:
    return hashlib.sha256(draft.encode()).hexdigest()
