"""Choosing a back end."""

from figlang.core.errors import ModelError, unknown_choice
from figlang.engine.interface import Engine
from figlang.engine.models import BASE, ModelId, fetch

BACKENDS = ("auto", "onnx", "torch", "cuda", "mps")


def load_engine(model: ModelId = BASE, backend: str = "auto") -> Engine:
    """`auto` is always `onnx`: importing torch to look for a GPU takes longer than a rewrite on the CPU."""
    if backend not in BACKENDS:
        raise unknown_choice("back end", backend, BACKENDS)
    if backend in ("auto", "onnx"):
        from figlang.engine.onnx_backend import OnnxEngine

        return OnnxEngine(model)

    import torch

    from figlang.engine.torch_backend import TorchEngine

    if backend == "torch":
        return TorchEngine(fetch(model))
    if not getattr(torch, backend).is_available():
        raise ModelError(f"torch finds no {backend} device on this machine. Use the back end auto, onnx or torch.")
    return TorchEngine(fetch(model), backend, torch.bfloat16 if backend == "cuda" else torch.float32)
