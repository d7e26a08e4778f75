"""From a recipe to an installed adapter."""

import json
import shutil
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import torch
from accelerate import PartialState

from figlang.adapters.catalog import user_adapters
from figlang.adapters.folders import CARD_FILE, replacing
from figlang.adapters.manifest import MANIFEST_FILE, Description, Manifest
from figlang.core.errors import InputError
from figlang.core.files import write_atomically, writing_to
from figlang.core.paths import data_folder
from figlang.decoding.model import LanguageModel
from figlang.decoding.search import Request, decode
from figlang.engine.load import load_engine
from figlang.engine.models import ModelId, load_tokenizer
from figlang.training.card import RECORD_FILE, Record, card_text
from figlang.training.checks import data_report
from figlang.training.courses import course_for
from figlang.training.fitting import fit_adapter
from figlang.training.pairs import draw_pairs
from figlang.training.progress import PLOT_FILE, plot
from figlang.training.recipe import Recipe

_SAMPLES = 4


@dataclass(frozen=True)
class Trained:
    folder: Path
    card: Path
    scores: dict[str, float]

    @property
    def plot(self) -> Path:
        return self.folder / PLOT_FILE


def train(recipe: Recipe, adapters: Path | None = None, card: Path | None = None) -> Trained | None:
    """The adapter is built aside and moved into `adapters` last, so a failed run harms no installed one.

    Under `accelerate launch`, the main process does that, and the others return None.
    """
    started = time.monotonic()
    spec, settings = recipe.spec, recipe.spec.training
    folder = (adapters or user_adapters()) / spec.name
    if folder.exists() and not (folder / MANIFEST_FILE).exists():
        raise InputError(f"{folder} exists and is not an adapter, so it will not be replaced. Choose another folder.")
    processes = PartialState(cpu=not torch.cuda.is_available())
    if processes.is_main_process:
        for line in data_report(recipe):
            print(line, file=sys.stderr)
    course = course_for(recipe)
    run = data_folder() / "runs" / f"{spec.name}-{recipe.fingerprint()}"
    built = run / "adapter"
    if processes.is_main_process:
        with writing_to(built):
            built.mkdir(parents=True, exist_ok=True)
    pairs = draw_pairs(course.draw, course.split.train, settings.passes, settings.seed)
    held_out = draw_pairs(course.draw, course.split.validation, 1, settings.seed)
    fit = fit_adapter(recipe, course.objective, (pairs, held_out), processes, run / "checkpoint.pt", built)
    processes.destroy_process_group()
    if not processes.is_main_process:
        return None
    plot(fit.history, spec.name, built / PLOT_FILE)

    base = ModelId(spec.base.name, spec.base.revision)
    model = LanguageModel(load_engine(base, "cuda" if torch.cuda.is_available() else "auto"), load_tokenizer(base))
    scores = {"validation_loss": fit.validation_loss} | course.finish(model, built)
    scores = {name: round(value, 4) for name, value in scores.items()}
    description = spec.model_dump(include=set(Description.model_fields))
    Manifest(**description, prompt_format=course.prompt_format, scores=scores).write(built)
    prompts = [lesson[0] for lesson in held_out[:_SAMPLES] if isinstance(lesson, tuple)]
    answers = decode(model, [Request(prompt, built, max_tokens=160) for prompt in prompts])
    record = Record(
        rows=course.rows,
        held_out_rows=len(course.split.validation),
        pairs=len(pairs),
        minutes=round((time.monotonic() - started) / 60, 1),
        hardware=fit.hardware,
        samples=[
            (prompt, found[0].text if found else "(no end)") for prompt, found in zip(prompts, answers, strict=True)
        ],
    )
    for prompt, answer in record.samples:
        print(f"{prompt}\n  -> {answer}", file=sys.stderr)
    history = {
        "start": {"from": settings.start} | fit.history.start,
        "steps": fit.history.step,
        "kept_step": fit.history.best[0],
        "validation_losses": {step: round(loss, 4) for step, loss in fit.history.checks},
    }
    write_atomically(built / RECORD_FILE, json.dumps(record.model_dump() | history, indent=2) + "\n")
    text = card_text(spec, built)
    if not card:
        write_atomically(built / CARD_FILE, text)
    with replacing(folder) as new:
        # A run that was killed as it wrote may have left a dotted file.
        shutil.copytree(built, new, ignore=shutil.ignore_patterns(".*"), dirs_exist_ok=True)
    if card:
        write_atomically(card, text)
    shutil.rmtree(run)
    return Trained(folder, card or folder / CARD_FILE, scores)
