"""What to know about a figure's data before training on it."""

import math
from collections.abc import Sequence

from figlang.adapters.manifest import FIGURE_KINDS
from figlang.adapters.rows import Example, read_rows
from figlang.evaluation.pairs import read_pairs
from figlang.figures.words import lower_words
from figlang.safety.comparisons import added_comparison
from figlang.safety.words import offences
from figlang.training.pairs import split_by_key
from figlang.training.recipe import Recipe

TEST_FILE = "test.jsonl"
_NAMED = 5
# With flan-t5-large on two cores with bf16. Loading, indexing and the locator come on top.
_PROMPTS_A_SECOND = 3
_SECONDS_A_ROW, _SECONDS_A_RUN = 0.07, 90


def data_report(recipe: Recipe) -> list[str]:
    """A line for each kind of fault in a figure's rows, then one for the time. Other kinds of adapter get none."""
    spec, settings = recipe.spec, recipe.spec.training
    if spec.kind not in FIGURE_KINDS:
        return []
    rows = [row for file in recipe.files(spec.data) for row in read_rows(Example, file)]
    examples = list(dict.fromkeys(rows))
    split = split_by_key([example.key for example in examples], settings)
    taught = {wording(examples[row].text) for row in split.train + split.spare}
    test = recipe.path.parent / TEST_FILE
    tested = {wording(text) for pair in read_pairs(test) for text in pair if text} if test.exists() else set()
    seen: dict[tuple[str, str], int] = {}
    faults = {
        "Duplicates": [row for n, row in enumerate(rows) if seen.setdefault((row.text, row.result), n) != n],
        "Unchanged pairs": [row for row in examples if is_unchanged(row.text, row.result)],
        "Offensive rows": [row for row in examples if is_offensive(row.text, row.result)],
        "Leaks from validation into training": [
            examples[row] for row in split.validation if wording(examples[row].text) in taught
        ],
        f"Leaks from {TEST_FILE} into training": [
            row for row in examples if {wording(row.text), wording(row.result)} & tested
        ],
    }
    lines = [listing(name, [repr(row.text) for row in found]) for name, found in faults.items() if found]
    prompts = len(split.train) * settings.passes
    seconds = prompts / _PROMPTS_A_SECOND + len(examples) * _SECONDS_A_ROW + _SECONDS_A_RUN
    return [
        *(lines or ["The rows to train on have no duplicates, unchanged pairs, leaks or offensive words."]),
        f"Training on {prompts:,} prompts takes about {math.ceil(seconds / 60)} minutes with flan-t5-large "
        "on two cores with bf16, and three times as long without bf16.",
    ]


def wording(text: str) -> str:
    """What two sentences share if they differ only in case, spacing and punctuation."""
    return " ".join(lower_words(text))


def is_unchanged(plain: str, figurative: str) -> bool:
    return wording(plain) == wording(figurative)


def is_offensive(plain: str, figurative: str) -> bool:
    """By the guard's word lists and its rule for comparisons. Its classifier is too slow for thousands of rows."""
    return bool(offences(plain) or offences(figurative) or added_comparison(plain, figurative))


def listing(fault: str, places: Sequence[str]) -> str:
    more = ", ..." if len(places) > _NAMED else ""
    return f"{fault}: {len(places):,} ({', '.join(places[:_NAMED])}{more})."
