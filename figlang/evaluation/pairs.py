"""Tables of plain sentences and their figurative versions."""

from pathlib import Path

from figlang.core.errors import InputError
from figlang.text.checks import sentence_problem
from figlang.text.table import read_rows

PLAIN_COLUMNS = ("literal", "plain", "text", "input", "sentence")
FIGURATIVE_COLUMN = "figurative"


def read_pairs(path: Path) -> list[tuple[str, str]]:
    """Each usable sentence with its figurative version, which is empty if the file gives none."""
    pairs = []
    for row in read_rows(path, PLAIN_COLUMNS):
        text = next((cell for name in PLAIN_COLUMNS if isinstance(cell := row.get(name), str)), "")
        if not sentence_problem(text):
            pairs.append((text.strip(), str(row.get(FIGURATIVE_COLUMN) or "").strip()))
    if not pairs:
        raise InputError(f"{path} has no usable sentence in a column named one of: {', '.join(PLAIN_COLUMNS)}.")
    return pairs
