"""Scoring a figure as it will be published, and not as it is installed."""

from collections.abc import Callable
from pathlib import Path

from figlang.adapters.catalog import Catalog
from figlang.adapters.manifest import Manifest
from figlang.evaluation.pairs import read_pairs
from figlang.figures.workshop import Workshop


def scored_card(load: Callable[[], Workshop], test: Path, folder: Path, card: str) -> str:
    """The card with the scores, on the pairs in `test`, of the figure in `folder`. No sentence is quoted."""
    from figlang.evaluation.run import evaluate_figure, with_scores

    pairs, name, own = read_pairs(test), Manifest.read(folder).name, load()
    catalog = Catalog(folders=[own.catalog.of_kind("critic").folder.parent, folder.parent])
    workshop = Workshop(catalog, own.model, own.embedder, own.guard)
    return with_scores(card, evaluate_figure(workshop, name, pairs, ["full"], seed=0))
