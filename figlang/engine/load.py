"""Choosing a back end."""

from figlang.core.errors import ModelError, unknown_choice
from figlang.engine.interface import Engine
from figlang.engine.models import BASE, ModelId, fetch

BACKENDS = ("auto", "onnx", "torch", "cuda", "mps")


def load_engine(model: ModelId = BASE, backend: str = "auto") -> Engine:
    if backend not in BACKENDS:
        raise unknown_choice("back end", backend, BACKENDS)

    import torch

    from figlang.engine.torch_backend import TorchEngine

    if backend in ("auto", "onnx", "torch"):
        return TorchEngine(fetch(model))
    if not getattr(torch, backend).is_available():
        raise ModelError(f"torch finds no {backend} device on this machine. Use the back end auto, onnx or torch.")
    return TorchEngine(fetch(model), backend, torch.bfloat16)
