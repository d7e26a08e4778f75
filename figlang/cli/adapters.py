"""The commands that list, make and measure adapters."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from figlang.cli.common import emit, load_zoo, tell, to_json
from figlang.cli.options import AsJson, Backend, Output
from figlang.core.files import read_text, refuse_overwrite, write_atomically


def list_adapters(as_json: AsJson = False) -> None:
    """List the installed adapters."""
    from figlang.adapters.catalog import Catalog

    catalog = Catalog()
    manifests = [
        item.manifest.model_copy(update={"name": item.name}) for item in (catalog.figures | catalog.adapters).values()
    ]
    if as_json:
        emit(to_json([item.model_dump(include={"name", "kind", "method", "tone"}) for item in manifests]), None)
    else:
        width = max(len(item.name) for item in manifests)
        emit(
            "\n".join(f"{item.name:{width}} {item.kind:15} {item.method:6} {item.description}" for item in manifests),
            None,
        )


def train(
    recipe: Annotated[Path, Argument(help="A recipe.yaml.")],
    into: Annotated[Path | None, Option(help="The folder of adapters to install it in. By default, your own.")] = None,
    card: Annotated[Path | None, Option(help="Where its card goes. By default, in the adapter's folder.")] = None,
    as_json: AsJson = False,
) -> None:
    """Train an adapter from a recipe and install it. A run that was killed resumes."""
    from figlang.training.recipe import Recipe

    checked = Recipe.load(recipe)  # Before torch is imported, so that a faulty recipe is refused at once.
    refuse_overwrite(card, recipe, *checked.files(checked.spec.data))
    from figlang.training.train import train as run

    if not (made := run(checked, into, card)):
        return
    report = {"folder": str(made.folder), "card": str(made.card), "plot": str(made.plot)} | made.scores
    emit(to_json(report) if as_json else "\n".join(f"{name}: {value}" for name, value in report.items()), None)


def evaluate(
    figure: Annotated[str, Argument(help="The figure to score.")],
    file: Annotated[Path, Argument(help="A table with the columns literal and, if you have it, figurative.")],
    systems: Annotated[str, Option(help="Any of examples, adapter, both, full and fresh, with commas.")] = "full",
    seed: Annotated[int, Option(help="The same seed gives the same output.")] = 0,
    card: Annotated[Path | None, Option(help="A card to put the scores in.")] = None,
    as_json: AsJson = False,
    output: Output = None,
    backend: Backend = "auto",
) -> None:
    """Score a figure, and its ablations, beside copying the input."""
    from figlang.evaluation.pairs import read_pairs
    from figlang.evaluation.run import check_systems, evaluate_figure, score_table, with_scores

    refuse_overwrite(output, file, card)
    refuse_overwrite(card, file)
    zoo, names, pairs = load_zoo(backend), [name.strip() for name in systems.split(",")], read_pairs(file, tell)
    zoo.catalog.figure(figure)
    check_systems(names)
    card_text = read_text(card) if card else ""
    report = evaluate_figure(zoo.workshop, figure, pairs, names, seed)
    if card:
        write_atomically(card, with_scores(card_text, report))
    emit(to_json(report) if as_json else score_table(report), output)
