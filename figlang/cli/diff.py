"""Showing an edit in its place."""

import re

from figlang.core.edit import Edit

_CONTEXT = 60


def line_number(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def describe_edit(text: str, edit: Edit) -> str:
    before, after = text[max(edit.start - _CONTEXT, 0) : edit.start], text[edit.end : edit.end + _CONTEXT]
    if edit.start > _CONTEXT:
        before = re.sub(r"\A\S*\s", "… ", before)
    if edit.end + _CONTEXT < len(text):
        after = re.sub(r"\s\S*\Z", " …", after)
    shown = f"{before}[-{text[edit.start : edit.end]}-]{{+{edit.replacement}+}}{after}"
    origin = "reuses an example" if edit.origin == "example" else edit.origin
    return f"line {line_number(text, edit.start)}: {edit.figure}, {origin}\n  {' '.join(shown.split())}"
