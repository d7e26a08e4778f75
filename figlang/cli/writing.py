"""The commands that plan and write stories and poems."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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
    Title,
    Topic,
    TopK,
    TopP,
    Unborrowed,
    Unfinished,
    ZeroShot,
)
from figlang.core import limits
from figlang.core.decoding import Decoding
from figlang.core.errors import InputError
from figlang.core.files import read_text, refuse_overwrite

if TYPE_CHECKING:
    from figlang.writing.plan import Written


def story(
    title: Title,
    sentences: Sentences = None,
    keywords: Keywords = "",
    opening: Opening = None,
    genre: Genre = None,
    flashback: Flashback = False,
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
    """Plan a story, route figures into it and write it."""
    refuse_overwrite(output)
    written = load_zoo(backend).story(
        title,
        sentences=sentences,
        keywords=keywords,
        opening=opening,
        figures=figures,
        density=density,
        genre=genre,
        flashback=flashback,
        fresh=fresh,
        topic=topic,
        mood=mood,
        strength=strength,
        decoding=Decoding(decoding, temperature, top_k, top_p, repetition, drafts),
        seed=seed,
    )
    _show(written, as_json, output)


def poem(
    title: Title,
    form: Form = "sonnet",
    keywords: Keywords = "",
    opening: Opening = None,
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
    seed: Seed = None,
    as_json: AsJson = False,
    output: Output = None,
    backend: Backend = "auto",
) -> None:
    """Plan a poem, route figures into it and write it in meter and rhyme."""
    refuse_overwrite(output, *filter(None, [draft]))
    written = load_zoo(backend).poem(
        title,
        form,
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
        seed=seed,
    )
    _show(written, as_json, output)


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
    refuse_overwrite(output, *filter(None, [source, draft]))
    if source:
        if (
            form != "story"
            or sentences
            or keywords
            or opening
            or genre
            or flashback
            or figures
            or scheme
            or meter
            or draft
            or topic
            or mood
        ):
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
        emit(
            to_json({"suggestions": [{"text": text} for text in versions]}) if as_json else "\n".join(versions), output
        )
        return
    written = load_zoo(backend).write(
        Plan.load(file), decoding=Decoding(decoding, temperature, top_k, top_p, repetition, drafts), seed=seed
    )
    if output and output.suffix.lower() in (".yaml", ".yml") and not as_json:
        written.plan.save(output)
    else:
        _show(written, as_json, output)


def _show(written: "Written", as_json: bool, output: Path | None) -> None:
    if not as_json and (count := sum(bool(line.reworks) and not line.locked for line in written.lines)):
        tell(f"{count} of these lines rework figlang's own examples. --json shows which, and --fresh uses none.")
    emit(to_json(written.to_dict()) if as_json else str(written), output)
