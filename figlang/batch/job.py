"""The job behind `rewrite --input`: a table of sentences in, the same table with suggestions out."""

import hashlib
import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version
from itertools import islice, tee
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from figlang.batch.journal import journal_path, open_journal
from figlang.batch.output import Layout, Result, render
from figlang.batch.workers import Factory, Results, run_here, run_on_ray
from figlang.core.errors import InputError
from figlang.core.files import STANDARD_STREAM, refuse_overwrite, write_atomically
from figlang.text.table import FORMATS, Format, Row, Table, find_column, open_table

USUAL_COLUMNS = ("text", "sentence", "input", "literal")
_CHUNK_ROWS = 8
_UNWRITTEN = (".xlsx", ".xls", ".ods", ".docx", ".parquet")


@dataclass
class Report:
    """Of all `rows`, how many an earlier run had finished, and how many got no suggestion."""

    rows: int
    resumed: int = 0
    empty: int = 0


def rewrite_table(
    source: str | Path,
    factory: Factory,
    settings: Mapping[str, Any],
    *,
    output: str | Path | None = None,
    column: str | None = None,
    as_json: bool = False,
    n: int = 3,
    workers: int | None = None,
) -> Report:
    """Rewrite every row, to the output file or to standard output.

    `factory()` gives `rewrite_many`. It is called only once the input has been checked, and with `workers` it is
    pickled and called in each Ray worker. `settings` is all that the results depend on: figure, seed and options.
    """
    output = None if str(output) == STANDARD_STREAM else output
    refuse_overwrite(output, source)
    names = [column] if column else USUAL_COLUMNS
    with open_table(source, names, plain=column is None) as table:
        total, columns, digest = _survey(table)
        found = find_column(columns, names)
        if found is None:
            raise table.missing_column(columns)
        layout = _layout(table, output, as_json, columns, found, n)
        report = Report(total)

        def pending(rows: Iterator[Row]) -> Results:
            texts = (_sentence(row, found) for row in islice(rows, report.resumed, None))
            chunks = iter(lambda: list(islice(texts, _CHUNK_ROWS)), [])
            results = run_here(factory, chunks) if workers is None else run_on_ray(factory, chunks, workers)
            return _with_progress(results, report, hidden=output is None and sys.stdout.isatty())

        if output is None:
            ahead, behind = tee(table)
            with closing(pending(ahead)) as results:
                flat = (result for chunk in results for result in chunk)
                for line in _lines(layout, behind, flat, report):
                    sys.stdout.buffer.write(line)
                    sys.stdout.buffer.flush()
            return report

        refuse_overwrite(journal_path(output), source)
        job = json.dumps([digest, found, n, dict(settings), version("figlang")], sort_keys=True, default=str)
        with open_journal(output, hashlib.sha256(job.encode()).hexdigest()) as journal:
            report.resumed = journal.done
            with closing(pending(iter(table))) as results:
                for chunk in results:
                    journal.add(chunk)
            if _survey(table)[2] != digest:
                raise InputError(f"{table.name} changed while it was being rewritten. Run the command again.")
            write_atomically(output, _lines(layout, iter(table), journal.results(), report))
        return report


def _survey(table: Table) -> tuple[int, list[str], str]:
    """The number of rows, their columns and a digest. A broken row is found here, before any work."""
    total, columns, digest = 0, {}, hashlib.sha256()
    for row in table:
        total += 1
        columns.update(dict.fromkeys(row.cells))
        digest.update(json.dumps(row.cells).encode())
    if not total:
        raise InputError(f"{table.name} has no rows.")
    return total, list(columns), digest.hexdigest()


def _layout(table: Table, output: str | Path | None, as_json: bool, columns: list[str], column: str, n: int) -> Layout:
    ending = Path(output or "").suffix.lower()
    if ending in _UNWRITTEN:
        raise InputError(f"A {ending} file cannot be written. Name the output .csv, .tsv, .jsonl or .txt.")
    endings: dict[str, Format] = {**FORMATS, ".json": "jsonl", ".txt": "lines"}
    form = "jsonl" if as_json else endings.get(ending, table.format)
    delimiter = "\t" if form == "tsv" else table.delimiter if table.format == "csv" else ","
    return Layout(form, columns, column, n, delimiter, bom=table.has_bom and output is not None)


def _sentence(row: Row, column: str) -> str:
    value = row.get(column)
    return value if isinstance(value, str) else ""


def _with_progress(results: Results, report: Report, hidden: bool) -> Results:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    progress = Progress(*columns, console=console, redirect_stdout=False, disable=hidden)
    with closing(results):
        task = progress.add_task("Rewriting", total=report.rows, completed=report.resumed)
        try:
            for chunk in results:
                # Started late, because loading a model may show a bar of its own.
                progress.start()
                progress.advance(task, len(chunk))
                yield chunk
        finally:
            if progress.live.is_started:
                progress.stop()


def _lines(layout: Layout, rows: Iterator[Row], results: Iterator[Result], report: Report) -> Iterator[bytes]:
    def done() -> Iterator[tuple[Row, Result]]:
        for result, row in zip(results, rows, strict=True):
            if not result["suggestions"]:
                report.empty += 1
                if layout.format == "lines":
                    print(f"Line {row.line}: {result['reason']}", file=sys.stderr)
            yield row, result

    # JSON input can hold half of a surrogate pair, which UTF-8 cannot.
    return (line.encode("utf-8", "backslashreplace") for line in render(layout, done()))
