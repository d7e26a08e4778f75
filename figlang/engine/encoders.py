"""The two small encoders: sentence embeddings and toxicity. Each loads on first use, and threads can share it."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
from tokenizers import Encoding

from figlang.core.errors import ModelError
from figlang.engine.batching import map_by_length
from figlang.engine.cache import converted
from figlang.engine.checkpoint import read_json
from figlang.engine.interface import Floats, Ints
from figlang.engine.models import EMBEDDER, TOXICITY, ModelId, read_tokenizer
from figlang.engine.session import Session, attention_inputs, load_table

BATCH_TOKENS = 512
Result = TypeVar("Result")


def _convert(source: Path, target: Path) -> None:
    from figlang.engine.bert_graph import convert_bert

    convert_bert(source, target)


class _Bert:
    def __init__(self, model: ModelId) -> None:
        self.folder = folder = converted(model, "bert", _convert)
        self.session = Session(folder / "encoder.onnx")
        self.words, self.positions, self.offsets = (
            load_table(folder / f"{name}.npy") for name in ("words", "positions", "offsets")
        )
        self.labels: list[str] = read_json(folder / "labels.json")["labels"]
        self.tokenizer = read_tokenizer(folder)
        self.tokenizer.enable_truncation(len(self.positions))

    def tokenize(self, texts: Sequence[str]) -> list[Encoding]:
        return [self.tokenizer.encode(text) for text in texts]

    def map(self, keep: Callable[[Floats, Encoding], Result], encodings: Sequence[Encoding]) -> list[Result]:
        """What `keep` makes of each text's token vectors, which are let go batch by batch."""

        def run(batch: list[Encoding]) -> list[Result]:
            lengths = [len(encoding) for encoding in batch]
            embedded = np.concatenate([self.words[item.ids] + self.positions[: len(item)] for item in batch])
            (hidden,) = self.session.run({"embedded": embedded, **attention_inputs(lengths, self.offsets)})
            return list(map(keep, np.split(hidden, np.cumsum(lengths)[:-1]), batch))

        return map_by_length(run, encodings, BATCH_TOKENS)


class _LazyEncoder:
    def __init__(self, model: ModelId) -> None:
        self.model = model
        self._lock = threading.Lock()
        self._loaded: _Bert | None = None

    def _bert(self) -> _Bert:
        with self._lock:
            if self._loaded is None:
                self._loaded = _Bert(self.model)
            return self._loaded


class Embedder(_LazyEncoder):
    """A BERT or MPNet sentence encoder. Text past the model's window (512 tokens) is not read."""

    def __init__(self, model: ModelId = EMBEDDER) -> None:
        super().__init__(model)

    def embed(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text: the mean of its tokens."""
        bert = self._bert()
        means = bert.map(lambda vectors, _: vectors.mean(axis=0), bert.tokenize(texts))
        matrix = np.array(means, np.float32).reshape(len(texts), bert.words.shape[1])
        return matrix / np.linalg.norm(matrix, axis=1, keepdims=True)

    def tokens(self, texts: Sequence[str]) -> list[tuple[Floats, Ints]]:
        """For each text, its tokens' raw vectors and their spans in code points, without [CLS] or [SEP]."""

        def keep(vectors: Floats, encoding: Encoding) -> tuple[Floats, Ints]:
            written = np.array(encoding.special_tokens_mask) == 0
            return vectors[written], np.array(encoding.offsets, np.int64)[written]

        bert = self._bert()
        return bert.map(keep, bert.tokenize(texts))


class Toxicity(_LazyEncoder):
    """A BERT classifier whose labels are independent of each other."""

    def __init__(self, model: ModelId = TOXICITY) -> None:
        super().__init__(model)

    def scores(self, texts: Sequence[str]) -> list[dict[str, float]]:
        """Each label's probability. A text longer than the model's window gets the highest of its parts."""
        if not texts:
            return []
        bert = self._bert()
        if not bert.labels:
            raise ModelError(f"{self.model.name} has no classifier. Use a model such as {TOXICITY.name}.")
        pooler, classifier = (load_table(bert.folder / f"{name}.npy") for name in ("pooler", "classifier"))

        def classify(vectors: Floats, _: Encoding) -> Floats:
            # einsum keeps these small products off BLAS, whose idle threads would spin beside the next session.
            pooled = np.tanh(np.einsum("oi,i->o", pooler, np.append(vectors[0], np.float32(1))))
            return 1 / (1 + np.exp(-np.einsum("oi,i->o", classifier, np.append(pooled, np.float32(1)))))

        windows = [[encoding, *encoding.overflowing] for encoding in bert.tokenize(texts)]
        found = iter(bert.map(classify, [window for parts in windows for window in parts]))
        highest = (np.max([next(found) for _ in parts], axis=0) for parts in windows)
        return [dict(zip(bert.labels, row.tolist(), strict=True)) for row in highest]
