"""The command that routes figures into a draft."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from figlang.cli.common import emit, load_zoo, progress_bar, tell, to_json
from figlang.cli.diff import describe_edit, line_number
from figlang.cli.options import AsJson, Avoid, Backend, Density, Figures, Fresh, Output, Seed
from figlang.core.errors import InputError
from figlang.core.files import STANDARD_STREAM, refuse_overwrite

if TYPE_CHECKING:
    from figlang.routing.embellish import Embellished

_REASONS_SHOWN = 10


def embellish(
    file: Annotated[Path, Argument(help="Plain text, Markdown or Word, or - for standard input.")],
    figures: Figures = None,
    density: Density = 0.2,
    dialogue: Annotated[bool, Option("--dialogue", help="Edit quoted speech too.")] = False,
    diff: Annotated[bool, Option("--diff", help="Show the edits, not the whole draft.")] = False,
    review: Annotated[
        bool, Option("--review", help="Decide on each edit. Saved in FILE.review.json, and resumed.")
    ] = False,
    fresh: Fresh = False,
    avoid: Avoid = "",
    seed: Seed = None,
    as_json: AsJson = False,
    output: Output = None,
    backend: Backend = "auto",
) -> None:
    """Route figures into a draft. All else stays byte for byte."""
    from figlang.text.documents import check_output_name, open_draft

    refuse_overwrite(output, file)
    if not (diff or as_json):
        check_output_name(file, output)
    if review and (as_json or str(file) == STANDARD_STREAM):
        raise InputError("--review asks its questions on the terminal, so it takes neither --json nor standard input.")
    draft, zoo = open_draft(file), load_zoo(backend)
    options: dict[str, Any] = {"figures": figures, "dialogue": dialogue, "seed": seed, "fresh": fresh, "avoid": avoid}

    def route() -> "Embellished":
        with progress_bar("Routing") as progress:
            result = zoo.embellish(draft, density, progress=progress, **options)
        if not as_json:
            _tell_reasons(draft.text, result)
        return result

    if as_json:
        emit(to_json(route().to_dict()), output)
        return
    if review:
        from figlang.cli.review import step_through
        from figlang.routing.review import Review

        path = file.with_name(f"{file.name}.review.json")
        refuse_overwrite(output, path)
        refuse_overwrite(path)
        state = Review.load(path, draft.text) if path.exists() else Review.start(draft.text, route().edits)
        step_through(state, path, draft.text, partial(zoo.another, draft, **options))
        edits = state.accepted
    else:
        edits = route().edits
    emit("\n".join(describe_edit(draft.text, edit) for edit in edits) if diff else draft.render(edits), output)


def _tell_reasons(text: str, result: "Embellished") -> None:
    for skipped in result.passed_over[:_REASONS_SHOWN]:
        tell(f"Passed over a sentence on line {line_number(text, skipped.start)}: {skipped.reason}")
    if (more := len(result.passed_over) - _REASONS_SHOWN) > 0:
        tell(f"Passed over {more:,} more; --json lists them all.")
    tell(result.reason)
