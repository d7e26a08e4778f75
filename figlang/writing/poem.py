"""Writing a poem from its plan: a beam of whole poems, grown a line at a time and ranked by the critic."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from figlang.core.errors import InputError
from figlang.decoding.constraints import has_phrase
from figlang.prosody.rhyme import rhyme_key
from figlang.writing.gap_fills import WIDEST
from figlang.writing.line_layouts import Texts
from figlang.writing.plan import Plan, Progress
from figlang.writing.poet import Poet
from figlang.writing.reworking import reworkings
from figlang.writing.verse_lines import ECHO_COST, LineWriter
from figlang.writing.verse_words import last_word, slots

_POEMS = 2
_ENDINGS = 14
_JUDGED = 20
_ROUNDS = 3
# A poem so far, with the sum of its lines' scores.
Beam = dict[Texts, float]


def write_poem(poet: Poet, plan: Plan, seed: int, progress: Progress) -> None:
    """Fill in the text of every line that is not locked."""
    writer = checked_writer(poet, plan, seed)
    beam: Beam = {_locked(plan): 0.0}
    for number, line in enumerate(plan.lines):
        if not line.locked:
            beam = dict(_varied(writer, number, _extended(writer, number, beam)))
        for place, text in enumerate(next(iter(beam))[: number + 1]):
            progress(place, text or "")
    for line, text in zip(plan.lines, next(iter(beam)), strict=True):
        line.text = text
        if line.image and line.reworks and not line.locked:
            line.image = poet.stand_ins.as_reworded(line.image, line.reworks, text or "")
        if not line.locked and not (line.image and has_phrase(text or "", writer.spelling.restore(line.image))):
            line.figure = line.image = None
    for line, following in pairwise(plan.lines):
        # The poet's own line may carry a sentence on.
        if following.locked and (following.text or "")[:1].islower() and not line.locked:
            line.text = re.sub(r"\.$", ",", line.text or "")


def line_versions(poet: Poet, plan: Plan, number: int, count: int, seed: int) -> list[str]:
    """Other ways to write one line, between the lines that stand around it."""
    texts = [line.text for line in plan.lines]
    own, texts[number] = texts[number], None
    for other, line in enumerate(plan.lines):
        line.locked = other != number
    found = _extended(checked_writer(poet, plan, seed), number, {tuple(texts): 0.0}, count + 1)
    versions = dict.fromkeys(version for poem, _ in islice(found, count + 1) if (version := poem[number]))
    return [version for version in versions if version != own][:count]


def checked_writer(poet: Poet, plan: Plan, seed: int) -> LineWriter:
    """What cannot be written is refused here, by name, before any decoding."""
    for line, letter in zip(plan.lines, plan.verse_form.scheme, strict=True):
        line.rhyme = line.rhyme or letter
    writer, texts = LineWriter(poet, plan, seed), _locked(plan)
    _drop_outdated_examples(writer)
    for number, line in enumerate(plan.lines):
        if line.locked:
            continue
        refuse_unmetrical([writer.spelling.hide(word) for word in line.required], [writer.form.meters[number]])
        if writer.layouts.meter(number, texts) is None:
            if line.end:
                raise InputError(f"Line {number + 1} cannot end on {line.end!r} in this meter.")
            raise _unanswerable(number, writer.layouts.ends_to_answer(number, texts))
    return writer


def _unanswerable(number: int, ends: dict[int, str]) -> InputError:
    words = " and ".join(f"{word!r} (line {other + 1})" for other, word in ends.items())
    why = "" if all(map(rhyme_key, ends.values())) else ", whose sound is unknown or in doubt"
    return InputError(f"No rhyme is known for {words}{why}. End on another word, or write line {number + 1} yourself.")


def _drop_outdated_examples(writer: LineWriter) -> None:
    """An edit to the plan can leave a line's example with the wrong rhyme or figure. That line is composed."""
    plan, examples = writer.plan, [line.reworks for line in writer.plan.lines]
    for line in plan.lines:
        line.reworks = None
    if plan.fresh or not any(examples) or not writer.poet.passages:
        return
    for number, (line, example) in enumerate(zip(plan.lines, examples, strict=True)):
        if example and (line.locked or any((line.image or "") in own for own in (example, line.text or ""))):
            fits = line.locked or writer.layouts.may_rework(number, _locked(plan), example)
            line.reworks = example if fits else None


def refuse_unmetrical(keywords: Sequence[str], meters: Sequence[str]) -> None:
    for word in keywords:
        if not any(any(slots(word, meter, trusted=True)) for meter in meters):
            raise InputError(f"The keyword {word!r} does not fit the meter, or its sound is unknown.")


def _locked(plan: Plan) -> Texts:
    return tuple(line.text if line.locked else None for line in plan.lines)


def _extended(writer: LineWriter, number: int, beam: Beam, least: int = 1) -> Iterator[tuple[Texts, float]]:
    """The beam's poems with this line added, best first. The search widens until it has found `least`."""
    line, workshop = writer.plan.lines[number], writer.poet.workshop
    own_words = " ".join([*writer.plan.own_words, *line.keywords])
    found: set[Texts] = set()
    for scores in _rounds(writer, number, beam):
        if scores and (aim := writer.layouts.aim):
            aimed = aim.nearness(workshop.embedder.embed([texts[number] or "" for texts in scores]))
            scores = {
                texts: scores[texts] + aim.strength * near for texts, near in zip(scores, aimed.tolist(), strict=True)
            }
        for texts in sorted((texts for texts in scores if texts not in found), key=lambda texts: -scores[texts]):
            # A comparison can run over the line's end, so the guard reads the line before as well.
            before = " ".join(filter(None, texts[max(number - 1, 0) : number]))
            if workshop.guard.objections([(f"{own_words} {before}", f"{before} {texts[number]}")]) == [None]:
                found.add(texts)
                yield texts, scores[texts]
        if len(found) >= least:
            return
    if found:
        return
    wanted = (
        [*line.required, *filter(None, [line.end])]
        or writer.layouts.partners(number, next(iter(beam)))
        or line.keywords
    )
    raise InputError(f"Line {number + 1} cannot be written in meter and rhyme with: {', '.join(wanted)}.")


def _rounds(writer: LineWriter, number: int, beam: Beam) -> Iterator[Beam]:
    """Longer poems, for as long as none will do: with the example reworked, and then with a line composed."""
    line = writer.plan.lines[number]
    best = max(beam, key=lambda texts: beam[texts])
    for breadth in range(1, WIDEST + 1) if line.reworks else ():
        yield reworkings(writer.layouts, number, best, breadth, writer.seed)
    line.reworks = None
    for turn in range(_ROUNDS):
        image = line.image if line.figure and line.image and not turn else ""
        found = writer.candidates(number, list(beam), image, (turn + 1) * _ENDINGS // len(beam), turn)
        found = sorted({new.texts: new for new in found}.values(), key=lambda new: -new.promise)[:_JUDGED]
        yield {
            new.texts: beam[(*new.texts[:number], None, *new.texts[number + 1 :])]
            + math.log(worth + 0.02)
            - ECHO_COST * new.echoes
            for new, worth in zip(found, writer.poet.workshop.critic.worth([new.trial for new in found]), strict=True)
        }


def _varied(writer: LineWriter, number: int, ranked: Iterator[tuple[Texts, float]]) -> list[tuple[Texts, float]]:
    """The best poems that differ in the oldest rhyme still unanswered, so that the search can back away from it."""
    letters = [line.rhyme for line in writer.plan.lines]
    oldest = next((line for line in range(number + 1) if letters[line] in letters[number + 1 :]), number)
    kept: dict[str, tuple[Texts, float]] = {}
    for texts, score in islice(ranked, _JUDGED // 2):
        kept.setdefault(last_word(texts[oldest] or ""), (texts, score))
        if len(kept) == (1 if writer.plan.lines[number].reworks else _POEMS):
            break
    return list(kept.values())
