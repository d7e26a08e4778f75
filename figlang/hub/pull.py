"""Fetching a figure from the Hub. It is checked aside, so a bad one replaces nothing."""

import gzip
import re
import shutil
import sys
import tempfile
import zlib
from pathlib import Path

from pydantic import ValidationError

from figlang.adapters.folders import PEFT_CONFIG, PEFT_WEIGHTS, Adapter, replacing
from figlang.adapters.manifest import FIGURE_KINDS, MANIFEST_FILE, PLACEHOLDER, Base, Manifest
from figlang.adapters.pulled import pulled_folder
from figlang.adapters.rows import Example, examples_file, read_rows
from figlang.core.errors import FiglangError, InputError, ModelError
from figlang.core.validation import describe
from figlang.engine.checkpoint import Checkpoint, read_json
from figlang.engine.models import HUB_TIMEOUT_SECONDS
from figlang.figures.locator import LOCATOR_FILE
from figlang.hub.client import hub_client, split_repo
from figlang.hub.contents import FILES

MOST_BYTES = 200_000_000
_METHODS = {"LORA": "lora", "PREFIX_TUNING": "prefix"}


def pull(repo: str, base: Base, prompt: str | None = None) -> Adapter:
    plain = None if prompt is None else _plain_manifest(repo, base, prompt)
    folder = pulled_folder(repo)
    with replacing(folder) as new:
        _download(repo, new, is_plain=plain is not None)
        try:
            manifest = _described(new, plain) if plain else Manifest.read(new)
            _check(Adapter(new, manifest), base)
        except FiglangError as error:
            raise ModelError(f"Cannot use {repo}: {str(error).replace(str(new), repo)}") from None
    return Adapter(folder, manifest, repo)


def _download(repo: str, folder: Path, is_plain: bool) -> None:
    """Files are asked for by figlang's own names, so no name in the repo can become a path here."""
    repo_id, revision = split_repo(repo)
    with hub_client(f"pull {repo}") as api, tempfile.TemporaryDirectory() as cache:
        info = api.model_info(repo_id, revision=revision, files_metadata=True, timeout=HUB_TIMEOUT_SECONDS)
        sizes = {file.rfilename: file.size or 0 for file in info.siblings or () if file.rfilename in FILES}
        if not {PEFT_CONFIG, PEFT_WEIGHTS} <= sizes.keys():
            raise ModelError(f"{repo} needs {PEFT_CONFIG} and {PEFT_WEIGHTS}. Pickled weights are never loaded.")
        if is_plain and MANIFEST_FILE in sizes:
            raise InputError(f"{repo} is a figlang figure, which has a prompt of its own. Pull it without one.")
        if not is_plain and MANIFEST_FILE not in sizes:
            raise InputError(
                f"{repo} has no {MANIFEST_FILE}, so it needs the prompt that it was trained with, as in: "
                f'figlang pull {repo} --prompt "Rewrite: {PLACEHOLDER}"'
            )
        if (size := sum(sizes.values())) > MOST_BYTES:
            raise ModelError(f"{repo} is over the limit of {MOST_BYTES:,} bytes.")
        print(f"Pulling {repo} ({size / 1e6:,.1f} MB, commit {str(info.sha)[:7]}).", file=sys.stderr)
        for name in sizes:
            shutil.copyfile(api.hf_hub_download(repo_id, name, revision=info.sha, cache_dir=cache), folder / name)


def _plain_manifest(repo: str, base: Base, prompt: str) -> Manifest:
    words = re.findall(r"[a-z][a-z0-9]*", split_repo(repo)[0].partition("/")[2].lower())
    try:
        return Manifest(
            name="-".join(words) or "adapter",
            kind="compose",
            description="A plain PEFT adapter, which rewrites the whole sentence.",
            base=base,
            licence="unknown",
            prompt=prompt,
        )
    except ValidationError as error:
        raise InputError(f"{'; '.join(map(describe, error.errors()))}.") from None


def _described(folder: Path, plain: Manifest) -> Manifest:
    """Give a plain PEFT folder its manifest."""
    config = read_json(folder / PEFT_CONFIG)
    if (trained_on := config.get("base_model_name_or_path")) != plain.base.name:
        raise ModelError(f"it was trained on {trained_on}, not on {plain.base.name}.")
    manifest = plain.model_copy(update={"method": _METHODS.get(str(config.get("peft_type")), "lora")})
    manifest.write(folder)
    return manifest


def _check(adapter: Adapter, base: Base) -> None:
    folder, manifest = adapter.folder, adapter.manifest
    if manifest.kind not in FIGURE_KINDS:
        raise ModelError(f"it is a {manifest.kind} adapter, and only figures can be pulled.")
    if manifest.base != base:
        raise ModelError(f"it was trained on {manifest.base}, not on {base}.")
    if _METHODS.get(found := str(read_json(folder / PEFT_CONFIG).get("peft_type"))) != manifest.method:
        raise ModelError(f"its peft_type is {found}. It must be {' or '.join(_METHODS)}, as its method says.")
    Checkpoint(folder, PEFT_WEIGHTS)
    if manifest.prompt is None:
        Checkpoint(folder, LOCATOR_FILE)
    if adapter.has_examples:
        _check_examples(examples_file(folder))
    elif manifest.wordplay:
        raise ModelError("a figure of wordplay needs its examples.")


def _check_examples(path: Path) -> None:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as stream:
            if len(stream.read(MOST_BYTES + 1)) > MOST_BYTES:
                raise ModelError(f"{path} unpacks to over the limit of {MOST_BYTES:,} bytes.")
        if not read_rows(Example, path):
            raise ModelError(f"{path} is empty.")
    except (OSError, EOFError, zlib.error) as error:
        raise ModelError(f"{path} is damaged: {error}.") from None
