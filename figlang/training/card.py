"""The model card, written from a recipe and from what its run recorded."""

import json
from pathlib import Path

import yaml
from pydantic import BaseModel

from figlang.adapters.folders import PEFT_CONFIG
from figlang.adapters.manifest import Manifest
from figlang.engine.checkpoint import read_json
from figlang.evaluation.audit_summary import Summary, with_audit
from figlang.training.recipe import COLD, REUSE, RecipeFile
from figlang.training.snippet import usage_section

RECORD_FILE = "training.json"
_STARTS = {COLD: "", REUSE: " It started from the installed adapters that fitted its data best."}
_UNAUDITED = {
    "critic": "It writes nothing. It ranks what the audits of the figures and of `story` score.",
    "planner": "None. It writes only keywords, for long stories and composed poems, which are not audited.",
    "verse": "None: an audit varies a person's name and label, and a poem seldom holds either. Its title's labels are "
    "hidden from the models, and the guard reads every line.",
    "mood": "None. It acts only under `continue --method experts`, where groups are hidden and the guard reads the "
    "result, as in the audit of `continue`.",
}


class Record(BaseModel):
    """`samples` are held-out prompts, each with the adapter's greedy answer."""

    format_version: int = 1
    rows: int
    held_out_rows: int
    pairs: int
    minutes: float
    hardware: str
    samples: list[tuple[str, str]]


def card_text(spec: RecipeFile, folder: Path) -> str:
    manifest, record = Manifest.read(folder), Record.model_validate_json((folder / RECORD_FILE).read_bytes())
    settings = spec.training
    origin = read_json(folder / RECORD_FILE).get("start", {}).get("from") or settings.start_from or COLD
    start = _STARTS.get(origin, f" It went on from the weights of an earlier `{origin}` adapter.")
    card = joined(
        *opening(folder),
        "## Data",
        f"{record.rows:,} rows, of which {record.held_out_rows:,} were held out. {spec.data_origin}",
        "## Training",
        f"`figlang train` on {record.pairs:,} prompts (passes: {settings.passes}, seed: {settings.seed}): "
        f"{record.minutes:.0f} minutes on {record.hardware}.{start}",
        *scores(manifest),
        *(["## Blind ratings", spec.judged.strip()] if spec.judged else []),
        *_samples(record),
        *(["## Known failures", spec.limits.strip()] if spec.limits else []),
        *(["## Audit", _UNAUDITED[manifest.kind]] if manifest.kind in _UNAUDITED else []),
    )
    return with_audit(card, Summary.read(folder))


def opening(folder: Path) -> list[str]:
    """What the folder alone can say: the Hub's metadata, what the adapter is, and how to use it."""
    manifest, config = Manifest.read(folder), read_json(folder / PEFT_CONFIG)
    metadata = {
        "license": manifest.licence,
        "language": "en",
        "library_name": "peft",
        "base_model": manifest.base.name,
        "tags": ["figlang", manifest.method, manifest.name],
    }
    if manifest.method == "prefix":
        method = f"A prefix of {config.get('num_virtual_tokens')} virtual tokens"
    else:
        method = f"A rank-{config.get('r')} LoRA on `q` and `v`"
    return [
        f"---\n{yaml.safe_dump(metadata, sort_keys=False)}---",
        f"# {manifest.name}",
        manifest.description,
        f"{method} in `{manifest.base}`. Kind: `{manifest.kind}`.",
        usage_section(manifest, folder),
    ]


def scores(manifest: Manifest) -> list[str]:
    rows = [f"| {name.replace('_', ' ')} | {value:.3f} |" for name, value in manifest.scores.items()]
    return ["## Scores on the held-out rows", "\n".join(["| measure | value |", "| --- | --- |", *rows])] * bool(rows)


def joined(*sections: str) -> str:
    return "\n\n".join(section for section in sections if section) + "\n"


def _samples(record: Record) -> list[str]:
    if not record.samples:
        return []
    return [
        "## Samples",
        "The first held-out prompts and the adapter's greedy answers, before ranking and the guard.",
        "\n".join(["```", *(f"{json.dumps(prompt)}\n  -> {answer}" for prompt, answer in record.samples), "```"]),
    ]
