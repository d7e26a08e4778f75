"""One way to open a draft, whether it is plain text, Markdown or Word."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from figlang.core.edit import Edit, apply_edits
from figlang.core.errors import InputError
from figlang.core.files import read_text
from figlang.text.draft import Sentence, prose_sentences


class Draft(Protocol):
    """The offsets of sentences and edits count into `text`."""

    text: str

    def sentences(self) -> Iterator[Sentence]: ...

    def render(self, edits: Iterable[Edit]) -> bytes:
        """The whole file with these edits, in its own format."""


@dataclass
class TextDraft:
    text: str
    markdown: bool = False

    def sentences(self) -> Iterator[Sentence]:
        return prose_sentences(self.text, self.markdown)

    def render(self, edits: Iterable[Edit]) -> bytes:
        return apply_edits(self.text, edits).encode("utf-8")


def open_draft(path: str | Path) -> Draft:
    suffix = Path(path).suffix.lower()
    if suffix == ".docx":
        from figlang.text.word import WordDraft  # python-docx is slow to import.

        return WordDraft(path)
    return TextDraft(read_text(path), markdown=suffix in (".md", ".markdown"))


def check_output_name(path: Path, output: Path | None) -> None:
    """A draft keeps its format, so another format's ending would give a file that does not open."""
    ending = output.suffix.lower() if output else None
    if path.suffix.lower() != ".docx":
        if ending == ".docx":
            raise InputError("A text draft comes back as text. For a Word file, give a Word draft.")
    elif ending not in (".docx", ""):
        raise InputError("A Word draft comes back as a Word file. Name it with -o FILE.docx, or use --diff or --json.")
