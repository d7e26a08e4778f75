"""Finding the installed adapters."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from figlang.adapters.manifest import FIGURE_KINDS, MANIFEST_FILE, Base, Manifest
from figlang.core.errors import ModelError, unknown_choice
from figlang.core.paths import BUNDLED, data_folder


@dataclass(frozen=True)
class Adapter:
    folder: Path
    manifest: Manifest

    @property
    def name(self) -> str:
        return self.manifest.name


def user_adapters() -> Path:
    return data_folder() / "adapters"


class Catalog:
    """The adapters in some folders, for use on one base. Of two with one name, the later folder's is used."""

    def __init__(self, base: Base | None = None, folders: Iterable[Path] | None = None) -> None:
        roots = (BUNDLED, user_adapters()) if folders is None else folders
        paths = [path for root in roots for path in sorted(root.glob(f"[!.]*/{MANIFEST_FILE}"))]
        found = [Adapter(path.parent, Manifest.read(path.parent)) for path in paths]
        self._base = base
        self.adapters = {adapter.name: adapter for adapter in found}
        self.figures = {name: item for name, item in self.adapters.items() if item.manifest.kind in FIGURE_KINDS}

    def figure(self, name: str) -> Adapter:
        if name not in self.figures:
            raise unknown_choice("figure", name, self.figures)
        return self._checked(self.figures[name])

    def default_figures(self) -> list[str]:
        return [name for name, item in self.figures.items() if item.manifest.tone == "plain" and self._fits(item)]

    def of_kind(self, kind: str) -> Adapter:
        matches = [adapter for adapter in self.adapters.values() if adapter.manifest.kind == kind]
        if not matches:
            raise ModelError(f"No {kind} adapter is installed. Reinstall figlang, or train one with `figlang train`.")
        return self._checked(sorted(matches, key=self._fits)[-1])

    def _fits(self, adapter: Adapter) -> bool:
        return self._base is None or adapter.manifest.base == self._base

    def _checked(self, adapter: Adapter) -> Adapter:
        if not self._fits(adapter):
            raise ModelError(
                f"The adapter in {adapter.folder} was trained on {adapter.manifest.base}, not on {self._base}. "
                "Train it again on this base, or load the base that it was trained on."
            )
        return adapter
