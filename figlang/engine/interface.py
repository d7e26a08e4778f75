"""What every back end offers: one base model, and an adapter chosen for each prompt."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]


class Engine(Protocol):
    """Holds no state of a request, so threads can share it. An adapter is a PEFT folder, or None for the base."""

    def encode(self, prompts: Sequence[Sequence[int]], adapters: Sequence[Path | None]) -> Any:
        """Encode each prompt once. The returned decoding state has one row for each."""

    def step(self, state: Any, tokens: Ints) -> Floats:
        """Feed one token to each row, advancing the state in place. Returns logits, rows by vocabulary."""

    def reorder(self, state: Any, rows: Ints) -> None:
        """Keep these rows of the state, in this order. Rows may be repeated or dropped."""

    def features(self, prompts: Sequence[Sequence[int]], adapter: Path | None = None) -> list[Floats]:
        """The encoder's output for each prompt, tokens by width."""
