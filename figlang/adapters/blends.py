"""Blends, such as `metaphor:0.7+simile:0.3`: reading the name, and making the folder."""

import hashlib
import math
from collections.abc import Sequence

from filelock import FileLock

from figlang.adapters.folders import PEFT_CONFIG, PEFT_WEIGHTS, Adapter, replacing
from figlang.adapters.manifest import Manifest
from figlang.adapters.weighted_sum import write_weighted_sum
from figlang.core.errors import InputError
from figlang.core.files import writing_to
from figlang.core.paths import cache_folder

MOST_PARTS = 4
_FORMAT_VERSION = 1


def read_shares(blend: str) -> dict[str, float]:
    """Each figure's share of the whole, heaviest first."""
    terms = [[piece.strip() for piece in term.partition(":")] for term in blend.split("+")]
    names = {name for name, _, _ in terms}
    if "" in names or len(names) != len(terms) or not 2 <= len(terms) <= MOST_PARTS:
        raise InputError(
            f"The blend {blend!r} must name from 2 to {MOST_PARTS} different figures, as in metaphor:0.7+simile:0.3."
        )
    if len({colon for _, colon, _ in terms}) > 1:
        raise InputError(f"In the blend {blend!r}, give a weight to every figure, or to none for equal shares.")
    weights = {name: _weight(given, name) if colon else 1.0 for name, colon, given in terms}
    total = math.fsum(weights.values())
    return {name: weights[name] / total for name in sorted(weights, key=lambda name: -weights[name])}


def _weight(given: str, name: str) -> float:
    try:
        weight = float(given)
    except ValueError:
        weight = math.nan
    if not 1e-6 <= weight <= 1e6:
        raise InputError(f"The weight of {name} must be a number above 0, such as 0.7, not {given!r}.")
    return weight


def blend_of(name: str, parts: Sequence[tuple[Adapter, float]]) -> Adapter:
    """The blend, as a PEFT folder in the cache. It is made again if a part's weights change."""
    adapters = [adapter for adapter, _ in parts]
    _check(adapters)
    digest = hashlib.sha256(repr([weight for _, weight in parts]).encode())
    for path in (adapter.folder / file for adapter in adapters for file in (PEFT_CONFIG, PEFT_WEIGHTS)):
        if not path.exists():
            raise InputError(f"{path.parent} cannot be blended: it lacks {path.name}.")
        digest.update(repr((path.resolve(), path.stat().st_size, path.stat().st_mtime_ns)).encode())
    folder = cache_folder() / "blends" / f"{digest.hexdigest()[:16]}-v{_FORMAT_VERSION}"
    if not folder.is_dir():
        with writing_to(folder), FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                with replacing(folder) as new:
                    write_weighted_sum([(adapter.folder, weight) for adapter, weight in parts], new)
    return Adapter(folder, _manifest([adapter.manifest for adapter in adapters]), name, tuple(parts))


def _check(adapters: Sequence[Adapter]) -> None:
    if len({adapter.manifest.kind for adapter in adapters}) > 1:
        kinds = ", ".join(f"{adapter.name} is {adapter.manifest.kind}" for adapter in adapters)
        raise InputError(f"Only figures of one kind of edit can be blended, but {kinds}. `figlang list` gives each.")
    for adapter in adapters:
        manifest = adapter.manifest
        if manifest.method != "lora":
            raise InputError(f"{adapter.name} is a {manifest.method} adapter, and only LoRA adapters can be blended.")
        if manifest.wordplay or manifest.prompt:
            raise InputError(f"{adapter.name} cannot be blended, because it has a prompt of its own form.")


def _manifest(parts: Sequence[Manifest]) -> Manifest:
    """The heaviest part's, loosened so that it allows whatever any part may write."""
    markers = [part.marker or "" for part in parts]
    forbidden = set.intersection(*(set((part.forbidden or "").split()) for part in parts))
    changes: dict[str, object] = {
        "description": f"A blend of {' and '.join(part.name for part in parts)}.",
        "tone": "comic" if any(part.tone == "comic" for part in parts) else "plain",
        "marker": " ".join(markers) if all(markers) else None,
        "forbidden": " ".join(sorted(forbidden)) or None,
    }
    return parts[0].model_copy(update=changes)
