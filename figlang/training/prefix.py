"""Training a prefix: keys and values that the decoder attends to before those of its own tokens."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import peft
import torch
from torch.nn.utils import parametrize

from figlang.decoding.model import START
from figlang.engine.prefix import PEFT_TYPE, TENSOR_NAME, Prefix, load_adapter, stored_places
from figlang.engine.t5 import T5Shape
from figlang.training.objectives import Encoded

# A prefix moves in units of this many times a head's usual activation, so that LoRA's learning rates suit it too.
_STRIDE = 60.0


class _Layout(torch.nn.Module):
    """Between PEFT's tensor and the one that is trained, which is laid out as `Prefix.past` and has even sizes."""

    unit: torch.Tensor

    def __init__(self, shape: T5Shape, stored_layers: int, unit: torch.Tensor) -> None:
        super().__init__()
        self.places, self.pieces = stored_places(shape, stored_layers).tolist(), 2 * stored_layers
        self.register_buffer("unit", unit)

    def forward(self, trained: torch.Tensor) -> torch.Tensor:
        stored = trained.new_zeros(self.pieces, *trained.shape[1:])
        stored[self.places] = trained * self.unit
        return stored.permute(2, 0, 1, 3).flatten(1)

    def right_inverse(self, stored: torch.Tensor) -> torch.Tensor:
        pieces = stored.view(len(stored), self.pieces, self.unit.shape[1], -1).permute(1, 2, 0, 3)
        return pieces[self.places].contiguous() / self.unit


class PrefixTuning:
    def __init__(self, base: Any, shape: T5Shape, lessons: Sequence[Encoded], length: int) -> None:
        stored_layers = shape.decoder_layers | 1  # odd, so that each layer has its own prefix: see `stored_places`
        self.config = {
            "peft_type": PEFT_TYPE,
            "task_type": "SEQ_2_SEQ_LM",
            "num_virtual_tokens": length,
            "num_layers": stored_layers,
            "num_attention_heads": shape.heads,
            "token_dim": shape.inner,
            "num_transformer_submodules": 2,
        }
        past = _real_past(base, lessons, length)
        self.model = peft.get_peft_model(base, peft.get_peft_config(dict(self.config)))
        self.layers = [f"decoder.block.{layer}" for layer in range(shape.decoder_layers)]
        self._shape, self._length = shape, length
        self._layout = _Layout(shape, stored_layers, _STRIDE * past.square().mean((2, 3), keepdim=True).sqrt() + 1e-6)
        self._embedding = self.model.prompt_encoder["default"].embedding
        parametrize.register_parametrization(self._embedding, "weight", self._layout)
        self._embedding.weight = self._layout(past / self._layout.unit)

    @contextmanager
    def mixing(self, donors: Sequence[Path], shares: torch.Tensor) -> Iterator[None]:
        pasts = torch.stack([self._read(folder) for folder in donors], dim=1)

        def mixed(_: Any, inputs: tuple[torch.Tensor]) -> tuple[torch.Tensor]:
            return (torch.einsum("ld,ldhtw->lhtw", shares.repeat_interleave(2, dim=0), pasts),)

        with self._layout.register_forward_pre_hook(mixed):
            yield

    def take(self, donors: Sequence[Path]) -> None:
        pairs = [self._read(folder)[2 * layer : 2 * layer + 2] for layer, folder in enumerate(donors)]
        self._embedding.weight = self._layout(torch.cat(pairs))

    def tensors(self, output: Path) -> dict[str, torch.Tensor]:
        return {TENSOR_NAME: self._embedding.weight.detach().cpu()}

    def _read(self, folder: Path) -> torch.Tensor:
        """A donor's last tokens, repeated if it has too few."""
        donor = load_adapter(folder, self._shape)
        assert isinstance(donor, Prefix)
        past = donor.past.take(range(-self._length, 0), axis=2, mode="wrap")
        return torch.from_numpy(past).to(self.model.device) / self._layout.unit


@torch.no_grad()
def _real_past(base: Any, lessons: Sequence[Encoded], length: int) -> torch.Tensor:
    """The keys and values of the base as it reads real answers. A random prefix wrecks the decoder."""
    answers = itertools.chain.from_iterable(lesson["labels"] for lesson in itertools.cycle(lessons))
    prompt, fed = lessons[0]["input_ids"], [START, *itertools.islice(answers, length - 1)]
    tokens = [torch.tensor([ids], device=base.device) for ids in (prompt, fed)]
    cache = base.eval()(tokens[0], decoder_input_ids=tokens[1], use_cache=True).past_key_values
    return torch.cat(
        [part for layer in cache.self_attention_cache.layers for part in (layer.keys, layer.values)]
    ).float()
