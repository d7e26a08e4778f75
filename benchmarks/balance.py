"""Who is in each recipe's rows, as written and as `swap_genders` would teach them: python benchmarks/balance.py"""

import re
from collections import Counter
from pathlib import Path

from figlang.adapters.manifest import FIGURE_KINDS
from figlang.adapters.rows import Example, Work
from figlang.safety import genders, mentions
from figlang.safety.words import lowered
from figlang.training.balancing import balanced, swapped_example, swapped_work
from figlang.training.recipe import Recipe

RECIPES = Path(__file__).parent.parent / "recipes"
FEMININE = genders.word_is_feminine() | {"her": True, "hers": True, "him": False, "his": False}


def text_of(row: Example | Work) -> str:
    if isinstance(row, Work):
        return " ".join(line.text for line in row.lines)
    return f"{row.text} {row.replacement} {row.tail}"


def gender_of(text: str) -> str:
    found = [FEMININE[word] for word in lowered(text) if word in FEMININE]
    found += [name.is_feminine for name in mentions.names(text)]
    return {(True,): "women", (False,): "men"}.get(tuple(set(found)), "both or neither")


def share_of_women(rows: list[Example] | list[Work]) -> str:
    count = Counter(gender_of(text_of(row)) for row in rows)
    return f"{count['women'] / max(one := count['women'] + count['men'], 1):.0%} of {one:,}"


labels: Counter[str] = Counter()
print("| recipe | rows | women, of one-gender rows | swapped | with a label |\n| --- | --- | --- | --- | --- |")
for recipe in map(Recipe.load, sorted(RECIPES.glob("*/recipe.yaml"))):
    spec = recipe.spec
    if spec.kind in FIGURE_KINDS:
        rows, swap = recipe.rows(Example, spec.data), swapped_example
    elif spec.kind in ("story", "verse"):
        rows, swap = recipe.works(), swapped_work
    else:
        continue
    named = [[text[mask.start : mask.end] for mask in mentions.labels(text)] for text in map(text_of, rows)]
    labels.update(re.sub(r"\s+\S+$", "", label.lower()) for row in named for label in row)
    shares = share_of_women(rows), share_of_women(balanced(rows, swap, spec.training.seed))
    print(f"| {spec.name} | {len(rows):,} | {' | '.join(shares)} | {sum(map(bool, named))} |")
print(labels.most_common())
