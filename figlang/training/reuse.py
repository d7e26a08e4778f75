"""Starting from installed adapters, which are only read: for each layer, the one that fits the new data best."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import torch

from figlang.training.objectives import Encoded, Loss
from figlang.training.tuning import Tuning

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


def reuse(tuning: Tuning, donors: Mapping[str, Path], lessons: Sequence[Encoded], loss: Loss) -> Start:
    """Fill an untrained adapter from the donors."""
    if not donors:
        return Start()
    start = _choose(tuning, donors, lessons, loss) if len(donors) > 1 else Start(dict.fromkeys(tuning.layers, *donors))
    tuning.take([donors[name] for name in start.layers.values()])
    return start


def _choose(tuning: Tuning, donors: Mapping[str, Path], lessons: Sequence[Encoded], loss: Loss) -> Start:
    """Try each donor whole, then let the best few compete for each layer. The patchwork must beat the best of them."""
    names, count, chance = list(donors), len(tuning.layers), random.Random(0)
    each = torch.eye(len(names), device=tuning.model.device)

    def sample(size: int) -> list[Encoded]:
        return chance.sample(lessons, min(size, len(lessons)))

    def mixed_loss(shares: torch.Tensor, batch: list[Encoded]) -> torch.Tensor:
        with tuning.mixing(list(donors.values()), shares):
            return loss(batch)

    @torch.no_grad()
    def tried(choice: list[int]) -> float:
        return round(mixed_loss(each[choice], trial).item(), 4)

    tuning.model.eval()
    trial = sample(min(max(_TRIAL_LESSONS // len(names), _LEAST_TRIAL), _MOST_TRIAL))
    whole = [tried([donor] * count) for donor in range(len(names))]
    finalists = sorted(range(len(names)), key=whole.__getitem__)[:_FINALISTS]
    logits = torch.zeros(count, len(finalists), device=each.device)
    logits[:, 0] = _LEAD
    optimizer = torch.optim.Adam([logits.requires_grad_()], _RATE)
    for _ in range(_STEPS):
        (logits.grad,) = torch.autograd.grad(mixed_loss(logits.softmax(1) @ each[finalists], sample(_BATCH)), logits)
        optimizer.step()
    chosen = [finalists[place] for place in logits.argmax(1).tolist()]
    if (least := tried(chosen)) > min(whole):
        least, chosen = min(whole), finalists[:1] * count
    layers = {layer: names[donor] for layer, donor in zip(tuning.layers, chosen, strict=True)}
    return Start(layers, dict(zip(names, whole, strict=True)), least)
