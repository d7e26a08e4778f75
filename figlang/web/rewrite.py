"""The Rewrite tab: one sentence, and the figures side by side."""

from dataclasses import dataclass, field, replace
from typing import Any

import gradio as gr

from figlang.core import limits
from figlang.core.edit import Suggestions
from figlang.web.controls import figure_choice, main_button, seed_box
from figlang.web.lanes import Lane
from figlang.web.markup import render
from figlang.web.panel import Click, Panel, View, examples
from figlang.web.visitors import installed_figures, seed_of, some_figures
from figlang.zoo import Zoo

_AT_A_TIME = 3
_EXAMPLES = {
    "The corridor was silent.": None,
    "The garden was overgrown.": None,
    "His answer was cold.": None,
    "The printer jammed again.": "sarcasm",
}


@dataclass(frozen=True)
class Column:
    suggestions: Suggestions | None = None
    asked: int = 0
    has_more: bool = False


@dataclass(frozen=True)
class Sheet:
    text: str
    options: dict[str, Any]
    columns: dict[str, Column] = field(default_factory=dict)


class RewriteTab:
    def __init__(self, zoo: Zoo, lane: Lane) -> None:
        self._zoo = zoo
        text = gr.Textbox(next(iter(_EXAMPLES)), label="Sentence", elem_classes="manuscript")
        figures = figure_choice(zoo)
        rows = {
            sentence: [sentence, [name] if name in zoo.catalog.figures else figures.value]
            for sentence, name in _EXAMPLES.items()
        }
        with gr.Accordion("Options", open=False), gr.Row():
            focus = gr.Textbox(label="Word to work on", placeholder="Left empty, figlang chooses", max_lines=1)
            seed = seed_box()
        with gr.Row(elem_classes="actions"):
            button = main_button("Rewrite")
            tries = examples([text, figures], rows)
        panel = Panel(lane, "Suggestions will stand here, a column for each figure.", ["more"])
        for listener in (button.click, text.submit, *tries):
            panel.on(listener, self.rewrite, text, figures, focus, seed)
        panel.on(panel.board.more, self.more)

    def rewrite(self, click: Click, text: str, figures: list[str], focus: str | None, seed: str) -> View:
        options = {"focus": (focus or "").strip() or None, "seed": seed_of(seed)}
        sheet = Sheet(text.strip(), options, dict.fromkeys(some_figures(self._zoo, figures), Column()))
        for number, name in enumerate(sheet.columns):
            click.show(f"Trying {name}…", *((_board(sheet), sheet) if number else ()))
            sheet = self._grown(sheet, name)
        return View(_board(sheet), sheet)

    def more(self, click: Click) -> View:
        (name,) = installed_figures(self._zoo, [click.data["item"]])
        click.show(f"Looking for more {name}…")
        sheet = self._grown(click.state, name)
        is_same = sheet.columns[name].suggestions == click.state.columns[name].suggestions
        return View(_board(sheet), sheet, "There are no more that are worth showing." if is_same else None)

    def _grown(self, sheet: Sheet, name: str) -> Sheet:
        """Asks for a longer list, and adds what is new below what the visitor has read."""
        column = sheet.columns[name]
        shown, asked = column.suggestions or Suggestions(sheet.text), min(column.asked + _AT_A_TIME, limits.SUGGESTIONS)
        found = self._zoo.rewrite(sheet.text, name, asked, **sheet.options)
        new = [item for item in found if all(item.text != old.text for old in shown)]
        has_more = bool(new) and len(found) == asked < limits.SUGGESTIONS
        grown = Column(Suggestions(sheet.text, [*shown, *new], found.reason), asked, has_more)
        return replace(sheet, columns=sheet.columns | {name: grown})


def _board(sheet: Sheet) -> str:
    return render("rewrite", text=sheet.text, columns=sheet.columns)
