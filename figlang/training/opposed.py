"""Training an opposed pair: one LoRA on the decoder is the expert, and its negation is the anti-expert."""

from dataclasses import dataclass
from typing import Any

import torch
from peft.tuners.lora import LoraLayer
from tokenizers import Tokenizer
from torch.nn import functional

from figlang.training.objectives import IGNORED, Batch, Encoded, Objective
from figlang.writing.continuation import continuation_prompt


@dataclass(frozen=True)
class Opposites:
    positive: str
    negative: str


@dataclass(frozen=True)
class Sided:
    """A sentence that belongs to the expert (1) or to the anti-expert (-1)."""

    text: str
    side: int


class Opposing(Objective):
    def prepare(self, model: Any) -> tuple[list[str], list[str]]:
        names = (name for name, _ in model.named_modules())
        return [name for name in names if name.startswith("decoder.") and name.endswith((".q", ".v"))], []

    def encode(self, tokenizer: Tokenizer, lesson: Sided) -> Encoded:
        return super().encode(tokenizer, (continuation_prompt(), lesson.text)) | {"side": lesson.side}

    def collate(self, rows: list[Encoded]) -> Batch:
        return super().collate(rows) | {"sides": torch.tensor([row["side"] for row in rows])}

    def loss(self, model: Any, batch: Batch) -> torch.Tensor:
        """Each side learns to write its own sentences, and to find them likelier than the other side does."""
        model.eval()  # Dropout would blur the contrast.
        expert, anti_expert = (_surprise(model, batch, side) for side in (1, -1))
        own = torch.where(batch["sides"] > 0, expert, anti_expert)
        contrast = functional.softplus(batch["sides"] * (expert - anti_expert))
        return own.sum() / (batch["labels"] != IGNORED).sum() + contrast.mean()


def _surprise(model: Any, batch: Batch, side: int) -> torch.Tensor:
    """Each sentence's negative log probability."""
    for module in model.modules():
        if isinstance(module, LoraLayer):
            module.set_scale("default", side)
    fed = model.prepare_decoder_input_ids_from_labels(batch["labels"])
    logits = model(batch["input_ids"], batch["attention_mask"], decoder_input_ids=fed, use_cache=False).logits
    losses = functional.cross_entropy(logits.float().mT, batch["labels"], ignore_index=IGNORED, reduction="none")
    return losses.sum(dim=1)
