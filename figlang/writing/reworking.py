"""Reworking an example line: a run of its words is cut out, and the adapter writes others in the same meter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from figlang.adapters.rows import Match, Trial
from figlang.decoding.constraints import Banned, has_phrase
from figlang.decoding.metered import MeteredLine, Slot
from figlang.decoding.search import Output, Request, decode, derive_seed
from figlang.figures.words import content_lemmas, content_words, lower_words
from figlang.writing.gaps import Gap, gaps_in
from figlang.writing.line_layouts import LineLayouts, Texts, arrangements
from figlang.writing.prompts import gap_prompt
from figlang.writing.verse_lines import NewLine, articles_agree
from figlang.writing.verse_words import slots

REWORK = "rework"
LEAST_NEW_WORDS = 2
_GAPS = 4
_BEAM = 4
_JITTER = 0.4


@dataclass(frozen=True)
class Reworker:
    layouts: LineLayouts
    seed: int

    def candidates(self, number: int, texts: Texts, turn: int) -> list[NewLine]:
        poet, line = self.layouts.poet, self.layouts.plan.lines[number]
        hide, model = self.layouts.spelling.hide, poet.workshop.model
        example, meter = line.reworks or "", self.layouts.form.meters[number]
        previous, following = (self._neighbour(place, texts) for place in (number - 1, number + 1))
        words, seed = poet.words.metered(meter), derive_seed(self.seed, number, turn)
        jobs = []
        for gap, fixed in self._gaps(number, f"{previous} {following}", _GAPS * (turn + 1), seed):
            metered = MeteredLine(model, words, fixed, example[0].isupper(), False, (gap.start, gap.end))
            prompt = gap_prompt(hide(self.layouts.plan.title), hide(previous), gap, hide(following))
            anew = Banned(model, {gap.words.split()[0].lower(), *content_words(example)} - _words_of(fixed))
            jobs.append((gap, Request(prompt, poet.adapter.folder, "", [anew, metered], _BEAM, 0.1, 8, 16, seed)))
        outputs = decode(model, [request for _, request in jobs])
        fills = [(gap, output) for (gap, _), found in zip(jobs, outputs, strict=True) for output in found]
        fills = [(gap, output) for gap, output in fills if self._is_new(gap, output.text)]
        return list(self._new_lines(number, texts, previous, following, fills))

    def _neighbour(self, number: int, texts: Texts) -> str:
        return (texts[number] or self.layouts.plan.lines[number].reworks or "") if 0 <= number < len(texts) else ""

    def _gaps(self, number: int, around: str, count: int, seed: int) -> list[tuple[Gap, Sequence[Slot]]]:
        """The gaps that cost the poem least, each with the keywords that are to stand in it."""
        plan, hide = self.layouts.plan, self.layouts.spelling.hide
        line, meter, random = plan.lines[number], self.layouts.form.meters[number], np.random.default_rng(seed)
        wishes = [word for word in line.keywords if not has_phrase(line.reworks or "", word)]
        precious = content_lemmas(f"{plan.title} {around}")
        scored = []
        for gap in gaps_in(line.reworks or ""):
            kept, cut = f"{gap.before}|{gap.after}", content_lemmas(gap.words)
            needed = [word for word in line.required if not has_phrase(kept, word)]
            cost = (
                3 * len(cut & precious)
                + 4 * bool(line.image and line.image not in kept)
                + 0.7 * len(cut & content_lemmas(" ".join(line.keywords)))
                + 0.3 * (gap.end - gap.start)
                + 2 * (len(content_words(gap.words)) == 1 and lower_words(gap.words)[0] == content_words(gap.words)[0])
            )
            for wished in ([], *([word] for word in wishes if word not in needed)):
                within = [
                    [slot for slot in slots(hide(word), meter, True) if gap.start <= slot.start < slot.end <= gap.end]
                    for word in (*needed, *wished)
                ]
                for fixed in arrangements(within):
                    scored.append((cost - 2 * len(wished) - _JITTER * random.gumbel(), gap, fixed))
        scored.sort(key=lambda entry: entry[0])
        free = [entry for entry in scored if not entry[2]][:count]
        return [(gap, fixed) for _, gap, fixed in (*free, *[entry for entry in scored if entry[2]][: 2 * count])]

    def _is_new(self, gap: Gap, words: str) -> bool:
        text, cut = f"{gap.before}{words}{gap.after}", set(lower_words(gap.words))
        new = [word for word in lower_words(words) if word not in cut]
        changed = max(len(new), len(cut - set(lower_words(words))))
        said = lower_words(text)
        is_sound = articles_agree(text) and all(word != following for word, following in pairwise(said))
        is_copy = tuple(said) in self.layouts.poet.words.known_lines
        return changed >= LEAST_NEW_WORDS and bool(content_words(" ".join(new))) and is_sound and not is_copy

    def _new_lines(
        self, number: int, texts: Texts, previous: str, following: str, fills: Sequence[tuple[Gap, Output]]
    ) -> Iterator[NewLine]:
        plan, restore = self.layouts.plan, self.layouts.spelling.restore
        line, embed = plan.lines[number], self.layouts.poet.workshop.embedder.embed
        written = [f"{gap.before}{restore(output.text)}{gap.after}" for gap, output in fills]
        title, example, *vectors = embed([plan.title, line.reworks or "", *written])
        nearby = content_lemmas(" ".join(self._neighbour(n, texts) for n in range(number - 3, number + 4)))
        for (gap, output), text, vector in zip(fills, written, vectors, strict=True):
            fill, start = restore(output.text), len(f"{previous} {gap.before}".lstrip())
            match = Match(
                chance=output.log_probability / 10,
                sentence=float(vector @ example),
                key=float((vector - example) @ title),
                same_frame=len(lower_words(fill)) == len(lower_words(gap.words)),
                lost_words=len(content_words(gap.words)),
                stranger=any(has_phrase(gap.words, word) for word in line.keywords),
                awkward=gap.start == 0,
            )
            context = f"{previous} {line.reworks} {following}".strip()
            trial = Trial(REWORK, context, start, start + len(gap.words), fill, "", 0, output.fluency, match=match)
            words = content_lemmas(fill) - content_lemmas(" ".join(line.all_keywords))
            echoes = len(words & nearby) + 2 * (len(content_words(fill)) - len(content_lemmas(fill)))
            wishes = sum(has_phrase(fill, word) for word in line.keywords)
            bonus = wishes - bool(line.image and line.image not in text)
            promise = output.log_probability / 5 + 3 * match.sentence - echoes + 2 * bonus
            yield NewLine((*texts[:number], text, *texts[number + 1 :]), trial, promise, echoes, bonus)


def _words_of(fixed: Sequence[Slot]) -> set[str]:
    return {word for slot in fixed for word in lower_words(slot.text)}
