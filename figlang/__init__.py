"""A model zoo for figurative language."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from figlang.core.decoding import Decoding
from figlang.core.edit import Edit, Suggestion, Suggestions
from figlang.core.errors import FiglangError, InputError, ModelError

if TYPE_CHECKING:
    from figlang.writing.plan import Plan
    from figlang.zoo import Zoo

__all__ = ["Decoding", "Edit", "FiglangError", "InputError", "ModelError", "Plan", "Suggestion", "Suggestions", "Zoo"]
_ON_DEMAND = {"Zoo": "figlang.zoo", "Plan": "figlang.writing.plan"}


def __getattr__(name: str) -> Any:
    """Imported on demand, so that `figlang --help` loads no model code."""
    if name not in _ON_DEMAND:
        raise AttributeError(f"module 'figlang' has no attribute {name!r}")
    return getattr(import_module(_ON_DEMAND[name]), name)
