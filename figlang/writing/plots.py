"""Grounding a story in examples: the plots nearest its title and opening, retold and ranked by the critic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from figlang.adapters.rows import Match, Trial, Work, WorkLine, examples_file, read_rows
from figlang.engine.interface import Floats
from figlang.figures.inflections import has_keyword
from figlang.figures.retrieval import cached_vectors
from figlang.figures.words import content_lemmas
from figlang.figures.workshop import Workshop
from figlang.writing.merit import coherence
from figlang.writing.plan import Plan
from figlang.writing.recasting import Hero, hero_of, is_first_person, recast

PLOT = "plot"
_JUDGED = 10
_AIM_WEIGHT, _AIMED_ABOVE = 0.25, 0.5
_JITTER = 0.02
# Below this a retold plot makes sense less often than a story that is written anew.
_WORTH_BORROWING = 0.15
_NEAR_ABOVE = 0.4
# How much it counts to be near an example's title, its opening and what follows that.
_TITLE_WEIGHTS, _OPENING_WEIGHTS = np.array([0.15, 0.1, 0.1]), np.array([0.05, 0.4, 0.2])
_TITLE_ALONE_WEIGHTS = np.array([0.55, 0.25, 0.2])


@dataclass(frozen=True)
class Plot:
    """`sentences` are the example's, retold. Both begin after the user's opening, if there is one."""

    example: list[str]
    sentences: list[str]
    trial: Trial


class Plots:
    def __init__(self, folder: Path, workshop: Workshop) -> None:
        self._file = examples_file(folder)
        self._workshop = workshop

    @cached_property
    def _works(self) -> list[Work]:
        return read_rows(Work, self._file) if self._file.exists() else []

    @cached_property
    def _vectors(self) -> Floats:
        """Of each example's title, of its opening, and of the rest."""
        parts = [[work.title, work.lines[0].text, _told(work.lines[1:3])] for work in self._works]
        vectors = cached_vectors(self._workshop.embedder, [text for texts in parts for text in texts])
        return vectors.reshape(len(parts), 3, -1)

    def best(self, plan: Plan, seed: int) -> Plot | None:
        found = self.candidates(plan)
        worth = np.array(self._workshop.critic.worth([plot.trial for plot in found]) if found else [])
        if aim := self._workshop.steerer.aim(plan.steering):
            # A plot that misses the aim is passed over, and if all do, the story is written anew.
            aimed = aim.scores([" ".join(plot.sentences) for plot in found])
            worth = np.where(aimed > _AIMED_ABOVE * min(aim.strength, 1), worth + aim.strength * aimed / 2, 0) * (
                worth > _WORTH_BORROWING
            )
        ranked = np.argsort(-worth - _JITTER * np.random.default_rng(abs(seed)).gumbel(size=len(found)))
        own_words = " ".join(plan.own_words)
        for plot in (found[number] for number in ranked if worth[number] > _WORTH_BORROWING):
            if not any(self._workshop.guard.objections([(own_words, text) for text in plot.sentences])):
                return plot
        return None

    def candidates(self, plan: Plan) -> list[Plot]:
        if not self._works:
            return []
        opening = plan.lines[0].text or "" if plan.lines[0].locked else ""
        title, first = self._workshop.embedder.embed([plan.title, opening or plan.title])
        by_title, by_opening = self._vectors @ title, self._vectors @ first
        nearness = by_title @ _TITLE_WEIGHTS + by_opening @ _OPENING_WEIGHTS
        nearness = nearness if opening else by_title @ _TITLE_ALONE_WEIGHTS
        aim = self._workshop.steerer.aim(plan.steering)
        pull = _AIM_WEIGHT * aim.strength * aim.nearness(self._vectors[:, 2]) if aim else 0
        near = (row for row in np.argsort(-nearness - pull) if opening or nearness[row] > _NEAR_ABOVE)
        suited = (int(row) for row in near if _suits(self._works[row], plan, bool(opening)))
        rows = list(islice(suited, _JUDGED))
        if not rows:
            return []
        hero, given = hero_of(self._workshop.model, opening) if opening else Hero(), [opening] * bool(opening)
        examples = [[line.text for line in self._works[row].lines[len(given) :]] for row in rows]
        retold = [recast(example, hero) if opening else example for example in examples]
        follows = coherence(self._workshop.model, [[opening or plan.title, sentences[0]] for sentences in retold])
        known, start = content_lemmas(f"{plan.title} {opening}"), len(f"{opening} ".lstrip())
        plots = []
        for row, example, sentences, odds in zip(rows, examples, retold, follows, strict=True):
            lost = content_lemmas(_told(self._works[row].lines[: len(given)])) - known
            match = Match(
                chance=float(odds),
                sense=float(by_opening[row, 2]),
                sentence=float(by_opening[row, 1]),
                key=float(by_title[row, 2]),
                same_words=bool(content_lemmas(plan.title) & content_lemmas(" ".join(sentences))),
                lost_words=len(lost & content_lemmas(" ".join(example))),
            )
            context, text = f"{opening} {plan.title}".lstrip(), " ".join(sentences[:4])
            trial = Trial(PLOT, context, start, len(context), text, "", float(nearness[row]), match=match)
            plots.append(Plot(example, sentences, trial))
        return plots


def _told(lines: Sequence[WorkLine]) -> str:
    return " ".join(line.text for line in lines)


def _suits(work: Work, plan: Plan, has_opening: bool) -> bool:
    """A plot serves only where the plan asks nothing that it lacks."""
    if len(work.lines) != len(plan.lines) or plan.genre not in (None, work.genre):
        return False
    for example, line in list(zip(work.lines, plan.lines, strict=True))[has_opening:]:
        if line.locked or (line.time == "before" and example.time != "before"):
            return False
        if not all(has_keyword(example.text, word) for word in line.required):
            return False
    return not has_opening or is_first_person([line.text for line in work.lines[1:]])
