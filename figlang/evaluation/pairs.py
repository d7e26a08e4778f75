"""Tables of plain sentences and their figurative versions."""

from collections.abc import Callable
from pathlib import Path

from figlang.core.errors import InputError
from figlang.text.checks import sentence_problem
from figlang.text.table import read_rows

PLAIN_COLUMNS = ("literal", "plain", "text", "input", "sentence")
FIGURATIVE_COLUMN = "figurative"


def read_pairs(path: Path, tell: Callable[[str], None] = lambda note: None) -> list[tuple[str, str]]:
    """Each usable sentence with its figurative version, which is empty if the file gives none.

    `tell` hears of what will not count toward the scores.
    """
    pairs, unusable, unpaired = [], [], []
    for row in read_rows(path, PLAIN_COLUMNS):
        text = next((cell for name in PLAIN_COLUMNS if isinstance(cell := row.get(name), str)), "")
        figurative = " ".join(str(row.get(FIGURATIVE_COLUMN) or "").split())
        if problem := sentence_problem(text):
            unusable.append(f"line {row.line}: {problem}")
        else:
            pairs.append((" ".join(text.split()), figurative))
            unpaired += [] if figurative else [row.line]
    if not pairs:
        raise InputError(f"{path} has no usable sentence in a column named one of: {', '.join(PLAIN_COLUMNS)}.")
    if unusable:
        tell(f"Left out {len(unusable):,} of {len(unusable) + len(pairs):,} rows. The first is on {unusable[0]}")
    if unpaired:
        tell(f"Nearness to a reference is not scored, as line {unpaired[0]} has no {FIGURATIVE_COLUMN!r} sentence.")
    return pairs
