"""The page's look: paper and ink, in the visitor's own fonts, with a hue for each figure."""

from collections.abc import Iterable

import gradio as gr

from figlang.web.markup import static

_FIRST_HUE = 150
# Steps of the golden angle keep hues apart however many figures there are.
_HUE_STEP = 137.5
_COLOURS = {
    "--paper": ["body_background_fill", "background_fill_secondary"],
    "--sheet": [
        "background_fill_primary",
        "input_background_fill",
        "input_background_fill_focus",
        "checkbox_background_color",
        "checkbox_label_background_fill",
        "checkbox_label_background_fill_hover",
        "checkbox_label_background_fill_selected",
        "button_secondary_background_fill",
        "button_primary_text_color",
        "button_primary_text_color_hover",
    ],
    "--ink": ["body_text_color", "button_secondary_text_color", "checkbox_label_text_color"],
    "--faint": [
        "body_text_color_subdued",
        "block_title_text_color",
        "input_placeholder_color",
        "checkbox_border_color",
    ],
    "--rule": ["border_color_primary", "input_border_color", "button_secondary_background_fill_hover"],
    "--accent": [
        "button_primary_background_fill",
        "button_primary_background_fill_hover",
        "button_primary_border_color",
        "button_primary_border_color_hover",
        "checkbox_background_color_selected",
        "checkbox_border_color_selected",
        "input_border_color_focus",
        "slider_color",
    ],
}


def theme() -> gr.themes.Base:
    fonts = [gr.themes.Font(name) for name in ("Inter", "system-ui", "sans-serif")]
    colours = {
        name + mode: f"var({colour})" for colour, names in _COLOURS.items() for name in names for mode in ("", "_dark")
    }
    return gr.themes.Base(
        primary_hue="teal", neutral_hue="stone", font=fonts, font_mono=[gr.themes.Font("monospace")]
    ).set(
        **colours,
        block_background_fill="transparent",
        block_background_fill_dark="transparent",
        block_border_width="0px",
        block_padding="0px",
        input_border_width="1px",
        checkbox_label_border_width="1px",
        button_large_text_size="15px",
        button_large_text_weight="500",
    )


def head(figures: Iterable[str]) -> str:
    """The styles go in the head, because Gradio rewrites the selectors of those that it is given."""
    hues = "".join(
        f'[data-figure="{name}"] {{ --hue: {(_FIRST_HUE + index * _HUE_STEP) % 360:.0f}; }}\n'
        for index, name in enumerate(figures)
    )
    sheets = "".join(static(f"{name}.css") for name in ("page", "boards", "verse"))
    return f"<style>{sheets}{hues}</style>"
