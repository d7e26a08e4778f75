"""What every tab is made of: a line of status, a board of results, and handlers that fill them."""

import base64
import json
import logging
import secrets
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import gradio as gr

from figlang.core.errors import FiglangError
from figlang.web.lanes import Busy, Job, Lane, Report
from figlang.web.markup import render, static
from figlang.web.visitors import UPLOAD_BYTES

_QUIET: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden", "trigger_mode": "multiple"}


@dataclass(frozen=True)
class View:
    """What changes on the page; None leaves a part as it is. `download` is a file's name and content."""

    board: str | None = None
    state: Any = None
    note: str | None = None
    tone: str = "plain"
    fields: Mapping[Any, Any] = field(default_factory=dict)
    download: tuple[str, bytes] | None = None


@dataclass(frozen=True)
class Click:
    """One visitor's request: their state in this tab, and what the board sent with it."""

    state: Any
    data: Mapping[str, Any]
    report: Report

    def show(self, note: str, board: str | None = None, state: Any = None) -> None:
        """Show work in progress. If the visitor has stopped it, this ends the handler."""
        self.report(View(board, state, note, "busy"))


Handler = Callable[..., View]


class Panel:
    """`actions` are the names in the board's `data-action` attributes, each of which becomes an event of `board`."""

    def __init__(self, lane: Lane, empty: str, actions: Sequence[str] = (), fields: Sequence[Any] = ()) -> None:
        self._lane, self._quick_lane = lane, Lane(workers=1, places=16)
        self._state, self._running = gr.State(), gr.State([])
        with gr.Row(elem_classes="status-row"):
            self._status = _html(render("status", note="", tone="plain"))
            stop = gr.Button("Stop", size="sm", scale=0, min_width=0, elem_classes="stop")
        self.board = _html(render("empty", hint=empty), actions)
        self._courier = gr.HTML({}, html_template="", js_on_load=static("download.js"), elem_classes="courier")
        self._outputs = [self._state, self._status, self.board, self._courier, *fields]
        stop.click(_stop, self._running, queue=False, **_QUIET)

    def on(self, listener: Callable[..., Any], handler: Handler, *inputs: Any, quick: bool = False) -> None:
        """Call `handler(click, *inputs)`. Unless it is `quick`, it waits its turn, and replaces the work in hand."""

        async def respond(event: gr.EventData, running: list[Job], state: Any, *values: Any) -> AsyncIterator[Any]:
            work = partial(_answer, handler, state, event._data or {}, values, quick)
            while running and not quick:
                running.pop().stop()
            try:
                job = (self._quick_lane if quick else self._lane).start(work)
            except Busy as error:
                yield self._changes(View(note=str(error), tone="error"))
                return
            try:
                if not quick:
                    running.append(job)
                    yield self._changes(View(note="Waiting for a turn…", tone="busy"))
                async for view in job.reports():
                    yield self._changes(view)
            finally:
                job.stop()  # The visitor may have closed the page.

        # The lanes do the limiting, so that a visitor who waits is told so and can leave the queue.
        listener(respond, [self._running, self._state, *inputs], self._outputs, concurrency_limit=None, **_QUIET)

    def _changes(self, view: View) -> dict[Any, Any]:
        changes = {self.board: view.board, self._state: view.state, **view.fields}
        if view.note is not None:
            changes[self._status] = render("status", note=view.note, tone=view.tone)
        if view.download:
            name, content = view.download
            parcel = {"name": name, "content": base64.b64encode(content).decode(), "id": secrets.token_hex(4)}
            changes[self._courier] = gr.update(value=parcel)
        return {component: value for component, value in changes.items() if value is not None}


def file_picker(label: str, suffixes: str) -> gr.HTML:
    """Its `upload` event carries the file itself, so the server stores none."""
    return _html(render("picker", label=label, suffixes=suffixes, limit=UPLOAD_BYTES), scale=0, min_width=150)


def examples(fields: Sequence[Any], rows: Mapping[str, Sequence[Any]]) -> list[Callable[..., Any]]:
    """A row of buttons that fill the fields. Returns a listener for each, which fires once they are filled."""
    with gr.Row(elem_classes="examples"):
        buttons = [gr.Button(label, size="sm", scale=0, min_width=0) for label in rows]
    return [
        button.click(partial(tuple, values), None, list(fields), queue=False, **_QUIET).then
        for button, values in zip(buttons, rows.values(), strict=True)
    ]


def _html(value: str, actions: Sequence[str] = (), **layout: Any) -> gr.HTML:
    # Gradio offers a custom event only if the script quotes its name.
    script = f"// {json.dumps(actions)}\n{static('board.js')}"
    return gr.HTML(value, js_on_load=script, apply_default_css=False, **layout)


def _answer(handler: Handler, state: Any, data: Any, values: Sequence[Any], quick: bool, report: Report) -> None:
    try:
        view = handler(Click(state, data, report), *values)
    except FiglangError as error:
        view = View(note=str(error), tone="error")
    except Exception:
        logging.getLogger(__name__).exception("A request failed.")
        view = View(note="Something went wrong. Reload the page and try again.", tone="error")
    report(view if quick else replace(view, note=view.note or ""))


async def _stop(running: list[Job]) -> None:
    while running:
        running.pop().stop(View(note="Stopped."))
