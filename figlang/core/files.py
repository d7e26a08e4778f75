"""Reading users' files, and writing files that are either whole or absent."""

import os
import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

from figlang.core import limits
from figlang.core.errors import InputError

STANDARD_STREAM = "-"
BOM = "\ufeff"


def display_name(path: str | Path) -> str:
    return "Standard input" if str(path) == STANDARD_STREAM else str(path)


@contextmanager
def open_input(path: str | Path) -> Iterator[BinaryIO]:
    """A file, or standard input for "-", as bytes."""
    try:
        if Path(path).is_dir():
            raise InputError(f"{path} is a folder. Give a file.")
        opened = nullcontext(sys.stdin.buffer) if str(path) == STANDARD_STREAM else Path(path).open("rb")  # noqa: SIM115
    except FileNotFoundError:
        raise InputError(f"{path} does not exist.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    with opened as stream:
        yield stream


def not_text(path: str | Path) -> InputError:
    return InputError(f"{display_name(path)} is binary or is not UTF-8 text. Save it as UTF-8 text.")


def read_bytes(path: str | Path, limit: int) -> bytes:
    with open_input(path) as stream:
        data = stream.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{display_name(path)} is over the limit of {limit:,} bytes. Split it into smaller files.")
    return data


def read_text(path: str | Path, limit: int = limits.DRAFT_BYTES) -> str:
    """UTF-8 text with its line ends and byte-order mark, so that it can be written back byte for byte."""
    try:
        text = read_bytes(path, limit).decode("utf-8")
    except UnicodeDecodeError:
        raise not_text(path) from None
    if "\0" in text:
        raise not_text(path)
    return text


@contextmanager
def writing_to(path: str | Path) -> Iterator[None]:
    """Report a failed write (no permission, a full disk) by the name that the user gave."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def write_atomically(path: str | Path, data: str | bytes | Iterable[bytes]) -> None:
    """Replace the file in one step. Text is written as UTF-8 with its line ends untouched."""
    content = data.encode("utf-8") if isinstance(data, str) else data
    pieces = [content] if isinstance(content, bytes) else content
    with writing_to(path):
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(b"".join(pieces))  # A device or a pipe must be written to, never replaced.
            return
        target = Path(path).resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = target.with_name(f".figlang-{uuid.uuid4().hex}.tmp")
        try:
            with temporary.open("xb") as stream:
                stream.writelines(pieces)
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


def refuse_overwrite(output: str | Path | None, *inputs: str | Path | None) -> None:
    """Stop before any work if the output is a folder, cannot be written, or is one of the inputs under any name."""
    if output is None or str(output) == STANDARD_STREAM:
        return
    with writing_to(output):
        if Path(output).is_dir():
            raise InputError(f"The output {output} is a folder. Give a file name.")
        if Path(output).is_file() or not Path(output).exists():
            folder = next(parent for parent in Path(os.path.realpath(output)).parents if parent.exists())
            if not folder.is_dir() or not os.access(folder, os.W_OK):
                raise InputError(f"Cannot write {output}: {folder} is not a folder that you may write in.")
    for source in filter(None, inputs):
        with suppress(OSError):  # One of the two is absent.
            if Path(output).samefile(source):
                raise InputError(f"The output {output} would overwrite the input {source}. Choose another name.")
