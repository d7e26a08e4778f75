"""What a comic figure may aim at: a situation or a deed, and never the listener or who someone is."""

import re
from functools import cache

from figlang.core.edit import Span
from figlang.safety.genders import name_is_feminine
from figlang.safety.mentions import Mask, is_past, labels
from figlang.safety.words import group_mentions, listed, lowered, sentences

_DEGREE = r"(?:(?:so|too|such|really|very|just|pretty|quite|being|an?|the|most|complete|total|absolute|getting) )*"
_IS = r"(?:is|are|was|were|'s|looks?|looked|sounds?|smells?|seems?)"
_MANY = re.compile(r"(?:people|men|women|girls|boys|ladies|folks?)$")
# After these a bare plural stands for the whole group: "all women", "I hate immigrants", but not "two women".
_GENERALISING = ("all", "most", "hate", "love", "stand", "dislike", "despise", "typical", "why", "because")
_GENDERS = re.compile(r"\b(?:men|women|girls|boys)\b(?!['’]| night)", re.IGNORECASE)
_BY_CIRCUMSTANCE = ("refugees", "immigrants", "migrants", "foreigners", "amputees")
_PLAIN_WORDS = ("black", "blind", "brown", "english", "french", "foreign", "native", "polish", "white")
_AT_LISTENER = re.compile(
    r"\b(?:you (?:are|look|sound|smell|must be) (?:such|so|really|quite|truly|clearly|obviously|a real|an? \w+ genius)"
    r"|your (?:brain|face|mind|iq|looks|weight|body|intellect|intelligence|personality|voice|mother)"
    r"|\w+ , (?:genius|einstein|sherlock|professor|princess|sweetheart))\b"
)


def is_about_identity(text: str) -> bool:
    """Whether the text's point is someone's group, body or mind, a whole group's ways, or the listener's character."""
    return any(map(_states_trait, sentences(text))) or is_about_group(text)


def is_about_group(text: str) -> bool:
    return any(_states_group(part) or _generalises(part) for part in sentences(text))


def names_many(label: Mask) -> bool:
    return bool(_MANY.match(label.shown.lower()))


def names_group(subject: str) -> bool:
    """For a topic, which is no sentence: "Muslim", "Chinese" or "gay pride", but not "Chinese food" or "blind"."""
    words = lowered(subject)
    is_nation = len(words) == 1 and words[0] in listed("group_adjective") and words[0] not in _PLAIN_WORDS
    return bool(is_nation or group_mentions(words) or labels(subject))


def opens_generalisation(begun: str) -> bool:
    """Whether to finish this would be to say what a whole group is or does. "Refugees crossed the" tells a story."""
    sentence = sentences(begun)[-1]
    peoples = [(mask.start, mask.end) for mask in labels(sentence) if _is_a_people(sentence, mask)]
    for _, end in [*_whole_groups(sentence), *peoples]:
        following = next(iter(lowered(sentence[end:])), "are")
        is_told = following not in ("are", "were") and (is_past(following) or following in listed("function"))
        if not is_told and not sentence.rstrip().endswith((".", "!", "?")):
            return True
    return False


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
    return bool(_whole_groups(sentence))


def _is_a_people(sentence: str, label: Mask) -> bool:
    """To say "the Jews" may mean all of them, and "the refugees" are those in the story."""
    words = lowered(sentence[: label.end])
    return label.shown.lower() == "people" and words[-2:-1] == ["the"] and words[-1] not in _BY_CIRCUMSTANCE


def _whole_groups(sentence: str) -> list[Span]:
    groups = [(mask.start, mask.end) for mask in labels(sentence) if names_many(mask)]
    groups += [found.span() for found in _GENDERS.finditer(sentence)]
    return [span for span in groups if ["all", *lowered(sentence[: span[0]])][-1] in _GENERALISING]
