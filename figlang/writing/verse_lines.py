"""Candidates for one line of a poem: where its fixed phrases stand, how it ends, and the words in between."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise, product

import numpy as np

from figlang.adapters.rows import Match, Trial
from figlang.decoding.constraints import NoRepeats, has_phrase
from figlang.decoding.metered import MeteredLine, Slot
from figlang.decoding.search import Output, Request, decode, derive_seed
from figlang.decoding.spelling import Spelling
from figlang.figures.words import content_lemmas, content_words, lemma, lower_words
from figlang.prosody.rhyme import rhyme_key, rhymes
from figlang.prosody.sounds import opens_with_vowel
from figlang.writing.endings import Ending
from figlang.writing.forms import UNRHYMED
from figlang.writing.plan import Plan
from figlang.writing.poet import LineBrief, Poet
from figlang.writing.verse_words import closing_slot, last_word, slots

VERSE = "verse"
_BEAM = 3
_TURNS = ("but", "yet", "and yet")
_MOST_ARRANGEMENTS = 2000
_LONGEST_SENTENCE = 2
_ECHO_COST = 0.25
_SENTENCE_END = re.compile(r"""[.!?]["”’']?\s*$""")
# The text of each line so far; a line that is still to be written has none.
Texts = tuple[str | None, ...]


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
        self.spelling = Spelling(*plan.own_words, *(word for line in plan.lines for word in line.keywords))

    def partners(self, number: int, texts: Texts) -> list[str]:
        """The end words, written or fixed, that this line has to rhyme with."""
        ends = (last_word(texts[other] or self.plan.lines[other].end or "") for other in self._fellows(number))
        return [self.spelling.hide(word) for word in ends if word]

    def _fellows(self, number: int) -> list[int]:
        letters = [line.rhyme for line in self.plan.lines]
        same = (other for other, letter in enumerate(letters) if letter == letters[number] != UNRHYMED)
        return [other for other in same if other != number]

    def meter(self, number: int, texts: Texts) -> str | None:
        """The line's meter, with a weak syllable more if the poet's rhyme needs one. None if it cannot end."""
        own, end, partners = self.form.meters[number], self.plan.lines[number].end, self.partners(number, texts)
        for meter in (own, f"{own}w") if own.endswith("s") else (own,):
            if (
                closing_slot(self.spelling.hide(end), meter, True)
                if end
                else not partners or self.poet.endings.rhyming(partners, meter)
            ):
                return meter
        return None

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
            if tuple(lower_words(output.text)) not in self.poet.words.known_lines and _articles_agree(output.text)
        ]

    def _requests(
        self, number: int, texts: Texts, image: str, count: int, turn: int
    ) -> Iterator[tuple[Ending, Request]]:
        model, line, hide = self.poet.workshop.model, self.plan.lines[number], self.spelling.hide
        if (meter := self.meter(number, texts)) is None:
            return
        earlier = [hide(text or "") for text in texts[:number]]
        ended = [bool(_SENTENCE_END.search(text)) for text in earlier]
        opens = not ended or ended[-1]
        # A sentence that runs on for long loses its way, and the turn has to open one.
        runs_on = len(ended) >= _LONGEST_SENTENCE - 1 and not any(ended[1 - _LONGEST_SENTENCE :]) and len(meter) > 7
        closes = number in self.form.stanza_ends or number + 1 == self.form.turn or runs_on
        brief = LineBrief(
            hide(self.plan.title), earlier, [*map(hide, line.all_keywords)], hide(image), len(meter), closes
        )
        seed = derive_seed(self.seed, number, turn)
        for ending, layout in self._layouts(number, texts, meter, hide(image), count, seed):
            prompt, opening = self.poet.ask(brief, ending.slot.text)
            metered = MeteredLine(model, self.poet.words.metered(meter), layout, opens, closes)
            fixed = model.tokens(" ".join(slot.text for slot in layout))
            recent = tuple(token for token in model.tokens(" ".join(earlier[-4:])) if token not in fixed)
            constraints = [NoRepeats(3, recent), metered]
            yield ending, Request(prompt, self.poet.adapter.folder, opening, constraints, _BEAM, 0.15, 6, 48, seed)  # type: ignore[arg-type]

    def _layouts(
        self, number: int, texts: Texts, meter: str, image: str, count: int, seed: int
    ) -> list[tuple[Ending, tuple[Slot, ...]]]:
        """Ways to fix the line's phrases and an ending in it. The last slot of each ends the line."""
        line = self.plan.lines[number]
        own = [self.spelling.hide(word) for word in line.required]
        phrases = [one for one in dict.fromkeys([image, *own]) if one and not has_phrase(line.end or "", one)]
        phrases = [one for one in phrases if not any(one != other and has_phrase(other, one) for other in phrases)]
        choices = [list(slots(phrase, meter, phrase in own)) for phrase in phrases]
        if number == self.form.turn and (turns := [s for word in _TURNS for s in slots(word, meter) if s.start == 0]):
            choices += [turns] if any(_arrangements([*choices, turns])) and not line.end else []
        arrangements = list(_arrangements(choices))
        np.random.default_rng(seed).shuffle(arrangements)  # type: ignore[arg-type]
        closing = [
            (Ending(layout[-1], nearness=0.5), layout)
            for layout in arrangements
            if layout and layout[-1].end == len(meter) and not line.end
            if self._may_end(number, texts, last_word(layout[-1].text))
        ]
        if closing and closing[0][0].slot.text == image:
            return closing[:count]
        inner: list[tuple[Ending, tuple[Slot, ...]]] = []
        for ending in self._endings(number, texts, meter, count, seed):
            word = closing_slot(ending.word, meter, trusted=True) or ending.slot
            for last in (ending.slot, word) if phrases else (ending.slot,):
                fitting = [layout for layout in arrangements if not layout or layout[-1].end <= last.start]
                inner += [
                    (replace(ending, slot=last), (*layout, last))
                    for layout in fitting[len(inner) % 3 :][:1] or fitting[:1]
                ]
        return [*closing[:2], *inner][: count + 2 * bool(phrases)]

    def _endings(self, number: int, texts: Texts, meter: str, count: int, seed: int) -> list[Ending]:
        endings, line, partners = self.poet.endings, self.plan.lines[number], self.partners(number, texts)
        subject = f"{self.plan.title}: {' '.join(line.all_keywords)}"
        if line.end:
            end = self.spelling.hide(line.end)
            known, _ = endings.openers(subject, meter, None)
            found = endings.choose(known, 0, subject, lambda item: item.word == end, 1, seed)
            return [*found, *(Ending(slot) for slot in [closing_slot(end, meter, True)] if slot)]
        fellows = self._fellows(number)
        if partners:
            choices, credits = endings.rhyming(partners, meter), np.zeros(1, np.float32)
        else:
            choices, credits = endings.openers(
                self.plan.title, meter, self.form.meters[fellows[0]] if fellows else None
            )
        return endings.choose(
            choices, credits, subject, lambda item: self._may_end(number, texts, item.word), count, seed
        )

    def _may_end(self, number: int, texts: Texts, word: str) -> bool:
        """A word ends one line only, and a rhyme serves one letter only."""
        ends = [last_word(text or line.end or "") for text, line in zip(texts, self.plan.lines, strict=True)]
        if word in ends:
            return False
        if partners := self.partners(number, texts):
            return all(rhymes(word, partner) for partner in partners)
        if rhyme_key(word) in {rhyme_key(end) for end in ends if end} - {None}:
            return False
        fellows = self._fellows(number)
        return not fellows or self.poet.endings.is_rich(word, self.form.meters[fellows[0]], len(fellows))

    def _new_line(self, number: int, texts: Texts, ending: Ending, output: Output) -> NewLine:
        text, title = self.spelling.restore(output.text), self.plan.title
        before = f"{texts[number - 1]} " if number else ""
        match = Match(chance=output.prefix_log_probability / 10, ends_sentence=bool(_SENTENCE_END.search(text)))
        span = len(before), len(before) + len(title)
        trial = Trial(VERSE, before + title, *span, text, "", ending.nearness, output.fluency, match=match)
        words = [lemma(word) for word in content_words(text)]
        nearby = content_lemmas(" ".join(filter(None, texts[max(number - 3, 0) : number + 2])))
        wanted = content_lemmas(" ".join(self.plan.lines[number].required))
        echoes = 2 * (len(words) - len(set(words))) + len(set(words) & nearby - wanted)
        promise = output.fluency + 0.3 * match.chance + ending.nearness - _ECHO_COST * echoes
        return NewLine((*texts[:number], text, *texts[number + 1 :]), trial, promise, echoes)


def _articles_agree(text: str) -> bool:
    pairs = pairwise(lower_words(text))
    return all((article == "an") == opens_with_vowel(word) for article, word in pairs if article in ("a", "an"))


def _arrangements(choices: Sequence[Sequence[Slot]]) -> Iterator[tuple[Slot, ...]]:
    """A slot for each phrase, in the order of the line, none overlapping. The search is bounded."""
    for chosen in islice(product(*choices), _MOST_ARRANGEMENTS):
        ordered = sorted(chosen, key=lambda slot: slot.start)
        if all(left.end <= right.start for left, right in pairwise(ordered)):
            yield tuple(ordered)
