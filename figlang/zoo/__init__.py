"""The one object that users load. Its verbs are grouped by job in the modules beside this one."""

from figlang.zoo.completing import Completing
from figlang.zoo.composing import Composing
from figlang.zoo.rewriting import Rewriting
from figlang.zoo.sharing import Sharing


class Zoo(Rewriting, Composing, Completing, Sharing):
    """The base model and its adapters. Models load on first use, and threads can share one Zoo."""
