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
Form = Annotated[str, Option("--form", help="story, sonnet, quatrain or couplet.")]
