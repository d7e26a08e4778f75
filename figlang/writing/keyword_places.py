"""Where a keyword can enter an example line with least harm: in place of words like it, and on the same beats."""

import re
from functools import cache

from figlang.decoding.constraints import has_phrase
from figlang.engine.encoders import Embedder
from figlang.figures.words import content_lemmas, is_adjective, lower_words
from figlang.prosody.meter import fits
from figlang.writing.gaps import Gap, gaps_in

_LIKE_ABOVE = 0.3
_PERSON = re.compile(
    r"(?:(?:my|your|our|the|a) )?(?:mother|father|mom|dad|grandma|grandpa|sister|brother|daughter|son|wife|husband"
    r"|uncle|aunt|cousin|neighbor|friend|baby|teacher|boy|girl|child|someone|bride|groom|dog|cat)",
    re.IGNORECASE,
)
_NAME_FOR_PERSON = 0.9
_LEADS_TO_NOUN = re.compile(r"\b(?:my|your|his|her|our|their|the|an?|this|that|one|some|old|little|best) $", re.I)


class KeywordPlaces:
    """No word of the title gives way."""

    def __init__(self, embedder: Embedder, title: str) -> None:
        self._embedded = cache(lambda words: embedder.embed([words.lower()])[0])
        self._title = content_lemmas(title)

    def find(self, keyword: str, line: str, meter: str) -> dict[Gap, float]:
        """The gaps that the keyword would fill exactly, with how like it their own words are, likest first."""
        gaps = (gap for gap in gaps_in(line) if fits(keyword, meter[gap.start : gap.end], [keyword]))
        likeness = {gap: self._likeness(keyword, gap) for gap in gaps if not self._title & content_lemmas(gap.words)}
        return {gap: likeness[gap] for gap in sorted(likeness, key=lambda gap: -likeness[gap]) if likeness[gap]}

    def welcome(self, keyword: str, line: str, meter: str) -> float:
        """From 0, if the line has no such gap, to 1, if it holds the keyword already."""
        return 1.0 if has_phrase(line, keyword) else max(self.find(keyword, line, meter).values(), default=0.0)

    def _likeness(self, keyword: str, gap: Gap) -> float:
        if keyword[0].isupper():
            return _NAME_FOR_PERSON * bool(_PERSON.fullmatch(gap.words) and not _LEADS_TO_NOUN.search(gap.before))
        is_alike = len(lower_words(keyword)) == len(lower_words(gap.words)) and _form(keyword) == _form(gap.words)
        likeness = float(self._embedded(keyword) @ self._embedded(gap.words)) if is_alike else 0.0
        return likeness if likeness > _LIKE_ABOVE else 0.0


def _form(words: str) -> tuple[str, bool]:
    """Roughly, a word's grammar. A plural cannot take the place of a singular, nor a noun that of an adjective."""
    ending = re.search(r"(?:(?<![su])s|(?<=\w{3})(?:ed|ing|ly))$", words)
    return ending[0] if ending else "", is_adjective(words.lower())
