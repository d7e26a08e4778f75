"""Finding the installed adapters."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from figlang.adapters.folders import Adapter
from figlang.adapters.manifest import FIGURE_KINDS, MANIFEST_FILE, Base, Manifest
from figlang.adapters.pulled import REPO, pulled_figures
from figlang.core.errors import ModelError, unknown_choice
from figlang.core.paths import BUNDLED, data_folder


def user_adapters() -> Path:
    return data_folder() / "adapters"


class Catalog:
    """The adapters in some folders, for use on one base. Of two with one name, the later folder's is used.

    `figures` also holds those already pulled, by repo id. Asking for a name that it holds never calls `pull`.
    """

    def __init__(
        self,
        base: Base | None = None,
        folders: Iterable[Path] | None = None,
        pull: Callable[[str], Adapter] | None = None,
    ) -> None:
        roots = (BUNDLED, user_adapters()) if folders is None else folders
        paths = [path for root in roots for path in sorted(root.glob(f"[!.]*/{MANIFEST_FILE}"))]
        found = [Adapter(path.parent, Manifest.read(path.parent)) for path in paths]
        self._base = base
        self._pull = pull
        self.adapters = {adapter.name: adapter for adapter in found}
        everything = self.adapters | pulled_figures()
        self.figures = {name: item for name, item in everything.items() if item.manifest.kind in FIGURE_KINDS}

    def figure(self, name: str) -> Adapter:
        """An installed figure, a blend, or a repo id, which is pulled on first use."""
        if name in self.figures:
            return self._checked(self.figures[name])
        if "+" in name or ":" in name:
            from figlang.adapters.blends import blend_of, read_shares

            return blend_of(name, [(self.figure(part), share) for part, share in read_shares(name).items()])
        if self._pull and REPO.fullmatch(name):
            return self.add(self._pull(name))
        # A pulled figure also answers to its own name, if nothing else has it.
        namesakes = [item for item in self.figures.values() if item.manifest.name == name]
        if len(namesakes) != 1 or name in self.adapters:
            raise unknown_choice("figure", name, self.figures)
        return self._checked(replace(namesakes[0], label=name))

    def add(self, pulled: Adapter) -> Adapter:
        self.figures = self.figures | {pulled.name: pulled}  # A new dict, since another thread may be reading the old.
        return pulled

    def default_figures(self) -> list[str]:
        """Those that are routed unasked: not comic, not pulled, and with examples to draw on."""
        own = {name: item for name, item in self.figures.items() if name in self.adapters and item.has_examples}
        return [name for name, item in own.items() if item.manifest.tone == "plain" and self._fits(item)]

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
