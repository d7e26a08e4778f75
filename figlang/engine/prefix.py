"""PEFT prefix folders. On a T5, a prefix is a past for the decoder's self-attention, and reaches nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from figlang.adapters.folders import PEFT_CONFIG, PEFT_WEIGHTS
from figlang.core.errors import ModelError
from figlang.engine.batching import padding_bias
from figlang.engine.checkpoint import Checkpoint, read_json
from figlang.engine.interface import Floats, Ints
from figlang.engine.lora import Lora, adapter_version, load_lora
from figlang.engine.t5 import T5Shape

PEFT_TYPE, TENSOR_NAME = "PREFIX_TUNING", "prompt_embeddings"


@dataclass(frozen=True, eq=False)
class Prefix:
    past: Floats  # each layer's keys and then its values, heads, tokens, head width

    @property
    def length(self) -> int:
        return self.past.shape[2]


def stored_places(shape: T5Shape, stored_layers: int) -> Ints:
    """Where in a stored token PEFT finds each layer's keys and values.

    It lays the token out twice, deals four pieces to each layer, and drops the two meant for cross-attention. So
    with an even `num_layers` the halves of the decoder share one prefix, and with an odd one each layer has its own.
    """
    dealt = [4 * layer + piece for layer in range(shape.decoder_layers) for piece in (0, 1)]
    return np.array(dealt) % (2 * stored_layers)


def load_adapter(folder: Path, shape: T5Shape) -> Lora | Prefix:
    """The same object comes back until the folder's files change."""
    return _read(Path(folder).absolute(), shape, adapter_version(folder))


def load_adapters(folders: Sequence[Path | None], shape: T5Shape) -> tuple[dict[Path, Lora], list[Prefix | None]]:
    """A batch's LoRAs, in a fixed order, and each prompt's prefix."""
    found = {folder: load_adapter(folder, shape) for folder in sorted(filter(None, set(folders)), key=str)}
    prefixes: dict[Path | None, Prefix] = {folder: item for folder, item in found.items() if isinstance(item, Prefix)}
    return {folder: item for folder, item in found.items() if isinstance(item, Lora)}, list(map(prefixes.get, folders))


def first_past(prefixes: Sequence[Prefix | None], shape: T5Shape) -> tuple[Floats, Floats | None]:
    """The past that a batch starts from and, if its prefixes differ in length, a bias that hides their padding.

    Padding goes on the left, which keeps every distance, and so every position bias, as it is for a row alone.
    """
    lengths = [prefix.length if prefix else 0 for prefix in prefixes]
    past = np.zeros((2 * shape.decoder_layers, len(lengths), shape.heads, max(lengths), shape.head_width), np.float32)
    for row, prefix in enumerate(prefixes):
        if prefix:
            past[:, row, :, -prefix.length :] = prefix.past
    return past, padding_bias(lengths)[..., ::-1].copy() if len(set(lengths)) > 1 else None


@lru_cache(maxsize=16)
def _read(folder: Path, shape: T5Shape, version: object) -> Lora | Prefix:
    config = read_json(folder / PEFT_CONFIG)
    if config.get("peft_type") != PEFT_TYPE:
        return load_lora(folder, shape)
    weights = Checkpoint(folder, PEFT_WEIGHTS)
    if list(weights.files) != [TENSOR_NAME] or config.get("num_transformer_submodules") not in (None, 2):
        raise ModelError(f"The prefix {folder} must hold {TENSOR_NAME} alone, for 2 num_transformer_submodules.")
    stored, layers = weights[TENSOR_NAME], config.get("num_layers")
    if not (
        isinstance(layers, int)
        and layers >= shape.decoder_layers
        and (config.get("num_attention_heads"), config.get("token_dim")) == (shape.heads, shape.inner)
        and stored.shape == (config.get("num_virtual_tokens"), 2 * layers * shape.inner)
        and stored.size
    ):
        raise ModelError(
            f"The prefix {folder} does not fit this base, which needs {shape.heads} num_attention_heads, a token_dim "
            f"of {shape.inner} and {shape.decoder_layers} num_layers or more. Use the base that it was trained on."
        )
    if not np.isfinite(stored).all():
        raise ModelError(f"The adapter {folder} holds weights that are not finite. Train it again.")
    pieces = stored.reshape(len(stored), -1, shape.heads, shape.head_width)
    return Prefix(pieces[:, stored_places(shape, layers)].transpose(1, 2, 0, 3))
