"""The Story and Poem tab: a title, then a plan to edit, then the text line by line."""

import re
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from typing import get_args

import gradio as gr

from figlang.adapters.rows import Time
from figlang.core import limits
from figlang.core.errors import InputError
from figlang.web.controls import density_slider, figure_choice, main_button, seed_box
from figlang.web.lanes import Lane
from figlang.web.lines import shown_lines
from figlang.web.markup import render
from figlang.web.panel import Click, Panel, View, examples, file_picker
from figlang.web.plan_form import edited
from figlang.web.visitors import installed_figures, read_upload, safe_plan, seed_of
from figlang.writing.author import USUAL_DENSITY
from figlang.writing.forms import STORY, check_form, verse_form_names
from figlang.writing.plan import Plan, Written
from figlang.zoo import Zoo

_EXAMPLES = {"The Lighthouse Keeper": STORY, "Harvest Moon": "quatrain", "The Night Ferry": "sonnet"}
_VERSIONS = 5
_NO_FIGURE_CHOSEN = "Left empty, figlang chooses, and a retold story gets none."


@dataclass(frozen=True)
class Work:
    """`retired` holds the lines that were redone, so that none comes back."""

    plan: Plan
    retired: frozenset[str | None] = frozenset()


class WritingTab:
    def __init__(self, zoo: Zoo, lane: Lane) -> None:
        self._zoo = zoo
        forms = verse_form_names()
        with gr.Row():
            title = gr.Textbox(
                next(iter(_EXAMPLES)), label="Title", max_lines=1, scale=3, min_width=280, elem_classes="manuscript"
            )
            form = gr.Dropdown([STORY, *forms], label="Form", filterable=False, elem_classes="manuscript")
        with gr.Accordion("Options", open=False):
            with gr.Row():
                figures, density = figure_choice(zoo, _NO_FIGURE_CHOSEN), density_slider(USUAL_DENSITY)
            with gr.Row():
                keywords = gr.Textbox(label="Words that must appear", placeholder="lantern, tide", max_lines=1)
                length = gr.Slider(2, limits.STORY_SENTENCES, 5, step=1, label="Sentences in a story", buttons=[])
                seed = seed_box()
        with gr.Row(elem_classes="actions"):
            button = main_button("Make a plan")
            picker = file_picker("Load a plan", ".yaml,.yml")
            tries = examples([title, form], {f"{name} ({kind})": [name, kind] for name, kind in _EXAMPLES.items()})
        panel = Panel(lane, "A plan comes first. Edit it as you like, then have it written.", ["write", "redo", "save"])
        for listener in (button.click, title.submit, *tries):
            panel.on(listener, self.plan, title, form, keywords, length, figures, density, seed)
        panel.on(picker.upload, self.load)
        panel.on(panel.board.write, self.write, seed)
        panel.on(panel.board.redo, self.redo)
        panel.on(panel.board.save, self.save, quick=True)

    def plan(
        self,
        click: Click,
        title: str,
        form: str,
        keywords: str | None,
        length: int,
        figures: list[str],
        density: float,
        seed: str,
    ) -> View:
        # The Zoo would read a form that names a file.
        form, figures = check_form(form), installed_figures(self._zoo, figures)
        click.show("Planning…")
        plan = self._zoo.plan(
            title.strip(),
            form,
            sentences=length if form == STORY else None,
            keywords=keywords or "",
            figures=figures or None,
            density=density,
            seed=seed_of(seed),
            progress=lambda index, _: click.show(f"Planning line {index + 1}…"),
        )
        return self._view(Work(plan))

    def load(self, click: Click) -> View:
        return self._view(Work(safe_plan(self._zoo, read_upload(click.data, Plan.load))))

    def save(self, click: Click) -> View:
        plan = self._edited(click)
        name = "-".join(re.findall(r"\w+", plan.title.lower()))
        return View(download=(f"{name}.yaml", plan.to_yaml().encode()), note="")

    def write(self, click: Click, seed: str) -> View:
        plan = self._edited(click)
        pending = {index for index, line in enumerate(plan.lines) if not line.locked}
        so_far = plan.checked()

        def show() -> None:
            note = f"Writing: {len(plan.lines) - len(pending)} of {len(plan.lines)} lines…"
            click.show(note, self._board(so_far, pending), Work(so_far.model_copy(deep=True)))

        def arrive(index: int, text: str) -> None:
            so_far.lines[index].text = text
            pending.discard(index)
            show()

        show()
        return self._view(Work(self._zoo.write(plan, seed=seed_of(seed), progress=arrive).plan))

    def redo(self, click: Click) -> View:
        plan, index = self._edited(click), int(click.data["item"])
        line, retired = plan.lines[index], click.state.retired | {plan.lines[index].text}
        if line.locked:
            raise InputError(f"Line {index + 1} is locked. Unlock it to redo it.")
        if not all(other.text for other in plan.lines):
            raise InputError("Write every line first. Then any one of them can be redone.")
        note = f"Redoing line {index + 1}…"
        click.show(note)
        if plan.form == STORY:
            others_locked = plan.checked()
            for place, other in enumerate(others_locked.lines):
                other.locked = place != index
            plan.lines[index] = self._zoo.write(others_locked, progress=lambda *_: click.show(note)).lines[index]
        else:
            versions = self._zoo.versions(plan, index + 1, _VERSIONS)
            line.text = next((version for version in versions if version not in retired), line.text)
            if line.image and line.image.lower() not in (line.text or "").lower():
                line.figure = line.image = None
        is_same = plan.lines[index].text in retired
        return View(self._board(plan), Work(plan, retired), "No new version was found." if is_same else None)

    def _edited(self, click: Click) -> Plan:
        return safe_plan(self._zoo, edited(click.state.plan, click.data["form"]))

    def _view(self, work: Work) -> View:
        return View(self._board(work.plan), work)

    def _board(self, plan: Plan, pending: Collection[int] = ()) -> str:
        return render(
            "writing",
            plan=plan,
            scheme=None if plan.form == STORY else plan.verse_form.scheme,
            shown=shown_lines(self._zoo, plan, pending),
            whole=str(Written(plan)) if not pending and all(line.text for line in plan.lines) else None,
            figures=self._zoo.catalog.figures,
            times=get_args(Time),
            # A board that came back unchanged would not be redrawn, and the form would keep stale edits.
            revision=secrets.token_hex(4),
        )
