"""The results so far, kept beside the output so that a killed job can go on."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from figlang.batch.output import Result
from figlang.core.errors import InputError
from figlang.core.files import writing_to

_FORMAT_VERSION = 1


class Journal:
    """A line that identifies the job, then a line of JSON for each finished row."""

    def __init__(self, stream: BinaryIO, fingerprint: str) -> None:
        self._stream = stream
        self._header = json.dumps({"format_version": _FORMAT_VERSION, "job": fingerprint}).encode() + b"\n"
        self.done = 0
        stream.seek(0)
        if stream.readline() != self._header:
            stream.truncate(0)
            stream.write(self._header)
            return
        whole = len(self._header)
        for line in stream:
            if not _is_whole(line):
                break
            whole += len(line)
            self.done += 1
        stream.truncate(whole)

    def add(self, results: list[Result]) -> None:
        with writing_to(self._stream.name):
            self._stream.writelines(json.dumps(result).encode() + b"\n" for result in results)
            self._stream.flush()
            os.fsync(self._stream.fileno())

    def results(self) -> Iterator[Result]:
        self._stream.seek(len(self._header))
        return map(json.loads, self._stream)


def _is_whole(line: bytes) -> bool:
    try:
        json.loads(line)
    except ValueError:
        return False
    return line.endswith(b"\n")


def journal_path(output: str | Path) -> Path:
    return Path(f"{output}.figlang-partial")


@contextmanager
def open_journal(output: str | Path, fingerprint: str) -> Iterator[Journal]:
    """The journal is removed when the block ends without an error."""
    path = journal_path(output)
    lock = FileLock(f"{path}.lock", timeout=0)
    with writing_to(output):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"Another figlang run is writing {output}. Wait for it, or choose another name.") from None
    try:
        with writing_to(output):
            stream = path.open("a+b")
        with stream:
            yield Journal(stream, fingerprint)
        path.unlink()
    finally:
        lock.release()
    Path(lock.lock_file).unlink(missing_ok=True)
