"""One figure at work: it asks its adapter for candidates at a site, and says where each came from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from figlang.adapters.rows import Match
from figlang.core.edit import Span
from figlang.decoding.constraints import Banned, NoRepeats, OpensWith
from figlang.decoding.search import Constraint, Output, Request, derive_seed
from figlang.figures.candidate import Candidate, added_image
from figlang.figures.carrying import spelling_of
from figlang.figures.habits import repeats
from figlang.figures.lead_ins import led_into
from figlang.figures.locator import Location
from figlang.figures.mending import mend
from figlang.figures.options import Options
from figlang.figures.pattern import BEAM, unaided_request
from figlang.figures.preferences import aimed
from figlang.figures.prompts import TAIL_MARK, figure_prompt, idea_choice
from figlang.figures.seams import breaks_seam
from figlang.figures.sites import Site, find_sites, weigh
from figlang.figures.spans import Place
from figlang.figures.traits import Traits
from figlang.figures.words import content_lemmas, lower_words

_GRADED_LOG_COST = 3.0
_ADAPTED_ABOVE = 0.7
# The checks have no parser and are wrong at times, so they lower a score and do not refuse.
_BROKEN_SEAM = 0.3


@dataclass(frozen=True)
class Attempt:
    """A candidate that is still to be decoded, or that needs no decoding if it has no request.

    It takes the request's best output, or the one `rank` places below.
    """

    candidate: Candidate
    request: Request | None
    rank: int = 0


class Figure(Traits):
    def sites(self, location: Location, barred: Sequence[Span], options: Options) -> list[Site]:
        return find_sites(self, location, barred, options)

    def site_at(self, text: str, start: int, end: int, options: Options) -> Site:
        """The place that the writer chose."""
        return weigh(self, [(Place(text, start, end), 1.0)], options)[0]

    def attempts(self, site: Site, reused: int, invented: int, options: Options) -> list[Attempt]:
        """One attempt for each of the `reused` nearest ideas, and `invented` more that the adapter makes up.

        A figure with a pattern gives its best unaided answers instead, and reuses only ideas that are very near.
        """
        place, spelling = site.place, spelling_of(site.place, self.writes_sentences)
        numbers = self.index.nearest(aimed(self.index, site.likeness, options), self.manifest.retrieval.ideas)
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
            jars = self.manifest.kind == "replace" and breaks_seam(candidate.place, candidate.replacement)
            return critic * _BROKEN_SEAM if jars else critic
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
