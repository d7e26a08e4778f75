"""Scanning any poem: its stresses, feet, meter and rhyme scheme."""

from figlang.prosody.feet import parse_meter
from figlang.prosody.fitting import Fit
from figlang.prosody.inference import FREE_VERSE, IRREGULAR, Verdict, hold_to, infer
from figlang.prosody.layout import read_layout
from figlang.prosody.readings import read_words
from figlang.prosody.scanned import Note, Scan, ScannedLine, Syllable
from figlang.prosody.scheme import Ending, find_scheme
from figlang.prosody.stress import weigh
from figlang.prosody.syllables import syllable_spans

_NOTABLE_STRAIN = 0.4


def scan(text: str, meter: str | None = None) -> Scan:
    """Scan a poem against a meter such as "iambic pentameter", or against the one that it keeps to."""
    pattern = None if meter is None else parse_meter(meter)
    layout = read_layout(text)
    weighed = [weigh(read_words(line.text)) for line in layout.lines]
    name, verdicts = hold_to(weighed, pattern) if pattern else infer(weighed)
    endings = [
        Ending(verdict.fit.choices[-1].word, verdict.fit.marks.endswith("s"), line.stanza)
        for line, verdict in zip(layout.lines, verdicts, strict=True)
    ]
    lines = []
    for line, verdict, rhyme in zip(layout.lines, verdicts, find_scheme(endings), strict=True):
        syllables = _syllables(verdict.fit)
        lines.append(
            ScannedLine(
                text=line.text,
                stress="".join(syllable.stress for syllable in syllables),
                meter=verdict.meter,
                fits=verdict.fits,
                rhyme=rhyme.letter,
                rhyme_kind=rhyme.kind,
                rhymes_with=None if rhyme.partner is None else layout.lines[rhyme.partner].number,
                number=line.number,
                stanza=line.stanza,
                syllables=syllables,
                variations=_variations(verdict.fit) if verdict.fits else [],
                breaks=_breaks(verdict),
                guessed=[choice.word.text for choice in verdict.fit.choices if choice.word.guessed],
            )
        )
    return Scan(lines, name, layout.headings)


def _syllables(fit: Fit) -> list[Syllable]:
    feet, done = [], 0
    for foot in fit.feet:
        feet += [done + 1 + index * foot.width // len(foot.marks) for index in range(len(foot.marks))]
        done += foot.width
    numbers, wrenched = iter(feet), {choice.word.start for choice in fit.wrenched}
    syllables = []
    for choice, marks in fit.by_word():
        word = choice.word
        if word.start in wrenched:
            # Show how the word is said, not how the meter would have it.
            marks = "".join(weight.spoken for weight in choice.weights)
        for (start, end), mark in zip(syllable_spans(word.text, len(marks)), marks, strict=True):
            syllables.append(Syllable(word.start + start, word.start + end, mark, next(numbers, None)))
    return syllables


def _variations(fit: Fit) -> list[Note]:
    notes, done = [], 0
    for foot in fit.feet:
        if foot.variation:
            notes.append(Note(foot.variation, f"foot {done + 1}"))
        done += foot.width
    return notes + [Note(choice.reading.licence, choice.word.text) for choice in fit.choices if choice.reading.licence]


def _breaks(verdict: Verdict) -> list[Note]:
    fit = verdict.fit
    if verdict.fits or verdict.meter == FREE_VERSE:
        return []
    if verdict.meter != verdict.expected:
        found = "" if verdict.meter == IRREGULAR else f", read as {verdict.meter}"
        size = "1 syllable" if len(fit.marks) == 1 else f"{len(fit.marks)} syllables"
        return [Note(f"not {verdict.expected}", size + found)]
    if fit.wrenched:
        return [Note("stress against the meter", choice.word.text) for choice in fit.wrenched]
    bent = [
        f'"{choice.word.text}" {"on" if marks == "s" else "off" if marks == "w" else "across"} the beat'
        for choice, marks in fit.by_word()
        if fit.strain(choice, marks) >= _NOTABLE_STRAIN
    ]
    liberties = "; ".join([*map(str, _variations(fit)), *bent])
    return [Note("too many liberties", liberties or "many small words on the beat")]
