"""Figures from the Hub are kept apart, under their repo ids, so that none can take an installed one's place."""

import re
from pathlib import Path
from urllib.parse import quote, unquote

from figlang.adapters.folders import Adapter
from figlang.adapters.manifest import MANIFEST_FILE, Manifest
from figlang.core.paths import data_folder

REPO = re.compile(r"(?P<id>\w[\w.-]{0,95}/\w[\w.-]{0,95})(?:@(?P<revision>\w[\w./-]{0,63}))?", re.ASCII)


def pulled_folder(repo: str) -> Path:
    return data_folder() / "pulled" / quote(repo, safe="@")


def pulled_figures() -> dict[str, Adapter]:
    folders = [path.parent for path in sorted((data_folder() / "pulled").glob(f"[!.]*/{MANIFEST_FILE}"))]
    return {unquote(folder.name): Adapter(folder, Manifest.read(folder), unquote(folder.name)) for folder in folders}
