"""Carrying a whole sentence through the model and back, with its symbols, accents and typography."""

import re

from figlang.decoding.spelling import Spelling, plain
from figlang.figures.spans import Place

_PIECE = re.compile(r"[^\s—]+")
_PUNCTUATION = """,.;:!?…"'“”‘’()"""
_SYMBOL = re.compile(r"[^\w\u0300-\u036f'’\"“”‘,.;:!?…()$%&/-]")
_DASH = re.compile(r" ?— ?")
_ORNAMENTS = re.compile(r"^(?:[^\w\s]+\s+)+|(?:\s+[^\w\s.!?]+)+$")


def without_ornaments(place: Place) -> Place:
    """A bullet before a sentence, or an emoji after it, stays where it is."""
    start, end = place.start, place.end
    for found in _ORNAMENTS.finditer(place.span):
        start, end = (start, place.start + found.start()) if found.start() else (place.start + found.end(), end)
    return Place(place.text, start, end)


def unspellable(text: str) -> list[str]:
    """The words and symbols that the model cannot write, longest first."""
    pieces = dict.fromkeys(piece.strip(_PUNCTUATION) for piece in _PIECE.findall(text))
    found = (piece for piece in pieces if _SYMBOL.search(piece) or not piece.replace("’", "'").isascii())
    return sorted(found, key=len, reverse=True)


class SentenceSpelling(Spelling):
    def __init__(self, text: str) -> None:
        super().__init__(text, whole=[piece for piece in unspellable(text) if _SYMBOL.search(piece)])
        self._text = text
        # A word that moves to the front of the sentence, or away from it, changes its case.
        for stand_in, word in list(self._originals.items()):
            for recase in (str.lower, str.capitalize):
                if stand_in == plain(word):
                    self._originals.setdefault(recase(stand_in), recase(word))

    def restore(self, text: str) -> str:
        if "“" in self._text and '"' not in self._text:
            text = re.sub(r'"([^"]*)"', r"“\1”", text)
        if (dash := _DASH.search(self._text)) and " - " not in self._text:
            text = text.replace(" - ", dash[0])
        return super().restore(text)


def spelling_of(place: Place, whole_sentence: bool) -> Spelling:
    return SentenceSpelling(place.span) if whole_sentence else Spelling(place.text)
