"""The parts of a sentence that no edit may touch."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from figlang.core.edit import Span
from figlang.text.markup import markup_spans, mask_markup
from figlang.text.words import WORD, is_common_word, is_function_word, is_listed_name, stem

_NUMBER = re.compile(
    r"""(?:[$£€¥]|(?<!\w)[-−+])?\b[^\W\d]*+\d\w*+(?:[.,:/–-]\d\w*+)*+[%°]? | [¼-¾⅐-⅞]
      | (?:\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve
          |(?:thir|four|fif|six|seven|eigh|nine)teen(?:th)?
          |(?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ies|ieth)|(?:hundred|thousand|[mb]illion|trillion)(?:s|th)?|dozens?
          |first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth|half|twice|thrice
          |(?<!\bno\s)(?<!\bany\s)(?<!\bsome\s)(?<!\bevery\s)one)\b(?:-(?=\w))?)+""",
    re.VERBOSE | re.IGNORECASE,
)
# What comes before a word that would have a capital whether or not it is a name.
_OPENING = re.compile(r"""[.!?…:\r\n"“‘(—]|\s['’]$|--""")


class Names:
    """Tells names from other words, learning from how a draft capitalises them where it has the choice."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self._uses = Counter(
            stem(found[0])
            for sentence in sentences
            for found, opens in _words(sentence)
            if not opens or found[0].islower()
        )

    def spans(self, sentence: str) -> list[Span]:
        return [found.span() for found, opens in _words(sentence) if self._is_name(found[0], opens)]

    def _is_name(self, word: str, opens: bool) -> bool:
        bare = stem(word)
        if word.lower() == word or bare in ("I", "O"):
            return False
        if bare.isupper() and len(bare) > 1:
            return not is_common_word(word)
        if not opens:
            return True
        if is_function_word(word):
            return False
        as_name, as_word = self._uses[bare], self._uses[bare.lower()]
        if as_name or as_word:
            return 2 * as_name >= as_word
        return not is_common_word(word) or is_listed_name(word)


def _words(sentence: str) -> Iterator[tuple[re.Match[str], bool]]:
    """Each word, and whether it opens a sentence, a quotation or a line."""
    done = 0
    for found in WORD.finditer(sentence):
        gap = sentence[done : found.start()]
        after_title = gap.rstrip() == "." and sentence[max(0, done - 3) : done].strip().istitle()
        yield found, not done or (bool(_OPENING.search(gap)) and not after_title)
        done = found.end()


def protected_spans(sentence: str, names: Names | None = None) -> tuple[Span, ...]:
    """Markup, numbers and names, in order and without overlaps. `names` brings what a whole draft shows."""
    prose = mask_markup(sentence, " ")
    numbers = [found.span() for found in _NUMBER.finditer(prose)]
    return merge_spans([*markup_spans(sentence), *numbers, *(names or Names([prose])).spans(prose)])


def merge_spans(spans: Iterable[Span]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return tuple(merged)
