"""Checking what a visitor sends. The Zoo trusts its caller with names and paths, so none reaches it unchecked."""

import base64
import re
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from figlang.core.errors import InputError, unknown_choice
from figlang.writing.plan import Plan
from figlang.zoo import Zoo

UPLOAD_BYTES = 5_000_000
Content = TypeVar("Content")


def installed_figures(zoo: Zoo, names: Iterable[str]) -> list[str]:
    """Any other name could make the Zoo fetch an adapter."""
    chosen = list(dict.fromkeys(names))
    for name in chosen:
        if name not in zoo.catalog.figures:
            raise unknown_choice("figure", name, zoo.catalog.figures)
    return chosen


def some_figures(zoo: Zoo, names: Iterable[str]) -> list[str]:
    if not (chosen := installed_figures(zoo, names)):
        raise InputError("Choose at least one figure.")
    return chosen


def safe_plan(zoo: Zoo, plan: Plan) -> Plan:
    installed_figures(zoo, (line.figure for line in plan.lines if line.figure))
    return plan


def seed_of(text: str | None) -> int | None:
    digits = (text or "").strip()
    if not re.fullmatch(r"[0-9]{0,10}", digits):
        raise InputError("The seed must be a whole number of up to 10 digits, or left empty.")
    return int(digits) if digits else None


def read_upload(upload: Mapping[str, Any], read: Callable[[Path], Content]) -> Content:
    """Read a file that the page sent, by way of a copy that is gone on return. Errors use the visitor's name for it."""
    name = upload["name"]
    if upload["size"] > UPLOAD_BYTES:
        raise InputError(f"{name} is over the page's limit of {UPLOAD_BYTES:,} bytes.")
    suffix = re.search(r"(\.[A-Za-z]{1,10})?\Z", name)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"upload{suffix[0] if suffix else ''}")
        path.write_bytes(base64.b64decode(upload["content"]))
        try:
            return read(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
