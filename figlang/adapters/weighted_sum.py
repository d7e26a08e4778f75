"""One LoRA whose update is exactly the weighted sum of others' updates.

Adding the factors themselves would bring in cross terms, so they are set side by side, and the ranks add up.
"""

import json
from collections.abc import Sequence
from pathlib import Path

import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from figlang.adapters.folders import PEFT_CONFIG, PEFT_WEIGHTS
from figlang.core.errors import ModelError

_DOWN, _UP = ".lora_A.weight", ".lora_B.weight"


def write_weighted_sum(parts: Sequence[tuple[Path, float]], target: Path) -> None:
    """Each part is a PEFT folder and its weight."""
    read = [_scaled_factors(folder, weight) for folder, weight in parts]
    rank = sum(config["r"] for config, _ in read)
    sites = sorted({site for _, factors in read for site in factors})
    tensors = {}
    for site in sites:
        downs, ups = zip(*(factors[site] for _, factors in read if site in factors), strict=True)
        down, up = np.concatenate(downs), np.concatenate(ups, axis=1)
        # A part that leaves this site alone is made up with zeros, since a PEFT folder has one rank.
        tensors[site + _DOWN] = np.pad(down, ((0, rank - len(down)), (0, 0)))
        tensors[site + _UP] = np.pad(up, ((0, 0), (0, rank - len(down))))
    save_file(tensors, target / PEFT_WEIGHTS, {"format": "pt"})
    config = {key: read[0][0].get(key) for key in ("peft_type", "task_type", "base_model_name_or_path", "revision")}
    modules = [site.removeprefix("base_model.model.") for site in sites]
    config |= {"r": rank, "lora_alpha": rank, "target_modules": modules, "inference_mode": True}
    (target / PEFT_CONFIG).write_text(json.dumps(config, indent=2) + "\n", encoding="utf-8")


def _scaled_factors(folder: Path, weight: float) -> tuple[dict, dict[str, tuple[np.ndarray, np.ndarray]]]:
    """The folder's settings, and each site's two factors, with the weight and the LoRA's scale in the second."""
    try:
        config = json.loads((folder / PEFT_CONFIG).read_bytes())
        scale = weight * config["lora_alpha"] / config["r"] ** (0.5 if config.get("use_rslora") else 1)
        tensors = {name: value.astype(np.float32) for name, value in load_file(folder / PEFT_WEIGHTS).items()}
        sites = [name.removesuffix(_DOWN) for name in tensors if name.endswith(_DOWN)]
        factors = {site: (tensors[site + _DOWN], scale * tensors[site + _UP]) for site in sites}
    except (ValueError, KeyError, TypeError, ZeroDivisionError, SafetensorError) as error:
        raise ModelError(f"{folder} cannot be blended: it is damaged, or is not a LoRA ({error!r}).") from error
    if len(tensors) != 2 * len(sites) or config.get("rank_pattern") or config.get("alpha_pattern"):
        raise ModelError(f"{folder} cannot be blended: only plain LoRA and rsLoRA, with one rank and scale, can.")
    return config, factors
