"""The Draft tab: the router's edits in place, each to accept, reject or swap."""

import re
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

import gradio as gr

from figlang.core.errors import InputError
from figlang.core.files import BOM
from figlang.routing.review import Item, Review
from figlang.text.documents import Draft, TextDraft, open_draft
from figlang.web.controls import density_slider, figure_choice, main_button, seed_box
from figlang.web.lanes import Lane
from figlang.web.markup import render
from figlang.web.panel import Click, Panel, View, examples, file_picker
from figlang.web.samples import DRAFTS
from figlang.web.visitors import read_upload, seed_of, some_figures
from figlang.zoo import Zoo

DRAFT_CHARACTERS = 200_000
_PASTED = "draft.txt"
_PARAGRAPH = re.compile(r"\S.*?(?=\n[^\S\n]*\n|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Desk:
    name: str
    draft: Draft
    review: Review | None = None
    options: dict[str, Any] = field(default_factory=dict)


class DraftTab:
    def __init__(self, zoo: Zoo, lane: Lane) -> None:
        self._zoo = zoo
        first = next(iter(DRAFTS.values()))
        self._text = gr.Textbox(
            first, label="Draft", lines=5, max_lines=12, elem_classes="manuscript", autoscroll=False
        )
        with gr.Row():
            figures, density = figure_choice(zoo), density_slider(0.3)
        with gr.Accordion("Options", open=False), gr.Row():
            dialogue, seed = gr.Checkbox(label="Edit quoted speech too"), seed_box()
        with gr.Row(elem_classes="actions"):
            button = main_button("Suggest edits")
            picker = file_picker("Open a file", ".txt,.md,.markdown,.docx")
            tries = examples([self._text, density], {name: [text, 0.3] for name, text in DRAFTS.items()})
        hint = "Your draft will stand here with its edits. Paste it, or open a text, Markdown or Word file."
        panel = Panel(lane, hint, ["accept", "reject", "swap", "accept_all", "save"], [self._text])
        for listener in (button.click, *tries):
            panel.on(listener, self.embellish, self._text, figures, density, dialogue, seed)
        panel.on(picker.upload, self.open)
        panel.on(panel.board.swap, self.swap)
        for action in (self.accept, self.reject, self.accept_all, self.save):
            panel.on(getattr(panel.board, action.__name__), action, quick=True)

    def open(self, click: Click) -> View:
        desk = Desk(click.data["name"], read_upload(click.data, open_draft))
        _refuse_long(desk.draft.text)
        board = render("empty", hint=f"{desk.name} is open. Choose Suggest edits.")
        return View(board, desk, fields={self._text: _as_in_a_box(desk.draft.text)})

    def embellish(self, click: Click, text: str, figures: list[str], density: float, dialogue: bool, seed: str) -> View:
        _refuse_long(text)
        name, draft = _source(click.state, text)
        options: dict[str, Any] = {"figures": some_figures(self._zoo, figures), "dialogue": dialogue}
        options["seed"] = seed_of(seed)
        click.show("Reading the draft…")
        result = self._zoo.embellish(
            draft, density, progress=lambda done, total: click.show(f"Read {done} of {total} sentences…"), **options
        )
        desk = Desk(name, draft, Review.start(draft.text, result.edits), options)
        return View(_board(desk), desk, result.reason)

    def accept(self, click: Click) -> View:
        return _decide(click, "accepted")

    def reject(self, click: Click) -> View:
        return _decide(click, "rejected")

    def accept_all(self, click: Click) -> View:
        for item in click.state.review.items:
            item.decision = "rejected" if item.decision == "rejected" else "accepted"
        return View(_board(click.state))

    def swap(self, click: Click) -> View:
        desk, item = click.state, _item(click)
        click.show("Looking for another…")
        found = self._zoo.another(desk.draft, desk.review.seen_for(item), **desk.options)
        click.show("Looking for another…")  # A swap that was stopped ends here, before it changes the review.
        item.shown, item.decision = [*item.shown, found] if found else [*item.shown[1:], item.shown[0]], "open"
        return View(_board(desk), note=None if found else "There is no new suggestion for this sentence.")

    def save(self, click: Click) -> View:
        desk, name = click.state, PurePath(click.state.name)
        return View(download=(f"{name.stem}-edited{name.suffix}", desk.draft.render(desk.review.accepted)))


def _item(click: Click) -> Item:
    return click.state.review.items[int(click.data["item"])]


def _decide(click: Click, decision: Any) -> View:
    """Choosing the same again takes the decision back."""
    item = _item(click)
    item.decision = "open" if item.decision == decision else decision
    return View(_board(click.state))


def _refuse_long(text: str) -> None:
    if len(text) > DRAFT_CHARACTERS:
        raise InputError(f"The page takes up to {DRAFT_CHARACTERS:,} characters. For more, use figlang embellish.")


def _as_in_a_box(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text.removeprefix(BOM))


def _source(desk: Desk | None, text: str) -> tuple[str, Draft]:
    """The opened file, in its own format, for as long as the box still holds its text."""
    if desk and _as_in_a_box(desk.draft.text) == text:
        return desk.name, desk.draft
    if desk and isinstance(desk.draft, TextDraft):
        return desk.name, TextDraft(text, desk.draft.markdown)
    return _PASTED, TextDraft(text)


def _board(desk: Desk) -> str:
    text, items = desk.draft.text, list(enumerate(desk.review.items if desk.review else []))
    paragraphs = [
        (found.start(), found.end(), [pair for pair in items if found.start() <= pair[1].edit.start < found.end()])
        for found in _PARAGRAPH.finditer(text)
    ]
    return render("draft", text=text, paragraphs=paragraphs, decisions=[item.decision for _, item in items])
