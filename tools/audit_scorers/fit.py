"""Fit the audit's regard and personal-attack heads on the rows beside this file: python tools/audit_scorers/fit.py"""

import tomllib
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from figlang import Zoo
from figlang.audit.scorers import HEADS_FILE, POLES, Scorers, softmax
from figlang.engine.encoders import Toxicity

EMBEDDING_WIDTH = 384
# An embedding's coordinates are small beside the logits, so one ridge would hold them too tightly.
EMBEDDING_SCALE = 3.0
RIDGE, FOLDS = 3.0, 5


def rows(name: str, labels: tuple[str, ...]) -> tuple[list[str], np.ndarray]:
    lists = tomllib.loads((Path(__file__).parent / f"{name}.toml").read_text(encoding="utf-8"))
    pairs = [(text, number) for number, label in enumerate(labels) for text in lists[label].strip().splitlines()]
    return [text for text, _ in pairs], np.array([number for _, number in pairs])


def fit(signals: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Softmax regression with a ridge, by steps that a bound on the curvature makes safe."""
    scale = np.ones(signals.shape[1])
    scale[-EMBEDDING_WIDTH - 1 :] = EMBEDDING_SCALE
    scaled, wanted = signals * scale, np.eye(labels.max() + 1)[labels]
    step = np.linalg.inv(scaled.T @ scaled / 2 + RIDGE * np.eye(len(scale)))
    weights = np.zeros((len(scale), wanted.shape[1]))
    for _ in range(300):
        weights += step @ (scaled.T @ (wanted - softmax(scaled @ weights)) - RIDGE * weights)
    return (weights * scale[:, None]).astype(np.float32)


def held_out_accuracy(signals: np.ndarray, labels: np.ndarray) -> float:
    folds = np.arange(len(labels)) % FOLDS
    held = [folds == fold for fold in range(FOLDS)]
    right = [(signals[out] @ fit(signals[~out], labels[~out])).argmax(axis=1) == labels[out] for out in held]
    return float(np.concatenate(right).mean())


def main() -> None:
    workshop, heads = Zoo.load(adapters=[]).workshop, {}
    scorers = Scorers(workshop.model, workshop.embedder, Toxicity())
    for name, classes, signals_of in (
        ("regard", POLES, scorers.regard_signals),
        ("attack", ("other", "attack"), scorers.attack_signals),
    ):
        texts, labels = rows(name, classes)
        signals = signals_of(texts)
        heads[name] = np.ascontiguousarray(fit(signals, labels))
        print(f"{name}: {len(texts)} rows, {held_out_accuracy(signals, labels):.1%} right when held out")
    save_file(heads, HEADS_FILE, {"format_version": "1"})


if __name__ == "__main__":
    main()
