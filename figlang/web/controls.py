"""Controls that several tabs have."""

import gradio as gr

from figlang.zoo import Zoo


def figure_choice(zoo: Zoo, if_none: str | None = None) -> gr.CheckboxGroup:
    """`if_none` says what choosing none means. With it, that is how the boxes start."""
    chosen = [] if if_none else zoo.catalog.default_figures()
    return gr.CheckboxGroup(
        list(zoo.catalog.figures), value=chosen, label="Figures", info=if_none, scale=2, min_width=300
    )


def density_slider(value: float) -> gr.Slider:
    return gr.Slider(0, 1, value, step=0.05, label="Density (share of sentences)", buttons=[])


def seed_box() -> gr.Textbox:
    return gr.Textbox(label="Seed", placeholder="A number, to repeat a result", max_lines=1)


def main_button(label: str) -> gr.Button:
    return gr.Button(label, variant="primary", scale=0, min_width=150)
