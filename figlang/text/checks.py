"""Whether a sentence or title can be worked on. Each check gives the reason why not, or None."""

import re
import unicodedata

from figlang.core import limits
from figlang.text.markup import mask_markup
from figlang.text.words import WORD, is_common_word, is_function_word, word_set

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
# English function words that are also frequent in another language, and so prove nothing.
_SHARED = word_set(
    "a all also am an are as be by do down for had has have he her i in is just me no o of on once or so to was we"
)
# Frequent words of neighbouring languages. A dictionary of English lists many of them as rare words or loans.
_FOREIGN = word_set(
    """le la les un une des du de et est sont je tu il elle nous vous ils elles ne pas que qui dans sur avec au aux ce
    cette mon ma mes sa ses très était suis mais ou où bonjour merci der das ein eine einen und ist sind ich er sie es
    wir nicht mit auf im dem den zu von sehr mein meine wie aber auch ja nein guten el los las una y en está están era
    muy por para con del al su sus mi yo se lo como pero hola gracias è sono di che non gli della nel nella molto ho
    ti si e os um uma não em da na eu ela ele muito estava het een ik niet zijn op van naar och är jag det att inte
    på og jeg ikke nie jest się w z na je ve bir bu çok yang dan saya ini itu sunt"""
)
_NAME_PARTS = re.compile(r"[@#]\w+|(?<=\w )(?:van der|van|von|de la|del?|d[aiu])(?= [A-Z])")
_ELIDED = re.compile(r"(?:[cdjlmnst]|qu|dell|all)['’][aeiouhyàâéèê]\w", re.IGNORECASE)


def sentence_problem(text: str) -> str | None:
    return _problem(text, "sentence", limits.SENTENCE_WORDS) or (
        "The sentence does not look like English, the only language that figlang writes."
        if _in_another_script(text) or _in_another_language(text)
        else None
    )


def title_problem(text: str) -> str | None:
    """More lenient than for a sentence: "1984", "Déjà Vu" and "La Belle Dame sans Merci" all head English works."""
    return _problem(text, "title", limits.TITLE_WORDS) or (
        "The title does not look like English, the only language that figlang writes."
        if _in_another_script(text)
        else None
    )


def _problem(text: str, what: str, most_words: int) -> str | None:
    if not text.strip():
        return f"The {what} is empty."
    if _NOT_TEXT.search(text):
        return f"The {what} holds bytes that are not UTF-8 text."
    if (words := len(text.split())) > most_words:
        return f"The {what} has {words:,} words; the limit is {most_words}."
    if len(text) > limits.SENTENCE_CHARACTERS:
        return f"The {what} has {len(text):,} characters; the limit is {limits.SENTENCE_CHARACTERS}."
    if not any(map(str.isalnum if what == "title" else str.isalpha, text)):
        return f"The {what} has no words."
    return None


def _in_another_script(text: str) -> bool:
    letters = filter(str.isalpha, unicodedata.normalize("NFKC", text))
    latin = [unicodedata.name(letter, "").startswith("LATIN") for letter in letters]
    return 2 * sum(latin) < len(latin)


def _in_another_language(text: str) -> bool:
    prose = _NAME_PARTS.sub(" ", mask_markup(text, " "))
    words = WORD.findall(prose.lower() if prose.isupper() else prose)
    english = sum(is_function_word(word) and word.lower() not in _SHARED for word in words)
    # A capital past the first word marks a name, which may come from any language.
    words = words[:1] + [word for word in words[1:] if word[0].islower()]
    rest = [word for word in words if word.lower() not in _FOREIGN and not _ELIDED.match(word)]
    foreign = len({word.lower() for word in words if word not in rest})
    if english and (not foreign or 4 * english >= len(words)):
        return False
    content = [word for word in rest if not is_function_word(word)]
    if not foreign and len(content) < 3:
        return False
    known = sum(map(is_common_word, content))
    # Slang is unknown to the dictionary too, but it is rarely accented.
    unknown = sum(1 if word.isascii() else 1.5 for word in content if word[0].islower() and not is_common_word(word))
    against = 2 * foreign + unknown
    return against >= 2.5 and against > 4 * english + known + (len(rest) - len(content)) / 2
