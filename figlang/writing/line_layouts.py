"""Where the fixed phrases of a line of verse stand: its keywords, its figure, its opening and its rhymed ending."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise, product

import numpy as np

from figlang.decoding.constraints import has_phrase
from figlang.decoding.metered import Slot
from figlang.decoding.spelling import Spelling
from figlang.figures.words import content_lemmas
from figlang.prosody.meter import fits, is_against_the_beat
from figlang.prosody.rhyme import rhyme_key, rhymes
from figlang.writing.endings import Ending
from figlang.writing.forms import UNRHYMED
from figlang.writing.gaps import gaps_in
from figlang.writing.keyword_places import KeywordPlaces
from figlang.writing.plan import Plan
from figlang.writing.poet import Poet
from figlang.writing.verse_words import closing_slot, last_word, slots

_OPENINGS, _OPENINGS_WHERE_FEW = 2, 8
_TITLE_SHARE = 0.65
_TURNS = ("but", "yet", "and yet")
_TURN_OPENINGS = ("but ", "yet ", "and yet", "now ", "still")
_MOST_ARRANGEMENTS = 2000
# figlang ends no line on a word with two sounds, but a poet may. Another line on its rhyme says which is meant, or else
# it has the sound that it usually has at a line's end.
_USUALLY_SOUNDS_LIKE = {"tears": "veers", "wind": "sinned", "live": "sieve"}
# The text of each line so far; a line that is still to be written has none.
Texts = tuple[str | None, ...]
# An ending, and all the phrases that are fixed in its line.
Layout = tuple[Ending, tuple[Slot, ...]]


class LineLayouts:
    def __init__(self, poet: Poet, plan: Plan) -> None:
        self.poet, self.plan, self.form = poet, plan, plan.verse_form
        self.aim = poet.workshop.steerer.aim(plan.steering)
        self.keyword_places = KeywordPlaces(poet.workshop.embedder, plan.title)
        self.spelling = Spelling(*plan.own_words, *(word for line in plan.lines for word in line.keywords))

    def partners(self, number: int, texts: Texts) -> list[str]:
        """The end words, written or fixed, that this line has to rhyme with."""
        ends = list(self.ends_to_answer(number, texts).values())
        plain = [self.spelling.hide(word) for word in ends if word not in _USUALLY_SOUNDS_LIKE]
        return plain or [_USUALLY_SOUNDS_LIKE[word] for word in ends]

    def ends_to_answer(self, number: int, texts: Texts) -> dict[int, str]:
        ends = {other: last_word(texts[other] or self._planned_end(other)) for other in self._fellows(number)}
        return {other: word for other, word in ends.items() if word}

    def fixed_texts(self) -> Texts:
        return tuple(line.text if line.locked else line.reworks for line in self.plan.lines)

    def may_rework(self, number: int, texts: Texts, example: str) -> bool:
        """Whether an example line scans here, and ends on a word that the rhymes allow."""
        line, word = self.plan.lines[number], last_word(example)
        if not fits(example, self.form.meters[number]) or not any(gap.is_run for gap in gaps_in(example)):
            return False
        if is_against_the_beat(example, self.form.meters[number]):
            return False
        if line.end:
            return word == line.end.lower()
        partners = self.partners(number, texts)
        return all(rhymes(word, other) for other in partners) and self._is_unspent(number, texts, word, bool(partners))

    def can_be_answered(self, number: int, texts: Texts) -> bool:
        """Whether the lines that are still to rhyme with this one have words enough."""
        waiting = [other for other in self._fellows(number) if not texts[other] and not self.plan.lines[other].end]
        word = last_word(texts[number] or "")
        return not waiting or self.poet.endings.is_rich(word, self.form.meters[waiting[0]], len(waiting))

    def _planned_end(self, number: int) -> str:
        return self.plan.lines[number].end or self.plan.lines[number].reworks or ""

    def _fellows(self, number: int) -> list[int]:
        letters = [line.rhyme for line in self.plan.lines]
        same = (other for other, letter in enumerate(letters) if letter == letters[number] != UNRHYMED)
        return [other for other in same if other != number]

    def meter(self, number: int, texts: Texts) -> str | None:
        """The line's meter, with a weak syllable more if the poet's rhyme needs one. None if it cannot end."""
        own, end, partners = self.form.meters[number], self.plan.lines[number].end, self.partners(number, texts)
        for meter in (own, f"{own}w") if own.endswith("s") else (own,):
            if end and closing_slot(self.spelling.hide(end), meter, trusted=True):
                return meter
            if not end and (not partners or self.poet.endings.rhyming(partners, meter)):
                return meter
        return None

    def grounded(
        self, number: int, texts: Texts, meter: str, layouts: Sequence[Layout], opens: bool
    ) -> Iterator[Layout]:
        """Each ending after the openings of example lines that suit it."""
        if self.poet.openings is None:
            return
        keywords = " ".join(self.plan.lines[number].keywords)
        title, detail = self.poet.workshop.embedder.embed(
            [self.plan.title, f"{texts[number - 1] if number else ''} {keywords}"]
        )
        subject = _TITLE_SHARE * title + (1 - _TITLE_SHARE) * detail
        subject = self.aim.leaning(subject) if self.aim else subject
        said = content_lemmas(" ".join(filter(None, texts[max(number - 4, 0) :]))) - content_lemmas(self.plan.title)
        for ending, layout in layouts:
            turns = [slot.text for slot in layout[:-1] if slot.text in _TURNS]
            if len(layout) == 1 + len(turns):
                count = _OPENINGS_WHERE_FEW if len(layouts) < 3 or turns else _OPENINGS
                for head, nearness in self.poet.openings.before(ending, meter, subject, opens, said, count):
                    if not turns or head.text.lower().startswith(_TURN_OPENINGS):
                        yield (
                            replace(ending, nearness=(ending.nearness + nearness) / 2, is_grounded=True),
                            (head, ending.slot),
                        )

    def choices(self, number: int, texts: Texts, meter: str, image: str, count: int, seed: int) -> list[Layout]:
        """Ways to fix the line's phrases and an ending in it. The last slot of each ends the line."""
        line = self.plan.lines[number]
        own = [self.spelling.hide(word) for word in line.required]
        phrases = [one for one in dict.fromkeys([image, *own]) if one and not has_phrase(line.end or "", one)]
        phrases = [one for one in phrases if not any(one != other and has_phrase(other, one) for other in phrases)]
        choices = [list(slots(phrase, meter, phrase in own)) for phrase in phrases]
        if number == self.form.turn and (turns := [s for word in _TURNS for s in slots(word, meter) if s.start == 0]):
            choices += [turns] if any(arrangements([*choices, turns])) and not line.end else []
        orders = list(arrangements(choices))
        np.random.default_rng(seed).shuffle(orders)  # type: ignore[arg-type]
        closing = [
            (Ending(layout[-1], nearness=0.5), layout)
            for layout in orders
            if layout and layout[-1].end == len(meter) and not line.end
            if self._may_end(number, texts, last_word(layout[-1].text))
        ]
        if closing and closing[0][0].slot.text == image:
            return closing[:count]
        inner: list[Layout] = []
        for ending in self._endings(number, texts, meter, count, seed):
            word = closing_slot(ending.word, meter, trusted=True) or ending.slot
            for last in (ending.slot, word) if phrases else (ending.slot,):
                fitting = [layout for layout in orders if not layout or layout[-1].end <= last.start]
                if fitting:
                    inner.append((replace(ending, slot=last), (*fitting[len(inner) % len(fitting)], last)))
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
        partners = self.partners(number, texts)
        if not self._is_unspent(number, texts, word, bool(partners)):
            return False
        if partners:
            return all(rhymes(word, partner, any_accent=True) for partner in partners)
        fellows = self._fellows(number)
        return not fellows or self.poet.endings.is_rich(word, self.form.meters[fellows[0]], len(fellows))

    def _is_unspent(self, number: int, texts: Texts, word: str, answers: bool) -> bool:
        """A word ends one line only, and a rhyme serves one letter only."""
        ends = [last_word(text or self._planned_end(other)) for other, text in enumerate(texts) if other != number]
        return word not in ends and (answers or rhyme_key(word) not in {rhyme_key(end) for end in ends if end} - {None})


def arrangements(choices: Sequence[Sequence[Slot]]) -> Iterator[tuple[Slot, ...]]:
    """A slot for each phrase, in the order of the line, none overlapping. The search is bounded."""
    for chosen in islice(product(*choices), _MOST_ARRANGEMENTS):
        ordered = sorted(chosen, key=lambda slot: slot.start)
        if all(left.end <= right.start for left, right in pairwise(ordered)):
            yield tuple(ordered)
