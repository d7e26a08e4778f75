"""The commands that list and make adapters."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from figlang.cli.common import emit, to_json
from figlang.cli.options import AsJson


def list_adapters(as_json: AsJson = False) -> None:
    """List the installed adapters."""
    from figlang.adapters.catalog import Catalog

    catalog = Catalog()
    manifests = [adapter.manifest for adapter in (catalog.figures | catalog.adapters).values()]
    if as_json:
        emit(to_json([item.model_dump(include={"name", "kind", "method", "tone"}) for item in manifests]), None)
    else:
        emit("\n".join(f"{item.name:10} {item.kind:15} {item.method:5} {item.description}" for item in manifests), None)


def train(
    recipe: Annotated[Path, Argument(help="A recipe.yaml.")],
    into: Annotated[Path | None, Option(help="The folder of adapters to install it in. By default, your own.")] = None,
    card: Annotated[Path | None, Option(help="Where its card goes. By default, in the adapter's folder.")] = None,
    as_json: AsJson = False,
) -> None:
    """Train an adapter from a recipe and install it. A run that was killed resumes."""
    from figlang.training.recipe import Recipe

    checked = Recipe.load(recipe)  # Before torch is imported, so that a faulty recipe is refused at once.
    from figlang.training.train import train as run

    made = run(checked, into, card)
    report = {"folder": str(made.folder), "card": str(made.card)} | made.scores
    emit(to_json(report) if as_json else "\n".join(f"{name}: {value}" for name, value in report.items()), None)
