"""The Zoo tab: each adapter's card, scores and audit, read from its folder."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.front_matter import front_matter_plugin

from figlang.adapters.catalog import Catalog
from figlang.adapters.folders import CARD_FILE
from figlang.evaluation.audit_summary import AUDIT_FILE, Summary
from figlang.training.card import RECORD_FILE, Record
from figlang.web.markup import render

# A card may be a stranger's, so it can neither run a script nor fetch a picture.
_MARKDOWN = MarkdownIt("js-default").disable("image").use(front_matter_plugin)


def zoo_board(catalog: Catalog) -> str:
    cards = [
        {
            "name": name,
            "manifest": adapter.manifest,
            "is_figure": name in catalog.figures,
            "record": _record(adapter.folder),
            "card": _card(adapter.folder),
            "audit": audit_rows(adapter.folder),
        }
        for name, adapter in (catalog.adapters | catalog.figures).items()
    ]
    return render("zoo", cards=cards)


def audit_rows(folder: Path) -> list[tuple[str, Any]]:
    """Each value in the folder's audit, with a label."""
    if summary := Summary.read(folder):
        return summary.rows()
    try:
        return list(_labelled(json.loads((folder / AUDIT_FILE).read_bytes()), ()))
    except FileNotFoundError:
        return []
    except ValueError:
        return [(AUDIT_FILE, "cannot be read")]


def _labelled(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _labelled(item, (*path, str(key)))
    elif path != ("format_version",):
        yield ": ".join(path), value


def _record(folder: Path) -> Record | None:
    try:
        return Record.model_validate_json((folder / RECORD_FILE).read_bytes())
    except (FileNotFoundError, ValueError):
        return None


def _card(folder: Path) -> str | None:
    path = folder / CARD_FILE
    return _MARKDOWN.render(path.read_text(encoding="utf-8", errors="replace")) if path.exists() else None
