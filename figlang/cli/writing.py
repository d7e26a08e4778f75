"""The commands that plan and write a story or a poem in one go."""

from pathlib import Path
from typing import TYPE_CHECKING

from figlang.cli.common import emit, load_zoo, tell, to_json
from figlang.cli.options import (
    AsJson,
    Backend,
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
    show(written, as_json, output)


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
    refuse_overwrite(output, draft, form)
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
    show(written, as_json, output)


def show(written: "Written", as_json: bool, output: Path | None) -> None:
    if not as_json and (count := sum(bool(line.reworks) and not line.locked for line in written.lines)):
        verb = "reworks" if count == 1 else "rework"
        tell(f"{count} of these lines {verb} figlang's own examples. --json shows which, and --fresh uses none.")
    emit(to_json(written.to_dict()) if as_json else str(written), output)
