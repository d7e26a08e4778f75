"""What the back ends must agree on about a T5: its sizes, its tensors' names and its position bias."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from figlang.core.errors import InputError, ModelError
from figlang.engine.checkpoint import Checkpoint, read_json
from figlang.engine.interface import Floats, Ints

ENCODER_SELF = "encoder.block.{}.layer.0.SelfAttention"
ENCODER_FEED = "encoder.block.{}.layer.1.DenseReluDense"
DECODER_SELF = "decoder.block.{}.layer.0.SelfAttention"
DECODER_CROSS = "decoder.block.{}.layer.1.EncDecAttention"
DECODER_FEED = "decoder.block.{}.layer.2.DenseReluDense"


def norm_before(module: str) -> str:
    return module.rpartition(".")[0] + ".layer_norm.weight"


@dataclass(frozen=True)
class T5Shape:
    width: int
    heads: int
    head_width: int
    encoder_layers: int
    decoder_layers: int
    vocabulary: int
    gated: bool
    epsilon: float
    max_distance: int
    scaled_head: bool

    @classmethod
    def read(cls, folder: Path) -> "T5Shape":
        config = read_json(folder / "config.json")
        activation = config.get("feed_forward_proj", "relu")
        if config.get("model_type") not in ("t5", "mt5") or activation not in ("relu", "gated-gelu"):
            raise ModelError(f"The base in {folder} must be a T5, Flan-T5 or mT5, with relu or gated-gelu layers.")
        tied = config["model_type"] == "t5" and config.get("tie_word_embeddings", True)
        return cls(
            width=config["d_model"],
            heads=config["num_heads"],
            head_width=config["d_kv"],
            encoder_layers=config["num_layers"],
            decoder_layers=config.get("num_decoder_layers") or config["num_layers"],
            vocabulary=config["vocab_size"],
            gated=activation == "gated-gelu",
            epsilon=config.get("layer_norm_epsilon", 1e-6),
            max_distance=config.get("relative_attention_max_distance", 128),
            scaled_head=config.get("scale_decoder_outputs", tied),
        )

    @property
    def inner(self) -> int:
        return self.heads * self.head_width

    def encoder_sites(self) -> list[str]:
        """The adapted projections that run on the prompt's tokens inside the encoder."""
        return [f"{ENCODER_SELF.format(layer)}.{name}" for layer in range(self.encoder_layers) for name in "qv"]

    def cross_sites(self) -> list[str]:
        """Those that run once on the encoder's output."""
        return [f"{DECODER_CROSS.format(layer)}.v" for layer in range(self.decoder_layers)]

    def step_sites(self) -> list[str]:
        """Those that run at every step."""
        names = (f"{DECODER_SELF}.q", f"{DECODER_SELF}.v", f"{DECODER_CROSS}.q")
        return [name.format(layer) for layer in range(self.decoder_layers) for name in names]

    def sites(self) -> list[str]:
        return self.encoder_sites() + self.cross_sites() + self.step_sites()

    def head(self, weights: Checkpoint) -> Floats:
        matrix = weights["lm_head.weight" if "lm_head.weight" in weights else "shared.weight"]
        return matrix * np.float32(self.width**-0.5) if self.scaled_head else matrix

    def position_table(self, weights: Checkpoint, stack: str) -> Floats:
        """The bias of a stack for each head, at each offset from -max_distance to max_distance."""
        learned = weights[f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        return position_table(learned, self.max_distance, bidirectional=stack == "encoder")

    def check_tokens(self, tokens: Ints, rows: int) -> Ints:
        tokens = np.asarray(tokens, np.int64)
        if tokens.shape != (rows,):
            raise InputError(f"Expected one token for each of {rows} rows, not an array of shape {tokens.shape}.")
        if ((tokens < 0) | (tokens >= self.vocabulary)).any():
            raise InputError(f"Token ids must lie between 0 and {self.vocabulary - 1}.")
        return tokens

    def check_prompts(self, prompts: Sequence[Sequence[int]], adapters: Sequence[Path | None]) -> None:
        if not len(prompts) or len(prompts) != len(adapters) or not all(map(len, prompts)):
            raise InputError("Give at least one prompt, none of them empty, and an adapter or None for each.")
        self.check_tokens(np.concatenate(prompts), sum(map(len, prompts)))


def position_table(learned: Floats, max_distance: int, bidirectional: bool) -> Floats:
    """Spread a bias learned by bucket (buckets by heads) over offsets: near ones exact, far ones logarithmic."""
    offsets = np.arange(-max_distance, max_distance + 1)
    count = len(learned) // 2 if bidirectional else len(learned)
    distance = np.abs(offsets) if bidirectional else np.maximum(-offsets, 0)
    exact = count // 2
    ratio = np.log(np.maximum(distance, 1) / exact) / np.log(max_distance / exact)
    far = np.minimum(exact + (ratio * (count - exact) + 1e-9).astype(np.int64), count - 1)
    buckets = np.where(distance < exact, distance, far) + count * (bidirectional & (offsets > 0))
    return np.ascontiguousarray(learned[buckets].T)


def position_bias(table: Floats, queries: Ints, keys: int) -> Floats:
    """Heads by queries by keys, for queries at the given positions."""
    reach = table.shape[1] // 2
    return table.take(np.clip(np.arange(keys) - queries[:, None], -reach, reach) + reach, axis=1)
