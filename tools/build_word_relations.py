"""Build figlang/figures/data/word_relations.json.gz from a WordNet 3.0 dict folder, given as the argument."""

import gzip
import json
import sys
from pathlib import Path

SENSES_KEPT = 3
OUTPUT = Path(__file__).parent.parent / "figlang/figures/data/word_relations.json.gz"


def records(path: Path) -> list[list[str]]:
    return [line.split("|")[0].split() for line in path.read_text().splitlines() if not line.startswith(" ")]


def pointers(fields: list[str], symbol: str) -> list[int]:
    return [int(fields[place + 1]) for place, field in enumerate(fields) if field == symbol]


def main(wordnet: Path) -> None:
    numbers: dict[tuple[str, int], int] = {}
    table: dict[str, dict] = {"adj": {}, "verb": {}, "opposites": {}, "irregular": {}}
    for part in ("adj", "verb"):
        synsets = {int(fields[0]): fields for fields in records(wordnet / f"data.{part}")}
        # A satellite adjective ("tiny") joins its cluster's head ("small"), which alone has an antonym.
        group = {key: pointers(fields, "&")[0] if fields[2] == "s" else key for key, fields in synsets.items()}
        for key in group.values():
            numbers.setdefault((part, key), len(numbers))
        for key, fields in synsets.items():
            if opposites := pointers(fields, "!"):
                table["opposites"][numbers[part, group[key]]] = [numbers[part, group[other]] for other in opposites]
        for word, _, count, *rest in records(wordnet / f"index.{part}"):
            if word.isalpha():
                senses = rest[-int(count) :][:SENSES_KEPT]
                table[part][word] = sorted({numbers[part, group[int(sense)]] for sense in senses})
        table["irregular"] |= {form: lemma for form, lemma, *_ in records(wordnet / f"{part}.exc") if form.isalpha()}
    OUTPUT.write_bytes(gzip.compress(json.dumps(table, separators=(",", ":")).encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
