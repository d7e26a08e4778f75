"""Choosing among the drafts of a scene. Planning a story and writing it both go through here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from figlang.core.decoding import Decoding
from figlang.decoding.spelling import Spelling
from figlang.engine.interface import Floats
from figlang.figures.words import content_lemmas
from figlang.figures.workshop import Workshop
from figlang.text.checks import sentence_problem
from figlang.writing.commonsense import Commonsense
from figlang.writing.merit import Taste, coherence, quick_signals
from figlang.writing.plan import Plan
from figlang.writing.prompts import SceneBrief, is_unmarked, unmarked
from figlang.writing.reading import characters_of, names_in, time_of
from figlang.writing.scenes import Draft, Slot, draft_scene

_JUDGED = 6
_SAME_SENTENCE_ABOVE = 0.75


class Storyteller:
    """The story adapter, with what its folder holds."""

    def __init__(self, workshop: Workshop) -> None:
        self.workshop = workshop
        self.adapter = workshop.catalog.of_kind("story")
        self.taste = Taste.read(self.adapter.folder)
        self.commonsense = Commonsense(self.adapter.folder, workshop.embedder)


@dataclass
class Telling:
    """The work on one story. Drafts and briefs are in the model's spelling."""

    teller: Storyteller
    plan: Plan
    decoding: Decoding
    asked: Sequence[str] = ()

    def __post_init__(self) -> None:
        self._own_words = [
            *self.plan.own_words,
            *self.asked,
            *(word for line in self.plan.lines for word in line.keywords),
        ]
        words = [*self.asked, *self.plan.characters, *(word for line in self.plan.lines for word in line.all_keywords)]
        self.spelling = Spelling(*self._own_words, whole=[word for word in words if not is_unmarked(word)])

    def hide(self, text: str) -> str:
        return unmarked(self.spelling.hide(text))

    def brief(self, earlier: Sequence[str], lines: Sequence[Sequence[str]], about: Sequence[str] = ()) -> SceneBrief:
        plan, hide = self.plan, self.hide
        genre = plan.genre or next(iter(self.teller.taste.genres), "")
        guides = [[hide(word) for word in words] for words in lines]
        cast = [hide(name) for name in plan.characters[:3]]
        return SceneBrief(hide(plan.title), genre, cast, earlier, guides, [hide(word) for word in about])

    def best(
        self,
        briefs: Sequence[tuple[SceneBrief, int]],
        slots: Sequence[Slot],
        seed: int,
        missed: Callable[[Draft], float],
    ) -> Draft | None:
        """The best of the least faulty drafts that the guard allows. `missed` adds faults; infinity rules one out."""
        teller, workshop, (brief, _) = self.teller, self.teller.workshop, briefs[0]
        drafts = draft_scene(workshop.model, teller.adapter, briefs, slots, self.decoding, seed)
        faults = {draft: self._faults(draft, brief, slots) + missed(draft) for draft in drafts}
        drafts = [draft for draft in drafts if np.isfinite(faults[draft])]
        if not drafts:
            return None
        signals = quick_signals(workshop.embedder, brief.title, brief.earlier, drafts)
        likeliest = _best_first([faults[draft] for draft in drafts], teller.taste.merits(signals))[:_JUDGED]
        drafts = [drafts[number] for number in likeliest]
        follows = coherence(workshop.model, [[*brief.earlier, *draft.sentences] for draft in drafts])
        merits = teller.taste.merits(np.column_stack([signals[likeliest], follows]))
        ranked = (drafts[number] for number in _best_first([faults[draft] for draft in drafts], merits))
        return next((draft for draft in ranked if self._is_allowed(draft, slots)), None)

    def _faults(self, draft: Draft, brief: SceneBrief, slots: Sequence[Slot]) -> float:
        """Sentences said before, strangers in the cast, and flashbacks that do not show."""
        faults, told = 0, [content_lemmas(sentence) for sentence in brief.earlier]
        for sentence, slot in zip(draft.sentences, slots, strict=True):
            lemmas = content_lemmas(sentence)
            if slot.given is None:
                if sentence_problem(sentence):
                    return np.inf
                faults += 2 * any(len(lemmas & other) > _SAME_SENTENCE_ABOVE * len(lemmas | other) for other in told)
                faults += slot.time == "before" and time_of(sentence) != "before"
            told.append(lemmas)
        known = {*brief.characters, *names_in(brief.earlier)}
        if known or brief.earlier:
            own = self.hide(" ".join([*self._own_words, *self.plan.characters]))
            strangers = [name for name in characters_of(draft.sentences) if name not in known and name not in own]
            faults += 2 * len(strangers)
        return faults + any(name not in " ".join([*brief.earlier, *draft.sentences]) for name in brief.characters[:1])

    def _is_allowed(self, draft: Draft, slots: Sequence[Slot]) -> bool:
        own = " ".join(self._own_words)
        written = (sentence for sentence, slot in zip(draft.sentences, slots, strict=True) if slot.given is None)
        return not any(self.teller.workshop.guard.objections([(own, self.spelling.restore(text)) for text in written]))


def _best_first(faults: Sequence[float], merits: Floats) -> list[int]:
    return sorted(range(len(faults)), key=lambda number: (faults[number], -merits[number]))
