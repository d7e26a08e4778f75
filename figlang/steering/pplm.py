"""PPLM (Dathathri et al., 2020): before each token, gradient steps on the decoder's cached keys and values."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np
import torch
from torch import Tensor

from figlang.core.errors import InputError
from figlang.engine.interface import Engine, Floats, Ints
from figlang.engine.t5 import position_bias
from figlang.engine.torch_backend import TorchEngine, TorchState

_ITERATIONS = 3
# As a share of the length of one position's keys, or values, in the layer.
_STEP_SIZE = 0.003
_KL_WEIGHT = 0.01
_FUSION = 0.9
_TINY = 1e-20
# The cache as the model wrote it, and as it has been nudged.
States = tuple[TorchState, TorchState]


class PplmEngine:
    """`chances` has a row for each attribute: each token's chance of showing it. The first `forced` are not steered."""

    def __init__(self, engine: Engine, chances: Floats, strength: float, forced: int) -> None:
        if not isinstance(engine, TorchEngine):
            raise InputError("PPLM needs gradients, so it needs the back end torch, cuda or mps.")
        self._engine, self._strength, self._forced = engine, strength, max(forced, 1)
        self._chances = torch.from_numpy(chances).to(engine.device)
        self.features = engine.features

    def encode(self, prompts: Sequence[Sequence[int]], adapters: Sequence[Path | None]) -> States:
        state = self._engine.encode(prompts, adapters)
        return state, replace(state)

    def reorder(self, state: States, rows: Ints) -> None:
        for each in state:
            self._engine.reorder(each, rows)

    def step(self, state: States, tokens: Ints) -> Floats:
        plain, nudged = state
        unsteered = self._engine.step(plain, tokens)
        if nudged.past.shape[3] < self._forced:
            nudged.past = plain.past
            return unsteered
        reference = torch.from_numpy(unsteered).to(self._engine.device).log_softmax(-1)
        for _ in range(_ITERATIONS):
            nudged.past = self._descend(nudged, tokens, reference)
        # Mixing logits takes the geometric mean of the two distributions.
        return _FUSION * self._engine.step(nudged, tokens) + (1 - _FUSION) * unsteered

    def _descend(self, state: TorchState, tokens: Ints, reference: Tensor) -> Tensor:
        past = state.past.detach().requires_grad_()
        logs = self._logits(state, past, tokens).log_softmax(-1)
        attribute = -(logs.exp()[:, : self._chances.shape[1]] @ self._chances.T + _TINY).log().sum()
        divergence = (logs.exp() * (logs - reference)).sum()
        (gradient,) = torch.autograd.grad(attribute + _KL_WEIGHT * divergence, past)
        size, slope = (item.flatten(2).norm(dim=2)[..., None, None, None] for item in (state.past, gradient))
        step = _STEP_SIZE * self._strength * size / past.shape[3] ** 0.5
        return state.past - step * gradient / (slope + _TINY)

    def _logits(self, state: TorchState, past: Tensor, tokens: Ints) -> Tensor:
        model, rows, position = self._engine.model, state.owners, past.shape[3]
        # The model writes into its cache, which autograd allows only if each layer's is a tensor of its own.
        layers = cast(Tensor, [torch.nn.functional.pad(layer, (0, 0, 0, 1)) for layer in past])
        bias = torch.from_numpy(position_bias(model.decoder_positions, np.array([position]), position + 1)).to(past)
        cross, down, up = (by_prompt[:, rows] for by_prompt in (state.cross, state.down, state.up))
        return model.step(torch.from_numpy(tokens).to(rows), layers, bias, cross, state.cross_bias[rows], down, up)
