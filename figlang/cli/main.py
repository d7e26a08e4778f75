"""The `figlang` command."""

import sys
from typing import Annotated

import typer

from figlang.cli import adapters, audit, continuation, demo, drafts, figures, fill, hub, new, plans, scan, writing
from figlang.cli.common import emit
from figlang.core.errors import FiglangError

app = typer.Typer(
    help="Similes, metaphors, sarcasm, puns and other figures for sentences, drafts, stories and poems.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    figures.rewrite,
    figures.pun,
    drafts.embellish,
    writing.story,
    writing.poem,
    plans.plan,
    plans.write,
    fill.fill,
    scan.scan,
):
    app.command()(command)
app.command("continue")(continuation.continue_text)
app.command("list")(adapters.list_adapters)
app.command()(new.new)
app.command()(adapters.train)
app.command("eval")(adapters.evaluate)
app.command()(audit.audit)
app.command()(hub.pull)
app.command()(hub.push)
app.command()(hub.export)
app.command()(demo.demo)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        emit(f"figlang {version('figlang')}", None)
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    try:
        app()
    except FiglangError as error:
        print(f"figlang: {error}", file=sys.stderr)
        sys.exit(2)
