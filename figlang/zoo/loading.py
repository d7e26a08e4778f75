"""What every verb of a Zoo stands on: its catalog, and its models, which load on first use."""

import threading
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

from figlang.adapters.catalog import Catalog, user_adapters
from figlang.adapters.manifest import Base
from figlang.blind.figures import BlindRouter, BlindWorkshop
from figlang.blind.stories import BlindAuthor
from figlang.core.errors import check_range, unknown_choice
from figlang.core.paths import BUNDLED
from figlang.decoding.model import LanguageModel
from figlang.engine.encoders import Embedder, Toxicity
from figlang.engine.load import BACKENDS, load_engine
from figlang.engine.models import BASE, ModelId, load_tokenizer
from figlang.figures.workshop import Workshop
from figlang.hub.pull import pull
from figlang.routing.router import Router
from figlang.safety.guard import Guard
from figlang.writing.author import Author
from figlang.zoo.arguments import Words, word_list


class Models(NamedTuple):
    workshop: Workshop
    router: Router
    author: Author


class Loaded:
    def __init__(self, catalog: Catalog, base: ModelId, backend: str, blind: bool = True) -> None:
        self.blind = blind
        self.catalog = catalog
        self._base = base
        self._backend = backend
        self._lock = threading.Lock()
        self._loaded: Models | None = None

    @classmethod
    def load(
        cls,
        *,
        backend: str = "auto",
        base: ModelId = BASE,
        adapters: str | Path | Iterable[str | Path] | None = None,
        blind: bool = True,
    ) -> Self:
        """`adapters` are folders of adapter folders, used after the bundled ones in place of the user's own.

        Unless `blind` is false, the models are not shown the group or the name of anyone in a text.
        """
        if backend not in BACKENDS:
            raise unknown_choice("back end", backend, BACKENDS)
        adapters = [adapters] if isinstance(adapters, str | Path) else adapters
        folders = [BUNDLED, *([user_adapters()] if adapters is None else map(Path, adapters))]
        return cls(Catalog(described(base), folders, partial(pull, base=described(base))), base, backend, blind)

    @property
    def workshop(self) -> Workshop:
        return self._models().workshop

    def _models(self) -> Models:
        with self._lock:
            if self._loaded is None:
                model = LanguageModel(load_engine(self._base, self._backend), load_tokenizer(self._base))
                kinds = (BlindWorkshop, BlindRouter, BlindAuthor) if self.blind else (Workshop, Router, Author)
                workshop = kinds[0](self.catalog, model, Embedder(), Guard(Toxicity()))
                self._loaded = Models(workshop, kinds[1](workshop), kinds[2](workshop, Router(workshop)))
            return self._loaded

    def _figure_names(self, figures: Words | None, density: float) -> list[str] | None:
        check_range("density", density, 0, 1)
        return None if figures is None else [self.catalog.figure(name).name for name in word_list(figures)]


def described(base: ModelId) -> Base:
    return Base(name=base.name, revision=base.revision)
