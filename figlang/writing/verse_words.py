"""The words that a poem may use, and those that may end its lines."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from figlang.adapters.rows import EXAMPLES_FILE, Work, read_rows
from figlang.decoding.metered import MeteredWords, Slot
from figlang.decoding.model import LanguageModel
from figlang.figures.words import FUNCTION_WORDS, WORD, lower_words
from figlang.prosody.meter import advance
from figlang.prosody.rhyme import rhyme_key, rhymes
from figlang.safety.words import is_blocked_word

_RICH_RHYMES = 8
_MAY_END_A_LINE = {"me", "you", "be", "do", "there", "all", "too", "then"}


def slots(phrase: str, meter: str, trusted: bool = False) -> Iterator[Slot]:
    """Every place in a line where the phrase scans."""
    words = WORD.findall(phrase)
    for start in range(len(meter) if words else 0):
        end: int | None = start
        for word in words:
            end = None if end is None else advance(word, end, meter, trusted=trusted)
        if end is not None:
            yield Slot(phrase, start, end)


def last_word(text: str) -> str:
    return ["", *lower_words(text)][-1]


class VerseWords:
    """Drawn from the poems that the verse adapter was trained on."""

    def __init__(self, model: LanguageModel, folder: Path, meter: str) -> None:
        lines = [line.text for poem in read_rows(Work, folder / EXAMPLES_FILE) for line in poem.lines]
        self.known_lines = {tuple(lower_words(line)) for line in lines}
        spellings = {word for line in lines for word in WORD.findall(line)}
        words = sorted(word for word in spellings if word.islower() or word.split("'")[0] == "I")
        words = [word for word in words if not is_blocked_word(word)]
        self.metered = MeteredWords(model, words, meter)
        self.endings: dict[str, Slot] = {}
        self._families: dict[str | None, list[str]] = defaultdict(list)
        for word in sorted(set(map(last_word, lines)) & set(words) - (FUNCTION_WORDS - _MAY_END_A_LINE)):
            ending = [slot for slot in slots(word, meter) if slot.end == len(meter)]
            if ending and rhyme_key(word):
                self.endings[word] = ending[0]
                self._families[rhyme_key(word)].append(word)
        self.rich_endings = [word for word in self.endings if self.is_rich(word)]

    def rhymes_for(self, words: Sequence[str]) -> list[str]:
        family = self._families.get(rhyme_key(words[0]), [])
        return [other for other in family if all(rhymes(word, other) for word in words)]

    def is_rich(self, word: str) -> bool:
        return len(self.rhymes_for([word])) >= _RICH_RHYMES
