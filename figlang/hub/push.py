"""Uploading an adapter. It happens only when asked for, and to a private repo unless told otherwise."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from figlang.adapters.catalog import Catalog
from figlang.adapters.folders import CARD_FILE
from figlang.core.errors import InputError
from figlang.hub.client import hub_client, split_repo
from figlang.hub.contents import FILES, ROW_FILES
from figlang.hub.publishing import CHOOSE_EXAMPLES, installed, prepare


def push(
    catalog: Catalog,
    name: str,
    repo: str,
    examples: bool,
    public: bool,
    add_scores: Callable[[Path, str], str] | None = None,
) -> str:
    """Returns the repo's address. `add_scores` is given the folder that will leave, and its card."""
    adapter = installed(catalog, name)
    if not isinstance(examples, bool):
        raise InputError(CHOOSE_EXAMPLES)
    if split_repo(repo)[1]:
        raise InputError(f"A push goes to the main branch. Leave the revision out of {repo}.")
    with tempfile.TemporaryDirectory() as aside:
        folder = Path(aside, adapter.manifest.name)
        folder.mkdir()
        prepare(adapter, folder, examples, repo)
        if add_scores:
            card = folder / CARD_FILE
            card.write_text(add_scores(folder, card.read_text(encoding="utf-8")), encoding="utf-8")
        files = sorted(folder.iterdir())
        _tell(f"Pushing {name} to {repo}, {'with' if examples else 'without'} its examples:")
        for file in files:
            _tell(f"  {file.name:28}{file.stat().st_size:>12,} bytes")
        return _upload(files, repo, examples, public)


def _upload(files: list[Path], repo: str, examples: bool, public: bool) -> str:
    from huggingface_hub import CommitOperationAdd, CommitOperationDelete

    with hub_client(f"push to {repo}") as api:
        address = api.create_repo(repo, private=not public, exist_ok=True)
        # A repo that exists already keeps its visibility and its files.
        info = api.model_info(repo)
        if not info.private and not public:
            raise InputError(f"{repo} exists and is public, so nothing was sent. Add --public, or choose another repo.")
        stale = {file.rfilename for file in info.siblings or ()}.intersection(FILES) - {file.name for file in files}
        if not examples and not stale.isdisjoint(ROW_FILES):
            raise InputError(f"{repo} holds examples, and its history would keep them. Choose another repo.")
        additions = [CommitOperationAdd(file.name, file) for file in files]
        deletions = [CommitOperationDelete(name) for name in sorted(stale)]
        api.create_commit(repo, [*additions, *deletions], commit_message="Upload with figlang")
    stays = " It was already, and only its settings on the Hub change that." * bool(public and info.private)
    _tell(f"{repo} is {'private' if info.private else 'public'}.{stays}")
    return str(address)


def _tell(message: str) -> None:
    print(message, file=sys.stderr)
