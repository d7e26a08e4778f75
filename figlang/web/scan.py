"""The Scan tab: a poem's stresses, feet and rhymes, laid out as a handout."""

import gradio as gr

from figlang.prosody.inference import FREE_VERSE
from figlang.prosody.scheme import PERFECT
from figlang.web.controls import main_button
from figlang.web.lanes import Lane
from figlang.web.lines import syllable_pieces
from figlang.web.markup import render
from figlang.web.panel import Click, Panel, View, examples
from figlang.web.samples import POEMS
from figlang.zoo import Zoo


class ScanTab:
    def __init__(self, zoo: Zoo) -> None:
        self._zoo = zoo
        first = next(iter(POEMS.values()))
        poem = gr.Textbox(first, label="Poem", lines=6, max_lines=16, elem_classes="manuscript", autoscroll=False)
        with gr.Accordion("Options", open=False):
            meter = gr.Textbox(label="Meter", placeholder="Such as iambic pentameter; left empty, it is inferred")
        with gr.Row(elem_classes="actions"):
            button = main_button("Scan the poem")
            tries = examples([poem, meter], {name: [text, ""] for name, text in POEMS.items()})
        # Scanning needs no model, so it does not wait behind those who use one.
        panel = Panel(Lane(workers=1, places=16), "The poem will stand here with its stresses, ready to print.")
        for listener in (button.click, meter.submit, *tries):
            panel.on(listener, self.scan, poem, meter)

    def scan(self, click: Click, poem: str, meter: str | None) -> View:
        click.show("Scanning…")
        scan = self._zoo.scan(poem, (meter or "").strip() or None)
        return View(render("scan", scan=scan, pieces=syllable_pieces, is_free=scan.meter == FREE_VERSE, usual=PERFECT))
