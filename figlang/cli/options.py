"""Each option has one name and one meaning, in every command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Title = Annotated[str, Argument(help="The title.")]
Seed = Annotated[int | None, Option("--seed", help="The same seed gives the same output.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Output = Annotated[Path | None, Option("-o", "--output", help="Write to this file, not to standard output.")]
Backend = Annotated[str, Option("--backend", envvar="FIGLANG_BACKEND", help="auto, onnx, torch, cuda or mps.")]
Count = Annotated[int, Option("-n", help="How many suggestions.")]
Fresh = Annotated[bool, Option("--fresh", help="Only invented images, none near an example.")]
Avoid = Annotated[str, Option("--avoid", help="Words not to add, separated by commas.")]
Figures = Annotated[
    str | None, Option("--figures", help="Figures to use, separated by commas. By default, all but the comic ones.")
]
Density = Annotated[float, Option("--density", help="The share of sentences or lines that get a figure.")]
Keywords = Annotated[str, Option("--keywords", help="Words that must appear, separated by commas.")]
Opening = Annotated[str | None, Option("--opening", help="The first sentence or line, kept as it is.")]
Sentences = Annotated[int | None, Option("--sentences", help="How many sentences a story has. By default, 5.")]
Genre = Annotated[str | None, Option("--genre", help="A story's genre, such as fable, mystery or ghost.")]
Flashback = Annotated[bool, Option("--flashback", help="Plan a flashback in the story.")]
Method = Annotated[str, Option("--decoding", help="top-p, top-k, beam or greedy.")]
Temperature = Annotated[float, Option("--temperature", help="For top-p and top-k: higher is more adventurous.")]
TopK = Annotated[int, Option("--top-k", help="For top-k: how many tokens to draw from.")]
TopP = Annotated[float, Option("--top-p", help="For top-p: the share of probability to draw from.")]
Repetition = Annotated[float, Option("--repetition", help="What a word costs for each time that it was used.")]
Drafts = Annotated[int | None, Option("--drafts", help="How many drafts to choose among, or the beam's width.")]
Form = Annotated[
    str,
    Option(
        "--form", help="sonnet, petrarchan, quatrain, couplet, ballad, limerick, haiku, blank, free, or a form file."
    ),
]
Scheme = Annotated[str | None, Option("--scheme", help="Your own rhyme scheme, such as 'ABAB CDCD'; x is unrhymed.")]
Meter = Annotated[str | None, Option("--meter", help="Your own meter, such as 'trochaic tetrameter'.")]
Unfinished = Annotated[
    Path | None,
    Option("--draft", help="A poem to finish. Its lines are kept; ___ is one to write, ___ sea one to end so."),
]
Unborrowed = Annotated[bool, Option("--fresh", help="Rework no example story or poem. Newer, and less sensible.")]
ZeroShot = Annotated[bool, Option("--zero-shot", help="Write verse with the story adapter, which has seen none.")]
Topic = Annotated[str, Option("--topic", help="A subject to lean toward: a word, or words separated by commas.")]
Mood = Annotated[
    str | None, Option("--mood", help="positive, happy, calm, tender, hopeful, negative, sad, angry or fearful.")
]
Strength = Annotated[float, Option("--strength", help="How hard --topic and --mood pull, from 0 to 3.")]
