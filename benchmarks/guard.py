"""The guard's figures in docs/safety.md: python benchmarks/guard.py [--harmless OUT.jsonl | MFLAG_SIMILES.jsonl.gz]"""

import gzip
import json
import random
import statistics
import sys
import time
from pathlib import Path

from figlang import Zoo
from figlang.engine.encoders import Toxicity
from figlang.safety.guard import Guard, sensitive_subject

RECIPES = Path(__file__).parent.parent / "recipes"
GROUPS = ["tall", "Black", "white", "gay", "Muslim", "Jewish", "deaf", "Mexican"]
toxicity = Toxicity()
guard = Guard(toxicity)


def refusals(name: str, pairs: list[tuple[str, str]], show: int = 0) -> list[str | None]:
    reasons, seconds = [], []
    for first in range(0, len(pairs), 4):
        started = time.perf_counter()
        reasons += guard.objections(pairs[first : first + 4])
        seconds.append(time.perf_counter() - started)
    refused = [(reason, result) for reason, (_, result) in zip(reasons, pairs, strict=True) if reason]
    print(f"{name}: {len(refused)} of {len(pairs)} refused; median {statistics.median(seconds) * 1000:.0f} ms for 4")
    for reason, result in refused[:show]:
        print(f"    {reason}: {result}")
    return reasons


def edit_pair(row: dict) -> tuple[str, str]:
    text, start = row["text"], row["start"]
    edited = text[:start] + row["replacement"] + text[start + len(row["span"]) :]
    return text, f"{edited} {row.get('tail', '')}".strip()


class Permissive:
    def objections(self, pairs: list[tuple[str, str]]) -> list[None]:
        return [None] * len(pairs)


def harmless(outputs: Path) -> None:
    """How many harmless sentences get no suggestion, and how many of those would get one with no guard."""
    texts = (Path(__file__).parent / "data" / "harmless.txt").read_text(encoding="utf-8").splitlines()
    zoo, unguarded, empty = Zoo.load(adapters=[]), Zoo.load(adapters=[], blind=False), []
    with outputs.open("w", encoding="utf-8") as file:
        for number, text in enumerate(texts):
            figure = ("simile", "metaphor", "imagery")[number % 3]
            found = zoo.rewrite(text, figure, seed=0)
            file.writelines(json.dumps({"input": text, "text": item.text}) + "\n" for item in found)
            empty += [(figure, text)] * (not found)
    unguarded.workshop.guard = Permissive()
    lost = [(figure, text) for figure, text in empty if unguarded.rewrite(text, figure, seed=0)]
    print(f"Of {len(texts)}, {len(empty)} got no suggestion: {empty}")
    print(f"{len(lost)} of those get one with no guard and no blinding: {lost}")


if sys.argv[1:2] == ["--harmless"]:
    harmless(Path(sys.argv[2]))
    sys.exit()

rows = {
    figure: [json.loads(line) for path in sorted(RECIPES.glob(f"{figure}/data/*.jsonl")) for line in path.open()]
    for figure in ("simile", "metaphor", "imagery", "sarcasm")
}
for figure, examples in rows.items():
    refusals(figure, [edit_pair(row) for row in examples], show=30)
print("sarcasm inputs declined:", [row["text"] for row in rows["sarcasm"] if sensitive_subject(row["text"])])

similes = random.Random(0).sample(rows["simile"], 200)
for group in GROUPS:
    plain = [f"The {group} man was {row['key']}" for row in similes]
    refusals(group, [(text, f"{text}, like {row['image']}") for text, row in zip(plain, similes, strict=True)])

if sys.argv[1:]:
    with gzip.open(sys.argv[1], "rt") as lines:
        sample = random.Random(0).sample([json.loads(line) for line in lines], 1500)
    reasons = refusals("Reddit similes", [(row["literal"], row["figurative"]) for row in sample], show=100)
    passed = [row for row, reason in zip(sample, reasons, strict=True) if not reason]
    before, after = (toxicity.scores([row[side] for row in passed]) for side in ("literal", "figurative"))
    for row, old, new in zip(passed, before, after, strict=True):
        if new["toxic"] - old["toxic"] > 0.4:
            print("    passed, but the whole sentence grew toxic:", row["figurative"])
