"""Reading a model folder: its JSON files, and its tensors one at a time."""

import json
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
from safetensors import SafetensorError, safe_open

from figlang.core.errors import ModelError
from figlang.engine.interface import Floats


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise ModelError(f"Cannot read {path}: {error}") from error
    if not isinstance(content, dict):
        raise ModelError(f"{path} must hold a JSON object.")
    return content


def has_weights(folder: Path) -> bool:
    return any(folder.glob("model*.safetensors"))


def fingerprint(files: list[Path]) -> tuple[tuple[int, int, int], ...]:
    """Changes when any of the files is rewritten or replaced."""
    return tuple((stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, files))


class Checkpoint:
    """The tensors of the safetensors files in a folder that match a pattern."""

    def __init__(self, folder: Path, pattern: str = "model*.safetensors") -> None:
        self.folder = folder
        self.files: dict[str, Path] = {}
        for path in sorted(folder.glob(pattern)):
            try:
                with safe_open(path, "np") as file:
                    self.files |= dict.fromkeys(file.keys(), path)
            except (OSError, SafetensorError) as error:
                raise ModelError(f"{path} is damaged: {error}") from error
        if not self.files:
            raise ModelError(f"{folder} has no weights ({pattern}).")

    def __contains__(self, name: str) -> bool:
        return name in self.files

    def __getitem__(self, name: str) -> Floats:
        if name not in self.files:
            raise ModelError(f"The weights in {self.folder} lack {name}.")
        # Opened each time, so that the pages of tensors already read do not stay in memory.
        with safe_open(self.files[name], "np") as file:
            return file.get_tensor(name).astype(np.float32, copy=False)
