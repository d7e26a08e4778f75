"""Measure figlang and its peers in one run, on one base and adapter, and print a Markdown table.

python benchmarks/speed.py [PART ...], where a part is one of PARTS. It needs ctranslate2, and an idle machine.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path

import ctranslate2
import numpy as np
import torch
from baseline import TOKENS, Baseline
from inputs import SENTENCES

from figlang import Zoo
from figlang.core.paths import BUNDLED
from figlang.decoding.model import END
from figlang.decoding.search import Request, decode, log_softmax
from figlang.engine.models import BASE, fetch

HERE = Path(__file__).parent
FIGURES = ("simile", "metaphor", "imagery", "sarcasm", "pun")
# Run in a fresh small process, so that the peak is the command's own and not inherited from this one.
MEASURE = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6)"""
Row = tuple[str, str, str, str]


def seconds(work: Callable[[str], object], inputs: Sequence[str] = SENTENCES) -> float:
    """The median over the inputs, after one run to warm up."""
    work(inputs[0])
    times = []
    for text in inputs:
        start = time.perf_counter()
        work(text)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def process(*command: object) -> tuple[float, float]:
    """Seconds from start to exit, and peak gigabytes."""
    printed = subprocess.check_output([sys.executable, "-c", MEASURE, sys.executable, *map(str, command)], text=True)
    elapsed, peak = map(float, printed.split())
    return elapsed, peak


def faster(name: str, ours: float, theirs: float) -> Row:
    return name, f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.1f}x as fast"


def share(name: str, ours: float, theirs: float, unit: str) -> Row:
    return name, f"{ours:.2f} {unit}", f"{theirs:.2f} {unit}", f"{ours / theirs:.2f}x"


class NeverEnds:
    """Holds greedy decoding to the baseline's number of tokens."""

    def adjust(self, written: tuple[int, ...], scores: np.ndarray) -> None:
        scores[END] = -np.inf


class Benchmark:
    def __init__(self) -> None:
        self.zoo = Zoo.load()
        self.model = self.zoo.workshop.model

    @cached_property
    def baseline(self) -> Baseline:
        return Baseline(fetch(BASE), BUNDLED / "simile")

    @cached_property
    def beam_seconds(self) -> float:
        return seconds(partial(self.baseline.generate, beams=5))

    def greedy_batch(self, prompts: Sequence[str], figures: Sequence[str]) -> None:
        pairs = zip(prompts, figures, strict=True)
        decode(
            self.model, [Request(text, BUNDLED / name, "", [NeverEnds()], max_tokens=TOKENS) for text, name in pairs]
        )

    def greedy(self) -> Iterator[Row]:
        with tempfile.TemporaryDirectory() as folder:
            merged = Baseline(fetch(BASE), BUNDLED / "simile")
            merged.model.merge_and_unload().save_pretrained(f"{folder}/merged")
            merged.tokenizer.save_pretrained(f"{folder}/merged")
            del merged
            ctranslate2.converters.TransformersConverter(f"{folder}/merged").convert(
                f"{folder}/ct2", quantization="int8"
            )
            peer = ctranslate2.Translator(f"{folder}/ct2", compute_type="int8", intra_threads=torch.get_num_threads())

        def translate(text: str) -> None:
            pieces = [self.model.pieces[token] for token in self.model.prompt(text)]
            peer.translate_batch([pieces], beam_size=1, min_decoding_length=TOKENS, max_decoding_length=TOKENS)

        ours = seconds(lambda text: self.greedy_batch([text], ["simile"]))
        yield faster("greedy, 20 tokens, against the baseline", ours, seconds(partial(self.baseline.generate, beams=1)))
        yield faster("greedy, 20 tokens, against CTranslate2 int8", ours, seconds(translate))

    def rewrite(self) -> Iterator[Row]:
        for figure in FIGURES:
            ours = seconds(partial(self.zoo.rewrite, figure=figure, seed=1))
            yield faster(f"warm `rewrite {figure}` against one beam-5 rewrite", ours, self.beam_seconds)

    def mixed(self) -> Iterator[Row]:
        mixed, single = (
            seconds(lambda _, n=names: self.greedy_batch(SENTENCES, n)) for names in (FIGURES, ["simile"] * 5)
        )
        yield share("a batch of five adapters against a batch of one", mixed, single, "s")

    def start(self) -> Iterator[Row]:
        commands = [
            ("-m", "figlang", "rewrite", "simile", SENTENCES[0]),
            (HERE / "baseline.py", fetch(BASE), BUNDLED / "simile", SENTENCES[0]),
        ]
        ours, theirs = (min(process(*command) for _ in range(2)) for command in commands)
        yield faster("one `rewrite` process against the baseline's script", ours[0], theirs[0])
        yield share("its peak memory", ours[1], theirs[1], "GB")

    def fidelity(self) -> Iterator[Row]:
        """KL from fp32 over each adapter's own answers to the held-out prompts on its card."""
        engine = self.model.engine
        for name, adapter in self.zoo.catalog.adapters.items():
            samples = json.loads((adapter.folder / "training.json").read_text())["samples"]
            if not samples:  # The critic and the opposed pairs answer no prompts of their own.
                continue
            reference = Baseline(fetch(BASE), adapter.folder).model  # PEFT cannot hold a prefix beside a LoRA.
            divergences = []
            for prompt, answer in samples:
                source, fed = self.model.prompt(prompt), (0, *self.model.tokens(answer))
                with torch.no_grad():
                    exact = reference(input_ids=torch.tensor([source]), decoder_input_ids=torch.tensor([fed])).logits
                state = engine.encode([source], [adapter.folder])
                ours = log_softmax(np.concatenate([engine.step(state, np.array([token])) for token in fed]))
                theirs = log_softmax(exact[0].numpy())
                divergences += (np.exp(theirs) * (theirs - ours)).sum(axis=-1).tolist()
            yield f"mean KL from fp32, {name}", f"{np.mean(divergences):.4f}", "", ""

    def writing(self) -> Iterator[Row]:
        titles = ("The Borrowed Ladder", "First Snow on the Allotments")
        for name, write, lines in (("a 5-sentence story", self.zoo.story, 5), ("a sonnet", self.zoo.poem, 14)):
            for fresh in (False, True):
                ours, how = seconds(partial(write, seed=1, fresh=fresh), titles), " with `--fresh`" * fresh
                yield faster(f"{name}{how} against {lines} beam-5 rewrites", ours, lines * self.beam_seconds)

    def drafts(self) -> Iterator[Row]:
        files = sorted((HERE.parent / "recipes/story/data").glob("*.jsonl"))
        stories = [json.loads(row)["lines"] for file in files for row in file.read_text().splitlines()]
        paragraphs = [" ".join(line["text"] for line in story) for story in stories]
        words = np.cumsum([len(paragraph.split()) for paragraph in paragraphs])
        results = []
        with tempfile.TemporaryDirectory() as folder:
            for size in (20_000, 2_000):
                draft = Path(folder) / "draft.txt"
                draft.write_text("\n\n".join(paragraphs[: np.searchsorted(words, size) + 1]))
                results.append(process("-m", "figlang", "embellish", draft, "--seed", 1))
        yield share("`embellish`, 20,000 words against 2,000: time", results[0][0], results[1][0], "s")
        yield share("the same: peak memory", results[0][1], results[1][1], "GB")


PARTS = ("greedy", "rewrite", "mixed", "start", "fidelity", "writing", "drafts")

if __name__ == "__main__":
    benchmark = Benchmark()
    print("| measure | figlang | against | ratio |\n| --- | --- | --- | --- |")
    for part in sys.argv[1:] or PARTS:
        for row in getattr(benchmark, part)():
            print("|", " | ".join(row), "|", flush=True)
