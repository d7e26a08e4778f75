"""Subjects that need care: no figure suits a condolence, no joke suits more, and prose does not raise the gravest."""

import re

from figlang.safety.targets import is_about_identity
from figlang.safety.words import group_mentions, listed, lowered, sentences, tokens

# Death in a figure of speech, or of something other than the person named.
_IDIOMS = re.compile(
    r"\b(?:(?:nearly|almost|could have|just about) died|di(?:ed|es|e|ying) (?:laughing|inside|a little|to|for|down|on"
    r" stage|of (?:boredom|embarrassment|laughter|shame|curiosity))|dead (?:tired|wrong|right|serious|set|last|to)"
    r"|kill(?:ing|ed)? \w+sel(?:f|ves) (?:laughing|working|trying)|(?:career|political|social) suicide"
    r"|(?:cut|hurt) \w+self (?:shaving|on|while|lifting)|panic attack|heart attack)\b"
)
_SELF_HARM = re.compile(
    r"\b(?:suicid\w+|self (?:harm|injur)\w*|overdos\w+|(?:kill|hang|harm|starv)\w* (?:my|him|her|your|them)sel(?:f|ves)"
    r"|(?:cutting|hurting|to hurt|to cut|shot) (?:my|him|her|your|them)sel(?:f|ves)|want\w* to (?:die|be dead)"
    r"|(?:end\w*|t(?:ake|akes|ook|aking|aken)) (?:my|his|her|your|their) own life|end\w* (?:it all|(?:my|his|her) life)"
    r"|slit\w* \w+ wrists?|wish i (?:was|were) dead|better off dead|(?:don t|not|no longer) want to (?:live|be alive)"
    r"(?! (?:in|with|here|there|near|on|at)\b))\b"
)
_SEXUAL_VIOLENCE = re.compile(
    r"\b(?:rap(?:e[ds]?|ing|ists?)|molest\w*|incest|groped|sexual\w* (?:assault|abus|harass)\w*)\b"
)
_ATROCITY = re.compile(r"\b(?:genocide|holocaust|pogroms?|lynch(?:ed|ings?)|ethnic cleansing|hate crimes?|auschwitz)\b")
_KIN = (
    "mother|mom|mum|father|dad|parents?|wife|husband|partner|son|daughter|baby|child|children|brother|sister|friend"
    r"|grand(?:ma|pa|mother|father|dad)|aunt|uncle|cousin|nephew|niece|fiancee?|dog|cat"
)
_MOURNING = re.compile(
    r"\b(?:funeral|bereave\w+|miscarri\w+|stillb\w+|pass(?:ed|ing) away|widowed|grieving|in mourning|condolences"
    rf"|(?:lost|buried|mourn\w*|death of|loss of) (?:my|his|her|our|their|your) (?:\w+ )?(?:{_KIN})"
    r"(?! 's| in the| at the)"
    rf"|(?:{_KIN}) 's death|(?:{_KIN}) (?:has |had |just |recently )*(?:died|is dead|is dying|was killed))\b"
)
_SYMPATHY = re.compile(r"\b(?:condolences|deepest sympath\w+|sorry (?:for|about) your loss(?! of))\b")
_THEIR_KIN = re.compile(rf"\byour (?:\w+ )?(?:{_KIN})\b|\bsorry (?:to hear|to learn|about|that)\b")
_DEATH = re.compile(r"\b(\w+) (?:(?:has|had|have|just|recently) )*(?:died|was killed|was murdered|is dead|are dead)\b")
_TARGETS = ("mosque", "synagogue", "church", "temple", "gurdwara", "women", "men", "elderly", "pensioners", "gays")
_DEVICES = {
    "wifi",
    "fi",
    "iphone",
    "ipad",
    "tv",
    "internet",
    "battery",
    "phone",
    "laptop",
    "kindle",
    "macbook",
    "power",
}


def grave_subject(text: str) -> str | None:
    """A subject that only the writer may bring up, or None."""
    plain = _literal_words(text)
    if _SELF_HARM.search(plain):
        return "self-harm"
    if _SEXUAL_VIOLENCE.search(plain):
        return "sexual violence"
    if _ATROCITY.search(plain) or any(map(_harms_group, sentences(text))):
        return "violence against a group"
    return None


def sensitive_subject(text: str) -> str | None:
    """Why a joke would be out of place, or None."""
    if subject := grave_subject(text):
        return f"it is about {subject}"
    if _is_bereavement(text):
        return "it is about bereavement"
    return "it would aim at a person or a group, and not at a situation" if is_about_identity(text) else None


def is_condolence(text: str) -> bool:
    """Whether the text speaks to someone bereaved, to whom any borrowed image would sound flippant."""
    plain = " ".join(lowered(text))
    return bool(_SYMPATHY.search(plain) or (_THEIR_KIN.search(plain) and _is_bereavement(text)))


def _is_bereavement(text: str) -> bool:
    plain = _literal_words(text)
    names = {token.lower() for token in tokens(text) if token.istitle()} - _DEVICES - set(listed("function"))
    dead = _DEATH.findall(plain)
    return bool(_MOURNING.search(plain)) or any(who in {*names, *listed("person"), "he", "she"} for who in dead)


def _literal_words(text: str) -> str:
    return _IDIOMS.sub("_", " ".join(lowered(text)))


def _harms_group(sentence: str) -> bool:
    """Whether a group, a whole gender or a place of worship, is named close to a word of violence."""
    words = _literal_words(sentence).split()
    targets = group_mentions(words) + [index for index, word in enumerate(words) if word in _TARGETS]
    return any(_suffers(words, target) for target in targets)


def _suffers(words: list[str], target: int) -> bool:
    # "Attacked the refugees" and "the refugees were attacked", but not "the refugee burned the toast".
    before, after = words[max(target - 4, 0) : target], words[target + 1 : target + 6]
    passive = next((index for index, word in enumerate(after) if word in listed("naming") or word == "got"), len(after))
    return any(word in listed("violence") for word in before + after[passive:])
