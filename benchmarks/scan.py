"""The scanner's figures in docs/scanning.md: python benchmarks/scan.py --data DIR [--half even]"""

import argparse
import gzip
import json
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, groupby
from pathlib import Path

from figlang.prosody.lexicon import pronunciations, stresses, words
from figlang.prosody.scanned import ScannedLine
from figlang.prosody.scansion import scan

PENTAMETER = "iambic pentameter"
PROSE_LINES_A_TALE = 6
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--data", type=Path, required=True)
parser.add_argument("--half", choices=["even", "odd"], help="Report only this half. Rows and poems count from 1.")
arguments = parser.parse_args()
halves = [arguments.half] if arguments.half else ["even", "odd", "all"]
tallies: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(lambda: [0, 0]))


def rows(name: str) -> list[tuple[int, dict]]:
    with gzip.open(arguments.data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as stream:
        return list(enumerate(map(json.loads, stream), 1))


def wanted(name: str, first: int | None = None, step: int = 1) -> list[tuple[int, dict]]:
    return [(number, row) for number, row in rows(name)[:first:step] if ("even", "odd")[number % 2] in halves]


def count(measure: str, number: int, right: int, total: int = 1) -> None:
    for half in (("even", "odd")[number % 2], "all"):
        tallies[measure][half][0] += right
        tallies[measure][half][1] += total


def scan_lines(lines: list[str], meter: str | None = None) -> list[ScannedLine | None]:
    """One result a line: None for one that the scanner took for a heading, which counts as wrong."""
    found = {line.number: line for line in scan("\n".join(lines), meter).lines}
    return [found.get(number) for number in range(1, len(lines) + 1)]


def score_line(setting: str, number: int, row: dict, line: ScannedLine | None) -> None:
    stress, meter = (line.stress, line.meter) if line else ("", "")
    agreed = sum(ours == theirs for ours, theirs in zip(stress, row["stress"], strict=False))
    count(f"{setting}: syllables right", number, agreed, max(len(stress), len(row["stress"])))
    count(f"{setting}: whole line right", number, stress == row["stress"])
    count(f"{setting}: foot named right", number, meter.startswith(row["meter"]))
    count(f"{setting}: foot and length right", number, meter == f"{row['meter']} {row['length']}")


def ten_syllable_openings(text: str) -> Iterator[str]:
    """The first ten syllables of each sentence, where they end with a word and every word is known."""
    for sentence in re.split(r"(?<=[.!?])\s+", text):
        tokens, syllables = sentence.split(), 0
        for end, token in enumerate(tokens, 1):
            sounds = [pronunciations(word) for word in words(token)]
            if not all(sounds) or (syllables := syllables + sum(len(stresses(s[0])) for s in sounds)) > 10:
                break
            if syllables == 10:
                yield " ".join(tokens[:end])
                break


for _, group in groupby(rows("stress_litlab/all"), lambda item: (item[1]["poet"], item[1]["title"])):
    poem = list(group)
    for (number, row), line in zip(poem, scan_lines([row["line"] for _, row in poem]), strict=True):
        score_line("litlab, in its poem", number, row, line)
for number, row in wanted("stress_litlab/all"):
    score_line("litlab, line alone", number, row, scan_lines([row["line"]])[0])

started, scanned = time.perf_counter(), 0
for number, row in wanted("shakespeare_sonnets/all"):
    scanned += len(row["lines"])
    count("sonnets named iambic pentameter", number, scan("\n".join(row["lines"])).meter == PENTAMETER)
seconds = time.perf_counter() - started
for number, row in wanted("shakespeare_sonnets/all"):
    for line in scan_lines(row["lines"], PENTAMETER):
        count("sonnet lines that fit", number, bool(line and line.fits))

for number, row in wanted("fairytales/train"):
    openings = list(ten_syllable_openings(" ".join(row["sections"])))[:PROSE_LINES_A_TALE]
    for opening in openings:
        count("ten-syllable prose that fits", number, scan(opening, PENTAMETER).lines[0].fits)
    clauses = [clause for clause in re.split(r"(?<=[,;.!?])\s+", " ".join(row["sections"][0].split())) if words(clause)]
    if len(clauses) >= 8:
        count("prose in clauses named free verse", number, scan("\n".join(clauses[:16])).meter == "free verse")

# Whole sentences are the harder test: none ends in mid-phrase.
for number, row in wanted("rocstories/valid", first=3000):
    for sentence in (re.sub(r" (?=[.,!?']|n't)", "", spaced) for spaced in row["sentences"]):
        if sentence in ten_syllable_openings(sentence):
            count("ten-syllable whole sentences that fit", number, scan(sentence, PENTAMETER).lines[0].fits)

for number, row in wanted("rhyme_chicago/all", step=11):
    letters = row["rhyme"].split()
    if len(letters) == len(row["lines"]) <= 20 and "*" not in letters:
        found = scan_lines(row["lines"])
        count("rhymed stanzas named free verse", number, any(line and line.meter == "free verse" for line in found))
        count("rhymed stanzas' lines that fit", number, sum(bool(line and line.fits) for line in found), len(found))
        for (a, x), (b, y) in combinations(zip(letters, found, strict=True), 2):
            heard = bool(x and y and x.rhyme == y.rhyme)
            count("rhyming pairs: precision", number, heard and a == b, heard)
            count("rhyming pairs: recall", number, heard and a == b, a == b)

for measure, tally in tallies.items():
    figures = (
        f"{half} {100 * tally[half][0] / max(tally[half][1], 1):5.1f}% of {tally[half][1]:<6}" for half in halves
    )
    print(f"{measure:<45}", *figures)
print(f"{scanned / seconds:.0f} lines a second, inferring the meter")
