"""Rows and their results as JSON Lines, CSV, TSV or plain lines."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from figlang.core.files import BOM
from figlang.text.table import Format, Row, unused_name

Result = dict[str, Any]
_RESULT_KEYS = ("input", "suggestions", "reason")
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[-+]?\d[\d.,]*(?:[eE][-+]?\d+)?%?")


@dataclass(frozen=True)
class Layout:
    """`columns` are all those of the input, `column` the one that holds the sentences."""

    format: Format
    columns: list[str]
    column: str
    n: int
    delimiter: str = ","
    bom: bool = False


def render(layout: Layout, done: Iterable[tuple[Row, Result]]) -> Iterator[str]:
    """The output, a row at a time."""
    if layout.format == "jsonl":
        return _json_lines(layout, done)
    if layout.format == "lines":
        return ("\t".join(" ".join(text.split()) for text in _texts(result)) + "\n" for _, result in done)
    return _delimited(layout, done)


def _texts(result: Result) -> list[str]:
    return [suggestion["text"] for suggestion in result["suggestions"]]


def _json_lines(layout: Layout, done: Iterable[tuple[Row, Result]]) -> Iterator[str]:
    taken = {*layout.columns, *_RESULT_KEYS}
    renamed = {name: unused_name(name, taken) for name in _RESULT_KEYS}
    for row, result in done:
        # The sentence is already there as "input".
        others = {k: v for k, v in row.cells.items() if (k, v) != (layout.column, result["input"])}
        yield json.dumps(result | {renamed.get(k, k): v for k, v in others.items()}, ensure_ascii=False) + "\n"


def _delimited(layout: Layout, done: Iterable[tuple[Row, Result]]) -> Iterator[str]:
    def line(cells: Iterable[Any]) -> str:
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=layout.delimiter).writerow(map(_safe_cell, cells))
        return buffer.getvalue().removesuffix("\r\n") + "\n"

    added = [*(f"suggestion_{place + 1}" for place in range(layout.n)), "reason"]
    yield BOM * layout.bom + line([*layout.columns, *(unused_name(name, layout.columns) for name in added)])
    for row, result in done:
        texts = (_texts(result) + [""] * layout.n)[: layout.n]
        yield line([*map(row.cells.get, layout.columns), *texts, result.get("reason")])


def _safe_cell(value: Any) -> str:
    """A leading apostrophe makes a spreadsheet show a cell as text instead of running it."""
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
