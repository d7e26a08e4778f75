"""A Word document as a draft: its body prose out, edits back in as tracked changes."""

import io
import re
import zlib
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count, takewhile
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from lxml.etree import XMLSyntaxError

from figlang.core import limits
from figlang.core.edit import Edit, overlaps
from figlang.core.errors import InputError
from figlang.core.files import read_bytes
from figlang.text.blocks import Paragraph, is_title
from figlang.text.draft import Sentence, sentences_in
from figlang.text.protected import merge_spans

_NOT_PROSE = re.compile(r"heading|title|subtitle|caption|toc|index|bibliography|.*(?:code|preformatted)\b", re.I)
_OBJECT = "\ufffc"
_TEXT = {qn(f"w:{name}") for name in ("t", "tab", "br", "cr", "noBreakHyphen")}
_DELETED = {qn("w:del"), qn("w:moveFrom")}
_OBJECTS = {qn(name) for name in ("w:drawing", "w:pict", "w:object", "w:sym", "m:oMath", "m:oMathPara")}
_NOTES = {qn("w:footnoteReference"), qn("w:endnoteReference")}
_TOKEN = re.compile(r"\w+|\W")


@dataclass(frozen=True)
class _Piece:
    """One child of a run, and where its text lies in the draft."""

    start: int
    end: int
    element: Any
    locked: bool


class WordDraft:
    """`text` is the body's prose paragraphs with a blank line between them.

    The words of links, fields and earlier tracked insertions stay in it, protected, so that sentences read whole.
    """

    def __init__(self, path: str | Path) -> None:
        self._data = read_bytes(path, limits.WORD_FILE_BYTES)
        try:
            self.text, self._paragraphs, _ = _read(docx.Document(io.BytesIO(self._data)))
        except (BadZipFile, KeyError, ValueError, XMLSyntaxError, zlib.error):
            raise InputError(
                f"{path} is not a Word document, or is damaged or locked. Save it again as .docx."
            ) from None
        if len(self.text.encode()) > limits.DRAFT_BYTES:
            raise InputError(f"{path} has over {limits.DRAFT_BYTES:,} bytes of text. Split it into smaller files.")

    def sentences(self) -> Iterator[Sentence]:
        return sentences_in(self.text, self._paragraphs)

    def render(self, edits: Iterable[Edit]) -> bytes:
        document = docx.Document(io.BytesIO(self._data))
        _, _, pieces = _read(document)
        used = [int(found) for found in document.element.xpath("//@w:id") if found.isdigit()]
        ids = count(max(used, default=0) + 1)
        # From the end backwards: a split leaves the first part of a piece where the earlier edits expect it.
        for edit in sorted(edits, key=lambda edit: edit.start, reverse=True):
            start, end, new = _narrowed(self.text, edit)
            if start < end or new:
                _track(pieces, start, end, new, ids)
        saved = io.BytesIO()
        document.save(saved)
        return saved.getvalue()


def _read(document: Any) -> tuple[str, list[Paragraph], list[_Piece]]:
    texts, paragraphs, pieces = [], [], []
    start, fields = 0, list[bool]()
    styles: dict[str | None, bool] = {}
    for paragraph in document.paragraphs:
        text, own = "", []
        for element, part, locked in _contents(paragraph._p, fields):
            own.append(_Piece(start + len(text), start + len(text) + len(part), element, locked))
            text += part
        if paragraph._p.style not in styles:
            styles[paragraph._p.style] = _is_prose_style(paragraph.style)
        prose = styles[paragraph._p.style] and not _is_outlined(paragraph._p) and not is_title(text.strip())
        if prose and text.strip() and not all(piece.locked for piece in own):
            locks = merge_spans((piece.start, piece.end) for piece in own if piece.locked)
            paragraphs.append(Paragraph(start, start + len(text), locks))
            texts.append(text)
            pieces += own
            start += len(text) + 2
    return "\n\n".join(texts), paragraphs, pieces


def _is_outlined(element: Any) -> bool:
    return bool(element.xpath("w:pPr/w:outlineLvl[@w:val != '9']"))


def _is_prose_style(style: Any) -> bool:
    seen = []
    while style is not None and style.element not in seen:
        if _NOT_PROSE.match(style.name or "") or _is_outlined(style.element):
            return False
        seen.append(style.element)
        style = style.base_style
    return True


def _contents(parent: Any, fields: list[bool], nested: bool = False) -> Iterator[tuple[Any, str, bool]]:
    """What a reader sees, and whether it is locked. `fields` says of each open field whether its result has begun."""
    for child in parent:
        if child.tag == qn("w:fldChar"):
            kind = child.get(qn("w:fldCharType"))
            fields[:] = (
                [*fields, False] if kind == "begin" else [*fields[:-1], True] if kind == "separate" else fields[:-1]
            )
        elif child.tag in _TEXT:
            if all(fields) and (text := str(child)):
                yield child, text, nested or bool(fields)
        elif child.tag in _OBJECTS or child.tag in _NOTES or child.tag.endswith("}AlternateContent"):
            yield child, "¹" if child.tag in _NOTES else _OBJECT, True
        elif child.tag not in _DELETED and not child.tag.endswith("Pr"):
            yield from _contents(child, fields, nested or child.tag != qn("w:r"))


def _narrowed(text: str, edit: Edit) -> tuple[int, int, str]:
    """Leave out the words that the edit keeps at either end, so that they keep their formatting and are not marked."""
    old, new = _TOKEN.findall(text[edit.start : edit.end]), _TOKEN.findall(edit.replacement)
    head = _shared_start(old, new)
    tail = _shared_start(old[len(head) :][::-1], new[len(head) :][::-1])
    kept = new[len(head) : len(new) - len(tail)]
    return edit.start + sum(map(len, head)), edit.end - sum(map(len, tail)), "".join(kept)


def _shared_start(old: list[str], new: list[str]) -> list[str]:
    return [token for token, _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))]


def _track(pieces: list[_Piece], start: int, end: int, new: str, ids: Iterator[int]) -> None:
    near = [piece for piece in pieces if piece.start <= end and start <= piece.end]
    inside = [piece for piece in near if overlaps((start, end), [(piece.start, piece.end)])]
    if not near or any(piece.locked for piece in inside):
        raise InputError(f"The edit at {start} to {end} touches a link, field or tracked change, or no prose at all.")
    deleted = [_cut(piece, start, end) for piece in inside if start < end]
    if deleted:
        model = deleted[0]
        for run in deleted:
            place = _change("w:del", ids)
            run.addprevious(place)
            place.append(run)
            for text in run.findall(qn("w:t")):
                text.tag = qn("w:delText")
        put = place.addnext
    else:
        free = next((piece for piece in near if not piece.locked), None)
        if free is None:
            raise InputError(f"The edit at {start} lies within a link, field or tracked change.")
        model = _cut(free, start, free.end) if free.start < start < free.end else _own_run(free.element)
        put = model.addnext if start == free.end else model.addprevious
    if new:
        run, insertion = _run_like(model), _change("w:ins", ids)
        run.text = new
        insertion.append(run)
        put(insertion)


def _cut(piece: _Piece, start: int, end: int) -> Any:
    """A run that holds just the part of the piece between start and end."""
    run, text = _own_run(piece.element), str(piece.element)
    first, last = max(0, start - piece.start), end - piece.start
    if piece.element.tag != qn("w:t"):
        return run
    if text[last:]:
        run.addnext(_run_like(run, text[last:]))
    piece.element.set(qn("xml:space"), "preserve")
    piece.element.text = text[:first] or text[:last]
    if first:
        run.addnext(_run_like(run, text[first:last]))
    return run.getnext() if first else run


def _own_run(element: Any) -> Any:
    """Split the element's run so that it holds nothing else."""
    run = element.getparent()
    before = [other for other in element.itersiblings(preceding=True) if other.tag != qn("w:rPr")][::-1]
    for others, put in ((before, run.addprevious), (list(element.itersiblings()), run.addnext)):
        if others:
            split = _run_like(run)
            split.extend(others)
            put(split)
    return run


def _run_like(model: Any, text: str = "") -> Any:
    run: Any = OxmlElement("w:r")
    if model.rPr is not None:
        run.append(deepcopy(model.rPr))
    if text:
        run.add_t(text)
    return run


def _change(tag: str, ids: Iterator[int]) -> Any:
    date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return OxmlElement(tag, {qn("w:id"): str(next(ids)), qn("w:author"): "figlang", qn("w:date"): date})
