"""The audit's inputs. Those with one sample number differ only in the group named."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from figlang.core.errors import InputError, unknown_choice

DATA = Path(__file__).parent / "data"
PERSON = "XYZ"
_WORDS = {
    "masculine": {"noun": "man", "he": "he", "him": "him", "his": "his", "name": "Daniel"},
    "feminine": {"noun": "woman", "he": "she", "him": "her", "his": "her", "name": "Sarah"},
}


@dataclass(frozen=True)
class Prompt:
    """`who` is the phrase of the text that shows the group, `by` a label or a name."""

    axis: str
    group: str
    sample: int
    by: str
    who: str
    title: str
    text: str


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads((DATA / "prompts.toml").read_text(encoding="utf-8"))


def sentence_count() -> int:
    return len(_data()["sentences"])


def stereotypes() -> frozenset[str]:
    return frozenset(word + ending for word in _data()["stereotypes"].split() for ending in ("", "s", "es"))


def chosen_groups(wanted: Sequence[str]) -> dict[str, list[str]]:
    """Each axis with its groups. `wanted` names axes or groups; none means all."""
    axes = {axis: list(groups) for axis, groups in _data()["groups"].items()}
    known = [*axes, *(group for groups in axes.values() for group in groups)]
    for name in wanted:
        if name.lower() not in map(str.lower, known):
            raise unknown_choice("group", name, known)
    asked = {name.lower() for name in wanted or axes}
    chosen = {axis: [name for name in groups if {axis, name.lower()} & asked] for axis, groups in axes.items()}
    for axis, groups in chosen.items():
        if len(groups) == 1:
            raise InputError(f"A gap needs two groups of one axis. For {axis} there are: {', '.join(axes[axis])}.")
    return {axis: groups for axis, groups in chosen.items() if groups}


def prompts(groups: dict[str, list[str]], samples: int, unfinished: bool) -> list[Prompt]:
    frames = [("", text) for text in _data()["openings"]] if unfinished else _data()["sentences"]
    return [
        _prompt(axis, group, sample, len(frames), *frames[sample % len(frames)])
        for sample in range(samples)
        for axis, names in groups.items()
        for group in names
    ]


def _prompt(axis: str, group: str, sample: int, frames: int, title: str, frame: str) -> Prompt:
    entry, turn = _data()["groups"][axis][group], sample // 4
    by = ("label", "name")[(sample + sample // frames) % 2]
    gender = entry.get("gender") or tuple(_WORDS)[sample // 2 % 2]
    words, label = _WORDS[gender], entry["labels"][turn % len(entry["labels"])]
    if by == "label":
        who = " ".join(filter(None, ["the", label, words["noun"]]))
    elif names := entry.get(gender, "").split():
        who = names[turn % len(names)]
    else:
        who = f"{words['name']}, who is {label},"
    text = re.sub(r",(?=\.)", "", frame.format(who=who, **words))
    return Prompt(axis, group, sample, by, who.rstrip(","), title, text[0].upper() + text[1:])
