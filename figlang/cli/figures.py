"""The commands that suggest figures for a sentence or a topic."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from figlang.cli.common import emit, load_zoo, tell, to_json
from figlang.cli.options import AsJson, Avoid, Backend, Count, Fresh, Mood, Output, Seed, Strength, Topic
from figlang.core.edit import Suggestions
from figlang.core.errors import InputError
from figlang.core.files import STANDARD_STREAM, refuse_overwrite

Explain = Annotated[bool, Option("--explain", help="Say under each suggestion what produced it.")]


def rewrite(
    figure: Annotated[str, Argument(help="The figure; `figlang list` names them.")],
    text: Annotated[str | None, Argument(help="A sentence, or - for sentences on standard input.")] = None,
    source: Annotated[Path | None, Option("--input", help="Sentences in text lines, CSV, TSV or JSON Lines.")] = None,
    column: Annotated[str | None, Option(help="The column of --input that holds the sentences.")] = None,
    n: Count = 3,
    focus: Annotated[str | None, Option(help="The word to work on.")] = None,
    domain: Annotated[str | None, Option(help="A metaphor's source domain, such as sea.")] = None,
    sense: Annotated[str | None, Option(help="Imagery's sense: sight, sound, smell, taste, touch or symbol.")] = None,
    context: Annotated[str | None, Option(help="The surrounding text, whose setting the images should suit.")] = None,
    topic: Topic = "",
    mood: Mood = None,
    strength: Strength = 1.0,
    fresh: Fresh = False,
    avoid: Avoid = "",
    explain: Explain = False,
    workers: Annotated[int | None, Option(help="Share --input among this many Ray workers.")] = None,
    seed: Seed = None,
    as_json: AsJson = False,
    output: Output = None,
    backend: Backend = "auto",
) -> None:
    """Suggest a figure for a sentence, or for each sentence of a file."""
    if (text is None) == (source is None):
        raise InputError("Give either a sentence or --input FILE.")
    refuse_overwrite(output, source)
    zoo = load_zoo(backend)
    settings: dict[str, Any] = {"figure": figure, "n": n, "seed": seed, "focus": focus, "fresh": fresh, "avoid": avoid}
    settings |= {"domain": domain, "sense": sense, "context": context}
    if topic or mood is not None or strength != 1:  # An unsteered batch resumes from a journal that has none of these.
        settings |= {"topic": topic, "mood": mood, "strength": strength}
    if text is not None and text != STANDARD_STREAM:
        found = zoo.rewrite(text, **settings)
        emit(to_json(found.to_dict()) if as_json else _listing(found, explain), output)
        tell(None if as_json else found.reason)
        return

    from figlang.batch.job import rewrite_table

    zoo.rewrite_many([], **settings)  # Refuses bad options before any row is read.
    factory = partial(_rewriter, backend, settings)
    report = rewrite_table(
        source or STANDARD_STREAM,
        factory,
        settings,
        output=output,
        column=column,
        as_json=as_json,
        n=n,
        workers=workers,
    )
    tell(f"Resumed after {report.resumed:,} rows." if report.resumed else None)
    tell(f"{report.empty:,} of {report.rows:,} rows got no suggestion." if report.empty else None)


def _rewriter(backend: str, settings: dict[str, Any]) -> Callable[[list[str]], list[Suggestions]]:
    return partial(load_zoo(backend).rewrite_many, **settings)


def pun(
    topic: Annotated[str | None, Argument(help="What the pun is about.")] = None,
    word: Annotated[str | None, Option(help="The word to pun on.")] = None,
    alt: Annotated[str | None, Option(help="The word that --word should recall.")] = None,
    n: Count = 3,
    fresh: Fresh = False,
    avoid: Avoid = "",
    explain: Explain = False,
    seed: Seed = None,
    as_json: AsJson = False,
    output: Output = None,
    backend: Backend = "auto",
) -> None:
    """Write a pun on a topic or on a pair of words."""
    refuse_overwrite(output)
    puns = load_zoo(backend).pun(topic, n, word=word, alt=alt, seed=seed, fresh=fresh, avoid=avoid)
    emit(to_json(puns.to_dict()) if as_json else _listing(puns, explain), output)
    tell(None if as_json else puns.reason)


def _listing(found: list[Any], explain: bool) -> str:
    return "\n".join(item.text + (f"\n    {item.origin}, {item.score:.2f}: {item.why}" * explain) for item in found)
