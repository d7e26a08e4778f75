"""The command that goes on from a text."""

from typing import Annotated

from typer import Argument, Option

from figlang.cli import options
from figlang.cli.common import emit, load_zoo, tell, to_json
from figlang.core.decoding import Decoding
from figlang.core.files import STANDARD_STREAM, read_text, refuse_overwrite


def continue_text(
    text: Annotated[str, Argument(help="The text to go on from, or - for standard input.")],
    count: options.Count = 3,
    topic: options.Topic = "",
    mood: options.Mood = None,
    strength: options.Strength = 1.0,
    method: Annotated[str, Option(help="How to steer: auto, words, classifier, experts or pplm.")] = "auto",
    fixed_weight: Annotated[bool, Option("--fixed-weight", help="Pull equally hard at every token.")] = False,
    keywords: options.Keywords = "",
    decoding: options.Method = "top-p",
    temperature: options.Temperature = Decoding.temperature,
    top_k: options.TopK = Decoding.top_k,
    top_p: options.TopP = Decoding.top_p,
    repetition: options.Repetition = Decoding.repetition,
    drafts: options.Drafts = None,
    seed: options.Seed = None,
    as_json: options.AsJson = False,
    output: options.Output = None,
    backend: options.Backend = "auto",
) -> None:
    """Finish a sentence or write the next one, toward a topic or in a mood."""
    refuse_overwrite(output)
    text = read_text(text).strip() if text == STANDARD_STREAM else text
    choice = Decoding(decoding, temperature, top_k, top_p, repetition, drafts)
    zoo = load_zoo("torch" if (method, backend) == ("pplm", "auto") else backend)
    found = zoo.continue_text(
        text,
        count,
        topic=topic,
        mood=mood,
        strength=strength,
        method=method,
        fixed_weight=fixed_weight,
        keywords=keywords,
        decoding=choice,
        seed=seed,
    )
    emit(to_json(found.to_dict()) if as_json else "\n".join(item.text for item in found), output)
    tell(found.reason)
