"""An opposed pair of adapters as expert and anti-expert. One folder holds both: each is the other's negation."""

import json
import shutil
from pathlib import Path

from figlang.decoding.search import Guide
from figlang.engine.cache import converted
from figlang.engine.checkpoint import read_json
from figlang.engine.lora import CONFIG, WEIGHTS
from figlang.engine.models import ModelId
from figlang.steering.value import MOODS

_WEIGHT = 1.0


def opposed_guides(positive: Path, mood: str, strength: float) -> list[Guide]:
    weight = _WEIGHT * strength * (1 if MOODS[mood]["side"] == "positive" else -1)
    return [Guide(positive, weight), Guide(converted(ModelId(str(positive)), "negated", _negate), -weight)]


def _negate(source: Path, target: Path) -> None:
    config = read_json(source / CONFIG)
    (target / CONFIG).write_text(json.dumps(config | {"lora_alpha": -config["lora_alpha"]}), encoding="utf-8")
    shutil.copyfile(source / WEIGHTS, target / WEIGHTS)
