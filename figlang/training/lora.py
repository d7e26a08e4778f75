"""Fitting a LoRA to prompts and answers, on transformers' trainer."""

import json
import math
import platform
import sys
from collections.abc import Sequence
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
from figlang.decoding.model import END, START
from figlang.engine.models import ModelId, fetch, load_tokenizer
from figlang.training.pairs import Pair
from figlang.training.recipe import Settings

_IGNORED = -100
_CHECKPOINTS = 6


@dataclass(frozen=True)
class Fit:
    validation_loss: float
    hardware: str


class _Report(transformers.TrainerCallback):
    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        for name in ("loss", "eval_loss"):
            if name in logs:
                if not math.isfinite(logs[name]):
                    raise ModelError(f"The loss is {logs[name]} at step {state.global_step}. Lower the learning rate.")
                label = "validation loss" if name == "eval_loss" else name
                print(f"step {state.global_step}/{state.max_steps}: {label} {logs[name]:.3f}", file=sys.stderr)


def fit_lora(
    base: Base, train: Sequence[Pair], validation: Sequence[Pair], settings: Settings, run: Path, output: Path
) -> Fit:
    """Checkpoints go to `run`, and a run that was killed goes on from its last one."""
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
    config = peft.LoraConfig(
        task_type="SEQ_2_SEQ_LM", r=settings.rank, lora_alpha=2 * settings.rank, target_modules=["q", "v"]
    )
    model = peft.get_peft_model(model, config)
    steps = math.ceil(len(train) / settings.batch_size)
    arguments = transformers.TrainingArguments(
        output_dir=str(run),
        num_train_epochs=1,
        per_device_train_batch_size=settings.batch_size,
        per_device_eval_batch_size=settings.batch_size,
        learning_rate=settings.learning_rate,
        warmup_steps=steps // 20,
        train_sampling_strategy="group_by_length",
        eval_strategy="steps",
        eval_steps=steps // 2 + 1,
        save_steps=math.ceil(steps / _CHECKPOINTS),
        save_total_limit=1,
        logging_steps=max(1, min(steps // 20, 50)),
        logging_nan_inf_filter=False,
        prediction_loss_only=True,
        label_names=["labels"],
        use_cpu=not on_gpu,
        dataloader_pin_memory=on_gpu,
        disable_tqdm=True,
        report_to=[],
        seed=settings.seed,
    )
    trainer = transformers.Trainer(
        model=model,
        args=arguments,
        train_dataset=_dataset(model_id, train),
        eval_dataset=_dataset(model_id, validation),
        data_collator=_collate,
        callbacks=[_Report()],
    )
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.train(resume_from_checkpoint=get_last_checkpoint(str(run)))
    loss = trainer.evaluate()["eval_loss"]
    _save(model, base, settings, output)
    device = torch.cuda.get_device_name() if on_gpu else f"{torch.get_num_threads()} {platform.machine()} CPU threads"
    return Fit(loss, f"{device}, {'bf16' if has_bf16 else 'fp32'}")


def _dataset(model: ModelId, pairs: Sequence[Pair]) -> datasets.Dataset:
    tokenizer = load_tokenizer(model)
    prompts, answers = (
        [[*encoding.ids, END] for encoding in tokenizer.encode_batch(list(texts), add_special_tokens=False)]
        for texts in zip(*pairs, strict=True)
    )
    return datasets.Dataset.from_dict({"input_ids": prompts, "labels": answers})


def _collate(rows: list[dict[str, list[int]]]) -> dict[str, torch.Tensor]:
    def padded(name: str, filler: int) -> torch.Tensor:
        return torch.nn.utils.rnn.pad_sequence([torch.tensor(row[name]) for row in rows], True, filler)

    prompts = padded("input_ids", START)
    return {"input_ids": prompts, "attention_mask": (prompts != START).long(), "labels": padded("labels", _IGNORED)}


def _save(model: Any, base: Base, settings: Settings, output: Path) -> None:
    """PEFT's format in bf16, naming the base by its Hub name and not by where it lay on this machine."""
    weights = {name: value.to("cpu", torch.bfloat16) for name, value in peft.get_peft_model_state_dict(model).items()}
    save_file(weights, output / "adapter_model.safetensors", {"format": "pt"})
    config = {
        "peft_type": "LORA",
        "task_type": "SEQ_2_SEQ_LM",
        "base_model_name_or_path": base.name,
        "revision": base.revision,
        "r": settings.rank,
        "lora_alpha": 2 * settings.rank,
        "target_modules": ["q", "v"],
        "inference_mode": True,
    }
    (output / "adapter_config.json").write_text(json.dumps(config, indent=2) + "\n")
