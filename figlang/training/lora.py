"""Fitting a LoRA to an objective, on transformers' trainer."""

import json
import math
import platform
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import datasets
import peft
import torch
import transformers
from safetensors.torch import save_file
from transformers.trainer_utils import get_last_checkpoint

from figlang.adapters.manifest import Base
from figlang.core.errors import ModelError
from figlang.engine.lora import CONFIG, WEIGHTS
from figlang.engine.models import ModelId, fetch, load_tokenizer
from figlang.engine.t5 import T5Shape
from figlang.training.objectives import Batch, Objective
from figlang.training.recipe import Settings
from figlang.training.reuse import Start, reuse

_CHECKPOINTS = 6


@dataclass(frozen=True)
class Fit:
    validation_loss: float
    hardware: str
    start: Start


class _Report(transformers.TrainerCallback):
    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        for name in ("loss", "eval_loss"):
            if name in logs:
                if not math.isfinite(logs[name]):
                    raise ModelError(f"The loss is {logs[name]} at step {state.global_step}. Lower the learning rate.")
                label = "validation loss" if name == "eval_loss" else name
                print(f"step {state.global_step}/{state.max_steps}: {label} {logs[name]:.3f}", file=sys.stderr)


class _Trainer(transformers.Trainer):
    objective: Objective

    def compute_loss(self, model: Any, inputs: Batch, return_outputs: bool = False, **_: Any) -> Any:  # type: ignore[override]
        loss = self.objective.loss(model, inputs)
        return (loss, {}) if return_outputs else loss


def fit_lora(
    base: Base,
    objective: Objective,
    lessons: tuple[Sequence[Any], Sequence[Any]],
    settings: Settings,
    donors: Mapping[str, Path],
    run: Path,
    output: Path,
) -> Fit:
    """`lessons` are those to train on and those to validate on; `donors` are adapters to start from.

    Checkpoints go to `run`, and a run that was killed goes on from its last one.
    """
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    transformers.set_seed(settings.seed)
    model_id, on_gpu = ModelId(base.name, base.revision), torch.cuda.is_available()
    # T5 overflows in fp16, and bf16 is fast only where the processor has it.
    has_bf16 = torch.cuda.is_bf16_supported() if on_gpu else torch.cpu._is_avx512_bf16_supported()
    # A single pass cannot overfit, and dropout is slow on a CPU.
    dropout = 0.05 if settings.passes > 1 else 0.0
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(
        fetch(model_id), dtype=torch.bfloat16 if has_bf16 else torch.float32, dropout_rate=dropout
    )
    targets, extras = objective.prepare(model)
    config = {
        "task_type": "SEQ_2_SEQ_LM",
        "r": settings.rank,
        "lora_alpha": 2 * settings.rank,
        "target_modules": targets,
    }
    model = peft.get_peft_model(model, peft.LoraConfig(**config, modules_to_save=extras or None))  # type: ignore[arg-type]
    tokenizer = load_tokenizer(model_id)
    train, validation = (
        datasets.Dataset.from_list([objective.encode(tokenizer, lesson) for lesson in part]) for part in lessons
    )
    start = reuse(
        model,
        T5Shape.read(fetch(model_id)),
        donors,
        train.to_list(),
        lambda rows: objective.loss(model, objective.collate(rows)),
    )
    steps = math.ceil(len(train) / settings.batch_size)
    arguments = transformers.TrainingArguments(
        output_dir=str(run),
        num_train_epochs=1,
        per_device_train_batch_size=settings.batch_size,
        per_device_eval_batch_size=settings.batch_size,
        learning_rate=settings.learning_rate,
        warmup_steps=steps // 20,
        train_sampling_strategy="group_by_length",
        save_steps=math.ceil(steps / _CHECKPOINTS),
        save_total_limit=1,
        logging_steps=max(1, min(steps // 20, 50)),
        logging_nan_inf_filter=False,
        prediction_loss_only=True,
        label_names=["labels"],
        remove_unused_columns=False,
        use_cpu=not on_gpu,
        dataloader_pin_memory=on_gpu,
        disable_tqdm=True,
        report_to=[],
        seed=settings.seed,
    )
    trainer = _Trainer(
        model=model,
        args=arguments,
        train_dataset=train,
        eval_dataset=validation,
        data_collator=objective.collate,
        callbacks=[_Report()],
    )
    trainer.objective = objective
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.train(resume_from_checkpoint=get_last_checkpoint(str(run)))
    loss = trainer.evaluate()["eval_loss"]
    _save(model, objective, config, base, output)
    device = torch.cuda.get_device_name() if on_gpu else f"{torch.get_num_threads()} {platform.machine()} CPU threads"
    return Fit(loss, f"{device}, {'bf16' if has_bf16 else 'fp32'}", start)


def _save(model: Any, objective: Objective, config: dict[str, Any], base: Base, output: Path) -> None:
    """PEFT's format in bf16, naming the base by its Hub name and not by where it lay on this machine."""
    weights = {name: value.cpu() for name, value in peft.get_peft_model_state_dict(model).items()}
    objective.save_extras({name: value.float() for name, value in weights.items() if "lora_" not in name}, output)
    loras = {name: value.bfloat16() for name, value in weights.items() if "lora_" in name}
    save_file(loras, output / WEIGHTS, {"format": "pt"})
    about = {"peft_type": "LORA", "base_model_name_or_path": base.name, "revision": base.revision}
    (output / CONFIG).write_text(json.dumps(about | config | {"inference_mode": True}, indent=2) + "\n")
