"""Carrying users' words through a vocabulary that cannot spell them."""

import re
import unicodedata
from collections.abc import Sequence

_TYPOGRAPHY = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "—": " - ", "–": "-", "[": "(", "]": ")", "|": "/"}
    | dict.fromkeys("{}<>\\^`~", " ")
)
_LETTERS = re.compile(r"(?:[^\W\d_][\u0300-\u036f]*)+")
_STAND_INS = ("Robin", "Morgan", "Taylor", "Jordan", "Casey", "Riley", "Quinn", "Avery")


def plain(text: str) -> str:
    """The text as a prompt can hold it: ASCII, on one line, and free of the marks that structure prompts."""
    folded = unicodedata.normalize("NFKD", text).translate(_TYPOGRAPHY)
    return " ".join(re.sub(r"\s", " ", folded).encode("ascii", "ignore").decode().split())


class Spelling:
    """Gives each unspellable word of some texts a stand-in, and puts the word back in what the model wrote."""

    def __init__(self, *texts: str, whole: Sequence[str] = ()) -> None:
        """`whole` phrases get a stand-in whatever they hold."""
        source = " ".join(texts)
        spare = (name for name in _STAND_INS if name not in source)
        self._whole = dict(zip(dict.fromkeys(whole), spare, strict=False))
        self._stand_ins: dict[str, str] = {}
        for word in dict.fromkeys(_LETTERS.findall(source)):
            if not word.isascii():
                letters = sum(character.isalpha() for character in word)
                self._stand_ins[word] = plain(word) if len(plain(word)) >= letters else next(spare, plain(word))
        self._originals = {stand_in: word for word, stand_in in (self._stand_ins | self._whole).items()}
        self._curly = "’" in source and "'" not in source

    def hide(self, text: str) -> str:
        for phrase, stand_in in self._whole.items():
            text = text.replace(phrase, stand_in)
        return plain(_LETTERS.sub(lambda word: self._stand_ins.get(word[0], word[0]), text))

    def restore(self, text: str) -> str:
        text = _LETTERS.sub(lambda word: self._originals.get(word[0], word[0]), text)
        return text.replace("'", "’") if self._curly else text
