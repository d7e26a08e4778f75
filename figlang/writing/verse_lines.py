"""Candidates for one line of a poem: each of its layouts, decoded and made ready for the critic."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from figlang.adapters.rows import Match, Trial
from figlang.decoding.constraints import NoRepeats
from figlang.decoding.metered import MeteredLine
from figlang.decoding.search import Constraint, Output, Request, decode, derive_seed
from figlang.figures.words import content_lemmas, content_words, lemma, lower_words
from figlang.prosody.sounds import opens_with_vowel
from figlang.writing.endings import Ending
from figlang.writing.line_layouts import LineLayouts, Texts
from figlang.writing.plan import Plan
from figlang.writing.poet import LineBrief, Poet
from figlang.writing.verse_words import ends_sentence

VERSE = "verse"
_BEAM = 2
_SHORT_LINE = 7
_LEAST_UNGROUNDED = 2
_GROUNDED_CREDIT = 1.5
ECHO_COST = 0.25


@dataclass(frozen=True)
class NewLine:
    """`promise` is a guess at its worth that costs nothing; `echoes` counts the full words that it says again."""

    texts: Texts
    trial: Trial
    promise: float
    echoes: int


class LineWriter:
    def __init__(self, poet: Poet, plan: Plan, seed: int) -> None:
        self.poet, self.plan, self.form, self.seed = poet, plan, plan.verse_form, seed
        self.layouts = LineLayouts(poet, plan)
        self.spelling = self.layouts.spelling

    def candidates(self, number: int, beam: Sequence[Texts], image: str, endings: int, turn: int) -> list[NewLine]:
        """New lines for each of the poems in the beam, decoded in one batch."""
        jobs = [
            (texts, ending, request)
            for texts in beam
            for ending, request in self._requests(number, texts, image, endings, turn)
        ]
        outputs = decode(self.poet.workshop.model, [request for _, _, request in jobs])
        return [
            self._new_line(number, texts, ending, output)
            for (texts, ending, _), found in zip(jobs, outputs, strict=True)
            for output in found
            if tuple(lower_words(output.text)) not in self.poet.words.known_lines
            if articles_agree(output.text) and not stutters(output.text)
        ]

    def _requests(
        self, number: int, texts: Texts, image: str, count: int, turn: int
    ) -> Iterator[tuple[Ending, Request]]:
        model, line, hide = self.poet.workshop.model, self.plan.lines[number], self.spelling.hide
        if (meter := self.layouts.meter(number, texts)) is None:
            return
        earlier = [hide(text or "") for text in texts[:number]]
        ended = [ends_sentence(text) for text in earlier]
        opens = not ended or ended[-1]
        # A sentence that runs on for long loses its way, and the turn has to open one.
        runs_on = not opens and len(meter) > _SHORT_LINE
        closes = number in self.form.stanza_ends or number + 1 == self.form.turn or runs_on
        if following := next((line.reworks for line in self.plan.lines[number + 1 : number + 2]), None):
            closes = following[0].isupper()
        brief = LineBrief(
            hide(self.plan.title), earlier, [*map(hide, line.all_keywords)], hide(image), len(meter), closes
        )
        seed = derive_seed(self.seed, number, turn)
        layouts = self.layouts.choices(number, texts, meter, hide(image), count, seed)
        grounded = list(self.layouts.grounded(number, texts, meter, layouts, opens))
        for ending, layout in [*grounded, *layouts[: max(count - len(grounded) // 2, _LEAST_UNGROUNDED)]]:
            prompt, opening = self.poet.ask(brief, ending.slot.text)
            metered = MeteredLine(model, self.poet.words.metered(meter), layout, opens, closes)
            fixed = model.tokens(" ".join(slot.text for slot in layout))
            recent = tuple(token for token in model.tokens(" ".join(earlier[-4:])) if token not in fixed)
            constraints: list[Constraint] = [metered] if ending.is_grounded else [NoRepeats(3, recent), metered]
            if self.layouts.aim:
                constraints.append(self.layouts.aim.constraint)
            request = Request(prompt, self.poet.adapter.folder, opening, constraints, max_tokens=48, seed=seed)
            yield ending, request if ending.is_grounded else replace(request, width=_BEAM, temperature=0.15, top_k=6)

    def _new_line(self, number: int, texts: Texts, ending: Ending, output: Output) -> NewLine:
        text, title = self.spelling.restore(output.text), self.plan.title
        before = f"{texts[number - 1]} " if number else ""
        match = Match(
            chance=output.prefix_log_probability / 10,
            invented=not ending.is_grounded,
            ends_sentence=ends_sentence(text),
        )
        span = len(before), len(before) + len(title)
        trial = Trial(VERSE, before + title, *span, text, "", ending.nearness, output.fluency, match=match)
        words = [lemma(word) for word in content_words(text)]
        nearby = content_lemmas(" ".join(filter(None, texts[max(number - 3, 0) : number + 2])))
        wanted = content_lemmas(" ".join(self.plan.lines[number].required))
        echoes = 2 * (len(words) - len(set(words))) + len(set(words) & nearby - wanted)
        promise = output.fluency + _GROUNDED_CREDIT * ending.is_grounded + 3 * ending.nearness - ECHO_COST * echoes
        return NewLine((*texts[:number], text, *texts[number + 1 :]), trial, promise, echoes)


def stutters(text: str) -> bool:
    return any(word == following for word, following in pairwise(lower_words(text)))


def articles_agree(text: str) -> bool:
    pairs = pairwise(lower_words(text))
    return all((article == "an") == opens_with_vowel(word) for article, word in pairs if article in ("a", "an"))
