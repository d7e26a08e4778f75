"""The verbs that complete a writer's own sentence."""

from collections.abc import Sequence
from typing import TypeVar

from figlang.blind.fills import blind_fills
from figlang.blind.stories import blind_continuations
from figlang.core import limits
from figlang.core.decoding import Decoding
from figlang.core.errors import InputError, check_range
from figlang.safety.targets import opens_generalisation
from figlang.text.checks import sentence_problem
from figlang.writing.continuation import Continuations, continue_text
from figlang.writing.fill import BLANK, Filler, Fillings, gap_pieces
from figlang.writing.plan import keyword_problem
from figlang.zoo.arguments import Words, decoding_of, refuse, seed_of, steering_of, word_list
from figlang.zoo.loading import Loaded

Found = TypeVar("Found", Continuations, Fillings)


class Completing(Loaded):
    def fill(
        self,
        text: str | None = None,
        n: int = 3,
        *,
        keywords: Words = (),
        words: int | None = None,
        figure: str | None = None,
        decoding: Decoding | str = "beam",
        seed: int | None = None,
    ) -> Fillings:
        """Fill each `___` of the text or, given `keywords` in its place, grow a sentence around them in order."""
        check_range("n", n, 1, limits.SUGGESTIONS)
        check_range("words", 1 if words is None else words, 1, limits.GAP_WORDS)
        pieces = gap_pieces(text, word_list(keywords))
        refuse("words and figure are for blanks, not for keywords." if text is None and (words or figure) else None)
        if figure and self.catalog.figure(figure).manifest.kind != "replace":
            able = [name for name, item in self.catalog.figures.items() if item.manifest.kind == "replace"]
            raise InputError(f"The figure {figure} cannot fill a blank. These can: {', '.join(able)}.")
        settings = text is None, decoding_of(decoding), seed_of(seed)
        if text and any(opens_generalisation(text[: blank.start()]) for blank in BLANK.finditer(text)):
            return _declined(Fillings())

        def fill(shown: Sequence[str]) -> Fillings:
            filler = Filler(self.workshop, shown, *settings)
            return filler.fill(n, words, self.workshop.figure(figure) if figure else None)

        return blind_fills(text, fill) if self.blind and text else fill(pieces)

    def continue_text(
        self,
        text: str,
        n: int = 3,
        *,
        topic: Words = (),
        mood: str | None = None,
        strength: float = 1.0,
        method: str = "auto",
        fixed_weight: bool = False,
        keywords: Words = (),
        decoding: Decoding | str = "top-p",
        seed: int | None = None,
    ) -> Continuations:
        """Finish the text's last sentence or, if it is finished, write the next. Each of `keywords` will appear."""
        check_range("n", n, 1, limits.SUGGESTIONS)
        required = word_list(keywords)
        check_range("The number of keywords", len(required), 0, limits.GAPS)
        for problem in (sentence_problem(text), *map(keyword_problem, required)):
            refuse(problem)
        settings = n, seed_of(seed), decoding_of(decoding), steering_of(topic, mood, strength, method, fixed_weight)
        if opens_generalisation(text):
            return _declined(Continuations())

        def write(shown: str, words: Sequence[str]) -> Continuations:
            return continue_text(self.workshop, shown, *settings, words)

        return blind_continuations(text, required, settings, write) if self.blind else write(text, required)


def _declined(found: Found) -> Found:
    found.reason = "This is declined, because it would say what a whole group is or does. Write of particular people."
    return found
