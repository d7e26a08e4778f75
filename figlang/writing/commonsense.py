"""Causes, wants and consequences of everyday situations, retrieved to seed a story's plan."""

from functools import cached_property
from pathlib import Path

import numpy as np

from figlang.adapters.rows import COMMONSENSE_FILE, Situation, read_rows
from figlang.engine.encoders import Embedder
from figlang.engine.interface import Floats

_NEAR_ABOVE = 0.4


class Commonsense:
    def __init__(self, folder: Path, embedder: Embedder) -> None:
        path = folder / COMMONSENSE_FILE
        self._rows = read_rows(Situation, path) if path.exists() else []
        self._embedder = embedder

    @cached_property
    def _vectors(self) -> Floats:
        return self._embedder.embed([row.situation for row in self._rows])

    def nearest(self, subject: str) -> Situation | None:
        nearness = self._vectors @ self._embedder.embed([subject])[0]
        return self._rows[int(np.argmax(nearness))] if nearness.max(initial=0) > _NEAR_ABOVE else None
