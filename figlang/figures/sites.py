"""The places in a sentence where a figure could go, weighed against its examples."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from figlang.core.edit import Span, overlaps
from figlang.decoding.constraints import has_phrase
from figlang.engine.interface import Floats
from figlang.figures.carrying import without_ornaments
from figlang.figures.lead_ins import first_word
from figlang.figures.locator import Location
from figlang.figures.options import Options
from figlang.figures.preferences import preference
from figlang.figures.retrieval import embed_places, vectors_of
from figlang.figures.spans import Place
from figlang.figures.traits import Traits
from figlang.figures.words import content_lemmas
from figlang.prosody.meter import syllable_count

_PLACES_WEIGHED = 8
# A place's promise is its nearest example's likeness, plus this much for each factor of e in the locator's chance.
_CHANCE_WEIGHT = 0.06
_AWKWARD_COST = 0.15
_LEAST_LEAD_IN_CHANCE = 0.1
# Punctuation other than a comma, or any symbol, inside a span would be lost with it.
_UNSAFE_INSIDE = re.compile(r"[^\w\s,'’-]|_")


@dataclass(frozen=True)
class Site:
    """A place where the figure could go, with each example's likeness to it."""

    place: Place
    chance: float
    likeness: Floats
    vectors: dict[str, Floats]
    leads_in: bool = False
    own_likeness: float = -np.inf

    @property
    def log_chance(self) -> float:
        return float(np.log(self.chance + 1e-4))

    @property
    def promise(self) -> float:
        return max(float(self.likeness.max()), self.own_likeness) + _CHANCE_WEIGHT * self.log_chance


def find_sites(figure: Traits, location: Location, barred: Sequence[Span], options: Options) -> list[Site]:
    """The most promising places that touch no barred span, best first."""
    widens = figure.replaces_words
    places = ((place.with_intensifier if widens else place, chance) for place, chance in location.places)
    if figure.writes_sentences:
        places = ((without_ornaments(place), chance) for place, chance in location.places)
    usable = (entry for entry in places if _is_usable(figure, entry[0], barred, options.focus))
    entries = list(islice(usable, _PLACES_WEIGHED))
    if not entries:
        return []
    sites = weigh(figure, entries, options)
    if figure.lead_ins and not options.focus:
        # A span with no meaning of its own to reverse stands for a lead-in.
        full = [site for site in sites if content_lemmas(site.place.span)]
        chance = max(1 - sum(site.chance for site in full), _LEAST_LEAD_IN_CHANCE)
        sites = [*full, replace(sites[0], place=first_word(sites[0].place.text), chance=chance, leads_in=True)]
    return sorted(sites, key=lambda site: -site.promise)


def weigh(figure: Traits, entries: Sequence[tuple[Place, float]], options: Options) -> list[Site]:
    places = [place for place, _ in entries]
    vectors = embed_places(figure.embedder, places)
    likeness = figure.index.likeness(places, vectors) + preference(figure.index, figure.embedder, options)
    if options.same_length:
        likeness[figure.syllables != np.array([[syllable_count(place.span)] for place in places])] = -np.inf
    likeness -= _AWKWARD_COST * np.array([[_is_awkward(figure, place)] for place in places], np.float32)
    own = figure.pattern.likeness if figure.pattern else -np.inf
    return [Site(*entry, likeness[n], vectors_of(vectors, n), own_likeness=own) for n, entry in enumerate(entries)]


def _is_awkward(figure: Traits, place: Place) -> bool:
    """A figure that adds words after its span would part a verb from its object."""
    parts_words = figure.keeps_span and (place.frame[1] == "object" or place.has_twin)
    return figure.manifest.kind == "replace" and (place.is_graded or parts_words)


def _is_usable(figure: Traits, place: Place, barred: Sequence[Span], focus: str | None) -> bool:
    if overlaps((place.start, place.end), barred) or (focus and not has_phrase(place.span, focus)):
        return False
    if figure.manifest.kind == "compose":
        return True
    denied = figure.replaces_words and (place.is_negated or place.dangles)
    return not denied and not _UNSAFE_INSIDE.search(place.span)
