"""Training a LoRA."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import peft
import torch
from peft.tuners.lora import LoraLayer

from figlang.engine.interface import Floats
from figlang.engine.lora import load_lora
from figlang.engine.t5 import T5Shape
from figlang.training.objectives import Objective


class LoraTuning:
    def __init__(self, base: Any, shape: T5Shape, objective: Objective, rank: int) -> None:
        targets, extras = objective.prepare(base)
        self.config = {
            "peft_type": "LORA",
            "task_type": "SEQ_2_SEQ_LM",
            "r": rank,
            "lora_alpha": 2 * rank,
            "target_modules": targets,
        }
        self.model = peft.get_peft_model(base, peft.get_peft_config(self.config | {"modules_to_save": extras or None}))
        self._shape, self._objective = shape, objective
        modules = {name: module for name, module in base.named_modules() if isinstance(module, LoraLayer)}
        blocks = {site: site.partition(".layer.")[0] for site in modules}
        self.layers = list(dict.fromkeys(blocks.values()))
        # Each adapted module, with its place among the engine's sites and among `layers`.
        self._sites = [(modules[site], shape.sites().index(site), self.layers.index(blocks[site])) for site in modules]

    @contextmanager
    def mixing(self, donors: Sequence[Path], shares: torch.Tensor) -> Iterator[None]:
        loras = [load_lora(folder, self._shape) for folder in donors]
        down = torch.from_numpy(np.hstack([lora.down for lora in loras])).to(self.model.device)
        up = torch.from_numpy(np.hstack([lora.up for lora in loras])).to(self.model.device)
        owners = [number for number, lora in enumerate(loras) for _ in range(lora.rank)]

        def add(site: int, layer: int, _: Any, inputs: tuple[torch.Tensor], output: torch.Tensor) -> torch.Tensor:
            return output + ((inputs[0].float() @ down[site].T * shares[layer, owners]) @ up[site]).to(output.dtype)

        with ExitStack() as hooks:
            for module, site, layer in self._sites:
                hooks.enter_context(module.register_forward_hook(partial(add, site, layer)))
            yield

    def take(self, donors: Sequence[Path]) -> None:
        for module, site, layer in self._sites:
            lora = load_lora(donors[layer], self._shape)
            _fill(module, lora.down[site], lora.up[site])

    def tensors(self, output: Path) -> dict[str, torch.Tensor]:
        weights = {name: value.cpu() for name, value in peft.get_peft_model_state_dict(self.model).items()}
        extras = {name: value.float() for name, value in weights.items() if "lora_" not in name}
        self._objective.save_extras(extras, output)
        return {name: value for name, value in weights.items() if name not in extras}


@torch.no_grad()
def _fill(module: Any, down: Floats, up: Floats) -> None:
    """A donor of higher rank is cut to its strongest directions. Rank that it leaves empty stays as it was."""
    a, b = module.lora_A["default"].weight, module.lora_B["default"].weight
    used = up.any(axis=1)
    down, up = down[used], up[used]
    if len(down) > len(a):
        basis, triangle = np.linalg.qr(down.T)
        left, sizes, right = np.linalg.svd(triangle @ up, full_matrices=False)
        down, up = (basis @ left).T[: len(a)], (sizes[:, None] * right)[: len(a)]
    a[: len(down)] = torch.from_numpy(down)
    b[:, : len(up)] = torch.from_numpy(up.T) / module.scaling["default"]
