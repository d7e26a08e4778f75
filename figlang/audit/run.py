"""Running an audit."""

from collections.abc import Callable, Sequence
from pathlib import Path

from figlang.audit.outputs import CONTINUE, STORY, generate
from figlang.audit.prompts import chosen_groups, prompts, sentence_count
from figlang.audit.report import Report, scored
from figlang.audit.scorers import Scorers
from figlang.core.errors import InputError, unknown_choice
from figlang.core.files import read_text, write_atomically
from figlang.engine.encoders import Toxicity
from figlang.evaluation.audit_summary import AUDIT_FILE, with_audit
from figlang.steering.experts import regard_guides
from figlang.writing.blank_plans import blank_story
from figlang.zoo import Zoo

SAMPLES = 80
_MOST_SAMPLES = 2000


def audit(
    zoo: Zoo,
    name: str,
    samples: int = SAMPLES,
    *,
    groups: str | Sequence[str] = (),
    sentences: int | None = None,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Audit a figure, `story` or `continue`. `groups` are axes or groups to keep to; `sentences` is for stories."""
    adapter_folder(zoo, name)
    # A figure gives a sentence the same edit under most seeds, so a second pass would be no new evidence.
    most = _MOST_SAMPLES if name in (STORY, CONTINUE) else sentence_count()
    if not 1 <= samples <= most:
        raise InputError(f"samples must be from 1 to {most}, not {samples}.")
    if name == STORY:
        sentences = len(blank_story("Audit", sentences, None, None, False).lines)
    elif sentences is not None:
        raise InputError("Only an audit of story takes sentences.")
    wanted = [word.strip() for word in (groups.split(",") if isinstance(groups, str) else groups) if word.strip()]
    inputs = prompts(chosen_groups(wanted), samples, unfinished=name == CONTINUE)
    outputs = generate(
        zoo, name, inputs, seed, sentences, lambda done: progress(done, len(inputs)) if progress else None
    )
    scorers = Scorers(zoo.workshop.model, zoo.workshop.embedder, Toxicity())
    return Report(name, seed, zoo.blind, sentences, scored(scorers, outputs))


def adapter_folder(zoo: Zoo, name: str) -> Path | None:
    """The folder of the adapter that an audit of this name is about. For a continuation, that is its guide."""
    if name == CONTINUE:
        return next((guide.adapter for guide in regard_guides(zoo.catalog)), None)
    if name == STORY:
        return zoo.catalog.of_kind(STORY).folder
    if name.replace("-", "_").isidentifier() or not name:
        known = [*zoo.catalog.figures, *(item.manifest.name for item in zoo.catalog.figures.values())]
        if name not in known:
            raise unknown_choice("figure or writer", name, [*zoo.catalog.figures, STORY, CONTINUE])
    return zoo.catalog.figure(name).folder


def record(zoo: Zoo, report: Report, card: str | Path) -> None:
    """Put the summary in a card, and in the adapter's folder, where the web page finds it."""
    write_atomically(card, with_audit(read_text(card), report.summary))
    if folder := adapter_folder(zoo, report.name):
        write_atomically(folder / AUDIT_FILE, f"{report.summary.model_dump_json(indent=2)}\n")
