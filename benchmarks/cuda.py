"""Check the CUDA back end against the fp32 reference on the CPU, and time it beside PEFT's generate.

The model has flan-t5-large's architecture and random weights, so nothing is downloaded.
Run: python benchmarks/cuda.py
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import T5Config, T5ForConditionalGeneration

from figlang.engine.interface import Engine, Floats
from figlang.engine.load import load_engine
from figlang.engine.models import ModelId

RANKS = (8, 4, 8, 4, 8)
NEW_TOKENS = 20
MAX_KL = 0.01


def build(folder: Path, layers: int, device: str) -> tuple[PeftModel, list[Path]]:
    """Save a random base and five adapters, and return them loaded in PEFT in bf16."""
    sizes = {"d_model": 1024, "d_ff": 2816, "num_heads": 16, "num_layers": layers}
    config = T5Config(**sizes, feed_forward_proj="gated-gelu", tie_word_embeddings=False, decoder_start_token_id=0)
    torch.manual_seed(0)
    with torch.device(device):
        base = T5ForConditionalGeneration(config).to(torch.bfloat16)
    base.lm_head.weight = torch.nn.Parameter(torch.randn_like(base.lm_head.weight) / 16)
    base.save_pretrained(folder)
    configs = [LoraConfig(r=rank, lora_alpha=1, target_modules=["q", "v"], init_lora_weights=False) for rank in RANKS]
    model = get_peft_model(base, configs[0], "a0", autocast_adapter_dtype=False)
    for number, lora in enumerate(configs[1:], 1):
        model.add_adapter(f"a{number}", lora)
    model.to(torch.bfloat16).eval().save_pretrained(folder / "adapters", save_embedding_layers=False)
    return model, [folder / "adapters" / f"a{number}" for number in range(len(RANKS))]


def wander(engine: Engine, adapters: Sequence[Path | None]) -> Floats:
    """Log probabilities along a fixed random walk of tokens and reorders."""
    random = np.random.default_rng(0)
    state = engine.encode([random.integers(3, 32000, random.integers(10, 70)).tolist() for _ in adapters], adapters)
    found, rows = [], len(adapters)
    for count in (12, 12, 7, 3):
        engine.reorder(state, random.integers(0, rows, count))
        found.append(engine.step(state, random.integers(3, 32000, rows := count)))
    return torch.from_numpy(np.concatenate(found)).log_softmax(1).numpy()


def divergence(reference: Floats, other: Floats) -> float:
    return float((np.exp(reference) * (reference - other)).sum(axis=1).mean())


def greedy(engine: Engine, prompts: list[list[int]], adapters: list[Path]) -> None:
    state, tokens = engine.encode(prompts, adapters), np.zeros(len(prompts), np.int64)
    for _ in range(NEW_TOKENS):
        tokens = engine.step(state, tokens).argmax(axis=1)


def fastest(run: Callable[[], object]) -> float:
    """Both sides end by copying their result to the host, so the clock sees all the GPU's work."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layers", type=int, default=24)
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda", help="cpu only tries out this script")
    options = parser.parse_args()
    on_gpu = options.device == "cuda"
    print(torch.cuda.get_device_name() if on_gpu else "CPU", "with torch", torch.__version__)
    with tempfile.TemporaryDirectory() as folder:
        peer, adapters = build(Path(folder), options.layers, options.device)
        engine = load_engine(ModelId(folder), "cuda" if on_gpu else "torch")

        def generate(prompts: list[list[int]], **choice: list[str]) -> None:
            lengths = {"min_new_tokens": NEW_TOKENS, "max_new_tokens": NEW_TOKENS}
            peer.generate(input_ids=torch.tensor(prompts, device=options.device), **lengths, **choice).cpu()

        mixed = [*adapters, None]
        with ThreadPoolExecutor(3) as pool:
            walks = list(pool.map(partial(wander, engine), [mixed] * 3))
        reference = wander(load_engine(ModelId(folder), "torch"), mixed)
        worst = max(divergence(reference, walk) for walk in walks)
        control = divergence(reference, wander(engine, mixed[::-1]))
        print(f"Mean KL from fp32, worst of 3 threads: {worst:.5f} (with the wrong adapters: {control:.5f})")

        print("| rows | adapters | figlang, s | PEFT, s | ratio |\n| --- | --- | --- | --- | --- |")
        for rows, kinds in ((1, 1), (16, 1), (16, 5), (64, 5)):
            prompts = np.random.default_rng(rows).integers(3, 32000, (rows, 60)).tolist()
            chosen = [adapters[row % kinds] for row in range(rows)]
            names = {"adapter_names": [path.name for path in chosen]} if kinds > 1 else {}
            ours = fastest(partial(greedy, engine, prompts, chosen))
            theirs = fastest(partial(generate, prompts, **names))
            print(f"| {rows} | {kinds} | {ours:.3f} | {theirs:.3f} | {theirs / ours:.1f}x |", flush=True)
    if not worst <= MAX_KL:
        raise SystemExit(f"The KL is above {MAX_KL}.")


if __name__ == "__main__":
    main()
