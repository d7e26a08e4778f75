"""A plan as the page's form edits it. What the form does not show stays as it was."""

import re
from collections.abc import Mapping
from typing import Any

from figlang.core.errors import InputError
from figlang.text.words import comma_list
from figlang.writing.forms import STORY, UNRHYMED
from figlang.writing.plan import Line, Plan


def edited(plan: Plan, form: Mapping[str, str]) -> Plan:
    """The form's fields are named like `keywords-0`, by the line's index."""
    lines = []
    for index, line in enumerate(plan.lines):
        row = {
            name.removesuffix(f"-{index}"): value.strip() for name, value in form.items() if name.endswith(f"-{index}")
        }
        order = {"time": row["time"]} if plan.form == STORY else {"rhyme": _rhyme(row["rhyme"], index)}
        lines.append(_edited_line(line, row) | order)
    return Plan.of(**plan.model_dump() | {"lines": lines})


def _edited_line(line: Line, row: Mapping[str, str]) -> dict[str, Any]:
    figure = row["figure"] or None
    fields = line.model_dump() | {"figure": figure, "text": row["text"] or None, "locked": "locked" in row}
    if figure != line.figure:
        fields["image"] = None
    elif row["text"] and line.image and row["text"] != line.text and line.image.lower() not in row["text"].lower():
        fields["figure"] = fields["image"] = None  # The writer's own line does not hold the planned figure.
    if row["keywords"] != ", ".join(line.all_keywords):
        words = comma_list(row["keywords"])
        # The planner's keywords only guide; one that the writer adds must appear.
        fields["keywords"] = [word for word in words if word in line.keywords]
        fields["required"] = [word for word in words if word in line.required or word not in line.keywords]
    return fields


def _rhyme(letter: str, index: int) -> str | None:
    if not re.fullmatch("[A-Za-z]?", letter):
        raise InputError(f"The rhyme of line {index + 1} must be one letter, or {UNRHYMED} for none.")
    return UNRHYMED if letter.lower() == UNRHYMED else letter.upper() or None
