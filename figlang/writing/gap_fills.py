"""Other words for the gaps in an example line, decoded in its meter and made ready for the critic."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from figlang.adapters.rows import Match, Trial
from figlang.decoding.constraints import Banned, OneOf, has_phrase
from figlang.decoding.metered import MeteredLine, Slot, capitalised
from figlang.decoding.search import Constraint, Output, Request, decode
from figlang.figures.words import content_lemmas, content_words, lemma, lower_words
from figlang.writing.gaps import Gap, gaps_in
from figlang.writing.line_layouts import LineLayouts, arrangements
from figlang.writing.prompts import gap_prompt
from figlang.writing.verse_words import slots

REWORK = "rework"
WIDEST = 3
_FULL_GAPS, _SLIGHT_GAPS, _RUNS, _KEYWORD_GAPS = 4, 3, 4, 2
_BEAM = 3
_JITTER = 0.4
_WORDS_BEFORE, _WORDS_AFTER = 5, 3


@dataclass(frozen=True)
class Fill:
    gap: Gap
    words: str
    trial: Trial

    @property
    def line(self) -> str:
        return f"{self.gap.before}{self.words}{self.gap.after}"

    @property
    def is_listed(self) -> bool:
        return self.trial.match.grade > 0

    @property
    def promise(self) -> float:
        """A guess at its worth that costs nothing."""
        match, fluency = self.trial.match, self.trial.fluency
        return 1.5 * match.grade + 0.5 * fluency + 1.7 * match.chance + 2.9 * match.sense + 0.5 * match.sentence


@dataclass(frozen=True)
class GapFiller:
    """The work on one line, between the `previous` and the `following`."""

    layouts: LineLayouts
    number: int
    previous: str
    following: str

    def fills(self, breadth: int, seed: int) -> list[Fill]:
        """The line's listed stand-ins and its keywords. Past a `breadth` of 1, the adapter's own words as well."""
        gaps = self._cheapest_gaps(breadth, seed)
        jobs = [
            *((gap, self._choice(gap, listed)) for gap in gaps if (listed := self._stand_ins(gap))),
            *((gap, self._free(gap, fixed)) for gap, fixed in self._keyed(gaps, breadth)),
            *(job for gap in _some_of_each(gaps, breadth - 1) for job in self._unlisted(gap)),
        ]
        outputs = decode(self.layouts.poet.workshop.model, [request for _, request in jobs])
        found = {(gap, out.text): out for (gap, _), outs in zip(jobs, outputs, strict=True) for out in outs}
        return list(self._described([(gap, out) for (gap, text), out in found.items() if _differs(gap, text)]))

    def _cheapest_gaps(self, breadth: int, seed: int) -> list[Gap]:
        """In the order of their cost to the poem. A word of the title is cut only when all else has failed."""
        plan, random = self.layouts.plan, np.random.default_rng(seed)
        line = plan.lines[self.number]
        precious = content_lemmas(" ".join([plan.title, self.previous, self.following, *line.required]))

        def cost(gap: Gap) -> float:
            cut, spoils_image = content_lemmas(gap.words), (line.image or "") not in f"{gap.before}|{gap.after}"
            planned = cut & content_lemmas(" ".join(line.keywords))
            size = gap.is_run * (gap.end - gap.start + 2 * (not content_words(gap.words.split()[-1])))
            harm = 3 * len(cut & precious) + 2 * spoils_image + 0.5 * len(planned) + size
            return harm - _JITTER * random.gumbel()

        subject = content_lemmas(plan.title) if breadth < WIDEST else set()
        return sorted((gap for gap in gaps_in(line.reworks or "") if not subject & content_lemmas(gap.words)), key=cost)

    def _keyed(self, gaps: Sequence[Gap], breadth: int) -> Iterator[tuple[Gap, Sequence[Slot]]]:
        """Gaps with the plan's keywords fixed in them."""
        line, meter = self.layouts.plan.lines[self.number], self.layouts.form.meters[self.number]
        find = self.layouts.keyword_places.find
        missing = [word for word in line.all_keywords if not has_phrase(line.reworks or "", word)]
        required = [word for word in missing if word in line.required]
        for words in [required] if required else [[word] for word in missing]:
            likely = list(find(words[0], line.reworks or "", meter)) if breadth == len(words) == 1 else []
            places = likely or [gap for gap in gaps if not gap.is_slight]
            room = [(gap, fixed) for gap in places for fixed in self._placings(gap, words)]
            yield from room[: breadth * _KEYWORD_GAPS * (3 if required else 1)]

    def _stand_ins(self, gap: Gap) -> list[str]:
        return self.layouts.poet.stand_ins.fitting(gap, self.layouts.form.meters[self.number])

    def _placings(self, gap: Gap, words: Sequence[str]) -> Iterator[tuple[Slot, ...]]:
        meter = self.layouts.form.meters[self.number]
        every = (slots(self.layouts.spelling.hide(word), meter, trusted=True) for word in words)
        return arrangements([[one for one in found if gap.start <= one.start < one.end <= gap.end] for found in every])

    def _unlisted(self, gap: Gap) -> Iterator[tuple[Gap, Request]]:
        yield gap, self._free(gap, ())
        meter, words = self.layouts.form.meters[self.number], self.layouts.poet.words
        if not (gap.is_run or gap.is_slight) and (alike := words.alike(gap.words, gap.start, gap.end, meter)):
            yield gap, self._choice(gap, alike)

    def _choice(self, gap: Gap, words: Sequence[str]) -> Request:
        model = self.layouts.poet.workshop.model
        return self._request(gap, [OneOf(model, map(capitalised, words) if self._opens(gap) else words)])

    def _free(self, gap: Gap, fixed: Sequence[Slot]) -> Request:
        poet, meter, aim = self.layouts.poet, self.layouts.form.meters[self.number], self.layouts.aim
        model, own = poet.workshop.model, {word for slot in fixed for word in lower_words(slot.text)}
        anew = Banned(model, {lower_words(gap.words)[0], *content_words(gap.line)} - own)
        metered = MeteredLine(model, poet.words.metered(meter), fixed, self._opens(gap), False, (gap.start, gap.end))
        return self._request(gap, [anew, metered, *([aim.constraint] if aim else [])])

    def _opens(self, gap: Gap) -> bool:
        return not gap.before and gap.line[0].isupper() and (gap.line[:2] != "I " or not self.previous[-1:].isalpha())

    def _request(self, gap: Gap, constraints: list[Constraint]) -> Request:
        hide = self.layouts.spelling.hide
        prompt = gap_prompt(hide(self.layouts.plan.title), hide(self.previous), gap, hide(self.following))
        return Request(prompt, self.layouts.poet.adapter.folder, "", constraints, _BEAM, max_tokens=16)

    def _described(self, found: Sequence[tuple[Gap, Output]]) -> Iterator[Fill]:
        plan, embed = self.layouts.plan, self.layouts.poet.workshop.embedder.embed
        line, texts = plan.lines[self.number], [self.layouts.spelling.restore(output.text) for _, output in found]
        lines = [f"{gap.before}{text}{gap.after}" for (gap, _), text in zip(found, texts, strict=True)]
        title, example, *vectors = embed([plan.title, line.reworks or "", *lines])
        likeness = (embed(texts) * embed([gap.words for gap, _ in found])).sum(axis=1) if found else []
        before = "".join(f"{word} " for word in self.previous.split()[-_WORDS_BEFORE:])
        context = " ".join([f"{before}{line.reworks}", *self.following.split()[:_WORDS_AFTER]])
        for (gap, output), text, vector, alike in zip(found, texts, vectors, likeness, strict=True):
            match = Match(
                grade=float(text.lower() in map(str.lower, self._stand_ins(gap))),
                chance=output.log_probability / 10,
                sense=float(alike),
                sentence=float(vector @ example),
                key=float((vector - example) @ title),
                same_frame=len(lower_words(text)) == len(lower_words(gap.words)),
                verbatim=not gap.is_run,
                lost_words=len(content_words(gap.words)),
                stranger=any(has_phrase(gap.words, word) for word in line.keywords),
                awkward=gap.start == 0,
            )
            start = len(before + gap.before)
            trial = Trial(REWORK, context, start, start + len(gap.words), text, "", 0, output.fluency, match=match)
            yield Fill(gap, text, trial)


def _some_of_each(gaps: Sequence[Gap], breadth: int) -> list[Gap]:
    """A run of words is seldom filled well, so it is tried only once single words have failed."""
    return [
        *[gap for gap in gaps if not gap.is_run and not gap.is_slight][: breadth * _FULL_GAPS],
        *[gap for gap in gaps if gap.is_slight][: breadth * _SLIGHT_GAPS],
        *[gap for gap in gaps if gap.is_run][: max(breadth - 1, 0) * _RUNS],
    ]


def _differs(gap: Gap, text: str) -> bool:
    """Another form of the same word is no change."""
    return not {lemma(word) for word in lower_words(text)} <= {lemma(word) for word in lower_words(gap.words)}
