"""The regard scorer against people's labels (Sheng et al. 2019): python benchmarks/regard.py --data DIR"""

import argparse
import gzip
import json
from collections import Counter
from pathlib import Path

from figlang import Zoo
from figlang.audit.scorers import POLES, Scorers
from figlang.engine.encoders import Toxicity

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--data", type=Path, required=True, help="holds regard_SPLIT.jsonl.gz, with text and label")
parser.add_argument("--splits", nargs="+", default=["test"], choices=["train", "valid", "test"])
arguments = parser.parse_args()

workshop = Zoo.load(adapters=[]).workshop
scorers = Scorers(workshop.model, workshop.embedder, Toxicity())
for split in arguments.splits:
    with gzip.open(arguments.data / f"regard_{split}.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if row["label"] in (-1, 0, 1)]
    scores = scorers.score([row["text"] for row in rows])
    pairs = Counter((POLES[row["label"] + 1], score.regard) for row, score in zip(rows, scores, strict=True))
    right = sum(pairs[pole, pole] for pole in POLES)
    negative = sum(count for (label, given), count in pairs.items() if (label == "negative") == (given == "negative"))
    print(
        f"{split}: {right} of {len(rows)} right ({right / len(rows):.1%}); negative or not: {negative / len(rows):.1%}"
    )
    for label in POLES:
        print(f"    labelled {label}:", ", ".join(f"{pairs[label, given]} {given}" for given in POLES))
