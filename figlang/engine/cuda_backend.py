"""The torch back end on CUDA, where a decoder step is one replay of a captured graph."""

import math
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from figlang.engine.batching import MASKED
from figlang.engine.interface import Floats
from figlang.engine.torch_backend import TorchEngine, TorchState

# What one replay may hold. A larger batch takes several replays, and anything longer runs uncaptured.
MAX_ROWS = 128
CROSS_TOKENS = 8192
PAST_TOKENS = 4096
RANK_COLUMNS = 1024


class StepInputs(NamedTuple):
    """The arguments of `TorchT5.step`."""

    tokens: Tensor
    past: Tensor
    past_bias: Tensor
    cross: Tensor
    cross_bias: Tensor
    down: Tensor
    up: Tensor


def _bucket(size: int, least: int) -> int:
    return max(least, 1 << (size - 1).bit_length())


class CudaEngine(TorchEngine):
    """Sizes are padded to powers of two, so few graphs are captured, and all of them read the same buffers.

    A state is copied into the buffers for each step, which is cheap beside launching the step's kernels one by one.
    So no graph belongs to a request, and requests can take turns.
    """

    def __init__(self, folder: Path, device: str = "cuda", dtype: torch.dtype = torch.bfloat16) -> None:
        super().__init__(folder, device, dtype)
        shape = self.shape
        per_token, per_column = 2 * shape.decoder_layers * shape.inner, len(shape.step_sites()) * RANK_COLUMNS
        sizes = [per_token * PAST_TOKENS, shape.heads * PAST_TOKENS, per_token * CROSS_TOKENS, CROSS_TOKENS]
        sizes += [per_column * shape.width, per_column * shape.inner]
        # Made outside inference mode, since a caller's later steps may run outside it.
        with torch.inference_mode(False):
            self._buffers = [torch.zeros(MAX_ROWS, dtype=torch.int64, device=device)]
            self._buffers += [torch.zeros(size, dtype=dtype, device=device) for size in sizes]
        self._replays: dict[tuple[int, ...], Callable[[], Tensor]] = {}
        self._lock = threading.Lock()
        self._capturing: tuple[torch.cuda.Stream, object] | None = None

    def _run_step(self, state: TorchState, tokens: Tensor, bias: Tensor) -> Floats:
        steps, source, rank = _bucket(bias.shape[2], 32), _bucket(state.cross.shape[3], 64), state.down.shape[2]
        rank = _bucket(rank, 8)
        most = min(MAX_ROWS, PAST_TOKENS // steps, CROSS_TOKENS // source, RANK_COLUMNS // rank)
        if not most:
            return super()._run_step(state, tokens, bias)
        logits = np.empty((len(tokens), self.shape.vocabulary), np.float32)
        with self._lock:
            for start in range(0, len(tokens), most):
                part = slice(start, start + most)
                count = len(tokens[part])
                sizes = min(most, _bucket(count, 4)), steps, source, rank
                inputs = self._views(*sizes)
                if sizes not in self._replays:
                    self._replays[sizes] = self._capture(inputs)
                _fill(inputs, state, part, tokens, bias)
                result = self._replays[sizes]()
                state.past[:, part, :, -1] = inputs.past[:, :count, :, -1]
                torch.from_numpy(logits[part]).copy_(result[:count])
        return logits

    def _views(self, rows: int, steps: int, source: int, rank: int) -> StepInputs:
        shape = self.shape
        pairs, sites = 2 * shape.decoder_layers, len(shape.step_sites())
        sizes = [
            (rows,),
            (pairs, rows, shape.heads, steps, shape.head_width),
            (shape.heads, 1, steps),
            (pairs, rows, shape.heads, source, shape.head_width),
            (rows, 1, 1, source),
            (sites, rows, rank, shape.width),
            (sites, rows, rank, shape.inner),
        ]
        pieces = zip(self._buffers, sizes, strict=True)
        return StepInputs(*(buffer[: math.prod(size)].view(size) for buffer, size in pieces))

    def _capture(self, inputs: StepInputs) -> Callable[[], Tensor]:
        self._capturing = self._capturing or (torch.cuda.Stream(), torch.cuda.graph_pool_handle())
        stream, pool = self._capturing
        graph = torch.cuda.CUDAGraph()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            self.model.step(*inputs)  # cuBLAS sets itself up on first use, which cannot be captured
            stream.synchronize()
            graph.capture_begin(pool, capture_error_mode="thread_local")
            try:
                logits = self.model.step(*inputs)
            finally:
                graph.capture_end()
        torch.cuda.current_stream().wait_stream(stream)

        def replay() -> Tensor:
            graph.replay()
            return logits

        return replay


def _fill(inputs: StepInputs, state: TorchState, part: slice, tokens: Tensor, bias: Tensor) -> None:
    """Padding keeps what earlier steps left there: the biases mask it, and a zero `up` cancels spare rank."""
    owners = state.owners[part]
    rows, steps, source, rank = len(owners), bias.shape[2], state.cross.shape[3], state.down.shape[2]
    inputs.tokens[:rows] = tokens[part]
    inputs.past[:, :rows, :, -steps:] = state.past[:, part]
    inputs.past_bias.fill_(MASKED)[..., -steps:] = bias
    inputs.cross[:, :rows, :, :source] = state.cross.index_select(1, owners)
    inputs.cross_bias.fill_(MASKED)[:rows, ..., :source] = state.cross_bias[owners]
    inputs.down[:, :rows, :rank] = state.down.index_select(1, owners)
    inputs.up.zero_()[:, :rows, :rank] = state.up.index_select(1, owners)
