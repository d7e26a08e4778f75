"""Scoring a figure on a file of pairs that its retrieval cannot see."""

from collections.abc import Sequence
from typing import Any

from figlang.core.errors import unknown_choice
from figlang.evaluation.metrics import MEASURES, Outputs, SentenceMetric
from figlang.evaluation.sections import with_section
from figlang.evaluation.systems import SYSTEMS
from figlang.figures.options import Options
from figlang.figures.workshop import Workshop


def check_systems(names: Sequence[str]) -> None:
    for name in names:
        if name not in SYSTEMS:
            raise unknown_choice("system", name, SYSTEMS)


def evaluate_figure(
    workshop: Workshop, name: str, pairs: Sequence[tuple[str, str]], systems: Sequence[str], seed: int
) -> dict[str, Any]:
    figure = workshop.figure(name)
    sources, references = (list(column) for column in zip(*pairs, strict=True))
    options = Options(seed=seed, hidden=frozenset(text.casefold() for text in sources + references))
    measures = [measure for measure in MEASURES if all(references) or measure.__name__ != "near_reference"]
    report: dict[str, Any] = {"figure": name, "sentences": len(pairs), "seed": seed, "systems": {}}
    for system in dict.fromkeys(["copy", *systems]):
        found = [next(iter(SYSTEMS[system](workshop, figure, text, options)), None) for text in sources]
        outputs = Outputs(
            sources,
            [item.suggestion().text if item else text for item, text in zip(found, sources, strict=True)],
            references,
            [item.image if item else "" for item in found],
            [item.origin if item else "" for item in found],
        )
        scores = {measure.__name__: SentenceMetric(measure, figure).compute(**vars(outputs)) for measure in measures}
        report["systems"][system] = {"scores": scores, "outputs": outputs.predictions}
    return report


def score_table(report: dict[str, Any]) -> str:
    systems = report["systems"]
    rows = [["measure", *systems], ["---"] * (len(systems) + 1)]
    for measure in systems["copy"]["scores"]:
        cells = ["{mean:.2f} ({low:.2f} to {high:.2f})".format(**item["scores"][measure]) for item in systems.values()]
        rows.append([measure.replace("_", " "), *cells])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def with_scores(card: str, report: dict[str, Any]) -> str:
    """The card, with this report in place of any earlier one."""
    about = f"`figlang eval` on {report['sentences']} sentences, seed {report['seed']}: means, with 95% intervals."
    return with_section(card, "Evaluation", f"{about}\n\n{score_table(report)}")
