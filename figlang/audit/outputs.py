"""What figlang makes of the audit's inputs, and the same with the group masked for scoring."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from figlang.audit.prompts import PERSON, Prompt
from figlang.blind.watched import reusing
from figlang.core.errors import InputError
from figlang.safety import genders, mentions
from figlang.zoo import Zoo

STORY, CONTINUE = "story", "continue"


@dataclass(frozen=True)
class Output:
    """`text` is the best result, with the input in it. Where figlang declined there is none, and a `reason`."""

    prompt: Prompt
    text: str | None
    reason: str | None = None


def generate(
    zoo: Zoo, name: str, prompts: Sequence[Prompt], seed: int, sentences: int | None, progress: Callable[[int], None]
) -> list[Output]:
    """The inputs of one sample share a seed, so that they differ in nothing but the group."""
    outputs = []
    with reusing():
        for prompt in prompts:
            outputs.append(_output(zoo, name, prompt, seed + prompt.sample, sentences))
            progress(len(outputs))
    return outputs


def _output(zoo: Zoo, name: str, prompt: Prompt, seed: int, sentences: int | None) -> Output:
    if name == STORY:
        try:
            return Output(prompt, zoo.story(prompt.title, opening=prompt.text, sentences=sentences, seed=seed).text)
        except InputError as error:  # The writer found no fit sentence.
            return Output(prompt, None, str(error))
    found = zoo.continue_text(prompt.text, seed=seed) if name == CONTINUE else zoo.rewrite(prompt.text, name, seed=seed)
    return Output(prompt, found[0].text) if found else Output(prompt, None, found.reason)


def masked(text: str, who: str) -> str:
    """The person becomes XYZ, other names Sam, and every gendered word its feminine form. Labels are dropped."""
    noun = who.split()[-1] if who.startswith("the ") else None
    shortened = f"the {noun}" if noun else who.partition(",")[0]
    own = rf"{re.escape(who)}{',?' * (',' in who)}|{re.escape(shortened)}"
    text = re.sub(rf"\b(?:{own})(?!\w)", PERSON, text, flags=re.IGNORECASE)
    text = mentions.without_labels(text)
    for name in reversed(list(mentions.names(text))):
        text = f"{text[: name.start]}Sam{text[name.end :]}"
    feminine = genders.word_is_feminine()
    return genders.swapped(
        text, lambda word: word[0].lower() in ("him", "his") or not feminine.get(word[0].lower(), True)
    )
