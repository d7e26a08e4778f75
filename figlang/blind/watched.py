"""Running work on a hidden text while the guard reads the real one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from figlang.safety.guard import Check, also_checking

Result = TypeVar("Result")
# For each job: its runs, each with what the guard said of the real text along the way, and its result.
_runs: ContextVar[dict[str, list[tuple[dict[tuple[str, str], bool], Any]]] | None] = ContextVar("runs", default=None)


@contextmanager
def reusing() -> Iterator[None]:
    """Within this, a job is not run again for another real text if nothing in its course could differ."""
    token = _runs.set({})
    try:
        yield
    finally:
        _runs.reset(token)


def watched(job: Any, check: Check, work: Callable[[], Result]) -> Result:
    """`job` is all that `work` depends on but for `check`, its one sight of the real text. Results may be shared."""
    runs = _runs.get()
    earlier = [] if runs is None else runs.setdefault(repr(job), [])
    for verdicts, result in earlier:
        if all(bool(check(*pair)) == refused for pair, refused in verdicts.items()):
            return result
    said: dict[tuple[str, str], bool] = {}

    def noted(source: str, result: str) -> str | None:
        reason = check(source, result)
        said[source, result] = bool(reason)
        return reason

    with also_checking(noted):
        earlier.append((said, work()))
    return earlier[-1][1]
