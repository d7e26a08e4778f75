"""What the commands share: the Zoo, and the way that results leave."""

import json
import sys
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


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def tell(message: str | None) -> None:
    if message:
        print(message, file=sys.stderr)
