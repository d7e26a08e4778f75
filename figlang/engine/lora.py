"""PEFT LoRA folders, read into arrays that every back end applies unmerged."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from figlang.adapters.folders import PEFT_CONFIG, PEFT_WEIGHTS
from figlang.core.errors import ModelError
from figlang.engine.checkpoint import Checkpoint, fingerprint, read_json
from figlang.engine.interface import Floats
from figlang.engine.t5 import T5Shape

TENSOR_NAME = re.compile(r"base_model\.model\.(.+)\.lora_[AB]\.weight")
UNSUPPORTED_OPTIONS = ("use_dora", "rank_pattern", "alpha_pattern", "alora_invocation_tokens", "layer_replication")
BASE_CHANGING_STARTS = ("pissa", "olora", "corda", "loftq", "lora_ga")


@dataclass(frozen=True, eq=False)
class Lora:
    """Site `i` of `T5Shape.sites` adds `x @ down[i].T @ up[i]`. The scale is folded into `up`."""

    down: Floats  # sites, rank, width
    up: Floats  # sites, rank, inner

    @property
    def rank(self) -> int:
        return self.down.shape[1]


def adapter_version(folder: Path) -> object:
    """Changes when the folder's files do."""
    try:
        return fingerprint([Path(folder, PEFT_CONFIG), Path(folder, PEFT_WEIGHTS)])
    except OSError as error:
        raise ModelError(f"{folder} is not an adapter: it needs {PEFT_CONFIG} and {PEFT_WEIGHTS}.") from error


def load_lora(folder: Path, shape: T5Shape) -> Lora:
    """The same object comes back until the folder's files change."""
    return _read(Path(folder).absolute(), shape, adapter_version(folder))


@lru_cache(maxsize=16)
def _read(folder: Path, shape: T5Shape, version: object) -> Lora:
    rank, scale = _rank_and_scale(folder)
    weights = Checkpoint(folder, PEFT_WEIGHTS)
    index = {site: number for number, site in enumerate(shape.sites())}
    sites = set()
    for name in weights.files:
        match = TENSOR_NAME.fullmatch(name)
        if not match or match[1] not in index:
            raise ModelError(
                f"The adapter {folder} holds {name}, which is not a LoRA on a `q` or `v` of this base. "
                "Train it on this base with target_modules=['q', 'v']."
            )
        sites.add(match[1])
    down = np.zeros((len(index), rank, shape.width), np.float32)
    up = np.zeros((len(index), rank, shape.inner), np.float32)
    for site in sorted(sites):
        a, b = (weights[f"base_model.model.{site}.lora_{half}.weight"] for half in "AB")
        if (a.shape, b.shape) != ((rank, shape.width), (shape.inner, rank)):
            raise ModelError(
                f"The adapter {folder} does not fit this base: {site} has shapes {a.shape} and {b.shape}, "
                f"not {(rank, shape.width)} and {(shape.inner, rank)}. Use the base that it was trained on."
            )
        down[index[site]], up[index[site]] = a, b.T * scale
    if not (np.isfinite(down).all() and np.isfinite(up).all()):
        raise ModelError(f"The adapter {folder} holds weights that are not finite. Train it again.")
    return Lora(down, up)


def _rank_and_scale(folder: Path) -> tuple[int, float]:
    config = read_json(folder / PEFT_CONFIG)
    rank, alpha = config.get("r"), config.get("lora_alpha")
    if config.get("peft_type") != "LORA" or not isinstance(rank, int) or rank < 1 or not isinstance(alpha, int | float):
        raise ModelError(f"{folder / PEFT_CONFIG} must be a PREFIX_TUNING, or a LORA with `r` and `lora_alpha`.")
    if used := [option for option in UNSUPPORTED_OPTIONS if config.get(option)]:
        raise ModelError(f"The adapter {folder} uses {', '.join(used)}; only plain LoRA and rsLoRA are supported.")
    if str(start := config.get("init_lora_weights")).lower().startswith(BASE_CHANGING_STARTS):
        raise ModelError(f"The adapter {folder} began with {start}, which changes the base. Save it as a plain LoRA.")
    return rank, alpha / (rank**0.5 if config.get("use_rslora") else rank)
