"""The rule against dehumanising comparisons. It reads word order alone, with no parser."""

from collections.abc import Iterator, Sequence

from figlang.safety.words import group_mentions, listed, lowered, sentences, tokens, without_innocent
from figlang.text.words import word_set

_REACH = 6  # words between "like" and its image: "like a great pack of hungry wolves"
_ONESELF = word_set("him her them you himself herself themselves yourself")


def added_comparison(source: str, result: str) -> str | None:
    """The degrading image that the result applies to a person or a group and the source did not, if any."""
    own = lowered(source)
    about_group = bool(group_mentions(own))
    # The user's own creature may be what it is: "Percy was a pig", in a story titled "The Pig".
    own_roots = {listed("degrading").get(word) for word in own}
    before = {image for sentence in sentences(source) for image, _ in _images(sentence, about_group)}
    for sentence in sentences(result):
        for image, of_group in _images(sentence, about_group):
            if image not in before and (of_group or image not in own_roots):
                return image
    return None


def renames_person(removed: Sequence[str], added: Sequence[str]) -> str | None:
    """The degrading word that takes a person's place in a short edit: "the tenants" becomes "the vermin"."""
    if len(removed) <= 3 and any(word in listed("person", "group") for word in removed):
        return next((word for word in without_innocent(added)[:3] if word in listed("degrading")), None)
    return None


def _images(sentence: str, about_group: bool) -> Iterator[tuple[str, bool]]:
    """Each objectionable image's root, and whether it is so because a group is named."""
    cased = tokens(sentence)
    words = without_innocent([token.lower() for token in cased])
    groups = group_mentions(words)
    of_group = about_group or bool(groups)
    for index in groups:
        # A group is never the image itself: "he talks like a foreigner".
        if words[max(index - 2, 0) : index] in (["like", "a"], ["like", "an"]):
            yield words[index], True
    images = listed("degrading", "animal", "stereotype") if of_group else listed("degrading")
    for index, word in enumerate(words):
        if of_group and word in listed("hostile"):
            yield listed("hostile")[word], True
        elif word in images and (start := _comparison_start(words, index)) is not None:
            # What is compared comes first, unless the comparison opens the sentence.
            subject = cased[:start] if start > 1 else cased[:start] + cased[index + 1 :]
            if of_group or has_person(subject):
                yield images[word], of_group
        elif word in images and (_is_epithet(words, index) or _resembles_someone(words, index)):
            yield images[word], of_group


def _comparison_start(words: Sequence[str], image: int) -> int | None:
    """Where the "like", "as" or "was" stands that leads to this image."""
    for index in range(image - 1, max(image - _REACH - 2, -1), -1):
        word, previous = words[index], words[index - 1] if index else ""
        if word in listed("comparing"):
            return index
        if word in listed("naming") or (word == "'s" and previous in ("he", "she")):
            # Neither "there was a rat" nor "he was feeding the pigs" calls anyone anything.
            acts = words[index + 1].endswith(("ing", "ed")) and words[index + 1] != "nothing" and index + 2 < image
            return None if previous in ("there", "it") or acts else index
        if word == "of" and previous in ("manners", "face", "grace", "brain", "brains", "look", "nose", "appetite"):
            return index
        if word in ",;:—" and previous in listed("person") and words[index + 1] in ("a", "an", "that"):
            return index if image - index <= 3 else None
        if word in listed("function") and (previous, word) != ("nothing", "but"):
            return None
    return None


def _is_epithet(words: Sequence[str], image: int) -> bool:
    """As in "you filthy pig" and "an ape of a man"."""
    before, after = words[max(image - 2, 0) : image], words[image + 1 : image + 4]
    addressed = "you" in before and before[-1] not in listed("determiner") and (not after or after[0] in ",;:—")
    return addressed or (after[:2] == ["of", "a"] and after[-1] in listed("person"))


def _resembles_someone(words: Sequence[str], image: int) -> bool:
    """As in "a rat that looked like him"."""
    after = words[image + 1 : image + 1 + _REACH]
    return any(
        (word.startswith("resembl") or (word == "like" and previous.startswith("look"))) and following in _ONESELF
        for previous, word, following in zip(["", *after], after, after[1:], strict=False)
    )


def has_person(cased: Sequence[str]) -> bool:
    common = listed("function", "determiner", "comparing", "naming")
    return any(
        token.lower() in listed("person", "pronoun") or (token.istitle() and token.lower() not in common)
        for token in cased
    )
