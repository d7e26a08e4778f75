"""Starting a LoRA from installed ones, which are only read: for each layer, the one that fits the new data best."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from peft.tuners.lora import LoraLayer

from figlang.engine.interface import Floats
from figlang.engine.lora import Lora, load_lora
from figlang.engine.t5 import T5Shape
from figlang.training.objectives import Encoded

Loss = Callable[[list[Encoded]], torch.Tensor]

# The trial lessons are shared out among the donors, so that a larger zoo costs little more.
_TRIAL_LESSONS, _LEAST_TRIAL, _MOST_TRIAL = 60, 4, 16
_FINALISTS = 3
_STEPS, _BATCH, _RATE = 4, 8, 0.5
# The logit by which the best whole donor leads at first: another takes a layer only if most steps favour it.
_LEAD = 1.5


@dataclass(frozen=True)
class Start:
    """The donor of each layer, and the loss on the trial lessons of each whole donor and of the choice."""

    layers: dict[str, str] = field(default_factory=dict)
    donor_losses: dict[str, float] = field(default_factory=dict)
    loss: float | None = None


def reuse(model: Any, shape: T5Shape, donors: Mapping[str, Path], lessons: Sequence[Encoded], loss: Loss) -> Start:
    """Fill the untrained LoRA of a PEFT model from the donors."""
    if not donors:
        return Start()
    sites = {name: module for name, module in model.get_base_model().named_modules() if isinstance(module, LoraLayer)}
    loras = {name: load_lora(folder, shape) for name, folder in donors.items()}
    if len(loras) == 1:
        start = Start(dict.fromkeys(map(_layer, sites), *loras))
    else:
        mixture = _Mixture(sites, list(loras.values()), shape, model.device)
        model.eval()
        with mixture.applied():
            start = _choose(mixture, list(loras), lessons, loss)
    for site, module in sites.items():
        lora, index = loras[start.layers[_layer(site)]], shape.sites().index(site)
        _fill(module, lora.down[index], lora.up[index])
    return start


def _layer(site: str) -> str:
    return site.partition(".layer.")[0]


class _Mixture:
    """Adds every donor to the model's output at each site, weighted by `shares` (layers by donors)."""

    def __init__(self, sites: Mapping[str, Any], loras: list[Lora], shape: T5Shape, device: torch.device) -> None:
        self.sites, self.order, self.device = sites, shape.sites(), device
        self.layers = list(dict.fromkeys(map(_layer, sites)))
        self.down = torch.from_numpy(np.hstack([lora.down for lora in loras])).to(device)
        self.up = torch.from_numpy(np.hstack([lora.up for lora in loras])).to(device)
        self.owners = [number for number, lora in enumerate(loras) for _ in range(lora.rank)]
        self.shares = torch.zeros(len(self.layers), len(loras), device=device)

    @contextmanager
    def applied(self) -> Iterator[None]:
        hooks = [module.register_forward_hook(partial(self._add, site)) for site, module in self.sites.items()]
        yield
        for hook in hooks:
            hook.remove()

    def _add(self, site: str, _: Any, inputs: tuple[torch.Tensor], output: torch.Tensor) -> torch.Tensor:
        index, shares = self.order.index(site), self.shares[self.layers.index(_layer(site)), self.owners]
        return output + ((inputs[0].float() @ self.down[index].T * shares) @ self.up[index]).to(output.dtype)


def _choose(mixture: _Mixture, names: list[str], lessons: Sequence[Encoded], loss: Loss) -> Start:
    """Try each donor whole, then let the best few compete for each layer. The patchwork must beat the best of them."""
    chance, each = random.Random(0), torch.eye(len(names), device=mixture.device)

    def sample(size: int) -> list[Encoded]:
        return chance.sample(lessons, min(size, len(lessons)))

    trial = sample(min(max(_TRIAL_LESSONS // len(names), _LEAST_TRIAL), _MOST_TRIAL))

    @torch.no_grad()
    def tried(donors: list[int]) -> float:
        mixture.shares = each[donors]
        return round(loss(trial).item(), 4)

    whole = [tried([donor] * len(mixture.layers)) for donor in range(len(names))]
    finalists = sorted(range(len(names)), key=whole.__getitem__)[:_FINALISTS]
    logits = torch.zeros(len(mixture.layers), len(finalists), device=mixture.device)
    logits[:, 0] = _LEAD
    optimizer = torch.optim.Adam([logits.requires_grad_()], _RATE)
    for _ in range(_STEPS):
        mixture.shares = logits.softmax(1) @ each[finalists]
        (logits.grad,) = torch.autograd.grad(loss(sample(_BATCH)), logits)
        optimizer.step()
    patchwork = [finalists[place] for place in logits.argmax(1).tolist()]
    least, chosen = min(
        (tried(patchwork), patchwork), (whole[finalists[0]], finalists[:1] * len(patchwork)), key=lambda pair: pair[0]
    )
    layers = {layer: names[donor] for layer, donor in zip(mixture.layers, chosen, strict=True)}
    return Start(layers, dict(zip(names, whole, strict=True)), least)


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
