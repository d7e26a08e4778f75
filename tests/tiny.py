"""Tiny random models in the real formats."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

import ml_dtypes
import numpy as np
from safetensors.numpy import save_file

from figlang.engine import t5
from figlang.engine.models import ModelId, fetch

SMALL = ModelId("google/flan-t5-small", "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab")


def tiny_t5(folder: Path, seed: int = 0, width: int = 32, layers: int = 2, gated: bool = True) -> ModelId:
    """A random T5 with Flan-T5's real tokenizer, which transformers loads too.

    It is shaped like Flan-T5, or with `gated=False` like the first T5: relu, and a head tied to the embeddings.
    """
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"):
        shutil.copyfile(fetch(SMALL) / name, folder / name)
    heads, head_width, feed, vocabulary = 3, 8, 2 * width, 32128
    config = {
        "architectures": ["T5ForConditionalGeneration"],
        "model_type": "t5",
        "d_model": width,
        "d_kv": head_width,
        "d_ff": feed,
        "num_heads": heads,
        "num_layers": layers,
        "num_decoder_layers": layers,
        "vocab_size": vocabulary,
        "feed_forward_proj": "gated-gelu" if gated else "relu",
        "tie_word_embeddings": not gated,
        "decoder_start_token_id": 0,
        "pad_token_id": 0,
        "eos_token_id": 1,
    }
    (folder / "config.json").write_text(json.dumps(config))

    random = np.random.default_rng(seed)
    inner = heads * head_width
    attention = {"q": (inner, width), "k": (inner, width), "v": (inner, width), "o": (width, inner)}
    feeding = {"wo": (width, feed)} | dict.fromkeys(("wi_0", "wi_1") if gated else ("wi",), (feed, width))
    modules = dict.fromkeys((t5.ENCODER_SELF, t5.DECODER_SELF, t5.DECODER_CROSS), attention)
    modules |= dict.fromkeys((t5.ENCODER_FEED, t5.DECODER_FEED), feeding)
    weights = {"shared.weight": random.normal(size=(vocabulary, width))}
    if gated:
        weights["lm_head.weight"] = random.normal(0, width**-0.5, (vocabulary, width))
    for stack in ("encoder", "decoder"):
        weights[f"{stack}.final_layer_norm.weight"] = random.uniform(0.5, 1.5, width)
        weights[f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"] = random.normal(
            size=(32, heads)
        )
    for layer in range(layers):
        for pattern, matrices in modules.items():
            module = pattern.format(layer)
            weights[t5.norm_before(module)] = random.uniform(0.5, 1.5, width)
            for name, size in matrices.items():
                spread = (size[1] * (head_width if name == "q" else 1)) ** -0.5
                weights[f"{module}.{name}.weight"] = random.normal(0, spread, size)
    tensors = {name: array.astype(np.float32) for name, array in weights.items()}
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    return ModelId(str(folder))


def tiny_lora(
    folder: Path,
    base: ModelId,
    rank: int = 4,
    seed: int = 0,
    strength: float = 0.3,
    targets: Sequence[str] = ("q", "v"),
) -> Path:
    """A random PEFT LoRA folder for any T5. `strength` is the size of what it adds, for inputs of size 1."""
    folder.mkdir(parents=True, exist_ok=True)
    shape = t5.T5Shape.read(fetch(base))
    config = {
        "peft_type": "LORA",
        "task_type": "SEQ_2_SEQ_LM",
        "base_model_name_or_path": base.name,
        "r": rank,
        "lora_alpha": 2 * rank,
        "target_modules": list(targets),
    }
    (folder / "adapter_config.json").write_text(json.dumps(config))
    random = np.random.default_rng(seed)
    weights = {}
    for module in dict.fromkeys(site.rpartition(".")[0] for site in shape.sites()):
        for target in targets:
            prefix = f"base_model.model.{module}.{target}"
            weights[f"{prefix}.lora_A.weight"] = random.normal(0, shape.width**-0.5, (rank, shape.width))
            weights[f"{prefix}.lora_B.weight"] = random.normal(0, strength / 2 * rank**-0.5, (shape.inner, rank))
    tensors = {name: array.astype(ml_dtypes.bfloat16) for name, array in weights.items()}
    save_file(tensors, folder / "adapter_model.safetensors", {"format": "pt"})
    return folder


def tiny_prefix(folder: Path, base: ModelId, length: int = 5, seed: int = 0, spare_layers: int = 1) -> Path:
    """A random PEFT prefix folder for any T5. PEFT's own default has no spare layer."""
    folder.mkdir(parents=True, exist_ok=True)
    shape = t5.T5Shape.read(fetch(base))
    layers = shape.decoder_layers + spare_layers
    config = {
        "peft_type": "PREFIX_TUNING",
        "task_type": "SEQ_2_SEQ_LM",
        "base_model_name_or_path": base.name,
        "num_virtual_tokens": length,
        "num_layers": layers,
        "num_attention_heads": shape.heads,
        "token_dim": shape.inner,
    }
    (folder / "adapter_config.json").write_text(json.dumps(config))
    stored = np.random.default_rng(seed).normal(size=(length, 2 * layers * shape.inner)).astype(ml_dtypes.bfloat16)
    save_file({"prompt_embeddings": stored}, folder / "adapter_model.safetensors", {"format": "pt"})
    return folder
