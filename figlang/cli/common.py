"""What the commands share: the Zoo, and the way that results leave."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from figlang.core.files import STANDARD_STREAM, write_atomically

if TYPE_CHECKING:
    from figlang.zoo import Zoo


def load_zoo(backend: str) -> "Zoo":
    from figlang.zoo import Zoo

    return Zoo.load(backend=backend)


def emit(result: str | bytes, output: Path | None) -> None:
    """Bytes leave as they are; text gets a closing line end."""
    data = result if isinstance(result, bytes) else (result and f"{result}\n").encode()
    if output is None or str(output) == STANDARD_STREAM:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    else:
        write_atomically(output, data)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    bar = Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)
    task = bar.add_task(title)

    def update(done: int, total: int) -> None:
        # Started late, because loading a model may show a bar of its own.
        bar.start()
        bar.update(task, completed=done, total=total)

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def tell(message: str | None) -> None:
    if message:
        print(message, file=sys.stderr)
