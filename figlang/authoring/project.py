"""From a table of pairs to a folder that `figlang train` runs."""

import random
import re
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import yaml

from figlang.adapters.catalog import Catalog
from figlang.adapters.folders import replacing
from figlang.adapters.manifest import FIGURE_KINDS
from figlang.adapters.rows import Example, write_rows
from figlang.authoring.derive import derive_kind, derive_marker, derive_rows
from figlang.authoring.sheet import LeftOut, Pair, read_sheet
from figlang.core.errors import InputError, unknown_choice
from figlang.engine.models import BASE
from figlang.training.checks import TEST_FILE, data_report, wording
from figlang.training.recipe import MOST_SEED, Recipe

RECIPE_FILE, _ROWS_FILE = "recipe.yaml", "rows.jsonl"
_LEAVE_ALONE = Path(__file__).parent / "data/leave_alone.jsonl"
_LEAST_PAIRS = 20
_TEST_SHARE, _MOST_TESTED = 0.1, 50
_VALIDATION_ROWS = 24
_PROMPTS, _MOST_PASSES, _MOST_ROWS = 1200, 8, 1500
_PREVIEWED = 6
_RETRIEVAL = {
    "replace": {"ideas": 5, "words": 0.25, "span": 0.3, "sense": 0.25, "sentence": 0.2, "frame": 0.06},
    "replace+append": {"ideas": 5, "words": 0.0, "span": 0.0, "sense": 0.0, "sentence": 1.0},
    "compose": {"words": 0.0, "span": 0.0, "sense": 0.0, "sentence": 1.0},
}


@dataclass(frozen=True)
class Wishes:
    """What an author may say about a figure. Whatever is None is derived."""

    description: str = ""
    kind: str | None = None
    tone: str = "plain"
    base: str | None = None
    columns: tuple[str | None, str | None] = (None, None)
    seed: int = 0


@dataclass(frozen=True)
class Project:
    recipe: Path
    test: Path
    kind: str
    marker: str | None
    rows: int
    test_rows: int
    preview: list[Example]
    report: list[str]


@dataclass(frozen=True)
class _TestRow:
    plain: str
    figurative: str


def new_figure(name: str, source: str, folder: Path, wishes: Wishes) -> Project:
    _check(name, folder, wishes)
    left_out = LeftOut()
    pairs = read_sheet(source, name, wishes.columns, left_out)
    kind = wishes.kind or (derive_kind(pairs) if pairs else "replace")
    derived = derive_rows(pairs, kind, left_out)
    if len(derived) < _LEAST_PAIRS:
        shortage = f"{source} has {len(derived)} usable pairs. A figure needs {_LEAST_PAIRS}, and does better with 200."
        raise InputError(" ".join([shortage, *left_out.report()]))
    tested = _test_split(list(derived), wishes.seed)
    rows = [row for pair, row in derived.items() if pair not in tested]
    marker = derive_marker(list(derived.values()))
    spec = _recipe(name, kind, marker, rows, wishes)
    with replacing(folder) as built:
        write_rows(Example, rows, built / _ROWS_FILE)
        write_rows(_TestRow, (_TestRow(pair.plain, pair.figurative) for pair in tested), built / TEST_FILE)
        shutil.copyfile(_LEAVE_ALONE, built / _LEAVE_ALONE.name)
        text = yaml.safe_dump(spec, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)
        (built / RECIPE_FILE).write_text(text, encoding="utf-8")
        report = [*left_out.report(), *data_report(Recipe.load(built / RECIPE_FILE))]
    if name in Catalog().adapters:
        report.append(f"An adapter named {name} is installed. Once trained, this one is used in its place.")
    preview = rows[:: max(len(rows) // _PREVIEWED, 1)][:_PREVIEWED]
    return Project(folder / RECIPE_FILE, folder / TEST_FILE, kind, marker, len(rows), len(tested), preview, report)


def _check(name: str, folder: Path, wishes: Wishes) -> None:
    faults = []
    if not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
        faults.append(f"The name {name!r} must start with a small letter, and hold only those, digits, - and _.")
    if wishes.kind not in (None, *FIGURE_KINDS):
        faults.append(str(unknown_choice("kind", wishes.kind, FIGURE_KINDS)))
    if wishes.tone not in ("plain", "comic"):
        faults.append(str(unknown_choice("tone", wishes.tone, ("plain", "comic"))))
    if not 0 <= wishes.seed <= MOST_SEED:
        faults.append(f"seed must be from 0 to {MOST_SEED}, not {wishes.seed}.")
    if folder.exists():
        faults.append(f"{folder} exists already. Remove it, or name a new folder with -o.")
    if faults:
        raise InputError(" ".join(faults))


def _test_split(pairs: Sequence[Pair], seed: int) -> dict[Pair, None]:
    """Pairs that share their plain sentence stay together."""
    sentences = sorted({wording(pair.plain) for pair in pairs})
    count = min(max(round(_TEST_SHARE * len(sentences)), 1), _MOST_TESTED)
    chosen = set(random.Random(seed).sample(sentences, count))
    return dict.fromkeys(pair for pair in pairs if wording(pair.plain) in chosen)


def _recipe(name: str, kind: str, marker: str | None, rows: Sequence[Example], wishes: Wishes) -> dict[str, Any]:
    validation = round(min(max(_VALIDATION_ROWS / len(rows), 0.04), 0.12), 2)
    passes = min(max(round(_PROMPTS / (len(rows) * (1 - validation))), 1), _MOST_PASSES)
    spec = {
        "format_version": 1,
        "name": name,
        "kind": kind,
        "description": wishes.description or f"Rewrites a sentence with {name}.",
        "base": {"name": wishes.base} if wishes.base not in (None, BASE.name) else asdict(BASE),
        "tone": wishes.tone,
        "marker": marker,
        "tag": "domain" if any(row.tag for row in rows) else None,
        "retrieval": _RETRIEVAL[kind],
        "data": [_ROWS_FILE],
        "leave_alone": [_LEAVE_ALONE.name],
        "data_origin": "Their origin is not stated.",
        "training": {
            "passes": passes,
            "most_rows": _MOST_ROWS,
            "batch_size": 16 if passes == 1 else 12,
            "validation": validation,
            "seed": wishes.seed,
        },
    }
    return {field: value for field, value in spec.items() if value is not None}
