"""What a story's own sentences say of its plan: keywords, characters, events and their order in time."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from figlang.adapters.rows import Time, Work, WorkLine
from figlang.core import limits
from figlang.figures.words import FUNCTION_WORDS, WORD, lower_words, verb_lemma
from figlang.text.protected import Names
from figlang.text.words import is_function_word, stem, word_set

_KEYWORDS = 4
_EVENT_WORDS = 6
_LIGHT = word_set("got get went go came come made make took take finally suddenly later day time thing things two")
_STATES = word_set("am is are was were seemed felt knew loved liked hated wanted lived owned")
_HELPERS = word_set("had has have did could would will can should might must")
_PAST_AS_PRESENT = word_set("put cut hit set let shut read hurt quit spread burst cost")
_NOUN_SIGNS = word_set("a an the my your his her its our their to of very too so")
_CALENDAR = re.compile(
    r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?|January|February|March|April|May|June|July|August|October"
    r"|(?:Septem|Novem|Decem)ber|Christmas|Easter|Halloween|Thanksgiving|TV|OK|Mrs?|Ms|Dr"
)
_PLACE_SIGN = re.compile(r"\b(?:in|the|a|an)\s$", re.IGNORECASE)
_LOOKS_BACK = re.compile(
    r"\b(?:ago|earlier|previous(?:ly)?|before(?=[,.]| that)|(?:night|day|week|month|year)s? before"
    r"|back (?:then|in|when)"
    r"|as an? (?:\w+ )?(?:child|boy|girl|kid|teen\w*|student|young \w+)|in (?:his|her|my|their) (?:youth|childhood)"
    r"|when \w+ (?:was|were) (?:little|small|young)|last (?:night|week|month|year|spring|summer|autumn|fall|winter))\b",
    re.IGNORECASE,
)
_HAD = re.compile(r"\bhad (?:(?:once|already|never|not|always|just|\w+ly) )?(\w+)")
_CLAUSE_END = re.compile(r"[,;:.!?\"“”]|\s(?:and|but|so|because|when|while|until|that|who|which)\s")


def read_story(title: str, sentences: Sequence[str]) -> Work:
    lines = (
        WorkLine(text, tuple(keywords_of(text)), time_of(text) if n else "after") for n, text in enumerate(sentences)
    )
    return Work(title, tuple(lines))


def keywords_of(sentence: str) -> list[str]:
    """Its weightiest words, in the sentence's order. Names are left to the list of characters."""
    names = set(names_in([sentence]))
    words = [stem(word) for word in WORD.findall(sentence) if not is_function_word(word)]
    words = [word if word in names else word.lower() for word in words if len(word) <= limits.KEYWORD_LETTERS]
    words = list(dict.fromkeys(word for word in words if word not in FUNCTION_WORDS and word not in names))
    verb = _main_verb(sentence)
    ranked = sorted(
        words, key=lambda word: (word in _LIGHT or word.endswith("ly"), word != (verb and verb[0]), -len(word))
    )
    return [word for word in words if word in ranked[:_KEYWORDS]]


def names_in(sentences: Sequence[str]) -> list[str]:
    """Every name of a person, a place or a thing, as often as it comes."""
    names = Names(sentences)
    found = (stem(sentence[start:end]) for sentence in sentences for start, end in names.spans(sentence))
    return [name for name in found if not _CALENDAR.fullmatch(name)]


def characters_of(sentences: Sequence[str]) -> list[str]:
    """The names, commonest first, that are not used only as those of places and things are."""
    text = " ".join(sentences)
    return [
        name
        for name, _ in Counter(names_in(sentences)).most_common()
        if not all(_PLACE_SIGN.search(text[: use.start()][-5:]) for use in re.finditer(rf"\b{re.escape(name)}\b", text))
    ]


def event_of(sentence: str) -> str | None:
    """The main verb and what follows it in its clause."""
    verb = _main_verb(sentence)
    if not verb:
        return None
    words = _CLAUSE_END.split(sentence[verb.start() :])[0].split()[:_EVENT_WORDS]
    while len(words) > 1 and is_function_word(words[-1]) and words[-1] not in ("it", "him", "them", "up", "out"):
        words.pop()
    return " ".join(words)


def time_of(sentence: str) -> Time:
    """`before` needs the past perfect in the main clause or a phrase that looks back; a lasting state is `vague`."""
    verb, perfect = _main_verb(sentence), _HAD.search(sentence)
    is_perfect = bool(perfect and (perfect[1] == "been" or _is_past(perfect[1])))
    opens_perfect = is_perfect and perfect and verb and perfect.start() <= verb.start()
    looks_back = _LOOKS_BACK.search(sentence if is_perfect else sentence.partition(",")[0])
    if looks_back or (opens_perfect and not re.search(r"\b(?:[Bb]y|soon|[Ss]oon|never|always)\b", sentence)):
        return "before"
    is_state = verb and (verb[0] in _STATES or (verb[0] == "had" and not is_perfect))
    return "vague" if is_state or not {"always", "every", "often"}.isdisjoint(lower_words(sentence)) else "after"


def _is_past(word: str) -> bool:
    changed = verb_lemma(word) not in (None, word) and not word.endswith(("s", "ing"))
    return changed or word in _PAST_AS_PRESENT


def _main_verb(sentence: str) -> re.Match[str] | None:
    """The first verb that can head a clause, past an opening clause or phrase. A past tense is the surest sign."""
    opening = re.match(r"(?:When|While|After|As|Before|Since|Because|Although|If|Once)\b[^,]*,", sentence)
    words = list(WORD.finditer(sentence, opening.end() if opening else 0))
    free = [word for last, word in pairwise(words) if last[0].lower() not in _NOUN_SIGNS]
    past = (word for word in free if word[0] in _STATES | _HELPERS or _is_past(word[0]))
    return next(past, None) or next((word for word in free if verb_lemma(word[0])), None)
