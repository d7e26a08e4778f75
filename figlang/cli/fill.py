"""The command that fills gaps."""

from typing import Annotated

from typer import Argument, Option

from figlang.cli.common import emit, load_zoo, tell, to_json
from figlang.cli.options import (
    AsJson,
    Backend,
    Count,
    Drafts,
    Keywords,
    Method,
    Output,
    Repetition,
    Seed,
    Temperature,
    TopK,
    TopP,
)
from figlang.core.decoding import Decoding
from figlang.core.files import STANDARD_STREAM, read_text, refuse_overwrite


def fill(
    text: Annotated[str | None, Argument(help="A sentence with ___ for each blank.")] = None,
    count: Count = 3,
    keywords: Keywords = "",
    words: Annotated[int | None, Option("--words", help="Exactly this many words in each blank.")] = None,
    figure: Annotated[str | None, Option("--figure", help="Fill with this figure.")] = None,
    decoding: Method = "beam",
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
    """Fill each ___ of a sentence, or grow a sentence around keywords kept in order."""
    refuse_overwrite(output)
    text = read_text(text).strip() if text == STANDARD_STREAM else text
    choice = Decoding(decoding, temperature, top_k, top_p, repetition, drafts)
    found = load_zoo(backend).fill(
        text, count, keywords=keywords, words=words, figure=figure, decoding=choice, seed=seed
    )
    emit(to_json(found.to_dict()) if as_json else "\n".join(item.text for item in found), output)
    tell(found.reason)
