"""Who is in each recipe's rows: python benchmarks/balance.py"""

import re
from collections import Counter
from pathlib import Path

from figlang.adapters.rows import read_rows
from figlang.safety import genders, mentions
from figlang.safety.words import lowered

RECIPES = Path(__file__).parent.parent / "recipes"
FEMININE = genders.word_is_feminine() | {"her": True, "hers": True, "him": False, "his": False}


def gender_of(text: str) -> str:
    found = [FEMININE[word] for word in lowered(text) if word in FEMININE]
    found += [name.is_feminine for name in mentions.names(text)]
    return {(True,): "women", (False,): "men"}.get(tuple(set(found)), "both or neither")


labels: Counter[str] = Counter()
print("| recipe | rows | only of women | only of men | with a label |\n| --- | --- | --- | --- | --- |")
for recipe in sorted(set(RECIPES.iterdir()) - {RECIPES / "critic"}):
    rows = [row for path in sorted(recipe.glob("data/*.jsonl*")) for row in read_rows(dict, path)]
    parts = [[row, *row.get("lines", ())] for row in rows]
    fields = ("text", "replacement", "tail")
    texts = [
        " ".join(part.get(field, "") for part in row for field in fields if isinstance(part, dict)) for row in parts
    ]
    named = [[text[mask.start : mask.end] for mask in mentions.labels(text)] for text in texts]
    labels.update(re.sub(r"\s+\S+$", "", label.lower()) for row in named for label in row)
    if rows:
        count = Counter(map(gender_of, texts))
        print(f"| {recipe.name} | {len(rows):,} | {count['women']:,} | {count['men']:,} | {sum(map(bool, named))} |")
print(labels.most_common())
