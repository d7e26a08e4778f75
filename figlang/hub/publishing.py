"""An adapter's folder as it is published: with its card, and with or without its training sentences."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from figlang.adapters.catalog import Catalog
from figlang.adapters.folders import CARD_FILE, Adapter, replacing
from figlang.adapters.rows import Example, examples_file, read_rows
from figlang.core.errors import InputError, unknown_choice
from figlang.core.files import read_text
from figlang.core.paths import BUNDLED
from figlang.figures.pattern import OWN_ANSWERS
from figlang.figures.words import lower_words
from figlang.hub.contents import FILES, WEIGHT_FILES
from figlang.training.card import joined, opening, scores
from figlang.training.snippet import relocated

CHOOSE_EXAMPLES = (
    "Say whether the training sentences may be published: --with-examples or --without-examples "
    "(in Python, examples=True or examples=False)."
)
_ORIGIN_SECTIONS = re.compile(r"^## (?:Data|Training)\n.*?(?=^## |\Z)", re.MULTILINE | re.DOTALL)
_NO_EXAMPLES = (
    "## Published without its examples\n\n"
    "figlang has nothing to retrieve for this figure, so every suggestion is the adapter's own. "
    "Scores that were measured with the examples are left out."
)
_LEAST_WORDS_QUOTED = 3


def installed(catalog: Catalog, name: str) -> Adapter:
    adapters = catalog.figures | catalog.adapters
    if name not in adapters:
        raise unknown_choice("adapter", name, adapters)
    return adapters[name]


def export(catalog: Catalog, folder: Path, names: Sequence[str], examples: bool | None) -> list[Path]:
    """The bundled examples are public already, so only the user's own need a choice."""
    adapters = [installed(catalog, name) for name in names] or list(Catalog(folders=[BUNDLED]).adapters.values())
    targets = {folder / adapter.manifest.name: adapter for adapter in adapters}
    if len(targets) < len(adapters):
        raise InputError("Two of these adapters have one name. Export them to different folders.")
    for target, adapter in targets.items():
        if examples is None and adapter.folder.parent != BUNDLED:
            raise InputError(CHOOSE_EXAMPLES)
        if examples is False:
            _check_works_without_examples(adapter)
        if target.exists():
            raise InputError(f"{target} exists already. Remove it, or choose another folder.")
    for target, adapter in targets.items():
        with replacing(target) as new:
            prepare(adapter, new, examples is not False, ".")
    return list(targets)


def prepare(adapter: Adapter, target: Path, examples: bool, source: str) -> None:
    """Fill the empty folder `target`. The card's snippet will load the adapter from `source`."""
    for name in FILES if examples else WEIGHT_FILES:
        if (adapter.folder / name).exists():
            shutil.copyfile(adapter.folder / name, target / name)
    own = adapter.folder / CARD_FILE
    card = read_text(own).replace("\r\n", "\n") if own.exists() else ""
    if examples:
        card = card or joined(*opening(target), *scores(adapter.manifest))
    else:
        card = _without_examples(adapter, card, target)
    (target / CARD_FILE).write_text(relocated(card, source), encoding="utf-8")
    if not examples and adapter.has_examples:
        _refuse_quotations(adapter, target)


def _without_examples(adapter: Adapter, card: str, target: Path) -> str:
    """Write the manifest and return the card, built anew from what is known to hold for the weights alone."""
    _check_works_without_examples(adapter)
    manifest = adapter.manifest
    if adapter.has_examples:
        # Even the validation loss was measured on prompts that showed examples. These use none.
        kept = {name: value for name, value in manifest.scores.items() if name.startswith(("locator_", OWN_ANSWERS))}
        manifest = manifest.model_copy(update={"scores": kept})
    manifest.write(target)
    origin = [section.strip() for section in _ORIGIN_SECTIONS.findall(card)]
    note = _NO_EXAMPLES if manifest.kind not in ("planner", "critic", "mood", "regard") else ""
    return joined(*opening(target), note, *origin, *scores(manifest))


def _check_works_without_examples(adapter: Adapter) -> None:
    if adapter.manifest.wordplay or adapter.manifest.kind in ("story", "verse"):
        raise InputError(f"{adapter.name} cannot work without its examples. Publish it --with-examples, or not at all.")


def _refuse_quotations(adapter: Adapter, target: Path) -> None:
    """What the user wrote, such as the description, may quote a training sentence too."""
    rows = read_rows(Example, examples_file(adapter.folder))
    sentences = {_bare(text): text for row in rows for text in (row.text, row.result, row.tail)}
    for path in sorted(target.iterdir()):
        content = "" if path.suffix == ".safetensors" else _bare(path.read_text(encoding="utf-8"))
        for words, sentence in sentences.items():
            if len(words.split()) >= _LEAST_WORDS_QUOTED and words in content:
                raise InputError(
                    f"{path.name} would quote the training sentence {sentence!r}. "
                    f"Take it out of the description and the card in {adapter.folder}."
                )


def _bare(text: str) -> str:
    return f" {' '.join(lower_words(text))} "
