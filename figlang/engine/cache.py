"""Converted models, each made once and then either whole or absent."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from figlang.core.errors import ModelError
from figlang.core.paths import cache_folder
from figlang.engine.checkpoint import fingerprint
from figlang.engine.models import ModelId, fetch

FORMAT_VERSION = 1


def converted(model: ModelId, kind: str, convert: Callable[[Path, Path], None]) -> Path:
    """The folder that `convert(source, target)` fills. Once it exists, a Hub model's own files are not needed."""
    folder = cache_folder() / "models" / f"{_key(model)}-{kind}-v{FORMAT_VERSION}"
    if folder.is_dir():
        return folder

    from filelock import FileLock

    source, partial = fetch(model), Path(f"{folder}.partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                print(f"Preparing {model.name} for this machine, once.", file=sys.stderr)
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                convert(source, partial)
                _flush(partial)
                partial.rename(folder)
    except OSError as error:
        raise ModelError(
            f"Cannot write the converted model to {folder.parent}: {error}. Set FIGLANG_HOME to use another place."
        ) from error
    return folder


def damaged(folder: Path, error: Exception) -> ModelError:
    cause = str(error).partition("\n")[0]
    return ModelError(f"The converted model is damaged ({cause}). Delete {folder} and it will be made again.")


def _key(model: ModelId) -> str:
    path = Path(model.name)
    if model.is_local:
        path = path.resolve()
        identity = repr((path, fingerprint(sorted([*path.glob("*.json"), *path.glob("*.safetensors")]))))
    else:
        identity = f"{model.name}@{model.revision}"
    return f"{path.name}-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"


def _flush(folder: Path) -> None:
    """Without this, a power cut could keep the rename and lose the contents."""
    for path in folder.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
