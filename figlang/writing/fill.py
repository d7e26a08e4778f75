"""Insertion: filling the blanks of a sentence, or growing one between keywords, a gap at a time."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from figlang.core import limits
from figlang.core.decoding import Decoding
from figlang.core.errors import InputError
from figlang.decoding.choices import requests_for
from figlang.decoding.constraints import NoRepeats, Phrase
from figlang.decoding.search import Constraint, Request, decode, derive_seed
from figlang.decoding.spelling import Spelling
from figlang.figures.figure import Figure
from figlang.figures.options import Options
from figlang.figures.words import lower_words
from figlang.figures.workshop import Workshop
from figlang.safety.remarks import unkind_remark
from figlang.text.checks import sentence_problem
from figlang.writing.plan import keyword_problem
from figlang.writing.prompts import LATER_BLANK, fill_prompt

BLANK = re.compile(r"_{3,}")
_SPARE = 3
_GAP_TOKENS = 14
_PLAIN_FILLS_PICTURED = 3
_OPENS_SENTENCE = re.compile(r"""(?:^|[.!?]["”]?\s)[\s"“]*$""")


@dataclass(frozen=True)
class Filled:
    """The whole text, and what went into each gap."""

    text: str
    fills: tuple[str, ...]


class Fillings(list[Filled]):
    """Best first. When there are none, `reason` says why."""

    reason: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {"suggestions": [asdict(item) for item in self]} | ({} if self else {"reason": self.reason})


def gap_pieces(text: str | None, keywords: Sequence[str]) -> list[str]:
    """What stands around the gaps: the parts of the text between its blanks, or the keywords."""
    if (text is None) == (not keywords):
        raise InputError("Give a text with ___ for each blank, or keywords, but not both.")
    pieces = ["", *(f" {word} " for word in keywords), "."] if text is None else BLANK.split(text)
    for problem in (*map(keyword_problem, keywords), sentence_problem(" ".join(pieces))):
        if problem:
            raise InputError(problem)
    if len(pieces) == 1:
        raise InputError("The text has no blank. Write ___ where words should go.")
    if len(keywords or pieces[1:]) > limits.GAPS:
        raise InputError(f"At most {limits.GAPS} blanks or keywords can be filled at once.")
    return pieces


@dataclass
class Filler:
    """`pieces` are the user's text around the gaps. In a sentence that is `grown`, a gap may stay empty."""

    workshop: Workshop
    pieces: Sequence[str]
    grown: bool
    decoding: Decoding
    seed: int

    def __post_init__(self) -> None:
        self._adapter = self.workshop.catalog.of_kind("story")
        if self._adapter.manifest.prompt_format == 1:
            raise InputError(f"The story adapter in {self._adapter.folder} cannot fill gaps. Train it again.")
        self._spelling = Spelling(*self.pieces)

    def fill(self, count: int, words: int | None, figure: Figure | None) -> Fillings:
        if figure:
            ranked = self._pictured(self._plain(_PLAIN_FILLS_PICTURED, None)[:_PLAIN_FILLS_PICTURED], figure, words)
        else:
            ranked = self._plain(count + _SPARE, words)
        own, found = " ".join(self.pieces), Fillings()
        for fills in ranked:
            text = self._joined(fills)
            is_wanted = len(found) < count and not unkind_remark(own, text)
            if is_wanted and self.workshop.guard.objections([(own, text)]) == [None]:
                found.append(Filled(text, fills))
        if not found:
            found.reason = f"No fit {figure.name if figure else 'words'} could be found for the gaps."
        return found

    def _joined(self, fills: Sequence[str]) -> str:
        """The text as far as the gap after these fills."""
        text = self.pieces[0] + "".join(fill + piece for fill, piece in zip(fills, self.pieces[1:], strict=False))
        if self.grown:
            text = re.sub(r" (?=[.,;!?](?: |$))", "", " ".join(text.split()))
            return text[:1].upper() + text[1:]
        return text

    def _plain(self, width: int, words: int | None) -> list[tuple[str, ...]]:
        """A beam over the gaps, from left to right."""
        model, hide = self.workshop.model, self._spelling.hide
        beam: dict[tuple[str, ...], float] = {(): 0.0}
        for gap in range(len(self.pieces) - 1):
            after = hide(f" {LATER_BLANK} ".join(self.pieces[gap + 1 :])).replace(f"{LATER_BLANK} .", LATER_BLANK)
            constraints: list[Constraint] = [NoRepeats(2), Phrase(model, words, may_be_empty=self.grown)]
            jobs = [
                (fills, request)
                for fills in beam
                for prompt in [fill_prompt(hide(self._joined(fills)), after, words)]
                for request in requests_for(
                    self.decoding,
                    model,
                    Request(
                        prompt,
                        self._adapter.folder,
                        constraints=constraints,
                        max_tokens=_GAP_TOKENS + 3 * (words or 0),
                        seed=derive_seed(self.seed, fills),
                    ),
                    max(2 * width // len(beam), 3),
                )
            ]
            scored = {
                (*fills, self._cased(output.text, fills)): beam[fills] + output.log_probability / output.length**0.5
                for (fills, _), outputs in zip(jobs, decode(model, [request for _, request in jobs]), strict=True)
                for output in outputs
                if not self._stutters(output.text, fills)
            }
            beam = dict(sorted(scored.items(), key=lambda item: -item[1])[:width])
        return list(beam)

    def _cased(self, fill: str, earlier: Sequence[str]) -> str:
        fill = self._spelling.restore(fill)
        return fill[:1].upper() + fill[1:] if _OPENS_SENTENCE.search(self._joined(earlier)) else fill

    def _stutters(self, fill: str, earlier: Sequence[str]) -> bool:
        """Whether the fill repeats the word before it or after it, or a keyword that has its own place."""
        words, before, after = map(lower_words, (fill, self._joined(earlier), self.pieces[len(earlier) + 1]))
        if self.grown and not set(words).isdisjoint(piece.strip().lower() for piece in self.pieces):
            return True
        return bool(words) and (words[:1] == before[-1:] or words[-1:] == after[:1])

    def _pictured(self, plain: list[tuple[str, ...]], figure: Figure, words: int | None) -> list[tuple[str, ...]]:
        """Each gap's plain fill in turn gives way to the figure."""
        workshop, options = self.workshop, Options(self.seed)
        unsuited = [words not in (None, len(item.replacement.split())) for item in figure.index.examples]
        beam = dict.fromkeys(plain, 0.0)
        for gap in range(len(self.pieces) - 1):
            attempts, owners = [], {}
            for fills in list(beam)[:_PLAIN_FILLS_PICTURED]:
                text, start = self._joined(fills), len(self._joined(fills[:gap]))
                site = figure.site_at(text, start, start + len(fills[gap]), options)
                site = replace(site, likeness=np.where(unsuited, np.float32(-np.inf), site.likeness))
                attempts += figure.attempts(site, 9, 0, options)
                owners[text] = fills
            candidates = [
                item
                for item in workshop.propose(attempts, options)
                if words in (None, len(item.replacement.split())) and item.suggestion().start == item.place.start
            ]
            beam = {
                (*fills[:gap], item.suggestion().replacement, *fills[gap + 1 :]): beam[fills] + item.score
                for item in workshop.choose(workshop.rank(candidates), len(candidates))
                for fills in [owners[item.place.text]]
            }
        return sorted(beam, key=lambda fills: -beam[fills])
