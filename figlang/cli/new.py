"""The command that turns a table of pairs into a recipe."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from figlang.cli.common import emit, to_json
from figlang.cli.options import AsJson

if TYPE_CHECKING:
    from figlang.adapters.rows import Example
    from figlang.authoring.project import Project


def new(
    name: Annotated[str, Argument(help="The figure's name, such as litotes.")],
    data: Annotated[str, Option(help="Plain and figurative sentences: CSV, TSV, JSON Lines, xlsx or hf:USER/NAME.")],
    output: Annotated[Path | None, Option("-o", "--output", help="The folder to make. By default, NAME.")] = None,
    description: Annotated[str, Option(help="What the figure does, for `figlang list` and its card.")] = "",
    kind: Annotated[str | None, Option(help="replace, replace+append or compose. By default, derived.")] = None,
    tone: Annotated[str, Option(help="plain, or comic for a figure that is routed only when asked for.")] = "plain",
    plain_column: Annotated[str | None, Option(help="The column of plain sentences.")] = None,
    figurative_column: Annotated[str | None, Option(help="The column of figurative sentences.")] = None,
    base: Annotated[str | None, Option(help="A T5 model to train on. By default, that of the bundled figures.")] = None,
    seed: Annotated[int, Option(help="The same seed gives the same output.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Write the recipe of a new figure from pairs of sentences."""
    from figlang.authoring.project import Wishes, new_figure

    wishes = Wishes(description, kind, tone, base, (plain_column, figurative_column), seed)
    made = new_figure(name, data, output or Path(name), wishes)
    paths = {"recipe": str(made.recipe), "test": str(made.test)}
    emit(to_json(asdict(made) | paths) if as_json else _summary(name, made), None)


def _summary(name: str, made: "Project") -> str:
    return "\n".join(
        [
            f"kind: {made.kind}",
            f"marker: {made.marker or '(none)'}",
            f"rows: {made.rows:,} to learn from, {made.test_rows:,} set aside for testing",
            "",
            *map(_shown, made.preview),
            "",
            *made.report,
            "",
            f"Next: figlang train {shlex.quote(str(made.recipe))}",
            f"Then: figlang eval {name} {shlex.quote(str(made.test))}",
        ]
    )


def _shown(row: "Example") -> str:
    start, end = row.place
    tail = f" [+ {row.tail}]" if row.tail else ""
    return f"  {row.text[:start]}[{row.text[start:end]} -> {row.replacement}]{row.text[end:]}{tail}  (key: {row.key})"
