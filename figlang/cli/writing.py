"""The commands that plan and write stories and poems."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from figlang.cli.common import emit, load_zoo, to_json
from figlang.cli.options import (
    AsJson,
    Backend,
    Density,
    Figures,
    Form,
    Keywords,
    Opening,
    Output,
    Seed,
    Sentences,
    Title,
)
from figlang.core.files import refuse_overwrite

if TYPE_CHECKING:
    from figlang.writing.plan import Written


def story(
    title: Title,
    sentences: Sentences = None,
    keywords: Keywords = "",
    opening: Opening = None,
    figures: Figures = None,
    density: Density = 0.25,
    seed: Seed = None,
    as_json: AsJson = False,
    output: Output = None,
    backend: Backend = "auto",
) -> None:
    """Plan a story, route figures into it and write it."""
    refuse_overwrite(output)
    written = load_zoo(backend).story(
        title, sentences=sentences, keywords=keywords, opening=opening, figures=figures, density=density, seed=seed
    )
    _show(written, as_json, output)


def poem(
    title: Title,
    form: Form = "sonnet",
    keywords: Keywords = "",
    opening: Opening = None,
    figures: Figures = None,
    density: Density = 0.25,
    seed: Seed = None,
    as_json: AsJson = False,
    output: Output = None,
    backend: Backend = "auto",
) -> None:
    """Plan a poem, route figures into it and write it in meter and rhyme."""
    refuse_overwrite(output)
    written = load_zoo(backend).poem(
        title, form, keywords=keywords, opening=opening, figures=figures, density=density, seed=seed
    )
    _show(written, as_json, output)


def plan(
    title: Title,
    form: Form = "story",
    sentences: Sentences = None,
    keywords: Keywords = "",
    opening: Opening = None,
    figures: Figures = None,
    density: Density = 0.25,
    seed: Seed = None,
    as_json: AsJson = False,
    output: Output = None,
    backend: Backend = "auto",
) -> None:
    """Make a plan to edit and hand to `figlang write`."""
    refuse_overwrite(output)
    made = load_zoo(backend).plan(
        title,
        form,
        sentences=sentences,
        keywords=keywords,
        opening=opening,
        figures=figures,
        density=density,
        seed=seed,
    )
    emit(to_json(made.to_dict()) if as_json else made.to_yaml().encode(), output)


def write(
    file: Annotated[Path, Argument(metavar="PLAN", help="A plan file, or - for standard input.")],
    seed: Seed = None,
    as_json: AsJson = False,
    output: Output = None,
    backend: Backend = "auto",
) -> None:
    """Write the lines of a plan that are not locked."""
    from figlang.writing.plan import Plan

    refuse_overwrite(output, file)
    written = load_zoo(backend).write(Plan.load(file), seed=seed)
    if output and output.suffix.lower() in (".yaml", ".yml") and not as_json:
        written.plan.save(output)
    else:
        _show(written, as_json, output)


def _show(written: "Written", as_json: bool, output: Path | None) -> None:
    emit(to_json(written.to_dict()) if as_json else str(written), output)
