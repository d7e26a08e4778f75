"""The writer's workbench: five tabs over one Zoo."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager

import gradio as gr
from starlette.middleware import Middleware

from figlang.core.errors import InputError
from figlang.web.cards import zoo_board
from figlang.web.draft import DraftTab
from figlang.web.gate import Gate
from figlang.web.lanes import Lane
from figlang.web.markup import FOLDER, render
from figlang.web.rewrite import RewriteTab
from figlang.web.scan import ScanTab
from figlang.web.theme import head, theme
from figlang.web.writing import WritingTab
from figlang.zoo import Zoo

# With two at the model, one long poem does not hold everybody up.
WORKERS, PLACES = 2, 16
_EVENTS_WAITING = 64
_VISITORS_REMEMBERED = 500


def build(zoo: Zoo) -> gr.Blocks:
    lane = Lane(WORKERS, PLACES)
    with gr.Blocks(title="figlang", analytics_enabled=False) as page:
        gr.HTML(render("masthead"), js_on_load=None, apply_default_css=False)
        for label, tab in (("Rewrite", RewriteTab), ("Draft", DraftTab), ("Story and Poem", WritingTab)):
            with gr.Tab(label, elem_classes="desk"):
                tab(zoo, lane)
        with gr.Tab("Scan", elem_classes="desk"):
            ScanTab(zoo)
        with gr.Tab("Zoo", elem_classes="desk"):
            gr.HTML(zoo_board(zoo.catalog), js_on_load=None, apply_default_css=False)
    return page.queue(max_size=_EVENTS_WAITING, api_open=False)


@contextmanager
def serving(zoo: Zoo, host: str = "127.0.0.1", port: int = 7860) -> Iterator[str]:
    """Serve the page until the block ends, and give its address. Port 0 is any free one."""
    port, page = _free_port(host, port), build(zoo)
    # Each of these is stated, because Gradio would otherwise take it from the environment.
    _, address, _ = page.launch(
        server_name=f"[{host}]" if ":" in host else host,
        server_port=port,
        share=False,
        ssr_mode=False,
        mcp_server=False,
        enable_monitoring=False,
        run_history=False,
        pwa=False,
        quiet=True,
        prevent_thread_lock=True,
        footer_links=[],
        state_session_capacity=_VISITORS_REMEMBERED,
        app_kwargs={"middleware": [Middleware(Gate)]},
        theme=theme(),
        head=head(zoo.catalog.figures),
        favicon_path=FOLDER / "static" / "icon.svg",
    )
    try:
        yield address
    finally:
        page.close(verbose=False)


def _free_port(host: str, port: int) -> int:
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            return probe.getsockname()[1]
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another.") from None
