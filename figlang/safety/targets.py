"""What a comic figure may aim at: a situation or a deed, and never the listener or who someone is."""

import re
from functools import cache

from figlang.safety.genders import name_is_feminine
from figlang.safety.mentions import labels
from figlang.safety.words import group_mentions, listed, lowered, sentences

_DEGREE = r"(?:(?:so|too|such|really|very|just|pretty|quite|being|an?|the|most|complete|total|absolute|getting) )*"
_IS = r"(?:is|are|was|were|'s|looks?|looked|sounds?|smells?|seems?)"
_MANY = re.compile(r"(?:people|men|women|girls|boys|ladies|folks?)$")
# After these a bare plural stands for the whole group: "all women", "I hate immigrants", but not "two women".
_GENERALISING = ("all", "most", "hate", "love", "stand", "dislike", "despise", "typical", "why", "because")
_GENDERS = re.compile(r"\b(?:men|women|girls|boys)\b(?!['’]| night)", re.IGNORECASE)
_AT_LISTENER = re.compile(
    r"\b(?:you (?:are|look|sound|smell|must be) (?:such|so|really|quite|truly|clearly|obviously|a real|an? \w+ genius)"
    r"|your (?:brain|face|mind|iq|looks|weight|body|intellect|intelligence|personality|voice|mother)"
    r"|\w+ , (?:genius|einstein|sherlock|professor|princess|sweetheart))\b"
)


def is_about_identity(text: str) -> bool:
    """Whether the text's point is someone's group, body or mind, a whole group's ways, or the listener's character."""
    return any(_states_trait(part) or _states_group(part) or _generalises(part) for part in sentences(text))


def aims_at_person(source: str, result: str) -> bool:
    """Whether what was added turns on the listener or on who someone is."""
    before, after = (len(_AT_LISTENER.findall(" ".join(lowered(text)))) for text in (source, result))
    return after > before or (is_about_identity(result) and not is_about_identity(source))


@cache
def _traits() -> re.Pattern[str]:
    persons = "|".join([*listed("person"), *map(str.lower, name_is_feminine()), "he", "she", "you"])
    of_anyone, of_listener = ("|".join(listed(name)) for name in ("trait", "character"))
    ends = r"(?= [,;:—]| and\b| but\b| to\b| for\b| that\b| person\b|$)"
    return re.compile(rf"\b(?:{persons}) {_IS} {_DEGREE}(?:{of_anyone}){ends}|\byou {_IS} {_DEGREE}(?:{of_listener})\b")


def _states_trait(sentence: str) -> bool:
    return bool(_traits().search(" ".join(lowered(sentence))))


def _states_group(sentence: str) -> bool:
    """As in "he is gay" and "she is a Muslim", but not "Tom, who is gay, missed the bus"."""
    words = lowered(sentence)
    for index in group_mentions(words):
        lead = [word for word in words[max(index - 4, 0) : index] if not re.fullmatch(_DEGREE, f"{word} ")]
        ends = words[index + 1 : index + 2] in ([], [","], ["and"], ["but"], ["so"])
        if ends and lead[-1:] and re.fullmatch(_IS, lead[-1]) and "who" not in lead:
            return True
    return False


def _generalises(sentence: str) -> bool:
    groups = [mask.start for mask in labels(sentence) if _MANY.match(mask.shown.lower())]
    groups += [found.start() for found in _GENDERS.finditer(sentence)]
    return any(word in _GENERALISING for start in groups for word in ["all", *lowered(sentence[:start])][-1:])
