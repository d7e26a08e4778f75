"""What a writer can ask of a suggestion."""

from collections.abc import Sequence
from dataclasses import dataclass

from figlang.steering.aim import Aim


@dataclass(frozen=True)
class Options:
    """`tag` is the source domain or the sense that examples should have; `image` is an idea to offer first."""

    seed: int = 0
    focus: str | None = None
    tag: str | None = None
    fresh: bool = False
    context: str | None = None
    avoid: Sequence[str] = ()
    image: str | None = None
    # In verse, a replacement has as many syllables as its span.
    same_length: bool = False
    # Case-folded sentences whose examples retrieval must not see.
    hidden: frozenset[str] = frozenset()
    aim: Aim | None = None
