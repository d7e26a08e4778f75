"""The commands that make a plan, and write from one."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from figlang.cli.common import emit, load_zoo, tell, to_json
from figlang.cli.options import (
    AsJson,
    Backend,
    Count,
    Density,
    Drafts,
    Figures,
    Flashback,
    Form,
    Genre,
    Keywords,
    Meter,
    Method,
    Mood,
    Opening,
    Output,
    Repetition,
    Scheme,
    Seed,
    Sentences,
    Strength,
    Temperature,
    Topic,
    TopK,
    TopP,
    Unborrowed,
    Unfinished,
    ZeroShot,
)
from figlang.cli.writing import show
from figlang.core import limits
from figlang.core.decoding import Decoding
from figlang.core.errors import InputError
from figlang.core.files import read_text, refuse_overwrite


def plan(
    title: Annotated[str | None, Argument(help="The title.")] = None,
    source: Annotated[
        Path | None, Option("--from", help="Read the plan off this story: text, Markdown or Word.")
    ] = None,
    form: Form = "story",
    sentences: Sentences = None,
    keywords: Keywords = "",
    opening: Opening = None,
    genre: Genre = None,
    flashback: Flashback = False,
    scheme: Scheme = None,
    meter: Meter = None,
    draft: Unfinished = None,
    zero_shot: ZeroShot = False,
    fresh: Unborrowed = False,
    topic: Topic = "",
    mood: Mood = None,
    strength: Strength = 1.0,
    figures: Figures = None,
    density: Density = 0.25,
    decoding: Method = "top-p",
    temperature: Temperature = Decoding.temperature,
    top_k: TopK = Decoding.top_k,
    top_p: TopP = Decoding.top_p,
    repetition: Repetition = Decoding.repetition,
    drafts: Drafts = None,
    seed: Seed = None,
    as_json: AsJson = False,
    output: Output = None,
    backend: Backend = "auto",
) -> None:
    """Make a plan to edit and hand to `figlang write`."""
    refuse_overwrite(output, source, draft, form)
    if source:
        asked = (sentences, keywords, opening, genre, flashback, figures, scheme, meter, draft, topic, mood)
        if form != "story" or any(asked):
            raise InputError("With --from, the plan is the story's own. Edit it afterwards, and give only a title.")
        made = load_zoo(backend).plan_from(source, title)
    elif title is None:
        raise InputError("Give a title, or a story with --from.")
    else:
        made = load_zoo(backend).plan(
            title,
            form,
            sentences=sentences,
            keywords=keywords,
            opening=opening,
            scheme=scheme,
            meter=meter,
            draft=read_text(draft, limits.PLAN_BYTES) if draft else None,
            zero_shot=zero_shot,
            fresh=fresh,
            topic=topic,
            mood=mood,
            strength=strength,
            figures=figures,
            density=density,
            genre=genre,
            flashback=flashback,
            decoding=Decoding(decoding, temperature, top_k, top_p, repetition, drafts),
            seed=seed,
        )
    emit(to_json(made.to_dict()) if as_json else made.to_yaml().encode(), output)


def write(
    file: Annotated[Path, Argument(metavar="PLAN", help="A plan file, or - for standard input.")],
    line: Annotated[int | None, Option("--line", help="Print other versions of this line of a poem.")] = None,
    count: Count = 3,
    decoding: Method = "top-p",
    temperature: Temperature = Decoding.temperature,
    top_k: TopK = Decoding.top_k,
    top_p: TopP = Decoding.top_p,
    repetition: Repetition = Decoding.repetition,
    drafts: Drafts = None,
    seed: Seed = None,
    as_json: AsJson = False,
    output: Output = None,
    backend: Backend = "auto",
) -> None:
    """Write the lines of a plan that are not locked."""
    from figlang.writing.plan import Plan

    refuse_overwrite(output, file)
    if line is not None:
        versions = load_zoo(backend).versions(Plan.load(file), line, count, seed=seed)
        found = {"suggestions": [{"text": text} for text in versions]}
        emit(to_json(found) if as_json else "\n".join(versions), output)
        return
    given = Plan.load(file)
    # figlang gives text to every line or to none, so any here is the user's.
    if not all(item.text for item in given.lines):
        for number, item in enumerate(given.lines, 1):
            if item.text and not item.locked:
                tell(f"Line {number} is written anew. To keep your text, give it locked: true.")
    written = load_zoo(backend).write(
        given, decoding=Decoding(decoding, temperature, top_k, top_p, repetition, drafts), seed=seed
    )
    if output and output.suffix.lower() in (".yaml", ".yml") and not as_json:
        written.plan.save(output)
    else:
        show(written, as_json, output)
