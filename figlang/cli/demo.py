"""The command that opens the web page."""

import threading
from contextlib import suppress
from importlib.util import find_spec
from typing import Annotated

from typer import Option

from figlang.cli.common import emit, load_zoo, tell
from figlang.cli.options import Backend
from figlang.core.errors import FiglangError


def demo(
    port: Annotated[int, Option("--port", min=0, max=65535, help="The port to listen on; 0 is any free one.")] = 7860,
    host: Annotated[str, Option("--host", help="The address to listen on; 0.0.0.0 lets others in.")] = "127.0.0.1",
    backend: Backend = "auto",
) -> None:
    """Serve the writer's workbench as a web page."""
    if find_spec("gradio") is None:
        raise FiglangError('The page needs Gradio. In your clone of figlang, run: pip install ".[demo]"')
    from figlang.web.app import serving

    with serving(load_zoo(backend), host, port) as address, suppress(KeyboardInterrupt):
        emit(address, None)
        tell("Open that address in a browser. Ctrl+C stops the server.")
        threading.Event().wait()
