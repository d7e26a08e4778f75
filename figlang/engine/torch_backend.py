"""The torch back end: the fp32 reference on a CPU, and the GPUs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor

from figlang.engine.batching import filled_slots, map_by_length, padding_bias
from figlang.engine.interface import Floats, Ints
from figlang.engine.lora import Lora
from figlang.engine.prefix import first_past, load_adapters
from figlang.engine.t5 import position_bias
from figlang.engine.torch_model import RowLoras, TorchT5

FEATURE_BATCH_TOKENS = 4096


@dataclass
class TorchState:
    """`owners` gives each row's prompt. Only `past` is kept by row; the rest is kept by prompt."""

    owners: Tensor
    past: Tensor  # twice the layers, rows, heads, steps, head width
    cross: Tensor  # twice the layers, prompts, heads, tokens, head width
    cross_bias: Tensor  # prompts, 1, 1, tokens
    prefix_padding: Tensor | None  # prompts, 1, 1, the longest prefix
    down: Tensor  # step sites, prompts, rank, width
    up: Tensor  # step sites, prompts, rank, inner


class TorchEngine:
    def __init__(self, folder: Path, device: str = "cpu", dtype: torch.dtype = torch.float32) -> None:
        self.device, self.dtype = device, dtype
        self.model = TorchT5(folder, device, dtype)
        self.shape = self.model.shape
        self._on_device: WeakKeyDictionary[Lora, tuple[Tensor, Tensor]] = WeakKeyDictionary()

    def encode(self, prompts: Sequence[Sequence[int]], adapters: Sequence[Path | None]) -> TorchState:
        self.shape.check_prompts(prompts, adapters)
        found, prefixes = load_adapters(adapters, self.shape)
        down, up = self._stack(adapters, found)
        loras = self._by_site(down, up)
        encoded, padding = self._run_encoder(prompts, loras)
        cross = self.model.cross(encoded, loras)
        steps = slice(-len(self.shape.step_sites()), None)
        owners = torch.arange(len(prompts), device=self.device)
        past, hiding = first_past(prefixes, self.shape)
        prefix_padding = None if hiding is None else self._floats(hiding)
        return TorchState(owners, self._floats(past), cross, padding, prefix_padding, down[steps], up[steps])

    def step(self, state: TorchState, tokens: Ints) -> Floats:
        tokens = self.shape.check_tokens(tokens, len(state.owners))
        if not len(tokens):
            return np.empty((0, self.shape.vocabulary), np.float32)
        state.past = torch.nn.functional.pad(state.past, (0, 0, 0, 1))
        length = state.past.shape[3]
        bias = self._floats(position_bias(self.model.decoder_positions, np.array([length - 1]), length))
        rows, fed = state.owners, torch.tensor(tokens.tolist(), device=self.device)
        if (padding := state.prefix_padding) is not None:
            bias = bias + torch.nn.functional.pad(padding[rows], (0, length - padding.shape[3]))
        cross, down, up = (by_prompt.index_select(1, rows) for by_prompt in (state.cross, state.down, state.up))
        return self.model.step(fed, state.past, bias, cross, state.cross_bias[rows], down, up).cpu().numpy()

    def reorder(self, state: TorchState, rows: Ints) -> None:
        # Indexed on the host first: a bad index on a GPU would end the whole process.
        kept = torch.from_numpy(np.arange(len(state.owners))[np.asarray(rows, np.int64)]).to(self.device)
        state.owners, state.past = state.owners[kept], state.past.index_select(1, kept)

    def features(self, prompts: Sequence[Sequence[int]], adapter: Path | None = None) -> list[Floats]:
        found = load_adapters([adapter], self.shape)[0]

        def run(batch: list[Sequence[int]]) -> list[Floats]:
            self.shape.check_prompts(batch, [None] * len(batch))
            loras = self._by_site(*self._stack([adapter] * len(batch), found)) if found else {}
            encoded = self._run_encoder(batch, loras)[0].float().cpu().numpy()
            return [vectors[: len(prompt)] for vectors, prompt in zip(encoded, batch, strict=True)]

        return map_by_length(run, prompts, FEATURE_BATCH_TOKENS)

    def _by_site(self, down: Tensor, up: Tensor) -> RowLoras:
        return dict(zip(self.shape.sites(), zip(down, up, strict=True), strict=True))

    def _run_encoder(self, prompts: Sequence[Sequence[int]], loras: RowLoras) -> tuple[Tensor, Tensor]:
        lengths = [len(prompt) for prompt in prompts]
        filled = filled_slots(lengths)
        tokens = np.zeros(filled.shape, np.int64)
        tokens[filled] = np.concatenate(prompts)
        length = filled.shape[1]
        padding = self._floats(padding_bias(lengths))
        bias = self._floats(position_bias(self.model.encoder_positions, np.arange(length), length)) + padding
        return self.model.encode(torch.from_numpy(tokens).to(self.device), bias, loras), padding

    def _stack(self, adapters: Sequence[Path | None], loras: dict[Path, Lora]) -> tuple[Tensor, Tensor]:
        """Down and up for each site and prompt, padded with zeros to the highest rank."""
        size = len(self.shape.sites()), len(loras) + 1, max((lora.rank for lora in loras.values()), default=1)
        down = torch.zeros(*size, self.shape.width, device=self.device, dtype=self.dtype)
        up = torch.zeros(*size, self.shape.inner, device=self.device, dtype=self.dtype)
        for slot, lora in enumerate(loras.values()):
            if lora not in self._on_device:
                self._on_device[lora] = self._floats(lora.down), self._floats(lora.up)
            down[:, slot, : lora.rank], up[:, slot, : lora.rank] = self._on_device[lora]
        order: dict[Path | None, int] = {folder: slot for slot, folder in enumerate(loras)}
        slots = torch.tensor([order.get(folder, len(loras)) for folder in adapters], device=self.device)
        return down.index_select(1, slots), up.index_select(1, slots)

    def _floats(self, array: Floats) -> Tensor:
        return torch.from_numpy(array).to(self.device).to(self.dtype)
