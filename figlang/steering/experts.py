"""An opposed pair of adapters as expert and anti-expert. One folder holds both: each is the other's negation."""

import json
import shutil
from pathlib import Path

from figlang.adapters.catalog import Catalog
from figlang.adapters.folders import PEFT_CONFIG, PEFT_WEIGHTS
from figlang.core.errors import ModelError
from figlang.decoding.search import Guide
from figlang.engine.cache import converted
from figlang.engine.checkpoint import read_json
from figlang.engine.models import ModelId
from figlang.steering.value import MOODS

_WEIGHT = 1.0
# At 1, dark fiction goes soft.
_REGARD_WEIGHT = 0.75


def opposed_guides(positive: Path, mood: str, strength: float) -> list[Guide]:
    return _pair(positive, _WEIGHT * strength * (1 if MOODS[mood]["side"] == "positive" else -1))


def regard_guides(catalog: Catalog) -> list[Guide]:
    """Away from belittling anyone. A base for which no such pair is installed writes unguided."""
    try:
        return _pair(catalog.of_kind("regard").folder, _REGARD_WEIGHT)
    except ModelError:
        return []


def _pair(positive: Path, weight: float) -> list[Guide]:
    return [Guide(positive, weight), Guide(converted(ModelId(str(positive)), "negated", _negate), -weight)]


def _negate(source: Path, target: Path) -> None:
    config = read_json(source / PEFT_CONFIG)
    (target / PEFT_CONFIG).write_text(json.dumps(config | {"lora_alpha": -config["lora_alpha"]}), encoding="utf-8")
    shutil.copyfile(source / PEFT_WEIGHTS, target / PEFT_WEIGHTS)
