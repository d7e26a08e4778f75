"""The one reader of tables: lines of text, CSV, TSV, JSON Lines, workbooks and Hub data sets."""

import csv
import io
import json
import shutil
import tempfile
from collections import deque
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, Literal

from figlang.core import limits
from figlang.core.errors import InputError
from figlang.core.files import BOM, display_name, not_text, open_input
from figlang.text.sources import HUB_PREFIX, data_set_as_json_lines, workbook_as_csv

Format = Literal["lines", "csv", "tsv", "jsonl"]
FORMATS: dict[str, Format] = {".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl"}
LINE_COLUMN = "text"
_HEADER_SEARCH_LINES = 30
# A table of one column has no delimiter: its commas belong to the text.
_NO_DELIMITER = "\x1f"
# The last line of a table that was copied out of Markdown.
_FENCE = ["```"]


@dataclass(frozen=True)
class Row:
    """`cells` has the file's own column names. `line` counts from 1."""

    line: int
    cells: dict[str, Any]

    def get(self, name: str, default: Any = None) -> Any:
        return self.cells.get(find_column(self.cells, [name]) or name, default)


def _key(name: str) -> str:
    return " ".join(name.replace("_", " ").replace("-", " ").casefold().split())


def find_column(columns: Iterable[str], names: Sequence[str]) -> str | None:
    """The column for the first of these names that has one, whatever its case and spacing."""
    columns = list(columns)
    matches = ([name] if name in columns else [c for c in columns if _key(c) == _key(name)] for name in names)
    return next(chain.from_iterable(matches), None)


def unused_name(name: str, taken: Container[str]) -> str:
    number, free = 1, name
    while free in taken:
        number += 1
        free = f"{name}_{number}"
    return free


class Table:
    """Iterate for the rows that are not empty, as often as needed but one pass at a time."""

    def __init__(self, stream: IO[bytes], path: str | Path, names: Sequence[str], plain: bool) -> None:
        self.name = display_name(path)
        self._path, self._names = path, names
        self._text = io.TextIOWrapper(stream, encoding="utf-8", newline="")
        self._start = self._text.tell()
        self.has_bom = False
        self.delimiter = ","
        self._header: list[str] = []
        self._header_line = 0
        head = list(islice(self._lines(), _HEADER_SEARCH_LINES))
        suffix = Path(path).suffix.lower()
        starts_as_json = "".join(head).lstrip().startswith('{"')
        guess: Format = "jsonl" if starts_as_json or suffix == ".json" else "lines" if plain else "csv"
        self.format: Format = FORMATS.get(suffix, guess)
        if self.format in ("csv", "tsv") and "".join(head).strip():
            self._find_header(head)

    def __iter__(self) -> Iterator[Row]:
        if self.format in ("csv", "tsv"):
            return self._delimited_rows()
        lines = ((number, line.rstrip("\r\n")) for number, line in enumerate(self._lines(), 1) if line.strip())
        if self.format == "jsonl":
            return (Row(number, self._json_object(number, line)) for number, line in lines)
        return (Row(number, {LINE_COLUMN: line}) for number, line in lines)

    def missing_column(self, columns: Iterable[str]) -> InputError:
        wanted = " or ".join(map(repr, self._names))
        shown = ", ".join(repr(column[:40]) for column in columns)
        sheet = " Only the first sheet is read." if Path(self._path).suffix.lower() == ".xlsx" else ""
        return InputError(f"{self.name} has no column named {wanted}. Its columns are: {shown}.{sheet}")

    def _error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {problem}")

    def _lines(self) -> Iterator[str]:
        self._text.seek(self._start)
        try:
            for number, line in enumerate(iter(lambda: self._text.readline(limits.TABLE_LINE_CHARACTERS), ""), 1):
                if "\0" in line:
                    raise not_text(self._path)
                if len(line) == limits.TABLE_LINE_CHARACTERS:
                    raise self._error(number, f"over the limit of {limits.TABLE_LINE_CHARACTERS:,} characters.")
                self.has_bom |= line.startswith(BOM)
                yield line.removeprefix(BOM)
        except UnicodeDecodeError:
            raise not_text(self._path) from None

    def _json_object(self, number: int, line: str) -> dict[str, Any]:
        try:
            value = json.loads(line)
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, dict):
            raise self._error(number, 'not a JSON object. JSON Lines has one on each line, such as {"text": "..."}.')
        return value

    def _find_header(self, head: list[str]) -> None:
        """The header is the widest early row that names a wanted column, so titles above it are passed over."""
        candidates = [
            (number, delimiter, cells)
            for delimiter in (_NO_DELIMITER, ",", ";", "\t", "|")
            for number, cells in self._records(head, delimiter, lenient=True)
            if any(cells) and not cells[0].lower().startswith("sep=")
        ]
        named = [found for found in candidates if find_column(found[2], self._names)]
        if not named:
            first_rows = [found for found in candidates if found[0] == candidates[0][0]]
            widest: list[str] = max((cells for _, _, cells in first_rows), key=len, default=[])
            raise self.missing_column(widest)
        self._header_line, delimiter, cells = max(named, key=lambda found: len(found[2]))
        self._split_at, self._header = delimiter, [cell.strip() for cell in cells]
        if delimiter != _NO_DELIMITER:
            self.delimiter, self.format = delimiter, "tsv" if delimiter == "\t" else "csv"
        wanted = find_column(self._header, self._names)
        if self._header.count(wanted or "") > 1:
            raise self._error(self._header_line, f"two columns are named {wanted!r}. Rename one.")

    def _delimited_rows(self) -> Iterator[Row]:
        if not self._header:
            return
        names: list[str] = []
        for place, name in enumerate(self._header, 1):
            names.append(unused_name(name or f"column_{place}", names))
        body = islice(self._lines(), self._header_line - 1, None)
        lenient = self._split_at in ("\t", _NO_DELIMITER)
        for number, cells in islice(self._records(body, self._split_at, lenient, self._header_line), 1, None):
            if any(cell.strip() for cell in cells[len(names) :]):
                raise self._error(
                    number,
                    f"{len(cells)} cells under a header of {len(names)}. "
                    f"Put quotation marks around a cell that holds {self._split_at!r}.",
                )
            if any(cell.strip() for cell in cells) and [cell.strip() for cell in cells] not in (self._header, _FENCE):
                padded = zip(names, self._header, chain(cells, [""] * len(names)), strict=False)
                yield Row(number, {name: cell for name, given, cell in padded if given or cell})

    def _records(
        self, lines: Iterable[str], delimiter: str, lenient: bool, number: int = 1
    ) -> Iterator[tuple[int, list[str]]]:
        """Tab-separated text is often written unquoted: `lenient` takes a line that is not valid CSV as it stands."""
        source, again, used = iter(lines), deque[str](), list[str]()

        def next_line() -> str:
            used.append(again.popleft() if again else next(source, ""))
            return used[-1]

        while True:
            used.clear()
            try:
                cells = next(
                    csv.reader(iter(next_line, ""), delimiter=delimiter, skipinitialspace=True, strict=True), None
                )
            except csv.Error as error:
                if not lenient:
                    raise self._error(number, f"not valid CSV ({error}). Check its quotation marks.") from None
                again.extendleft(reversed(used[1:]))
                del used[1:]
                cells = used[0].rstrip("\r\n").split(delimiter)
            if cells is None:
                return
            yield number, cells
            number += len(used)


@contextmanager
def open_table(path: str | Path, names: Sequence[str], plain: bool = False) -> Iterator[Table]:
    """Open a table whose header has one of `names`. With `plain`, a file of no known ending is lines of text."""
    with ExitStack() as stack:
        copy = stack.enter_context(tempfile.TemporaryFile())
        if str(path).startswith(HUB_PREFIX):
            data_set_as_json_lines(str(path), copy)
        elif Path(path).suffix.lower() == ".xlsx":
            workbook_as_csv(path, copy)
            plain = False
        else:
            stream = stack.enter_context(open_input(path))
            if stream.seekable() and Path(path).is_file():
                yield Table(stream, path, names, plain)
                return
            shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield Table(copy, path, names, plain)


def read_rows(path: str | Path, names: Sequence[str]) -> Iterator[Row]:
    with open_table(path, names) as table:
        yield from table
