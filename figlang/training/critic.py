"""Teaching the critic: its adapter and head, and then how far to trust them beside retrieval's evidence."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.numpy import save_file
from tokenizers import Tokenizer
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

from figlang.adapters.rows import Match, Rating
from figlang.decoding.model import END, LanguageModel
from figlang.engine.interface import Floats
from figlang.evaluation.statistics import auc
from figlang.figures.critic import ANY_FIGURE, BLEND_FILE, FLOORS, HEAD_FILE, POOLED_LENGTH, Critic
from figlang.figures.locator import pooling
from figlang.figures.prompts import CRITIC_PARTS, critic_prompt
from figlang.training.logistic import logistic_fit
from figlang.training.objectives import Batch, Encoded, Objective, padded_prompts
from figlang.training.pairs import Split

_RIDGE = 0.3
# How firmly a figure's own blend is held to the one that all figures share.
_FIGURE_RIDGE = 2.0
_FOLDS = 5


class Judging(Objective):
    """Only the encoder's upper half is adapted, which spares a pass the decoder and half of the way back."""

    def prepare(self, model: Any) -> tuple[list[str], list[str]]:
        model.head = torch.nn.Linear(CRITIC_PARTS * model.config.d_model, len(FLOORS))
        torch.nn.init.zeros_(model.head.weight)
        upper = range(model.config.num_layers // 2, model.config.num_layers)
        return [f"encoder.block.{layer}.layer.0.SelfAttention.{name}" for layer in upper for name in "qv"], ["head"]

    def encode(self, tokenizer: Tokenizer, lesson: Rating) -> Encoded:
        text, parts = critic_prompt(lesson)
        encoding = tokenizer.encode(text, add_special_tokens=False)
        weights = pooling(np.array(encoding.offsets), parts).T.tolist()
        return {
            "input_ids": [*encoding.ids, END],
            "pooling": [*weights, [0.0] * CRITIC_PARTS],
            "labels": [float(lesson.rating >= floor) for floor in FLOORS],
        }

    def collate(self, rows: list[Encoded]) -> Batch:
        weights = torch.nn.utils.rnn.pad_sequence([torch.tensor(row["pooling"]) for row in rows], batch_first=True)
        return padded_prompts(rows) | {"pooling": weights, "labels": torch.tensor([row["labels"] for row in rows])}

    def loss(self, model: Any, batch: Batch) -> torch.Tensor:
        vectors = model.encoder(batch["input_ids"], batch["attention_mask"]).last_hidden_state.float()
        pooled = POOLED_LENGTH * normalize(batch["pooling"].transpose(1, 2) @ vectors, dim=-1)
        return binary_cross_entropy_with_logits(model.head(pooled.flatten(1)), batch["labels"])

    def save_extras(self, weights: dict[str, torch.Tensor], output: Path) -> None:
        save_file({name.rpartition(".")[2]: value.numpy() for name, value in weights.items()}, output / HEAD_FILE)


def fit_blend(model: LanguageModel, ratings: Sequence[Rating], split: Split, output: Path) -> dict[str, float]:
    """Fitted on rows that the adapter never saw. Each row is scored by a blend that was fitted without its sentence."""
    held = [ratings[row] for row in split.validation]
    held = sorted([row for row in held if row.match != Match()] or held, key=lambda row: row.text)
    signals = np.stack(Critic(model, output).signals(held))
    reached = np.array([[row.rating >= floor for floor in FLOORS] for row in held])
    figures = np.array([row.figure for row in held])
    save_file(_blends(signals, reached, figures), output / BLEND_FILE)

    folds = np.unique([row.text for row in held], return_inverse=True)[1] % _FOLDS
    blended = np.zeros(reached.shape)
    for fold in np.unique(folds):
        blends = _blends(signals[folds != fold], reached[folds != fold], figures[folds != fold])
        for row in np.flatnonzero(folds == fold):
            blended[row] = signals[row] @ blends.get(figures[row], blends[ANY_FIGURE])
    seen = {(ratings[row].figure, ratings[row].key) for row in split.train}
    everything = np.ones(len(held), bool)
    views: dict[str, tuple[Any, Any]] = {
        "": (blended, everything),
        "_unseen_keys": (blended, np.array([bool(row.key) and (row.figure, row.key) not in seen for row in held])),
        "_adapter_alone": (signals[:, : len(FLOORS)], everything),
        "_likeness_alone": (signals[:, [len(FLOORS)] * len(FLOORS)], everything),
    } | {f"_{figure}": (blended, figures == figure) for figure in np.unique(figures)}
    return {
        f"auc_{label}{view}": auc(scores[rows, column].tolist(), reached[rows, column].tolist())
        for view, (scores, rows) in views.items()
        for column, label in enumerate(("apt", "keep"))
        if len(set(reached[rows, column])) == 2
    }


def _blends(signals: Floats, reached: np.ndarray, figures: np.ndarray) -> dict[str, Floats]:
    shared = logistic_fit(signals, reached, np.zeros((signals.shape[1], len(FLOORS)), np.float32), _RIDGE)
    return {ANY_FIGURE: shared} | {
        str(figure): logistic_fit(signals[figures == figure], reached[figures == figure], shared, _FIGURE_RIDGE)
        for figure in np.unique(figures)
    }
