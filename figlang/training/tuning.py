"""What training needs of a method, LoRA or prefix."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol

import torch


class Tuning(Protocol):
    """An untrained adapter on a base. `model` is PEFT's, and `config` is what PEFT needs to load the adapter."""

    model: Any
    config: dict[str, Any]
    layers: list[str]

    def mixing(self, donors: Sequence[Path], shares: torch.Tensor) -> AbstractContextManager[None]:
        """Within this, the model runs with the donors, weighted by `shares` (layers by donors)."""

    def take(self, donors: Sequence[Path]) -> None:
        """Copy each layer's weights from its donor."""

    def tensors(self, output: Path) -> dict[str, torch.Tensor]:
        """The weights under PEFT's names. Any that PEFT does not load are written to `output`."""
