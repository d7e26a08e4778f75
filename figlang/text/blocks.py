"""Which lines of a Markdown or plain-text draft are paragraphs of prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from figlang.core import limits
from figlang.core.edit import Span
from figlang.core.files import BOM
from figlang.text.words import WORD, is_function_word

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?=[^\n]*[:=#]|\1).*?^(?:\1|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE
)
_CHAPTER = re.compile(
    r"""\W*(?:(?i:chapter|part|book|act|scene|canto|volume)\s+(?:\d+|[IVXLC]+|(?:the\ )?[A-Z][\w-]+|one|two|three)
           |(?i:prologue|epilogue|the\ end))(?:\W*|\s*[.:—–-]\s.{0,70})|[IVXLC]+\.?""",
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"""[.!?…]["”’')\]*_]*$""")
_PUNCTUATED = re.compile(r"""(?:[.!?…,;:—]|--)["”’')\]*_]*(?:\[\^?\w+\]|</\w+>)?[^\w]{0,4}$""")
_CODE = re.compile(r"[={}<>|\\]|\w\(|^\s*(?:[#$%]|//)|\w_\w", re.MULTILINE)
_TABLE_ROW = re.compile(r"\|.*\||\+[-=+]{3,}|\S.*\S\t+\S.*\t|:::")
_WIDEST_WRAP = 120


@dataclass(frozen=True)
class Paragraph:
    """Offsets count from the start of the draft. `locked` spans lie within the paragraph but are not its prose."""

    start: int
    end: int
    locked: tuple[Span, ...] = ()


def prose_paragraphs(text: str, markdown: bool = False) -> list[Paragraph]:
    """Unless the draft is known or seen to be Markdown, an indented block that reads as prose is prose."""
    raw = _LINE.findall(text)
    offsets = [0, *accumulate(map(len, raw))]
    lines = [line.rstrip() for line in raw]
    tokens = _parse(lines, markdown)
    found = []
    for opening, inline in pairwise(tokens):
        if opening.type != "paragraph_open" or not inline.map:
            continue
        # The parser gives each line without its quote or list markers, so its length says where the prose starts.
        spans = [
            (offsets[row] + max(0, len(lines[row]) - len(content.strip())), offsets[row] + len(lines[row]))
            for row, content in zip(range(*inline.map), inline.content.split("\n"), strict=False)
        ]
        if opening.level:
            found.append(_paragraph(text, spans))
        else:
            indents = [start - offsets[row] for row, (start, _) in enumerate(spans, inline.map[0])]
            alone = len(tokens) == 3
            found += [_paragraph(text, run) for run in _plain_paragraphs(text, spans, indents, alone) if run]
    return found


def _parse(lines: list[str], markdown: bool) -> list[Token]:
    source = "\n".join(lines).removeprefix(BOM)
    if front := _FRONT_MATTER.match(source):
        source = "\n" * front[0].count("\n") + source[front.end() :]
    parser = MarkdownIt("commonmark").enable("table").use(footnote_plugin, move_to_end=False).disable("inline")
    tokens = parser.parse(source)
    if markdown or any(token.type in ("fence", "table_open") or token.markup.startswith("#") for token in tokens):
        return tokens
    rows = source.split("\n")
    indented = [
        token.map for token in tokens if token.type == "code_block" and token.map and _reads_as_prose(token.content)
    ]
    for first, last in indented:
        rows[first:last] = [row.lstrip() for row in rows[first:last]]
    return parser.parse("\n".join(rows)) if indented else tokens


def _reads_as_prose(block: str) -> bool:
    words = WORD.findall(block)
    if not words or not words[0][0].isupper() or len(_CODE.findall(block)) > len(words) // 100:
        return False
    return bool(_SENTENCE_END.search(block.rstrip())) or any(
        is_function_word(word) for word in words if not word.isupper()
    )


def _plain_paragraphs(text: str, spans: list[Span], indents: list[int], alone: bool) -> Iterator[list[Span]]:
    """Plain text marks headings and paragraphs in ways that Markdown does not know."""
    lines = [text[start:end] for start, end in spans]
    if lines[0].startswith("$$"):
        return
    run: list[Span] = []
    for row, line in enumerate(lines):
        following = lines[row + 1] if row + 1 < len(lines) else ""
        whole_line = not following[:1].islower() and (not run or bool(_SENTENCE_END.search(lines[row - 1])))
        unpunctuated = len(lines) == 1 and not alone and _is_short(line) and not _PUNCTUATED.search(line)
        title = whole_line and (_CHAPTER.fullmatch(line) or (not run and is_title(line)))
        if unpunctuated or title or _TABLE_ROW.match(line):
            yield run
            run = []
            continue
        run.append(spans[row])
        if following and _SENTENCE_END.search(line) and (indents[row + 1] or len(line) > _WIDEST_WRAP):
            yield run
            run = []
    yield run


def _is_short(line: str) -> bool:
    return len(line.split()) <= limits.TITLE_WORDS


def is_title(line: str) -> bool:
    """A chapter line, or a short line in capitals or title case that is not punctuated as prose."""
    if not _is_short(line):
        return False
    if _CHAPTER.fullmatch(line) or (line.isupper() and not re.search(r'[!?"“”]', line)):
        return True
    words = [word for word in WORD.findall(line) if not is_function_word(word)]
    capitalised = bool(words) and all(word[0].isupper() for word in words)
    return capitalised and len(line) < 55 and not _PUNCTUATED.search(line) and not line.rsplit(None, 1)[-1].islower()


def _paragraph(text: str, lines: list[Span]) -> Paragraph:
    gaps = [(before[1], after[0]) for before, after in pairwise(lines)]
    return Paragraph(lines[0][0], lines[-1][1], tuple(gap for gap in gaps if text[gap[0] : gap[1]].strip()))
