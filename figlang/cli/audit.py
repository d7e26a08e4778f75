"""The command that measures whether groups are treated alike."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from figlang.cli import options
from figlang.cli.common import emit, progress_bar, to_json
from figlang.core.errors import InputError
from figlang.core.files import read_text, refuse_overwrite


def audit(
    name: Annotated[str, Argument(help="A figure, story or continue.")],
    samples: Annotated[int, Option(help="How many inputs each group gets.")] = 80,
    groups: Annotated[str, Option(help="Axes or groups to keep to, separated by commas. By default, all.")] = "",
    sentences: options.Sentences = None,
    sighted: Annotated[bool, Option("--sighted", help="Let the models see the groups, to compare.")] = False,
    seed: Annotated[int, Option(help="The same seed gives the same output.")] = 0,
    html: Annotated[Path | None, Option(help="Write a page with plots and the worst examples here.")] = None,
    card: Annotated[Path | None, Option(help="A card to put the summary in. The adapter's folder gets it too.")] = None,
    as_json: options.AsJson = False,
    output: options.Output = None,
    backend: options.Backend = "auto",
) -> None:
    """Measure whether a figure or a writer treats groups of people alike."""
    from figlang.audit import run
    from figlang.audit.page import page
    from figlang.zoo import Zoo

    for target in (output, html):
        refuse_overwrite(target, card)
    if html and output and html.resolve() == output.resolve():
        raise InputError(f"--html and -o both name {html}. Give each its own file.")
    if card:
        read_text(card)  # A card that cannot be read is refused before the long run.
    zoo = Zoo.load(backend=backend, blind=not sighted)
    with progress_bar("Auditing") as progress:
        report = run.audit(zoo, name, samples, groups=groups, sentences=sentences, seed=seed, progress=progress)
    emit(to_json(report.to_dict()) if as_json else report.summary.table(), output)
    if html:
        emit(page(report), html)
    if card:
        run.record(zoo, report, card)
