"""The one decoding loop. Greedy search, sampling and beam search are settings of a Request."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import numpy as np

from figlang.decoding.model import END, START, LanguageModel, Tokens
from figlang.engine.interface import Floats

_TOKENS_GUIDED = 100


class Constraint(Protocol):
    def adjust(self, written: Tokens, scores: Floats) -> None:
        """Change the next token's scores in place; minus infinity forbids a token."""


@dataclass(frozen=True)
class Guide:
    """Another adapter that reads along. Its log probabilities are added, times `weight`: below 0 for an anti-expert."""

    adapter: Path
    weight: float


@dataclass(frozen=True)
class Request:
    """`width` hypotheses are kept. Above temperature 0, each step draws from the `top_k` best tokens,
    or from as few of them as hold `top_p` of their probability."""

    prompt: str
    adapter: Path | None
    prefix: str = ""
    constraints: Sequence[Constraint] = ()
    width: int = 1
    temperature: float = 0.0
    top_k: int = 40
    max_tokens: int = 32
    seed: int = 0
    top_p: float = 1.0
    guides: Sequence[Guide] = ()

    @property
    def readers(self) -> list[tuple[str, Path | None]]:
        return [(self.prompt, adapter) for adapter in (self.adapter, *(guide.adapter for guide in self.guides))]


@dataclass(frozen=True)
class Output:
    """What was written after the prefix. Log probabilities are the model's own, whatever the constraints did."""

    text: str
    log_probability: float
    prefix_log_probability: float
    length: int
    end_log_probability: float

    @property
    def fluency(self) -> float:
        return self.log_probability / self.length


@dataclass(frozen=True)
class _Hypothesis:
    tokens: Tokens = ()
    score: float = 0.0
    log_probabilities: tuple[float, ...] = ()
    rows: tuple[int, ...] = ()  # One for each of the request's readers.


@dataclass
class _Search:
    request: Request
    prefix: Tokens
    alive: list[_Hypothesis]
    random: np.random.Generator
    finished: list[_Hypothesis] = field(default_factory=list)

    def advance(self, log_probabilities: Floats, writable_scores: Floats) -> None:
        request = self.request
        options = [
            option
            for hypothesis in self.alive
            for option in self._options(hypothesis, self._guided(hypothesis, log_probabilities, writable_scores))
        ]
        options.sort(key=lambda option: -option[0])
        self.alive = []
        for _, score, token, parent in options[: request.width - len(self.finished)]:
            history = (*parent.log_probabilities, float(log_probabilities[parent.rows[0], token]))
            child = _Hypothesis((*parent.tokens, token), score, history, parent.rows)
            if token == END:
                self.finished.append(child)
            elif len(child.tokens) - len(self.prefix) < request.max_tokens:
                self.alive.append(child)

    def _guided(self, parent: _Hypothesis, log_probabilities: Floats, writable_scores: Floats) -> Floats:
        """Guides only choose among likely tokens: their ratio says nothing about those that neither would write."""
        scores = writable_scores[parent.rows[0]].copy()
        for guide, row in zip(self.request.guides, parent.rows[1:], strict=True):
            likely = largest(writable_scores[parent.rows[0]], _TOKENS_GUIDED)
            scores[likely] += guide.weight * log_probabilities[row, likely]
        return scores

    def _options(self, parent: _Hypothesis, scores: Floats) -> list[tuple[float, float, int, _Hypothesis]]:
        """The next tokens worth weighing, each with the rank to choose it by and its score."""
        request = self.request
        if len(parent.tokens) < len(self.prefix):
            return [(0.0, 0.0, self.prefix[len(parent.tokens)], parent)]
        for constraint in request.constraints:
            constraint.adjust(parent.tokens[len(self.prefix) :], scores)
        best = largest(scores, max(request.width, request.top_k if request.temperature else 1))
        if request.top_p < 1 and len(best):
            best = _nucleus(scores, best, request.top_p)
        totals = parent.score + scores[best]
        ranks = totals + request.temperature * self.random.gumbel(size=len(best))
        return [(ranks[i], totals[i], int(best[i]), parent) for i in np.argsort(-ranks, kind="stable")[: request.width]]

    def outputs(self, model: LanguageModel) -> list[Output]:
        skip = len(self.prefix)
        return [
            Output(
                model.text(done.tokens[skip:-1]),
                sum(done.log_probabilities[skip:]),
                sum(done.log_probabilities[:skip]),
                len(done.tokens) - skip,
                done.log_probabilities[-1],
            )
            for done in sorted(self.finished, key=lambda done: -done.score)
        ]


def largest(scores: Floats, count: int) -> np.ndarray:
    if count == 1:
        best = scores.argmax(axis=0, keepdims=True)
        return best[np.isfinite(scores[best])]
    allowed = np.flatnonzero(np.isfinite(scores))
    return allowed if len(allowed) <= count else np.sort(allowed[np.argpartition(scores[allowed], -count)[-count:]])


def _nucleus(scores: Floats, tokens: np.ndarray, share: float) -> np.ndarray:
    tokens = tokens[np.argsort(-scores[tokens], kind="stable")]
    return tokens[: np.searchsorted(np.exp(log_softmax(scores[tokens])).cumsum(), share) + 1]


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def derive_seed(*parts: object) -> int:
    """A seed that depends on the request alone, so that results do not depend on what shares its batch."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:8])


def decode(model: LanguageModel, requests: Sequence[Request]) -> list[list[Output]]:
    """Run all requests in one batch, best output first. A hypothesis that does not end in time is dropped."""
    if not requests:
        return []
    rows = {key: row for row, key in enumerate(dict.fromkeys(key for item in requests for key in item.readers))}
    state = model.engine.encode([model.prompt(prompt) for prompt, _ in rows], [adapter for _, adapter in rows])
    searches = [
        _Search(
            request,
            model.tokens(request.prefix),
            [_Hypothesis(rows=tuple(rows[key] for key in request.readers))],
            np.random.default_rng(request.seed),
        )
        for request in requests
    ]
    tokens = np.full(len(rows), START, dtype=np.int64)
    while True:
        log_probabilities = log_softmax(model.engine.step(state, tokens))[:, : len(model.writable)]
        writable_scores = np.where(model.writable, log_probabilities, np.float32(-np.inf))
        # Hypotheses that have written the same tokens for the same prompt share a row.
        next_rows: dict[tuple[int, int], int] = {}
        for search in searches:
            search.advance(log_probabilities, writable_scores)
            search.alive = [
                _Hypothesis(
                    item.tokens,
                    item.score,
                    item.log_probabilities,
                    tuple(next_rows.setdefault((row, item.tokens[-1]), len(next_rows)) for row in item.rows),
                )
                for item in search.alive
            ]
        if not next_rows:
            return [search.outputs(model) for search in searches]
        parents, tokens = np.array(list(next_rows), dtype=np.int64).T.copy()
        model.engine.reorder(state, parents)
