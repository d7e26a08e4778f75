"""A story that someone wrote, read into a plan to edit or a row to train on."""

import unicodedata
from pathlib import Path

from figlang.adapters.rows import Work
from figlang.core import limits
from figlang.core.errors import InputError
from figlang.core.files import STANDARD_STREAM
from figlang.text.checks import sentence_problem, title_problem
from figlang.text.documents import Draft, open_draft
from figlang.writing.plan import Line, Plan
from figlang.writing.reading import characters_of, event_of, read_story

STORY_SUFFIXES = (".txt", ".md", ".markdown", ".docx")
_MOST_CHARACTERS = 8
_UNTITLED = "Untitled"


def read_work(path: Path, title: str | None = None) -> Work:
    """A story with no title of its own takes the file's name."""
    name = _UNTITLED if str(path) == STANDARD_STREAM else path.stem.replace("_", " ").replace("-", " ")
    return work_of(open_draft(path), title, _UNTITLED if title_problem(name) else name)


def work_of(draft: Draft, title: str | None, untitled: str = _UNTITLED) -> Work:
    """A short first line that ends in no stop and is not carried on by the next is the story's title."""
    head, *rest = [line.strip() for line in draft.text.lstrip("\ufeff \t\r\n").splitlines()[:2]] or [""]
    is_title = head[-1:].isalnum() and not title_problem(head) and bool(rest) and not rest[0][:1].islower()
    is_title &= len(head) < 50 or not any(rest)
    title_end = draft.text.index(head) + len(head) if is_title else 0
    parts = (draft.text[max(sentence.start, title_end) : sentence.end] for sentence in draft.sentences())
    sentences = [unicodedata.normalize("NFC", " ".join(part.split())) for part in parts if any(map(str.isalpha, part))]
    if not sentences:
        raise InputError("The story has no sentences.")
    return read_story(title or (head.lstrip("# ") if is_title else untitled), sentences)


def _event(sentence: str) -> str | None:
    """Cut from its sentence, an event may no longer pass for English, as "ate pain au chocolat" does not."""
    event = event_of(sentence)
    return None if event is None or sentence_problem(event) else event


def plan_of(work: Work) -> Plan:
    if len(work.lines) > limits.STORY_SENTENCES:
        raise InputError(
            f"The story has {len(work.lines):,} sentences, and a plan holds {limits.STORY_SENTENCES}. Plan it in parts."
        )
    if problem := title_problem(work.title):
        raise InputError(problem)
    for number, line in enumerate(work.lines, 1):
        if problem := sentence_problem(line.text):
            raise InputError(f"Sentence {number}: {problem}")
    lines = [
        Line(keywords=list(line.keywords), event=_event(line.text), time=line.time, text=line.text)
        for line in work.lines
    ]
    names = [name for name in characters_of([line.text for line in work.lines]) if len(name) <= limits.KEYWORD_LETTERS]
    return Plan(title=work.title, characters=names[:_MOST_CHARACTERS], lines=lines)
