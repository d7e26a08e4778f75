"""Writing a poem from its plan: each line's last word is chosen first, then the line is decoded toward it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from figlang.core.errors import InputError
from figlang.decoding.constraints import NoRepeats, OneOf, has_phrase
from figlang.decoding.metered import MeteredLine, Slot
from figlang.decoding.search import Output, Request, decode, derive_seed
from figlang.decoding.spelling import Spelling
from figlang.figures.words import content_words, lower_words
from figlang.figures.workshop import Workshop
from figlang.prosody.rhyme import rhyme_key, rhymes
from figlang.prosody.sounds import opens_with_vowel
from figlang.writing.forms import VERSE_FORMS
from figlang.writing.plan import Plan
from figlang.writing.prompts import verse_opening, verse_prompt
from figlang.writing.story import line_merit
from figlang.writing.verse_words import VerseWords, last_word, slots

_END_WORDS = 5
_BEAM = 5
_LAYOUTS = 6
_END_WORD_WEIGHT = 0.08
_CONTENT_CREDIT = 0.1
_LONGEST_OPENING_IMAGE = 6
_LONGEST_CLOSING_IMAGE = 8
_SENTENCE_END = re.compile(r"""[.!?]["”’']?\s*$""")


def image_suits(phrase: str, words: VerseWords) -> bool:
    """Whether a phrase scans and leaves room for a line around it, at the start or before a rhyme."""
    meter = words.metered.meter
    if len(phrase.split()) > _LONGEST_CLOSING_IMAGE or not re.fullmatch(r"[a-z][a-z ,'-]+", phrase):
        return False
    return any(
        (slot.start == 0 and 3 <= slot.end <= _LONGEST_OPENING_IMAGE)
        or (
            slot.end == len(meter)
            and slot.end - slot.start <= _LONGEST_CLOSING_IMAGE
            and words.is_rich(last_word(phrase))
        )
        for slot in slots(phrase, meter)
    )


@dataclass
class PoemWriter:
    workshop: Workshop
    words: VerseWords
    plan: Plan
    seed: int

    def write(self) -> None:
        """Fill in the text of every line that is not locked."""
        lines, self._form = self.plan.lines, VERSE_FORMS[self.plan.form]
        self._spelling = Spelling(*self.plan.own_words, *(word for line in lines for word in line.keywords))
        self._folder = self.workshop.catalog.of_kind("verse").folder
        for line, letter in zip(lines, self._form.scheme, strict=True):
            line.rhyme = line.rhyme or letter
            line.text = line.text if line.locked else None
        self._refuse_the_impossible()
        for number, line in enumerate(lines):
            if line.locked:
                continue
            line.text = self._line(number, line.image) if line.figure and line.image else None
            if line.text is None:
                line.figure = line.image = None
                line.text = self._line(number, None)
            if line.text is None:
                wanted = ", ".join(line.required or self._partners(number) or line.keywords)
                raise InputError(f"Line {number + 1} cannot be written in meter and rhyme with: {wanted}.")

    def _refuse_the_impossible(self) -> None:
        for number, line in enumerate(self.plan.lines):
            if line.locked:
                continue
            for word in line.required:
                if not any(slots(self._spelling.hide(word), self._form.meter, trusted=True)):
                    raise InputError(f"The keyword {word!r} does not fit the meter, or its sound is unknown.")
            if (partners := self._partners(number)) and not self.words.rhymes_for(partners):
                raise InputError(f"No rhyme is known for {' and '.join(map(repr, partners))}. End on another word.")

    def _partners(self, number: int) -> list[str]:
        """The end words that this line has to rhyme with."""
        letter = self.plan.lines[number].rhyme
        return [last_word(line.text) for line in self.plan.lines if line.text and line.rhyme == letter]

    def _line(self, number: int, image: str | None) -> str | None:
        model, line, hide = self.workshop.model, self.plan.lines[number], self._spelling.hide
        earlier = [hide(other.text or "") for other in self.plan.lines[:number]]
        closes = number in self._form.stanza_ends
        opens = not earlier or _SENTENCE_END.search(earlier[-1]) is not None
        keywords = [hide(word) for word in line.all_keywords]
        prompt = verse_prompt(hide(self.plan.title), earlier, keywords, hide(image or ""), closes)
        phrases = [hide(phrase) for phrase in [*([image] if image else []), *line.required]]
        phrases = [one for one in phrases if not any(one != other and has_phrase(other, one) for other in phrases)]
        no_repeats = NoRepeats(3, model.tokens(" ".join(earlier[-4:])))
        requests = [
            Request(
                prompt,
                self._folder,
                verse_opening(last_word(layout[-1].text)),
                [*([] if phrases else [no_repeats]), MeteredLine(model, self.words.metered, layout, opens, closes)],
                width=_BEAM,
                temperature=0.15,
                top_k=_BEAM + 3,
                seed=derive_seed(self.seed, number, layout),
            )
            for layout in self._layouts(number, prompt, phrases)
        ]
        outputs = [output for found in decode(model, requests) for output in found]
        own_words = " ".join([*self.plan.own_words, *line.keywords])
        for output in sorted(outputs, key=lambda output: -self._merit(output, keywords, earlier)):
            text = self._spelling.restore(output.text)
            # A comparison can run over the line's end, so the guard reads the line before as well.
            before = " ".join([own_words, *earlier[-1:]])
            is_fit = tuple(lower_words(text)) not in self.words.known_lines and _articles_agree(text)
            if is_fit and self.workshop.guard.objections([(before, " ".join([*earlier[-1:], text]))]) == [None]:
                return text
        return None

    def _merit(self, output: Output, keywords: Sequence[str], earlier: Sequence[str]) -> float:
        # The likeliest lines are the emptiest, so full words earn a credit.
        substance = _CONTENT_CREDIT * len(content_words(output.text))
        return line_merit(output, keywords, earlier) + substance + _END_WORD_WEIGHT * output.prefix_log_probability

    def _layouts(self, number: int, prompt: str, phrases: Sequence[str]) -> list[tuple[Slot, ...]]:
        """Ways to fix the phrases and an end word in the line. The last slot of each ends the line."""
        meter, partners = self._form.meter, self._partners(number)
        taken = {rhyme_key(last_word(line.text)) for line in self.plan.lines if line.text}

        def may_end(word: str) -> bool:
            if partners:
                return all(rhymes(word, partner) for partner in partners)
            return rhyme_key(word) not in taken and self.words.is_rich(word)

        choices = self.words.rhymes_for(partners) if partners else self.words.rich_endings
        choices = [word for word in choices if partners or rhyme_key(word) not in taken]
        endings = [self.words.endings[word] for word in self._end_words(prompt, choices, number)]
        own = [self._spelling.hide(word) for word in self.plan.lines[number].required]
        closing, inner = [], []
        for layout in _arrangements([list(slots(phrase, meter, phrase in own))[:10] for phrase in phrases]):
            if layout and layout[-1].end == len(meter):
                closing += [layout] if may_end(last_word(layout[-1].text)) else []
            else:
                room = layout[-1].end if layout else 0
                inner += [(rank, (*layout, end)) for rank, end in enumerate(endings) if room <= end.start]
        np.random.default_rng(derive_seed(self.seed, number)).shuffle(inner)  # type: ignore[arg-type]
        return [*closing[:2], *(layout for _, layout in sorted(inner, key=lambda entry: entry[0]))][:_LAYOUTS]

    def _end_words(self, prompt: str, choices: Sequence[str], number: int) -> list[str]:
        if len(choices) <= _END_WORDS:
            return list(choices)
        model, seed = self.workshop.model, derive_seed(self.seed, number)
        constraint = OneOf(model, map(verse_opening, choices))
        request = Request(prompt, self._folder, "", [constraint], 2 * _END_WORDS, 0.3, seed=seed)
        return [last_word(output.text) for output in decode(model, [request])[0][:_END_WORDS]]


def _articles_agree(text: str) -> bool:
    pairs = pairwise(lower_words(text))
    return all((article == "an") == opens_with_vowel(word) for article, word in pairs if article in ("a", "an"))


def _arrangements(choices: Sequence[Sequence[Slot]]) -> Iterator[tuple[Slot, ...]]:
    """A slot for each phrase, in the order of the line, none overlapping."""
    for chosen in product(*choices):
        ordered = sorted(chosen, key=lambda slot: slot.start)
        if all(left.end <= right.start for left, right in pairwise(ordered)):
            yield tuple(ordered)
