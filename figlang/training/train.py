"""From a recipe to an installed adapter."""

import json
import shutil
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import torch

from figlang.adapters.catalog import user_adapters
from figlang.adapters.manifest import MANIFEST_FILE, Description, Manifest
from figlang.core.errors import InputError
from figlang.core.files import write_atomically, writing_to
from figlang.core.paths import data_folder
from figlang.decoding.model import LanguageModel
from figlang.decoding.search import Request, decode
from figlang.engine.load import load_engine
from figlang.engine.models import ModelId, load_tokenizer
from figlang.training.card import RECORD_FILE, Record, card_text
from figlang.training.courses import course_for
from figlang.training.lora import fit_lora
from figlang.training.pairs import draw_pairs
from figlang.training.recipe import Recipe

_SAMPLES = 4


@dataclass(frozen=True)
class Trained:
    folder: Path
    card: Path
    scores: dict[str, float]


def train(recipe: Recipe, adapters: Path | None = None, card: Path | None = None) -> Trained:
    """The adapter is built aside and moved into `adapters` last, so a failed run harms no installed one."""
    started = time.monotonic()
    spec, settings = recipe.spec, recipe.spec.training
    folder = (adapters or user_adapters()) / spec.name
    if folder.exists() and not (folder / MANIFEST_FILE).exists():
        raise InputError(f"{folder} exists and is not an adapter, so it will not be replaced. Choose another folder.")
    donors = recipe.donors()
    course = course_for(recipe)
    run = data_folder() / "runs" / f"{spec.name}-{recipe.fingerprint()}"
    built = run / "adapter"
    with writing_to(built):
        built.mkdir(parents=True, exist_ok=True)
    pairs = draw_pairs(course.draw, course.split.train, settings.passes, settings.seed)
    held_out = draw_pairs(course.draw, course.split.validation, 1, settings.seed)
    fit = fit_lora(spec.base, course.objective, (pairs, held_out), settings, donors, run, built)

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
    history = {"start": {"from": settings.start} | asdict(fit.start)}
    write_atomically(built / RECORD_FILE, json.dumps(record.model_dump() | history, indent=2) + "\n")
    _install(built, folder)
    card = card or folder / "README.md"
    write_atomically(card, card_text(spec, folder))
    shutil.rmtree(run)
    return Trained(folder, card, scores)


def _install(built: Path, folder: Path) -> None:
    """Copy first, so that the swap is two renames on one disk. The catalog passes over dotted folders."""
    new, old = folder.with_name(f".{folder.name}.new"), folder.with_name(f".{folder.name}.old")
    with writing_to(folder):
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)
        shutil.copytree(built, new)
        if folder.exists():
            folder.rename(old)
        new.rename(folder)
        shutil.rmtree(old, ignore_errors=True)
