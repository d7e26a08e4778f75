"""T5 as plain torch functions of their inputs, with a LoRA for each row. Nothing here waits for the device."""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from figlang.engine import t5
from figlang.engine.checkpoint import Checkpoint

# For each site: down (rows, rank, width) and up (rows, rank, inner).
RowLoras = dict[str, tuple[Tensor, Tensor]]


class TorchT5:
    def __init__(self, folder: Path, device: str, dtype: torch.dtype) -> None:
        self.shape = shape = t5.T5Shape.read(folder)
        checkpoint = Checkpoint(folder)
        self.encoder_positions = shape.position_table(checkpoint, "encoder")
        self.decoder_positions = shape.position_table(checkpoint, "decoder")
        names = [name for name in checkpoint.files if "embed_tokens" not in name and name != "lm_head.weight"]
        self.weights = {name: torch.from_numpy(checkpoint[name]).to(device).to(dtype) for name in names}
        self.head = torch.from_numpy(shape.head(checkpoint)).to(device).to(dtype)

    def encode(self, tokens: Tensor, bias: Tensor, loras: RowLoras) -> Tensor:
        """`bias` is prompts by heads by tokens by tokens, and masks the padding."""
        hidden = self.weights["shared.weight"][tokens]
        for layer in range(self.shape.encoder_layers):
            module = t5.ENCODER_SELF.format(layer)
            normed = self._norm(hidden, t5.norm_before(module))
            query, keys, values = (self._heads(normed, f"{module}.{name}", loras) for name in "qkv")
            hidden = hidden + self._attend(module, query, keys, values, bias)
            hidden = hidden + self._feed(t5.ENCODER_FEED.format(layer), hidden)
        return self._norm(hidden, "encoder.final_layer_norm.weight")

    def cross(self, encoded: Tensor, loras: RowLoras) -> Tensor:
        """Each layer's keys, then its values: twice the layers by prompts by heads by tokens by head width."""
        modules = map(t5.DECODER_CROSS.format, range(self.shape.decoder_layers))
        return torch.stack([self._heads(encoded, f"{module}.{name}", loras) for module in modules for name in "kv"])

    def step(
        self,
        tokens: Tensor,
        past: Tensor,
        past_bias: Tensor,
        cross: Tensor,
        cross_bias: Tensor,
        down: Tensor,
        up: Tensor,
    ) -> Tensor:
        """Logits for one token a row. Its keys and values are written into the last position of `past`."""
        loras = dict(zip(self.shape.step_sites(), zip(down, up, strict=True), strict=True))
        hidden = self.weights["shared.weight"][tokens][:, None]
        for layer in range(self.shape.decoder_layers):
            module, pair = t5.DECODER_SELF.format(layer), slice(2 * layer, 2 * layer + 2)
            normed = self._norm(hidden, t5.norm_before(module))
            query, key, value = (self._heads(normed, f"{module}.{name}", loras) for name in "qkv")
            keys, values = past[pair]
            keys[:, :, -1:], values[:, :, -1:] = key, value
            hidden = hidden + self._attend(module, query, keys, values, past_bias)

            module = t5.DECODER_CROSS.format(layer)
            query = self._heads(self._norm(hidden, t5.norm_before(module)), f"{module}.q", loras)
            keys, values = cross[pair]
            hidden = hidden + self._attend(module, query, keys, values, cross_bias)
            hidden = hidden + self._feed(t5.DECODER_FEED.format(layer), hidden)
        return functional.linear(self._norm(hidden[:, 0], "decoder.final_layer_norm.weight"), self.head).float()

    def _norm(self, hidden: Tensor, name: str) -> Tensor:
        return functional.rms_norm(hidden, (self.shape.width,), self.weights[name], self.shape.epsilon)

    def _linear(self, hidden: Tensor, module: str) -> Tensor:
        return functional.linear(hidden, self.weights[f"{module}.weight"])

    def _heads(self, hidden: Tensor, site: str, loras: RowLoras) -> Tensor:
        projected = self._linear(hidden, site)
        if site in loras:
            down, up = loras[site]
            projected.baddbmm_(hidden @ down.mT, up)
        return projected.unflatten(2, (self.shape.heads, -1)).transpose(1, 2)

    def _attend(self, module: str, query: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        mixed = (query @ keys.mT + bias).softmax(-1) @ values
        return self._linear(mixed.transpose(1, 2).flatten(2), f"{module}.o")

    def _feed(self, module: str, hidden: Tensor) -> Tensor:
        normed = self._norm(hidden, t5.norm_before(module))
        if self.shape.gated:
            gate = functional.gelu(self._linear(normed, f"{module}.wi_0"), approximate="tanh")
            inner = gate * self._linear(normed, f"{module}.wi_1")
        else:
            inner = self._linear(normed, f"{module}.wi").relu()
        return self._linear(inner, f"{module}.wo")
