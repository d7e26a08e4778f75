"""The baseline: transformers + PEFT in fp32. As a script, it loads and does one beam-5, 20-token rewrite."""

import sys
from pathlib import Path
from typing import Any

import peft
import torch
import transformers

TOKENS = 20


class Baseline:
    def __init__(self, base: Path, adapter: Path) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(base)
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(base, dtype=torch.float32)
        self.model = peft.PeftModel.from_pretrained(model, adapter).eval()

    def generate(self, prompt: str, beams: int) -> Any:
        inputs = self.tokenizer(prompt, return_tensors="pt")
        return self.model.generate(**inputs, num_beams=beams, min_new_tokens=TOKENS, max_new_tokens=TOKENS)


if __name__ == "__main__":
    Baseline(Path(sys.argv[1]), Path(sys.argv[2])).generate(sys.argv[3], 5)
