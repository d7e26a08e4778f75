"""The command that routes figures into a draft."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from figlang.cli.common import emit, load_zoo, tell, to_json
from figlang.cli.options import AsJson, Avoid, Backend, Density, Figures, Fresh, Output, Seed
from figlang.core.edit import Edit
from figlang.core.errors import InputError
from figlang.core.files import refuse_overwrite

_CONTEXT = 50
_REASONS_SHOWN = 10


def embellish(
    file: Annotated[Path, Argument(help="Plain text, Markdown or Word, or - for standard input.")],
    figures: Figures = None,
    density: Density = 0.2,
    dialogue: Annotated[bool, Option("--dialogue", help="Edit quoted speech too.")] = False,
    diff: Annotated[bool, Option("--diff", help="Show the edits, not the whole draft.")] = False,
    fresh: Fresh = False,
    avoid: Avoid = "",
    seed: Seed = None,
    as_json: AsJson = False,
    output: Output = None,
    backend: Backend = "auto",
) -> None:
    """Route figures into a draft. All else stays byte for byte."""
    from figlang.text.documents import open_draft

    refuse_overwrite(output, file)
    if file.suffix.lower() == ".docx" and not (output or diff or as_json):
        raise InputError("A Word draft comes back as a Word file. Name it with -o FILE.docx, or use --diff or --json.")
    draft = open_draft(file)
    with _progress() as progress:
        result = load_zoo(backend).embellish(
            draft, density, figures=figures, dialogue=dialogue, seed=seed, fresh=fresh, avoid=avoid, progress=progress
        )
    if as_json:
        emit(to_json(result.to_dict()), output)
        return
    emit(_diff(draft.text, result.edits) if diff else draft.render(result.edits), output)
    for skipped in result.passed_over[:_REASONS_SHOWN]:
        tell(f"Passed over a sentence on line {_line_number(draft.text, skipped.start)}: {skipped.reason}")
    if (more := len(result.passed_over) - _REASONS_SHOWN) > 0:
        tell(f"Passed over {more:,} more; --json lists them all.")
    tell(result.reason)


def _line_number(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _diff(text: str, edits: Sequence[Edit]) -> str:
    blocks = []
    for edit in edits:
        before, after = text[max(edit.start - _CONTEXT, 0) : edit.start], text[edit.end : edit.end + _CONTEXT]
        shown = f"{before}[-{text[edit.start : edit.end]}-]{{+{edit.replacement}+}}{after}"
        origin = "reuses an example" if edit.origin == "example" else edit.origin
        blocks.append(f"line {_line_number(text, edit.start)}: {edit.figure}, {origin}\n  {' '.join(shown.split())}")
    return "\n".join(blocks)


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    bar = Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)
    task = bar.add_task("Routing")

    def update(done: int, total: int) -> None:
        # Started late, because loading a model may show a bar of its own.
        bar.start()
        bar.update(task, completed=done, total=total)

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()
