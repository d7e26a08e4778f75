"""Whole adapter folders for the tiny base, with random weights."""

import json

import numpy as np
from safetensors.numpy import load_file, save_file
from tiny import tiny_lora

from figlang.adapters.manifest import Base, Manifest
from figlang.adapters.rows import Example, write_rows
from figlang.core.paths import BUNDLED
from figlang.figures.critic import ANY_FIGURE, BLEND_FILE, HEAD_FILE
from figlang.figures.locator import LOCATOR_FILE
from figlang.figures.prompts import CRITIC_PARTS

WIDTH, LARGE_WIDTH = 32, 1024
WORDS = ["cold", "dark", "quiet", "heavy", "slow", "bright", "empty", "warm", "rough", "narrow"]
SEA = ["an anchor", "the tide", "a gull", "wet rope", "a lighthouse", "salt", "a whale", "fog", "a net", "an oar"]
FARM = ["a plough", "the barn", "a hen", "dry hay", "a tractor", "mud", "a bull", "milk", "a fence", "an apple"]


def tiny_figure(folder, base, images=SEA, rank=4, seed=0, targets=("q", "v"), **fields):
    tiny_lora(folder, base, rank, seed, targets=targets)
    scores = {"validation_loss": 1.234, "locator_exact_span": 0.567}
    fields = {"name": folder.name, "kind": "replace", "scores": scores} | fields
    Manifest(base=Base(name=base.name), **fields).write(folder)
    rows = [
        Example(f"Our {folder.name} room felt {word}.", f"{word} as {image}", word, word, 15 + len(folder.name), image)
        for word, image in zip(WORDS, images, strict=False)
    ]
    write_rows(Example, rows, folder / "examples.jsonl")
    random, real = np.random.default_rng(seed), load_file(BUNDLED / "simile" / LOCATOR_FILE)
    shapes = {name: [WIDTH if size == LARGE_WIDTH else size for size in value.shape] for name, value in real.items()}
    save_file({name: random.normal(0, 0.2, shape) for name, shape in shapes.items()}, folder / LOCATOR_FILE)
    (folder / "training.json").write_text(json.dumps({"samples": [[rows[0].text, rows[0].replacement]]}))
    (folder / "README.md").write_text(
        f'# {folder.name}\n\nadapter = "."\n\n## Data\n\nMade up for a test.\n\n## Samples\n\n{rows[1].text}\n\n'
        f"## Known failures\n\n{rows[2].result}\n\n## Evaluation\n\nfigure present 0.89\n"
    )
    return folder


def tiny_critic(folder, base):
    """It has blending weights of its own for `kenning`, so a figure's name matters to it."""
    tiny_lora(folder, base)
    Manifest(name="critic", kind="critic", base=Base(name=base.name), prompt_format=2).write(folder)
    random, shape = np.random.default_rng(0), load_file(BUNDLED / "critic" / BLEND_FILE)[ANY_FIGURE].shape
    head = {"weight": random.normal(0, 0.1, (2, CRITIC_PARTS * WIDTH)), "bias": np.zeros(2)}
    save_file({name: value.astype(np.float32) for name, value in head.items()}, folder / HEAD_FILE)
    save_file({name: random.normal(0, 0.05, shape) for name in (ANY_FIGURE, "kenning")}, folder / BLEND_FILE)
    return folder
