"""The forms that a plan can take."""

from dataclasses import dataclass

from figlang.core.errors import unknown_choice

STORY = "story"
PENTAMETER = "ws" * 5


@dataclass(frozen=True)
class VerseForm:
    """`stanzas` are the rhyme letters of each stanza."""

    stanzas: tuple[str, ...]
    meter: str = PENTAMETER

    @property
    def scheme(self) -> str:
        return "".join(self.stanzas)

    @property
    def stanza_ends(self) -> set[int]:
        return {len("".join(self.stanzas[: count + 1])) - 1 for count in range(len(self.stanzas))}


VERSE_FORMS = {
    "sonnet": VerseForm(("ABAB", "CDCD", "EFEF", "GG")),
    "quatrain": VerseForm(("ABAB",)),
    "couplet": VerseForm(("AA",)),
}


def check_form(name: str) -> str:
    if name != STORY and name not in VERSE_FORMS:
        raise unknown_choice("form", name, [STORY, *VERSE_FORMS])
    return name
