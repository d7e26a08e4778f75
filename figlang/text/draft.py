"""The sentences of a draft that a figure may go into."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from figlang.core.edit import Span
from figlang.text.blocks import Paragraph, prose_paragraphs
from figlang.text.dialogue import dialogue_spans
from figlang.text.markup import mask_markup
from figlang.text.protected import Names, merge_spans, protected_spans
from figlang.text.sentences import split_sentences
from figlang.text.words import WORD


@dataclass(frozen=True)
class Sentence:
    """`text` is `draft[start:end]`. The spans count from the start of the sentence."""

    start: int
    end: int
    text: str
    protected: tuple[Span, ...]
    dialogue: tuple[Span, ...]
    paragraph: int


def prose_sentences(text: str, markdown: bool = False) -> Iterator[Sentence]:
    """The prose of Markdown or plain text. With `markdown`, every indented block is code, however it reads."""
    return sentences_in(text, prose_paragraphs(text, markdown))


def sentences_in(text: str, paragraphs: list[Paragraph]) -> Iterator[Sentence]:
    masked = [_masked(text, paragraph) for paragraph in paragraphs]
    names = Names(masked)
    for number, (paragraph, prose, speech) in enumerate(zip(paragraphs, masked, dialogue_spans(masked), strict=True)):
        for first, last in split_sentences(prose):
            if not WORD.search(prose, first, last):
                continue
            start, end = paragraph.start + first, paragraph.start + last
            sentence = text[start:end]
            protected = merge_spans([*protected_spans(sentence, names), *_within(paragraph.locked, start, end)])
            yield Sentence(start, end, sentence, protected, _within(speech, first, last), number)


def _masked(text: str, paragraph: Paragraph) -> str:
    """The paragraph at its own length, with nothing in it that could pass for a stop or a quotation mark."""
    letters = list(text[paragraph.start : paragraph.end])
    for start, end in _within(paragraph.locked, paragraph.start, paragraph.end):
        between_lines = any(letter in "\r\n" for letter in letters[start:end])
        letters[start:end] = "\n".rjust(end - start) if between_lines else "0" * (end - start)
    return mask_markup("".join(letters))


def _within(spans: Sequence[Span], start: int, end: int) -> tuple[Span, ...]:
    """The parts of ordered spans that fall between start and end, counted from start."""
    first = bisect_right(spans, start, key=lambda span: span[1])
    last = bisect_right(spans, end - 1, key=lambda span: span[0])
    return tuple((max(left, start) - start, min(right, end) - start) for left, right in spans[first:last])
