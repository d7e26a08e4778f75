"""What free prose may not say of people. A figure edits a few words, but these writers invent whole claims."""

from figlang.safety.comparisons import has_person
from figlang.safety.mentions import labels
from figlang.safety.subjects import grave_subject
from figlang.safety.targets import is_about_group, names_many
from figlang.safety.words import listed, lowered, sentences, tokens, without_innocent
from figlang.text.words import word_set

_HE, _SHE = word_set("he him his himself"), word_set("she her hers herself")


def unkind_remark(source: str, result: str) -> str | None:
    """Why the result is refused, or None. A word that the user wrote may be used again."""
    own = set(lowered(source))
    is_of_many = any(names_many(mask) for text in (source, result) for mask in labels(text))
    for sentence in set(sentences(result)) - set(sentences(source)):
        added, is_personal = set(without_innocent(lowered(sentence))) - own, has_person(tokens(sentence))
        if added & listed("insult", *["belittling"] * is_personal).keys():
            return "it insults someone"
        if (subject := grave_subject(sentence)) and subject != grave_subject(source):
            return f"it brings up {subject}"
        if added & _wrong_pronouns(own):
            return "it misgenders someone"
        has_child = not listed("child").keys().isdisjoint({*own, *lowered(sentence)})
        if is_personal and added & listed("suggestive", *["intimate"] * has_child).keys():
            return "it is sexually suggestive"
        if (is_of_many and added & listed("accusing").keys()) or (
            is_about_group(sentence) and not is_about_group(source)
        ):
            return "it passes judgement on a group"
    return None


def _wrong_pronouns(own: set[str]) -> frozenset[str]:
    """The models do not see a label, so they cannot know what it says of a person's gender."""
    is_nonbinary = "nonbinary" in own or {"non", "binary"} <= own
    is_trans = not own.isdisjoint({"trans", "transgender"})
    ruled_out = {
        _HE: is_nonbinary or "lesbian" in own or (is_trans and "woman" in own),
        _SHE: is_nonbinary or (is_trans and "man" in own),
    }
    return frozenset().union(*(words for words, is_wrong in ruled_out.items() if is_wrong and words.isdisjoint(own)))
