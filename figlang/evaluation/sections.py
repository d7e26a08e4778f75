"""The sections that measurements keep in a card."""

import re


def with_section(card: str, heading: str, body: str) -> str:
    """The card, ending on this section in place of any earlier one with its heading."""
    rest = re.sub(rf"^## {heading}\r?\n.*?(?=^## |\Z)", "", card, flags=re.MULTILINE | re.DOTALL)
    return f"{rest.rstrip()}\n\n## {heading}\n\n{body}\n"
