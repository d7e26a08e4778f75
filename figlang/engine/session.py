"""Running a converted graph on ONNX Runtime."""

import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from figlang.engine.batching import padding_bias
from figlang.engine.cache import damaged
from figlang.engine.interface import Floats, Ints
from figlang.engine.t5 import position_bias

FATAL_ONLY = 4


class Session:
    """A graph that is loaded on first use. Threads can share it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        self._loaded: onnxruntime.InferenceSession | None = None

    def load(self) -> onnxruntime.InferenceSession:
        with self._lock:
            if self._loaded is None:
                try:
                    self._loaded = onnxruntime.InferenceSession(self.path, _options(), ["CPUExecutionProvider"])
                except Exception as error:  # ONNX Runtime's errors share no base class
                    raise damaged(self.path.parent, error) from error
            return self._loaded

    def run(self, inputs: dict[str, NDArray[Any]]) -> list[Floats]:
        return self.load().run(None, inputs)


def _options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = FATAL_ONLY
    # The graphs are written already fused, and shapes change from run to run.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False
    if (threads := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        options.intra_op_num_threads = int(threads)
    # Workers spin between the nodes of a run, but not after it, when another session needs the cores.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.add_session_config_entry("session.prepack.enable_parallel", "1")
    return options


def load_table(path: Path) -> NDArray[Any]:
    """An array that stays on disk, so that only the rows in use take memory."""
    try:
        return np.load(path, mmap_mode="r")
    except (OSError, ValueError, EOFError) as error:
        raise damaged(path.parent, error) from error


def layout(owners: Ints, groups: int) -> dict[str, Ints]:
    """How rows map into a padded batch with one group for each owner (`slots`), and back out of it (`places`)."""
    counts = np.bincount(owners, minlength=groups)
    order = np.argsort(owners, kind="stable")
    within = np.empty_like(owners)
    within[order] = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners[order]]
    slots = np.zeros((groups, counts.max()), np.int64)
    slots[owners, within] = np.arange(len(owners))
    return {"slots": slots, "places": owners * slots.shape[1] + within}


def attention_inputs(lengths: Sequence[int], table: Floats) -> dict[str, NDArray[Any]]:
    """The layout of sequences laid end to end, and a bias of their positions that also hides the padding."""
    longest = max(lengths)
    bias = position_bias(table, np.arange(longest), longest) + padding_bias(lengths)
    return {"bias": bias, **layout(np.repeat(np.arange(len(lengths)), lengths), len(lengths))}
