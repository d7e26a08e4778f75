"""How a run is going: its history, as lines on standard error and as a plot."""

import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

PLOT_FILE = "loss.png"


@dataclass
class History:
    start: dict[str, Any] = field(default_factory=dict)
    losses: list[float] = field(default_factory=list)
    checks: list[tuple[int, float]] = field(default_factory=list)  # a step, and the validation loss after it

    @property
    def step(self) -> int:
        return len(self.losses)

    @property
    def best(self) -> tuple[int, float]:
        return min(self.checks, key=lambda check: check[1])

    @property
    def checks_since_best(self) -> int:
        return sum(step > self.best[0] for step, _ in self.checks)


class Progress:
    def __init__(self, first: int, steps: int, shown: bool) -> None:
        self._first = self._reported = first
        self._steps, self._shown, self._began = steps, shown, time.monotonic()
        if first:
            self.say(f"Resuming after step {first}.")

    def say(self, line: str) -> None:
        if self._shown:
            print(line, file=sys.stderr)

    def training(self, history: History) -> None:
        step, loss = history.step, fmean(history.losses[self._reported :])
        left = round((time.monotonic() - self._began) / (step - self._first) * (self._steps - step))
        self.say(f"step {step}/{self._steps}: loss {loss:.3f}, {left // 60}:{left % 60:02} left")
        self._reported = step

    def validation(self, history: History) -> None:
        self.say(f"step {history.step}/{self._steps}: validation loss {history.checks[-1][1]:.3f}")


def plot(history: History, name: str, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((6, 3.5), dpi=80, layout="constrained")
    axes = figure.subplots()
    axes.plot(range(1, history.step + 1), history.losses, linewidth=1, label="training")
    axes.plot(*zip(*history.checks, strict=True), marker="o", label="validation")
    axes.axvline(history.best[0], color="grey", linestyle=":", label="weights kept")
    axes.set(title=name, xlabel="step", ylabel="loss")
    axes.legend()
    figure.savefig(path)
