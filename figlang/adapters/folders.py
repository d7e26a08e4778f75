"""An adapter's folder, and making one that is either whole or absent."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from figlang.adapters.manifest import Manifest
from figlang.adapters.rows import examples_file
from figlang.core.files import writing_to

PEFT_CONFIG, PEFT_WEIGHTS = "adapter_config.json", "adapter_model.safetensors"
CARD_FILE = "README.md"


@dataclass(frozen=True)
class Adapter:
    """A blend has `parts`, heaviest first, with weights that add up to 1."""

    folder: Path
    manifest: Manifest
    label: str = ""
    parts: tuple[tuple["Adapter", float], ...] = ()

    @property
    def name(self) -> str:
        """What the user calls it. Its prompts hold the name that it was trained under, which is the manifest's."""
        return self.label or self.manifest.name

    @property
    def has_examples(self) -> bool:
        return examples_file(self.folder).exists()


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """An empty folder, which takes the place of `folder` once it is filled. The catalog passes over dotted ones."""
    with writing_to(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as aside:
            new, old = Path(aside, "new"), Path(aside, "old")
            new.mkdir()
            yield new
            try:
                if folder.exists():
                    folder.rename(old)
                new.rename(folder)
            finally:
                if old.exists() and not folder.exists():
                    old.rename(folder)
