"""What an adapter is trained to do: by default, to write an answer to a prompt."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer

from figlang.decoding.model import END, START

Encoded = dict[str, Any]
Batch = dict[str, torch.Tensor]
Loss = Callable[[list[Encoded]], torch.Tensor]
IGNORED = -100
_PROMPT_BAND = 8


class Objective:
    def prepare(self, model: Any) -> tuple[list[str], list[str]]:
        """The modules that get a LoRA, and those that are added to the model and trained whole."""
        return ["q", "v"], []

    def encode(self, tokenizer: Tokenizer, lesson: Any) -> Encoded:
        prompt, answer = ([*tokenizer.encode(text, add_special_tokens=False).ids, END] for text in lesson)
        # Batches are drawn by `length`: of like prompts, and among those of like answers, so that little is padding.
        return {"input_ids": prompt, "labels": answer, "length": len(prompt) // _PROMPT_BAND * 1000 + len(answer)}

    def collate(self, rows: list[Encoded]) -> Batch:
        return padded_prompts(rows) | {"labels": _padded(rows, "labels", IGNORED)}

    def loss(self, model: Any, batch: Batch) -> torch.Tensor:
        """The mean over all labels. The model's own would be in bf16, too coarse to tell two adapters apart."""
        labels = batch["labels"]
        fed = model.prepare_decoder_input_ids_from_labels(labels)
        logits = model(batch["input_ids"], batch["attention_mask"], decoder_input_ids=fed, use_cache=False).logits
        return torch.nn.functional.cross_entropy(logits.flatten(0, 1).float(), labels.flatten(), ignore_index=IGNORED)

    def save_extras(self, weights: dict[str, torch.Tensor], output: Path) -> None:
        """Store the weights of the modules that `prepare` added."""


def padded_prompts(rows: list[Encoded]) -> Batch:
    prompts = _padded(rows, "input_ids", START)
    return {"input_ids": prompts, "attention_mask": (prompts != START).long()}


def _padded(rows: list[Encoded], name: str, filler: int) -> torch.Tensor:
    return torch.nn.utils.rnn.pad_sequence([torch.tensor(row[name]) for row in rows], True, filler)
