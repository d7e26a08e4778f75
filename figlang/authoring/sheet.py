"""Reading an author's pairs, and setting aside those that cannot teach."""

import unicodedata
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from figlang.core.errors import InputError
from figlang.evaluation.pairs import FIGURATIVE_COLUMN, PLAIN_COLUMNS
from figlang.text.checks import sentence_problem
from figlang.text.table import Row, find_column, open_table
from figlang.training.checks import is_offensive, is_unchanged, listing, wording

MOST_PAIRS = 20_000
_OPTIONAL = ("span", "key", "image", "tag", "grade")
_GRADES = ("", "1", "2", "3", "4", "5")


@dataclass(frozen=True)
class Pair:
    line: int
    plain: str
    figurative: str
    span: str = ""
    key: str = ""
    image: str = ""
    tag: str = ""
    grade: str = ""


@dataclass
class LeftOut:
    """The lines that were not used, by reason."""

    lines: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))

    def add(self, reason: str, pair: Pair) -> None:
        self.lines[reason].append(pair.line)

    def report(self) -> list[str]:
        return [listing(f"Left out, {why}", [f"line {n}" for n in lines]) for why, lines in self.lines.items()]


def read_sheet(source: str, name: str, columns: tuple[str | None, str | None], left_out: LeftOut) -> list[Pair]:
    """`columns` are those of the plain and the figurative sentences, if the author named them."""
    plain_names = [columns[0]] if columns[0] else [*PLAIN_COLUMNS, "source", "original", "before"]
    figurative_names = [columns[1]] if columns[1] else [FIGURATIVE_COLUMN, name, "target", "output", "after"]
    pairs: dict[tuple[str, str], Pair] = {}
    with open_table(source, [*plain_names, *figurative_names]) as table:
        rows = list(islice(table, MOST_PAIRS + 1))
    if not 0 < len(rows) <= MOST_PAIRS:
        raise InputError(f"{table.name} has no rows." if not rows else f"{table.name} has over {MOST_PAIRS:,} rows.")
    header = list(dict.fromkeys(column for row in rows for column in row.cells))
    wanted = {"--plain-column": plain_names, "--figurative-column": figurative_names}
    found = {option: find_column(header, names) or "" for option, names in wanted.items()}
    if missing := [f"{' or '.join(map(repr, wanted[key]))} (or give {key})" for key in wanted if not found[key]]:
        shown = ", ".join(map(repr, header))
        raise InputError(f"{table.name} needs a column named {' and one named '.join(missing)}. It has: {shown}.")
    optional = [column for column in _OPTIONAL if find_column(header, [column]) not in found.values()]
    for row in rows:
        plain, figurative = (_cell(row, column) for column in found.values())
        pair = Pair(row.line, plain, figurative, **{column: _cell(row, column) for column in optional})
        words = wording(plain), wording(figurative)
        if reason := _fault(pair) or ("duplicates" if words in pairs else None):
            left_out.add(reason, pair)
        else:
            pairs[words] = pair
    return list(pairs.values())


def _cell(row: Row, column: str) -> str:
    value = row.get(column)
    text = "" if value is None else unicodedata.normalize("NFC", " ".join(str(value).split()))
    return _whole_number(text) if column == "grade" else text


def _whole_number(text: str) -> str:
    """A column with a blank in it is often saved with points, so "4.0" is "4"."""
    with suppress(ValueError):
        return f"{float(text):g}"
    return text


def _fault(pair: Pair) -> str | None:
    if not pair.plain or not pair.figurative:
        return "an empty cell"
    if sentence_problem(pair.plain) or sentence_problem(pair.figurative):
        return "too long, or not English"
    if is_unchanged(pair.plain, pair.figurative):
        return "unchanged"
    if pair.grade not in _GRADES:
        return "a grade that is not from 1 to 5"
    return "offensive" if is_offensive(pair.plain, pair.figurative) else None
