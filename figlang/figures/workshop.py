"""The path that every figure takes: locate, retrieve, propose, rank, guard."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

from figlang.adapters.catalog import Adapter, Catalog
from figlang.core.edit import Span, Suggestions, overlaps
from figlang.decoding.constraints import has_phrase
from figlang.decoding.model import LanguageModel
from figlang.decoding.search import decode
from figlang.engine.encoders import Embedder
from figlang.figures.blended import BlendedFigure
from figlang.figures.candidate import Candidate, is_sound
from figlang.figures.carrying import unspellable
from figlang.figures.critic import Critic, DigitCritic
from figlang.figures.figure import Attempt, Figure
from figlang.figures.habits import keeps_words
from figlang.figures.locator import read
from figlang.figures.options import Options
from figlang.figures.preferences import AIM_WEIGHT, uses_any
from figlang.figures.puns import PunFigure
from figlang.figures.retrieval import cached_vectors
from figlang.figures.sites import Site
from figlang.figures.ungrounded import PromptedFigure, UngroundedFigure
from figlang.figures.words import content_lemmas
from figlang.safety.guard import Guard
from figlang.safety.subjects import is_condolence, sensitive_subject
from figlang.safety.targets import aims_at_person
from figlang.steering.aim import Aim, Steerer
from figlang.text.checks import sentence_problem
from figlang.text.protected import protected_spans

SAME_IMAGE_ABOVE = 0.75
WORTH_SHOWING = 0.1
_RIVAL_WITHIN = 0.3
_RIVAL_IDEAS = (4, 3)
_SPARE_CANDIDATES = 7
_LEAST_AIMED = 0.05
# An invented image is seldom apt, so it is worth its time only where no example is near.
_INVENT_BELOW = 0.55
NOTHING_APT = "No candidate was good enough to suggest. Try naming the word to work on, or a simpler sentence."


class Workshop:
    def __init__(self, catalog: Catalog, model: LanguageModel, embedder: Embedder, guard: Guard) -> None:
        self.catalog = catalog
        self.model = model
        self.embedder = embedder
        self.guard = guard
        self.steerer = Steerer(model, embedder, partial(cached_vectors, embedder))
        self._figures: dict[str, Figure] = {}

    @cached_property
    def critic(self) -> Critic:
        adapter = self.catalog.of_kind("critic")
        return (DigitCritic if adapter.manifest.prompt_format == 1 else Critic)(self.model, adapter.folder)

    def figure(self, name: str) -> Figure:
        if name not in self._figures:
            self._figures.setdefault(name, self._made_from(self.catalog.figure(name)))
        return self._figures[name]

    def _made_from(self, adapter: Adapter) -> Figure:
        if adapter.parts:
            return BlendedFigure(adapter, [self.figure(part.name) for part, _ in adapter.parts])
        if adapter.manifest.prompt:
            return PromptedFigure(adapter, self.model, self.embedder)
        kind = PunFigure if adapter.manifest.wordplay else Figure if adapter.has_examples else UngroundedFigure
        return kind(adapter, self.model, self.embedder)

    def rewrite(self, text: str, name: str, count: int, options: Options) -> Suggestions:
        figure = self.figure(name)
        if problem := sentence_problem(text) or self.refusal(figure, text):
            return Suggestions(text, reason=problem)
        if options.focus and not has_phrase(text, options.focus):
            return Suggestions(text, reason=f"The focus {options.focus!r} is not in the sentence.")
        attempts = self.attempts(figure, text, count, options)
        if not attempts:
            return Suggestions(text, reason=f"The sentence has no word that {name} could work on.")
        candidates = self.propose(attempts, options)
        chosen = self.best_aimed(candidates, count, options.aim) if options.aim else self.best(candidates, count)
        return Suggestions(text, [candidate.suggestion() for candidate in chosen], None if chosen else NOTHING_APT)

    def refusal(self, figure: Figure, text: str) -> str | None:
        if is_condolence(text):
            return "A condolence is left as it is, because a borrowed image would make light of the bereavement."
        subject = sensitive_subject(text) if figure.manifest.tone == "comic" else None
        return subject and f"A comic figure is declined here, because {subject}."

    def sites(self, figure: Figure, text: str, options: Options) -> list[Site]:
        location = figure.locator.locate(read(self.model, [text])[0])
        # Only a figure that replaces its span needs to keep clear of names: the others are checked for keeping them.
        barred: Sequence[Span] = protected_spans(text) if figure.replaces_words else ()
        return figure.sites(location, barred, options)

    def attempts(self, figure: Figure, text: str, count: int, options: Options) -> list[Attempt]:
        sites = self.sites(figure, text, options)
        if not sites:
            return []
        best, extra = sites[0], max(count - 3, 0)
        if options.fresh:
            return figure.attempts(best, 0, 12 + 2 * extra, options)
        invented = 2 * extra + 2 * int(best.likeness.max() < _INVENT_BELOW or bool(options.aim))
        attempts = figure.attempts(best, 9, invented, options)
        for site, ideas in zip(_rivals(sites), _RIVAL_IDEAS, strict=False):
            offered = figure.attempts(site, ideas, 0, options)
            attempts += [item for item in offered if item.candidate.likeness > best.likeness.max() - _RIVAL_WITHIN]
        return attempts

    def propose(self, attempts: Sequence[Attempt], options: Options) -> list[Candidate]:
        """Decode the attempts, of any figures, in one batch, and keep the well-formed ones."""
        requests = {id(attempt.request): attempt.request for attempt in attempts if attempt.request}
        outputs = dict(zip(requests, decode(self.model, list(requests.values())), strict=True))
        for attempt in attempts:
            if written := outputs.get(id(attempt.request), [])[attempt.rank :]:
                self.figure(attempt.candidate.figure).accept(attempt.candidate, written[0])
        written_once: dict[tuple[str, str], Candidate] = {}
        for item in (attempt.candidate for attempt in attempts):
            if item.replacement and item.image:
                written_once.setdefault((item.figure, item.suggestion().text), item)
        candidates = list(written_once.values())
        if not candidates:
            return []
        for candidate, vector in zip(candidates, self.embedder.embed([item.image for item in candidates]), strict=True):
            candidate.vector = vector
            self.figure(candidate.figure).trace(candidate)
        return [candidate for candidate in candidates if self._is_wanted(candidate, options)]

    def _is_wanted(self, candidate: Candidate, options: Options) -> bool:
        figure = self.figure(candidate.figure)
        place, manifest = candidate.place, figure.manifest
        inside = [span for span in protected_spans(place.text) if overlaps(span, [(place.start, place.end)])]
        must_keep = [] if manifest.wordplay else [place.text[start:end] for start, end in inside]
        carried = unspellable(place.span.lower()) if figure.writes_sentences else []
        return (
            is_sound(candidate, manifest, must_keep, figure.habits)
            and all(piece in candidate.replacement.lower() for piece in carried)
            and (not figure.keeps_span or keeps_words(place.span, candidate.replacement))
            and (candidate.origin == "generated" or not options.fresh)
            and not uses_any(f"{candidate.replacement} {candidate.tail}", options.avoid)
            and not (manifest.tone == "comic" and aims_at_person(place.text, candidate.suggestion().text))
        )

    def best(self, candidates: Sequence[Candidate], count: int) -> list[Candidate]:
        """The critic is the slowest step, so it reads only the likeliest few."""
        likeliest = sorted(candidates, key=lambda candidate: -candidate.promise)[: count + _SPARE_CANDIDATES]
        return self.choose(self.rank(likeliest), count)

    def best_aimed(self, candidates: Sequence[Candidate], count: int, aim: Aim) -> list[Candidate]:
        """Only what the critic would show is kept. Its score becomes a geometric mean of the critic's and the aim's."""
        pull = AIM_WEIGHT * aim.strength
        likeliest = sorted(candidates, key=lambda item: -item.promise - pull * float(aim.nearness(item.vector)))
        apt = [item for item in self.rank(likeliest[: count + _SPARE_CANDIDATES]) if item.score >= WORTH_SHOWING]
        for item, aimed in zip(apt, aim.scores([item.image for item in apt]).tolist(), strict=True):
            item.score = (item.score * max(aimed, _LEAST_AIMED) ** aim.strength) ** (1 / (1 + aim.strength))
        return self.choose(sorted(apt, key=lambda item: -item.score), count, floor=0)

    def rank(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        # The critic knows a figure by the name that it was trained under, and not by its repo id.
        trials = [replace(item.trial, figure=self.figure(item.figure).manifest.name) for item in candidates]
        for candidate, worth in zip(candidates, self.critic.worth(trials), strict=True):
            candidate.score = self.figure(candidate.figure).worth(candidate, worth)
        return sorted(candidates, key=lambda candidate: -candidate.score)

    def choose(
        self, ranked: Sequence[Candidate], count: int, floor: float = WORTH_SHOWING, used: Sequence[Candidate] = ()
    ) -> list[Candidate]:
        """The best candidates that pass the guard and differ in image, from each other and from those already used."""
        chosen: list[Candidate] = []
        for candidate in ranked:
            if len(chosen) == count or candidate.score < floor:
                break
            if any(candidate.vector @ other.vector > SAME_IMAGE_ABOVE for other in (*used, *chosen)):
                continue
            if self.guard.objections([(candidate.place.text, candidate.suggestion().text)]) == [None]:
                chosen.append(candidate)
        return chosen


def _rivals(sites: Sequence[Site]) -> list[Site]:
    """The places after the best that are nearly as promising. Each works on other words or in another way."""
    taken = [sites[0]]
    for site in sites[1:]:
        is_new = all(
            content_lemmas(site.place.span) != content_lemmas(other.place.span) or site.leads_in != other.leads_in
            for other in taken
        )
        if is_new and site.promise > sites[0].promise - _RIVAL_WITHIN:
            taken.append(site)
    return taken[1:]
