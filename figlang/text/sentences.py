"""Sentence boundaries, in one pass over the text."""

import re

from figlang.core.edit import Span
from figlang.core.files import BOM
from figlang.text.words import WORD, is_function_word, word_set

_BOUNDARY = re.compile(
    r"""(?<![.!?…])(?P<stop>[.!?…]++(?:[ ]\.(?!\w))*+|(?:—|--)(?=["”’']))
        (?P<closers>["”’'»)\]*_~]*+)
        (?:\[\^?\w{1,20}\]|[⁰¹²³⁴-⁹]+|</\w{1,20}>|[ ]?[\U0001f300-\U0001faff☀-➿\ufe0f\u200d]+)*+(?=\s)
      | (?:\r\n|\r(?!\n)|\n)[^\S\r\n]*+[\r\n]""",
    re.VERBOSE,
)
_NEXT = re.compile(r"""\s*+(?P<openers>["“‘'’«(\[*_]*+)(?P<word>[\w'’]{1,40}\.?|\S?)""")
_LAST_WORD = re.compile(r"(?<![\w'’])[\w.]*$")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]|[^\W\d_]")
_SPEECH_TAG = re.compile(
    r"""\s+(?!(?:He|She|They|We|It|You|The|Then)\b)(?:[A-Z][\w'’.-]{0,30}\s+){1,3}
        (?:said|says|asked|asks|cried|called|shouted|whispered|replied|answered|exclaimed|demanded|muttered|murmured
          |yelled|screamed|snapped|added|repeated|inquired|wondered|thought|gasped|began|roared|hissed)
        \b(?!\s+(?:nothing|that|no)\b|[,:]\s+["“‘'])""",
    re.VERBOSE,
)
_NEVER_LAST = word_set(
    "Mr Mrs Ms Mx Dr Prof Rev Fr Hon Capt Col Gen Lt Sgt Maj Adm Gov Sen Rep Pres Messrs Mme Mlle Mt"
    " mr mrs dr e.g i.e E.g I.e cf vs viz"
)
_ABBREVIATIONS = word_set(
    "St Jr Sr Esq Inc Ltd Co Corp Bros Ave Rd Blvd Dept Univ Ft Jan Feb Apr Aug Sep Sept Oct Nov Dec"
    " st etc al approx ft lb lbs oz hr hrs mph"
)
_BEFORE_NUMBERS = word_set("no nos vol vols fig figs pp ch chap sec art mar jun jul ca eq")


def split_sentences(text: str) -> list[Span]:
    """The span of each sentence, without the space around it. A blank line ends a sentence; a hard wrap does not."""
    spans, start = [], int(text.startswith(BOM))
    ends = [found.end() for found in _BOUNDARY.finditer(text) if _ends_sentence(text, found)]
    for end in [*ends, len(text)]:
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
        start = end
    return spans


def stops_short(text: str) -> bool:
    """Whether the last full stop is that of an initial or a title, as in "by J." A grade, "an A.", ends a sentence."""
    last = _LAST_WORD.search(text.removesuffix(".")[-20:])
    word = last[0] if last and text.endswith(".") and not re.search(r"\b(?:an? [A-F]|I)\.$", text) else ""
    return word in _NEVER_LAST or bool(re.fullmatch(r"[A-Za-z]", word))


def _ends_sentence(text: str, found: re.Match[str]) -> bool:
    stop, closers = found["stop"], found["closers"]
    if stop is None:
        return True
    following = _NEXT.match(text, found.end())
    assert following
    word = following["word"]
    if stop == "." and not closers:
        last = _LAST_WORD.search(text[max(0, found.start() - 20) : found.start()])
        return _full_stop_ends(last[0] if last else "", word)
    if word[:1].islower() or word in ("—", "–", "-", ",", ";"):
        return False
    if closers:
        return stop == "." or not _SPEECH_TAG.match(text, found.end())
    trails_off = stop[-1] in ".…"
    return not trails_off or (word[:1].isupper() and not re.match(r"I\b", word)) or bool(following["openers"])


def _full_stop_ends(last: str, following: str) -> bool:
    if last in _NEVER_LAST or (last.lower() in _BEFORE_NUMBERS and following[:1].isdigit()):
        return False
    if last in _ABBREVIATIONS or (last != "I" and _INITIALS.fullmatch(last)):
        # "at 5 p.m. The door" ends there; "J. A. Smith" and "St. Paul" go on.
        return bool(WORD.fullmatch(following)) and following[0].isupper() and is_function_word(following)
    return True
