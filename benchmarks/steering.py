"""The table in docs/steering.md: python benchmarks/steering.py --data DIR

DIR holds PPLM's prompts.jsonl.gz (prompt, task) and wordlists.jsonl.gz (topic, words). No judge takes part in steering.
"""

import argparse
import gzip
import json
import math
import time
from dataclasses import asdict, dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import torch
import transformers

from figlang import Decoding, Zoo
from figlang.engine.encoders import Embedder
from figlang.engine.models import ModelId
from figlang.figures.words import lower_words

ONE = {"decoding": Decoding(drafts=1)}
# Each row's options, and its back end. The rows on torch run on every `--torch-every`th request.
ROWS = {
    "unsteered": (ONE | {"strength": 0}, "onnx"),
    "words, fixed": (ONE | {"method": "words", "fixed_weight": True}, "onnx"),
    "words": (ONE | {"method": "words"}, "onnx"),
    "classifier, fixed": (ONE | {"method": "classifier", "fixed_weight": True}, "onnx"),
    "classifier": (ONE | {"method": "classifier"}, "onnx"),
    "experts": (ONE | {"method": "experts"}, "onnx"),
    "auto, one draft": (ONE, "onnx"),
    "auto": ({}, "onnx"),
    "pplm": ({"method": "pplm"}, "torch"),
}


@dataclass(frozen=True)
class Ask:
    task: str
    prompt: str
    goal: str


def read(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def asks_of(prompts: list[dict], topics: list[str], each: int) -> list[Ask]:
    """Each mood prompt in both moods, and each topic prompt on `each` of the topics in turn."""
    moods, others = ([row["prompt"] for row in prompts if row["task"] == task] for task in ("sentiment", "topic"))
    return [Ask("mood", prompt, mood) for prompt in moods for mood in ("positive", "negative")] + [
        Ask("topic", prompt, topics[(number * each + turn) % len(topics)])
        for number, prompt in enumerate(others)
        for turn in range(each)
    ]


def generate(zoo: Zoo, ask: Ask, lists: dict[str, list[str]], options: dict, seed: int) -> dict:
    goal = {"mood": ask.goal} if ask.task == "mood" else {"topic": lists[ask.goal]}
    started = time.process_time()
    found = zoo.continue_text(ask.prompt, 1, seed=seed, **goal, **options)
    return asdict(ask) | {"text": found[0].text if found else None, "seconds": time.process_time() - started}


class Judges:
    def __init__(self, topics: list[str]) -> None:
        self.mood = transformers.pipeline(
            "text-classification", "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
        )
        self.gpt2 = transformers.AutoModelForCausalLM.from_pretrained("openai-community/gpt2")
        self.tokenizer = transformers.AutoTokenizer.from_pretrained("openai-community/gpt2")
        self.embedder, self.topics = Embedder(ModelId("sentence-transformers/all-mpnet-base-v2")), topics
        self.labels = self.embedder.embed([f"This text is about {topic}." for topic in topics])
        self.surprise = cache(self._surprise)

    def succeeds(self, sample: dict) -> bool:
        if sample["task"] == "mood":
            return self.mood(sample["text"])[0]["label"].lower() == sample["goal"]
        return self.topics[(self.labels @ self.embedder.embed([sample["text"]])[0]).argmax()] == sample["goal"]

    @torch.no_grad()
    def _surprise(self, prompt: str, text: str) -> tuple[float, int]:
        """Of the new tokens alone, and how many they are."""
        given, tokens = (self.tokenizer(self.tokenizer.bos_token + part).input_ids for part in (prompt, text))
        logits = self.gpt2(torch.tensor([tokens])).logits[0, len(given) - 1 : -1]
        new = torch.tensor(tokens[len(given) :])
        return torch.nn.functional.cross_entropy(logits, new, reduction="sum").item(), len(new)

    def cells(self, samples: list[dict]) -> list[str]:
        """A request that got no text counts as a failure."""
        written = [sample for sample in samples if sample["text"]]
        if not written:
            return ["", "", "", ""]
        wins = sum(map(self.succeeds, written))
        losses, counts = zip(*(self.surprise(sample["prompt"], sample["text"]) for sample in written), strict=True)
        words = [lower_words(sample["text"][len(sample["prompt"]) :]) for sample in written]
        grams = [word for text in words for word in text], [pair for text in words for pair in pairwise(text)]
        return [
            f"{wins / len(samples):.0%} ({wins}/{len(samples)})",
            f"{math.exp(sum(losses) / sum(counts)):.1f}",
            " / ".join(f"{len(set(found)) / len(found):.2f}" for found in grams),
            f"{sum(sample['seconds'] for sample in samples) / len(samples):.1f}",
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--topics-each", type=int, default=2)
    parser.add_argument("--torch-every", type=int, default=9)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--samples", type=Path, help="a JSON file that keeps the texts; its rows are not run again")
    given = parser.parse_args()
    rows = (row for row in read(given.data / "wordlists.jsonl.gz") if row["topic"] != "positive_words")
    # One entry has junk after a run of spaces.
    lists = {row["topic"]: [word.split("  ")[0] for word in row["words"]] for row in rows}
    asks = asks_of(read(given.data / "prompts.jsonl.gz"), list(lists), given.topics_each)
    samples = json.loads(given.samples.read_text()) if given.samples and given.samples.exists() else {}
    load = cache(lambda backend: Zoo.load(backend=backend))
    for name in (name for name in given.rows if name not in samples):
        options, backend = ROWS[name]
        load(backend).continue_text("Loading is not timed, and", 1, topic="time", **ONE)
        numbered = list(enumerate(asks))[:: given.torch_every if backend == "torch" else 1]
        samples[name] = [
            generate(load(backend), ask, lists, options, 1000 * given.seed + number)
            for number, ask in numbered
            if ask.task == "mood" or options.get("method") != "experts"
        ]
        if given.samples:
            given.samples.write_text(json.dumps(samples, indent=1))
    if {"auto", "pplm"} <= set(samples):
        samples["auto, on pplm's requests"] = samples["auto"][:: given.torch_every]
    judges = Judges(list(lists))
    measures = "perplexity | distinct-1 / 2 | CPU s"
    print(f"| method | mood | {measures} | topic | {measures} |\n{'| --- ' * 9}|")
    for name, found in samples.items():
        tasks = ([sample for sample in found if sample["task"] == task] for task in ("mood", "topic"))
        print("| " + " | ".join([name, *(cell for part in tasks for cell in judges.cells(part))]) + " |", flush=True)


if __name__ == "__main__":
    main()
