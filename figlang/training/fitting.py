"""Fitting an adapter to an objective, and storing it in PEFT's format."""

import json
import platform
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from accelerate import PartialState
from safetensors.torch import save_file

from figlang.adapters.folders import PEFT_CONFIG, PEFT_WEIGHTS
from figlang.adapters.manifest import Base
from figlang.engine.models import ModelId, fetch, load_tokenizer
from figlang.engine.t5 import T5Shape
from figlang.training.loop import Loop
from figlang.training.lora import LoraTuning
from figlang.training.objectives import Encoded, Objective
from figlang.training.prefix import PrefixTuning
from figlang.training.progress import History
from figlang.training.recipe import Recipe
from figlang.training.reuse import Start, reuse
from figlang.training.tuning import Tuning


@dataclass(frozen=True)
class Fit:
    validation_loss: float
    hardware: str
    history: History


def fit_adapter(
    recipe: Recipe,
    objective: Objective,
    lessons: tuple[Sequence[Any], Sequence[Any]],
    processes: PartialState,
    checkpoint: Path,
    output: Path,
) -> Fit:
    """`lessons` are those to train on and those to validate on. Only the main process writes files."""
    spec, settings, device = recipe.spec, recipe.spec.training, processes.device
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    transformers.set_seed(settings.seed)
    model_id, on_gpu = ModelId(spec.base.name, spec.base.revision), device.type == "cuda"
    shape, tokenizer = T5Shape.read(fetch(model_id)), load_tokenizer(model_id)
    train, validation = ([objective.encode(tokenizer, lesson) for lesson in part] for part in lessons)
    # T5 overflows in fp16, and bf16 is fast only where the processor has it.
    has_bf16 = torch.cuda.is_bf16_supported() if on_gpu else torch.cpu._is_avx512_bf16_supported()
    # A single pass cannot overfit, and dropout is slow on a CPU.
    dropout = 0.05 if settings.passes > 1 else 0.0
    base = transformers.AutoModelForSeq2SeqLM.from_pretrained(
        fetch(model_id), dtype=torch.bfloat16 if has_bf16 else torch.float32, dropout_rate=dropout
    ).to(device)
    tuning: Tuning = (
        PrefixTuning(base, shape, train, settings.prefix_length)
        if spec.method == "prefix"
        else LoraTuning(base, shape, objective, settings.rank)
    )
    model = tuning.model.to(device)

    def loss(rows: list[Encoded]) -> torch.Tensor:
        return objective.loss(model, {name: value.to(device) for name, value in objective.collate(rows).items()})

    def begin() -> Start:
        start = reuse(tuning, recipe.donors(), train, loss)
        if counts := Counter(start.layers.values()).most_common():
            print(f"Starting from {', '.join(f'{name} (layers: {n})' for name, n in counts)}.", file=sys.stderr)
        return start

    loop = Loop(model, loss, settings, processes, checkpoint)
    validation_loss = loop.run(train, validation, begin)
    if processes.is_main_process:
        _save(tuning, spec.base, output)
    each = torch.cuda.get_device_name() if on_gpu else f"{torch.get_num_threads()} {platform.machine()} CPU threads"
    several = f"{processes.num_processes} processes, each with " if processes.num_processes > 1 else ""
    return Fit(validation_loss, f"{several}{each}, {'bf16' if has_bf16 else 'fp32'}", loop.history)


def _save(tuning: Tuning, base: Base, output: Path) -> None:
    """In bf16, naming the base by its Hub name and not by where it lay on this machine."""
    tensors = {name: value.bfloat16().contiguous() for name, value in tuning.tensors(output).items()}
    save_file(tensors, output / PEFT_WEIGHTS, {"format": "pt"})
    about = {"base_model_name_or_path": base.name, "revision": base.revision, "inference_mode": True}
    (output / PEFT_CONFIG).write_text(json.dumps(tuning.config | about, indent=2) + "\n")
