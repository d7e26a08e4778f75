"""Puns: a composed figure whose examples name a word and the word that it recalls.

The model cannot hear, so it writes the sentence with the recalled word, and the pun word is then swapped in.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from figlang.adapters.rows import Example, Trial
from figlang.decoding.constraints import Banned, NoRepeats, Required, has_phrase
from figlang.decoding.search import Constraint, Output, Request, derive_seed
from figlang.decoding.spelling import Spelling, plain
from figlang.engine.encoders import Embedder
from figlang.engine.interface import Floats
from figlang.figures.candidate import Candidate
from figlang.figures.figure import Attempt, Figure
from figlang.figures.options import Options
from figlang.figures.preferences import aimed, preference
from figlang.figures.prompts import pun_prompt
from figlang.figures.retrieval import embed_places, vectors_of
from figlang.figures.sites import Site
from figlang.figures.spans import Place
from figlang.figures.words import content_lemmas, content_words, lemma, lower_words
from figlang.prosody.sounds import sound_alikes, sound_distance

_CONTEXT_WORDS = 3
_SHARED_WORD_BONUS = 0.12
_KEY_WEIGHT = 0.5
_NEAR_WORDS = 2
_RESPELT_WITHIN = 1.0


@dataclass
class PunCandidate(Candidate):
    word: str = ""
    alt: str = ""

    @property
    def trial(self) -> Trial:
        return replace(super().trial, tail=f"({self.word} / {self.alt})")


def swap_last(text: str, old: str, new: str) -> str:
    found = list(re.finditer(rf"(?<!\w){re.escape(old)}(?!\w)", text, re.IGNORECASE))
    if not found:
        return text
    last = found[-1]
    return text[: last.start()] + (new[:1].upper() + new[1:] if last[0][0].isupper() else new) + text[last.end() :]


def context_words(embedder: Embedder, about: str, words: Sequence[str], vectors: Floats, pair: str) -> list[str]:
    """The words nearest in meaning to `about`, other than forms of the pair itself."""
    own = content_lemmas(pair)
    order = np.argsort(-(vectors @ embedder.embed([about])[0]))[: _CONTEXT_WORDS + 6]
    return list({lemma(words[i]): words[i] for i in order if lemma(words[i]) not in own}.values())[:_CONTEXT_WORDS]


def pun_tension(embedder: Embedder, text: str, word: str, alt: str) -> tuple[float, float]:
    """How much more the words beside the pun word suit the recalled one, and how well the rest support the pun word."""
    words = lower_words(text)
    place = max((number for number, found in enumerate(words) if found == word.lower()), default=len(words))
    first, last = max(place - _NEAR_WORDS, 0), place + _NEAR_WORDS + 1
    near, far = " ".join(words[first:place] + words[place + 1 : last]), " ".join(words[:first] + words[last:])
    own, recalled, beside, rest = embedder.embed([word, alt, near, far])
    return float((recalled - own) @ beside), float(own @ rest)


class PunFigure(Figure):
    @cached_property
    def _vocabulary(self) -> tuple[list[str], Floats]:
        counts = Counter(word for example in self.index.examples for word in content_words(example.replacement))
        words = sorted(word for word, count in counts.items() if count > 1 and word.isalpha())
        return words, self.embedder.embed(words)

    def site_for(self, subject: str, options: Options) -> Site:
        place = Place(subject, 0, len(subject))
        vectors = embed_places(self.embedder, [place])
        by_topic = self.index.vectors["key"] @ vectors["sentence"][0]
        likeness = (1 - _KEY_WEIGHT) * self.index.likeness([place], vectors)[0] + _KEY_WEIGHT * by_topic
        return Site(place, 1.0, likeness + preference(self.index, self.embedder, options), vectors_of(vectors, 0))

    def attempts(self, site: Site, reused: int, invented: int, options: Options) -> list[Attempt]:
        """The nearest puns as they stand, and new ones on their word pairs. The subject's own words come first."""
        examples, lemmas = self.index.examples, content_lemmas(options.focus or site.place.text)
        shares = np.array([not lemmas.isdisjoint((lemma(item.word), lemma(item.alt))) for item in examples])
        likeness = aimed(self.index, site.likeness, options) + shares * (1.0 if options.focus else _SHARED_WORD_BONUS)
        numbers = self.index.nearest(likeness, max(reused + 3 * bool(reused), invented))
        attempts = [Attempt(self.borrow(site, number), None) for number in (numbers if reused else [])]
        for draw, number in enumerate(numbers[:invented]):
            near = examples[number]
            attempts.append(self._invent(site.place, near.word, near.alt, near, draw, options))
        return attempts

    def pair_attempts(self, site: Site, word: str, alt: str | None, invented: int, options: Options) -> list[Attempt]:
        """Puns on a given word. Without `alt`, on its second meaning or on a word that sounds like it."""
        examples = self.index.examples
        alts = [alt] if alt else [word, *sound_alikes(word, self._vocabulary[0])[:2]]
        usable = np.flatnonzero(np.isfinite(site.likeness)) if not options.fresh else ()
        known = (self._on_pair(site, int(number), word.lower(), alt and alt.lower()) for number in usable)
        attempts = [Attempt(candidate, None) for candidate in known if candidate]
        for draw in range(invented):
            recalled = alts[draw % len(alts)]
            near = next((item for item in examples if lemma(recalled.lower()) == lemma(item.alt)), None)
            attempts.append(self._invent(site.place, word, recalled, near, draw, options))
        return attempts

    def _on_pair(self, site: Site, number: int, word: str, alt: str | None) -> Candidate | None:
        """The example, if it turns on these words in some inflection. One that spells the other word is respelt."""
        item, wanted = self.index.examples[number], (lemma(word), lemma(alt or word))
        own = lemma(item.word), lemma(item.alt)
        if own == wanted or (alt is None and own[0] == wanted[0]):
            return self.borrow(site, number)
        if own[::-1] != wanted or sound_distance(item.word, item.alt) > _RESPELT_WITHIN:
            return None
        text = swap_last(item.replacement, item.word, item.alt)
        respelt = replace(super().borrow(site, number), replacement=text, image=text)
        return PunCandidate(**vars(respelt), word=item.alt, alt=item.word)

    def borrow(self, site: Site, number: int) -> Candidate:
        item = self.index.examples[number]
        return PunCandidate(**vars(super().borrow(site, number)), word=item.word, alt=item.alt)

    def _invent(self, place: Place, word: str, alt: str, near: Example | None, draw: int, options: Options) -> Attempt:
        about = near.senses[0] if near and near.senses and near.word == word else word
        context = context_words(self.embedder, f"{word} {about}", *self._vocabulary, f"{word} {alt}")
        subject = Spelling(place.text).hide(place.text)
        prompt = pun_prompt(
            subject, word, alt, context, swap_last(near.replacement, near.word, near.alt) if near else ""
        )
        banned = Banned(self.model, [*options.avoid, *([plain(word)] if plain(word) != plain(alt) else [])])
        constraints: list[Constraint] = [NoRepeats(), banned, Required(self.model, [plain(alt)])]
        seed = derive_seed(options.seed, place, draw)
        request = Request(prompt, self.folder, "", constraints, temperature=0.7, top_k=20, max_tokens=36, seed=seed)
        return Attempt(PunCandidate(self.name, place, "", word=word, alt=alt), request)

    def accept(self, candidate: Candidate, output: Output) -> None:
        assert isinstance(candidate, PunCandidate)
        text = swap_last(Spelling(candidate.place.text).restore(output.text), plain(candidate.alt), candidate.word)
        candidate.replacement = candidate.image = text if has_phrase(text, candidate.word) else ""
        candidate.fluency = output.fluency

    def trace(self, candidate: Candidate) -> None:
        assert isinstance(candidate, PunCandidate)
        surprise, support = pun_tension(self.embedder, candidate.replacement, candidate.word, candidate.alt)
        candidate.match = replace(candidate.match, surprise=surprise, support=support)
        super().trace(candidate)

    def explain(self, candidate: Candidate) -> str:
        assert isinstance(candidate, PunCandidate)
        source, word, alt = candidate.source, candidate.word, candidate.alt
        senses = f": {' and '.join(source.senses)}" if source and source.senses and source.word == word else ""
        return f'"{word}" has two meanings{senses}' if word == alt else f'"{word}" recalls "{alt}"{senses}'
