"""The steps of training, in one process or several, with early stopping and checkpoints."""

import io
import math
import random
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
import transformers
from accelerate import PartialState
from accelerate.utils import broadcast_object_list, reduce
from transformers.trainer_pt_utils import get_length_grouped_indices

from figlang.core.errors import ModelError
from figlang.core.files import write_atomically
from figlang.training.objectives import Encoded, Loss
from figlang.training.progress import History, Progress
from figlang.training.recipe import Settings
from figlang.training.reuse import Start

_CHECKPOINTS, _REPORTS = 6, 20
# A check reads one held-out lesson for every 40 that are trained on, so that all the checks add about a twentieth.
_CHECK_RATIO, _LEAST_CHECKED = 40, 24


class Loop:
    """Processes share out each batch, so that a recipe means the same however many there are."""

    def __init__(self, model: Any, loss: Loss, settings: Settings, processes: PartialState, checkpoint: Path) -> None:
        self.model, self.loss, self.settings = model, loss, settings
        self.processes, self.checkpoint = processes, checkpoint
        self.weights = [weight for weight in model.parameters() if weight.requires_grad]
        self.optimizer = torch.optim.AdamW(self.weights, settings.learning_rate, weight_decay=0)
        self.history, self.best = History(), self._flat()

    def run(self, train: list[Encoded], validation: list[Encoded], begin: Callable[[], Start]) -> float:
        """Leave the best weights in the model, and return their loss. `begin` is not called if the run resumes."""
        settings, batches = self.settings, _batches(train, self.settings)
        steps = len(batches)
        self.schedule = transformers.get_linear_schedule_with_warmup(self.optimizer, steps // 20, steps)
        self._restore(begin)
        history = self.history
        progress = Progress(history.step, steps, self.processes.is_main_process)
        size = min(len(validation), max(_LEAST_CHECKED, len(train) // _CHECK_RATIO))
        checked = random.Random(settings.seed).sample(validation, size)
        while history.step < steps and history.checks_since_best < settings.patience:
            history.losses.append(self._step(batches[history.step]))
            if history.step % max(1, min(steps // _REPORTS, 50)) == 0:
                progress.training(history)
            if history.step % math.ceil(steps / _CHECKPOINTS) == 0 or history.step == steps:
                if settings.passes > 1:  # A single pass cannot overfit.
                    self._check(checked)
                    progress.validation(history)
                if self.processes.is_main_process:
                    torch.save(self._state(), buffer := io.BytesIO())
                    write_atomically(self.checkpoint, buffer.getvalue())
        if not history.checks:
            self._check(validation)
            progress.validation(history)
        elif history.best[0] < steps:
            progress.say(f"Keeping the weights of step {history.best[0]}, whose validation loss was lowest.")
        self._load(self.best)
        return history.best[1] if settings.passes == 1 or size == len(validation) else self._evaluate(validation)

    def _step(self, batch: list[Encoded]) -> float:
        # Dropout depends on the step alone, so that a resumed run repeats an unbroken one.
        torch.manual_seed(hash((self.settings.seed, self.history.step, self.processes.process_index)))
        self.model.train()
        share = self._share(batch) / _labels(batch)
        gradients = torch.autograd.grad(share, self.weights) if share.requires_grad else None
        for number, weight in enumerate(self.weights):
            weight.grad = gradients[number] if gradients else torch.zeros_like(weight)
        if self.processes.num_processes > 1:
            summed = reduce(torch.nn.utils.parameters_to_vector(weight.grad for weight in self.weights), "sum")
            torch.nn.utils.vector_to_parameters(summed, [weight.grad for weight in self.weights])
        loss = self._finite("loss", reduce(share.detach(), "sum"))
        self._finite("gradient", torch.nn.utils.clip_grad_norm_(self.weights, 1.0))
        self.optimizer.step()
        self.schedule.step()
        return loss

    def _check(self, lessons: list[Encoded]) -> None:
        self.history.checks.append((self.history.step, self._evaluate(lessons)))
        if not self.history.checks_since_best:
            self.best = self._flat()

    @torch.no_grad()
    def _evaluate(self, lessons: list[Encoded]) -> float:
        self.model.eval()
        total = torch.stack([self._share(batch) for batch in _batches(lessons, self.settings)]).sum()
        return self._finite("validation loss", reduce(total, "sum") / _labels(lessons))

    def _share(self, batch: list[Encoded]) -> torch.Tensor:
        """The summed loss of this process's part of a batch."""
        part = batch[self.processes.process_index :: self.processes.num_processes]
        return self.loss(part) * _labels(part) if part else torch.zeros((), device=self.processes.device)

    def _finite(self, name: str, value: torch.Tensor) -> float:
        if not value.isfinite():
            raise ModelError(f"The {name} is {value.item()} after step {self.history.step}. Lower the learning rate.")
        return value.item()

    def _flat(self) -> torch.Tensor:
        return torch.nn.utils.parameters_to_vector(self.weights).detach().cpu()

    @torch.no_grad()
    def _load(self, flat: torch.Tensor) -> None:
        for weight, piece in zip(self.weights, flat.split([weight.numel() for weight in self.weights]), strict=True):
            weight.copy_(piece.view_as(weight))

    def _state(self) -> dict[str, Any]:
        return {
            "weights": self._flat(),
            "best": self.best,
            "optimizer": self.optimizer.state_dict(),
            "schedule": self.schedule.state_dict(),
            "history": asdict(self.history),
        }

    def _restore(self, begin: Callable[[], Start]) -> None:
        """The main process hands its state to the others, which may be on machines with other files."""
        state = None
        if self.processes.is_main_process and self.checkpoint.exists():
            state = torch.load(self.checkpoint, "cpu", weights_only=True)
        elif self.processes.is_main_process:
            self.history = History(start=asdict(begin()))
            state = self._state()
        (state,) = broadcast_object_list([state])
        assert state
        self._load(state["weights"])
        self.optimizer.load_state_dict(state["optimizer"])
        self.schedule.load_state_dict(state["schedule"])
        self.history, self.best = History(**state["history"]), state["best"]


def _batches(lessons: list[Encoded], settings: Settings) -> list[list[Encoded]]:
    """Shuffled, but of like length, so that little is padding."""
    lengths, size = [lesson.get("length", len(lesson["input_ids"])) for lesson in lessons], settings.batch_size
    order = get_length_grouped_indices(lengths, size, generator=torch.Generator().manual_seed(settings.seed))
    return [[lessons[number] for number in order[first : first + size]] for first in range(0, len(order), size)]


def _labels(lessons: list[Encoded]) -> int:
    return sum(len(lesson["labels"]) for lesson in lessons)
