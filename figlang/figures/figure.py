"""One figure at work, from its folder alone: locate, retrieve, and ask the adapter for candidates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from figlang.adapters.catalog import Adapter
from figlang.adapters.rows import Example, Match, examples_file, read_rows
from figlang.core.edit import Span, overlaps
from figlang.decoding.constraints import Banned, NoRepeats, OpensWith, has_phrase
from figlang.decoding.model import LanguageModel
from figlang.decoding.search import Constraint, Output, Request, derive_seed
from figlang.engine.encoders import Embedder
from figlang.engine.interface import Floats
from figlang.figures.candidate import Candidate, added_image
from figlang.figures.carrying import spelling_of, without_ornaments
from figlang.figures.habits import Habits, keeps_words, only_adds, repeats
from figlang.figures.lead_ins import find_lead_ins, first_word, led_into
from figlang.figures.locator import Locates, Location, Locator
from figlang.figures.mending import mend
from figlang.figures.options import Options
from figlang.figures.pattern import BEAM, Pattern, unaided_request, writes_sentences
from figlang.figures.prompts import TAIL_MARK, figure_prompt, idea_choice
from figlang.figures.retrieval import ExampleIndex, cached_embeddings, embed_places, vectors_of
from figlang.figures.spans import Place
from figlang.figures.words import content_lemmas, lower_words
from figlang.prosody.meter import syllable_count

_PLACES_WEIGHED = 8
# A place's promise is its nearest example's likeness, plus this much for each factor of e in the locator's chance.
_CHANCE_WEIGHT = 0.06
_AWKWARD_COST = 0.15
_GRADED_LOG_COST = 3.0
_LEAST_LEAD_IN_CHANCE = 0.1
_HABIT_SAMPLE = 200
_ADAPTED_ABOVE = 0.7
_TAG_WEIGHT = 0.6
_CONTEXT_WEIGHT = 0.25
AIM_WEIGHT = 0.3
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


@dataclass(frozen=True)
class Attempt:
    """A candidate that is still to be decoded, or that needs no decoding if it has no request.

    It takes the request's best output, or the one `rank` places below.
    """

    candidate: Candidate
    request: Request | None
    rank: int = 0


class Figure:
    def __init__(
        self, adapter: Adapter, model: LanguageModel, embedder: Embedder, locator: Locates | None = None
    ) -> None:
        self.name, self.manifest, self.folder = adapter.name, adapter.manifest, adapter.folder
        self.model = model
        self.embedder = embedder
        self.pattern = Pattern.of(adapter.manifest)
        self.writes_sentences = writes_sentences(adapter.manifest)
        self.locator = locator or Locator(adapter.folder, whole_sentence=adapter.manifest.kind == "compose")

    @cached_property
    def index(self) -> ExampleIndex:
        file = examples_file(self.folder)
        examples = read_rows(Example, file)
        vectors = cached_embeddings(self.embedder, examples, file)
        return ExampleIndex(examples, vectors, self.manifest.retrieval)

    @cached_property
    def habits(self) -> Habits:
        """A pun's examples are no edits of their texts, so they show none."""
        return Habits(() if self.manifest.wordplay else self.index.examples, lenient=self.pattern is not None)

    @cached_property
    def lead_ins(self) -> list[str]:
        return find_lead_ins(self.index.examples)

    @cached_property
    def keeps_span(self) -> bool:
        """Whether the figure adds to the words that it works on, as a simile does, and does not replace them."""
        sample = self.index.examples[:: len(self.index.examples) // _HABIT_SAMPLE + 1]
        return bool(
            np.mean([keeps_words(item.span, item.replacement) for item in sample if item.span] or [False]) > 0.9
        )

    @cached_property
    def replaces_words(self) -> bool:
        """Whether the span gives way to other words, and does not just gain some beside it."""
        return self.manifest.kind == "replace" and not self.habits.always(only_adds)

    def sites(self, location: Location, barred: Sequence[Span], options: Options) -> list[Site]:
        """The most promising places that touch no barred span, best first."""
        widens = self.replaces_words
        places = ((place.with_intensifier if widens else place, chance) for place, chance in location.places)
        if self.writes_sentences:
            places = ((without_ornaments(place), chance) for place, chance in location.places)
        usable = (entry for entry in places if self._is_usable(entry[0], barred, options.focus))
        entries = [entry for entry, _ in zip(usable, range(_PLACES_WEIGHED), strict=False)]
        if not entries:
            return []
        sites = self._weigh(entries, options)
        if self.lead_ins and not options.focus:
            # A span with no meaning of its own to reverse stands for a lead-in.
            full = [site for site in sites if content_lemmas(site.place.span)]
            chance = max(1 - sum(site.chance for site in full), _LEAST_LEAD_IN_CHANCE)
            sites = [*full, replace(sites[0], place=first_word(sites[0].place.text), chance=chance, leads_in=True)]
        return sorted(sites, key=lambda site: -site.promise)

    def site_at(self, text: str, start: int, end: int, options: Options) -> Site:
        """The place that the writer chose."""
        return self._weigh([(Place(text, start, end), 1.0)], options)[0]

    def _weigh(self, entries: Sequence[tuple[Place, float]], options: Options) -> list[Site]:
        places = [place for place, _ in entries]
        vectors = embed_places(self.embedder, places)
        likeness = self.index.likeness(places, vectors) + self.preference(options)
        if options.same_length:
            likeness[self._syllables != np.array([[syllable_count(place.span)] for place in places])] = -np.inf
        likeness -= _AWKWARD_COST * np.array([[self._is_awkward(place)] for place in places], np.float32)
        own = self.pattern.likeness if self.pattern else -np.inf
        return [Site(*entry, likeness[n], vectors_of(vectors, n), own_likeness=own) for n, entry in enumerate(entries)]

    @cached_property
    def _syllables(self) -> np.ndarray:
        return np.array([syllable_count(example.replacement) for example in self.index.examples])

    def _is_awkward(self, place: Place) -> bool:
        """A figure that adds words after its span would part a verb from its object."""
        parts_words = self.keeps_span and (place.frame[1] == "object" or place.has_twin)
        return self.manifest.kind == "replace" and (place.is_graded or parts_words)

    def _is_usable(self, place: Place, barred: Sequence[Span], focus: str | None) -> bool:
        if overlaps((place.start, place.end), barred) or (focus and not has_phrase(place.span, focus)):
            return False
        if self.manifest.kind == "compose":
            return True
        denied = self.replaces_words and (place.is_negated or place.dangles)
        return not denied and not _UNSAFE_INSIDE.search(place.span)

    def preference(self, options: Options) -> Floats:
        """What the writer's options add to each example's likeness."""
        index = self.index
        bonus = np.zeros(len(index.examples), dtype=np.float32)
        if options.tag:
            tags = sorted({example.tag for example in index.examples})
            wanted, *vectors = self.embedder.embed([options.tag, *tags])
            nearness = dict(zip(tags, np.stack(vectors) @ wanted, strict=True))
            bonus += _TAG_WEIGHT * (np.array([nearness[example.tag] for example in index.examples]) - 1)
        if options.context:
            bonus += _CONTEXT_WEIGHT * (index.vectors["idea"] @ self.embedder.embed([options.context])[0])
        if options.avoid:
            bonus[[uses_any(example.idea, options.avoid) for example in index.examples]] = -np.inf
        if options.hidden:
            seen = [
                not options.hidden.isdisjoint((item.text.casefold(), item.result.casefold())) for item in index.examples
            ]
            bonus[seen] = -np.inf
        return bonus

    def aimed(self, likeness: Floats, options: Options) -> Floats:
        """Steering chooses among the examples, but the critic is still told their true likeness."""
        aim = options.aim
        return likeness + AIM_WEIGHT * aim.strength * aim.nearness(self.index.vectors["idea"]) if aim else likeness

    def attempts(self, site: Site, reused: int, invented: int, options: Options) -> list[Attempt]:
        """One attempt for each of the `reused` nearest ideas, and `invented` more that the adapter makes up.

        A figure with a pattern gives its best unaided answers instead, and reuses only ideas that are very near.
        """
        place, spelling = site.place, spelling_of(site.place, self.writes_sentences)
        numbers = self.index.nearest(self.aimed(site.likeness, options), self.manifest.retrieval.ideas)
        shown = [self._drawing_on(site, number) for number in numbers]
        if options.image:
            known = [number for number, item in enumerate(self.index.examples) if item.idea == options.image]
            offered = Candidate(self.name, place, "", image=options.image, likeness=1.0)
            offered = self._drawing_on(site, known[0]) if known else offered
            shown = [offered, *(item for item in shown[:-1] if item.image != options.image)]
        prompt = figure_prompt(self.manifest.name, place, [item.image for item in shown], spelling)
        constraints: list[Constraint] = [Banned(self.model, options.avoid)]
        if not self.writes_sentences and not self.habits.often(repeats):
            constraints.append(NoRepeats())
        if site.leads_in:
            openings = (f"{spelling.hide(opening)} {TAIL_MARK}" for opening in led_into(place, self.lead_ins))
            constraints.append(OpensWith(self.model, openings))
        longest = 28 + len(self.model.tokens(spelling.hide(place.span)))
        attempts = [
            Attempt(candidate, Request(prompt, self.folder, idea_choice(number), constraints, max_tokens=longest))
            for number, candidate in enumerate(shown[:reused])
        ]
        if options.aim:
            constraints = [*constraints, options.aim.constraint]
        if self.pattern:
            request = unaided_request(self.manifest.name, self.folder, place, spelling, longest, constraints)
            near = [item for item in attempts if item.candidate.likeness >= site.own_likeness]
            own = [Attempt(self._unaided(site), request, rank) for rank in range(BEAM)]
            return own if self.writes_sentences else near + own
        for draw in range(invented):
            seed = derive_seed(options.seed, place, draw)
            request = Request(prompt, self.folder, idea_choice(None), constraints, 1, 0.7, 20, longest, seed)
            attempts.append(Attempt(Candidate(self.name, place, "", match=Match(chance=site.log_chance)), request))
        return attempts

    def _unaided(self, site: Site) -> Candidate:
        belief = site.log_chance - _GRADED_LOG_COST * (self.replaces_words and site.place.is_graded)
        match = Match(chance=site.log_chance)
        return Candidate(self.name, site.place, "", likeness=site.own_likeness, belief=belief, match=match)

    def worth(self, candidate: Candidate, critic: float) -> float:
        """A candidate's score, given the critic's."""
        if self.pattern is None:
            return critic
        if candidate.belief is None:
            return 0.0 if self.writes_sentences else critic
        typicality = self.habits.typicality(candidate.place.span, candidate.replacement)
        return typicality * self.pattern.worth(candidate.belief, critic)

    def borrow(self, site: Site, number: int) -> Candidate:
        """An example's replacement put in place as it stands."""
        item, vector = self.index.examples[number], self.index.vectors["idea"][number]
        candidate = self._drawing_on(site, number)
        return replace(candidate, replacement=item.replacement, tail=item.tail, origin="example", vector=vector)

    def _drawing_on(self, site: Site, number: int) -> Candidate:
        item, likeness = self.index.examples[number], float(site.likeness[number])
        match = replace(self.index.match(site.place, site.vectors, number), chance=site.log_chance)
        return Candidate(self.name, site.place, "", image=item.idea, source=item, likeness=likeness, match=match)

    def accept(self, candidate: Candidate, output: Output) -> None:
        spelling = spelling_of(candidate.place, self.writes_sentences)
        replacement, _, tail = map(spelling.restore, output.text.partition(TAIL_MARK))
        candidate.replacement = mend(candidate.place, replacement.strip())
        candidate.tail, candidate.fluency = tail.strip(), output.fluency
        written = candidate.tail or candidate.replacement
        if candidate.belief is not None:
            candidate.belief += output.log_probability
            candidate.image = written
            return
        idea = content_lemmas(candidate.image)
        if not idea or len(idea & content_lemmas(written)) < len(idea) / 2:
            candidate.source, candidate.match = None, Match(chance=candidate.match.chance)
            candidate.image = candidate.tail or added_image(candidate.place, written)

    def trace(self, candidate: Candidate) -> None:
        """Say where a candidate's image came from. An invented one that lands near an example counts as adapted."""
        nearness = self.index.vectors["idea"] @ candidate.vector
        source = candidate.source
        if source is None and nearness.max() >= _ADAPTED_ABOVE:
            source = self.index.examples[int(nearness.argmax())]
        if source:
            written = " ".join(lower_words(f"{candidate.replacement} {candidate.tail}"))
            candidate.origin = "example" if " ".join(lower_words(source.idea)) in written else "adapted"
        candidate.source = source
        candidate.why = self.explain(candidate)

    def explain(self, candidate: Candidate) -> str:
        source, span = candidate.source, " ".join(candidate.place.span.split())
        change = f'"{span}" becomes "{candidate.replacement}"'
        if source is None or candidate.belief is not None:
            how = "with an invented image" if candidate.belief is None else "after the pattern of the examples"
            return f"{change}, {how}"
        tag = f" ({self.manifest.tag}: {source.tag})" if self.manifest.tag and source.tag else ""
        if candidate.tail:
            return f'{change}, followed by a consequence of "{source.key}"'
        taken = "" if content_lemmas(span) == content_lemmas(source.key) else f'taken as "{source.key}" and '
        return f'"{span}" is {taken}pictured by "{source.idea}"{tag}'


def uses_any(text: str, phrases: Sequence[str]) -> bool:
    """Whether the text holds one of the phrases, in any inflection."""
    lemmas = content_lemmas(text)
    return any(has_phrase(text, phrase) or (set() < content_lemmas(phrase) <= lemmas) for phrase in phrases)
