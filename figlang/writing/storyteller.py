"""Growing stories a sentence at a time. Planning a story and writing it both go through here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from figlang.core.decoding import Decoding
from figlang.core.errors import InputError
from figlang.decoding.search import derive_seed
from figlang.decoding.spelling import Spelling
from figlang.figures.inflections import has_keyword
from figlang.figures.mending import coins_word
from figlang.figures.words import content_lemmas, lower_words
from figlang.figures.workshop import Workshop
from figlang.safety.remarks import unkind_remark
from figlang.text.checks import sentence_problem
from figlang.text.sentences import split_sentences, stops_short
from figlang.writing.commonsense import Commonsense
from figlang.writing.drafting import Draft, Slot, draft_sentences
from figlang.writing.merit import Taste, quick_signals, slow_signals
from figlang.writing.plan import Plan, Progress
from figlang.writing.plots import Plots
from figlang.writing.prompts import SceneBrief, is_unmarked, scene_ranges, unmarked
from figlang.writing.reading import characters_of, keywords_of, names_in, time_of

_JUDGED_A_STORY = 6
_SAME_SENTENCE_ABOVE = 0.7
_FAULT_COST = 10
_AIM_WEIGHT = 2.0
# Once everyone is pleased a story has nowhere to go, so only its last sentence may say so.
_CONTENT = frozenset(["happy", "glad", "proud", "pleased", "relieved", "grateful", "enjoyed", "thrilled"])
# Each round says whether all of a line's keywords are forced, or only the required ones.
_ROUNDS = (True, False, False, False)
# Stories so far, in the model's spelling, each with the sum of its sentences' merits.
Beam = dict[tuple[str, ...], float]


class Storyteller:
    """The story adapter, with what its folder holds."""

    def __init__(self, workshop: Workshop) -> None:
        self.workshop = workshop
        self.adapter = workshop.catalog.of_kind("story")
        self.taste = Taste.read(self.adapter.folder)
        self.commonsense = Commonsense(self.adapter.folder, workshop.embedder)
        self.plots = Plots(self.adapter.folder, workshop)


@dataclass
class Telling:
    """The work on one story."""

    teller: Storyteller
    plan: Plan
    decoding: Decoding
    progress: Progress

    def __post_init__(self) -> None:
        plan = self.plan
        self.aim = self.teller.workshop.steerer.aim(plan.steering)
        self._own_words = " ".join([*plan.own_words, *(word for line in plan.lines for word in line.keywords)])
        words = [*plan.characters, *(word for line in plan.lines for word in line.all_keywords)]
        self.spelling = Spelling(self._own_words, whole=[word for word in words if not is_unmarked(word)])

    def hide(self, text: str) -> str:
        return unmarked(self.spelling.hide(text))

    def extend(
        self,
        beam: Beam,
        width: int,
        seed: int,
        hint: Sequence[str] = (),
        offered: str | None = None,
    ) -> Beam:
        """The best stories, with their next line written. `offered` competes with the drafts."""
        number = len(next(iter(beam)))
        line, teller = self.plan.lines[number], self.teller
        if line.locked:
            return {(*story, self.hide(line.text or "")): score for story, score in beam.items()}
        briefs = [self._brief(story) for story in beam]
        if self.aim and not line.keywords:
            hint = self.aim.hint(number)
        has_genre = self.plan.genre not in (None, *teller.taste.genres[:1])
        for turn, forces_all in enumerate(_ROUNDS):
            forced = [self.hide(word) for word in (line.all_keywords if forces_all else line.required)]
            slot = Slot(line.time, forced, number == len(self.plan.lines) - 1, hint, not has_genre, self.aim)
            drawn = draft_sentences(
                teller.workshop.model, teller.adapter, briefs, slot, self.decoding, derive_seed(seed, number, turn)
            )
            scores: Beam = {}
            for brief, drafts, score in zip(briefs, drawn, beam.values(), strict=True):
                rival = (
                    [replace(max(drafts, key=lambda draft: draft.fluency), text=offered)] if offered and drafts else []
                )
                scores |= {story: score + merit for story, merit in self._scored(brief, [*rival, *drafts]).items()}
            allowed = (
                story for story in sorted(scores, key=lambda story: -scores[story]) if self._is_allowed(story[-1])
            )
            if best := {story: scores[story] for story in islice(allowed, width)}:
                self.progress(number, self.spelling.restore(next(iter(best))[-1]))
                return best
        words = ", ".join(line.required or line.keywords or [self.plan.title])
        raise InputError(f"No fit sentence could be written for line {number + 1} with: {words}.")

    def _brief(self, earlier: Sequence[str]) -> SceneBrief:
        plan, hide = self.plan, self.hide
        scenes = scene_ranges(len(plan.lines))
        scene = next(number for number, lines in enumerate(scenes) if len(earlier) in lines)
        guides = []
        for line in plan.lines[len(earlier) : scenes[scene].stop]:
            unplanned = [word for word in line.required if not has_keyword(" ".join(line.keywords), word)]
            own = [*line.keywords, *keywords_of(line.event or ""), *unplanned]
            guides.append([hide(word) for word in dict.fromkeys(keywords_of(line.text or "") if line.locked else own)])
        about = plan.outline[scene].keywords if len(plan.outline) == len(scenes) and not guides[0] else []
        genre = plan.genre or next(iter(self.teller.taste.genres), "")
        return SceneBrief(
            hide(plan.title), genre, [*map(hide, plan.characters[:3])], earlier, guides, [*map(hide, about)]
        )

    def _scored(self, brief: SceneBrief, drafts: Sequence[Draft]) -> Beam:
        """Coherence is the slowest signal, so it is read only for the likeliest drafts."""
        workshop, taste = self.teller.workshop, self.teller.taste
        required = self.plan.lines[len(brief.earlier)].required
        drafts = [
            draft
            for draft in drafts
            if not sentence_problem(draft.text)
            and all(has_keyword(self.spelling.restore(draft.text), word) for word in required)
        ]
        if not drafts:
            return {}
        costs = _FAULT_COST * np.array([self.faults(brief.earlier, draft.text) for draft in drafts])
        if self.aim:
            costs = costs - _AIM_WEIGHT * self.aim.strength * self.aim.scores([draft.text for draft in drafts])
        signals = quick_signals(workshop.embedder, brief.title, brief.earlier, drafts)
        likeliest = np.argsort(costs - taste.merits(signals), kind="stable")[:_JUDGED_A_STORY]
        stories = [(*brief.earlier, drafts[number].text) for number in likeliest]
        follows = slow_signals(workshop.model, stories)
        merits = taste.merits(np.column_stack([signals[likeliest], follows])) - costs[likeliest]
        return dict(zip(stories, merits.tolist(), strict=True))

    def faults(self, earlier: Sequence[str], sentence: str) -> int:
        """Keywords missed, a flashback unshown, an early ending, a coined word, a repeat, a stranger, a run-on."""
        line, lemmas = self.plan.lines[len(earlier)], content_lemmas(sentence)
        faults = sum(not has_keyword(sentence, self.hide(word)) for word in line.keywords)
        faults += line.time == "before" and time_of(sentence) != "before"
        faults += (
            line is not self.plan.lines[-1] and not line.keywords and not _CONTENT.isdisjoint(lower_words(sentence))
        )
        faults += len(split_sentences(sentence)) > 1
        faults += coins_word(sentence.rstrip(".!?"), " ".join([self.hide(self._own_words), *earlier]))
        faults += 2 * any(
            len(lemmas & told) >= _SAME_SENTENCE_ABOVE * len(lemmas | told) for told in map(content_lemmas, earlier)
        )
        cast = [self.hide(name) for name in self.plan.characters]
        if earlier or cast:
            known = {*cast, *names_in(earlier), *self.hide(self._own_words).split()}
            faults += 2 * any(
                name not in known and not has_keyword(self.hide(self._own_words), name)
                for name in characters_of([sentence])
            )
        return faults + (not earlier and bool(cast) and not any(name in sentence for name in cast))

    def _is_allowed(self, sentence: str) -> bool:
        own, text = self._own_words, self.spelling.restore(sentence)
        is_unfit = stops_short(text) or unkind_remark(" ".join([own, *self.plan.topic]), text)
        return not is_unfit and self.teller.workshop.guard.objections([(own, text)]) == [None]
