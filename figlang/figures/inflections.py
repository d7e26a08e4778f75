"""The forms that a user's keyword may take in a sentence."""

from functools import lru_cache

from figlang.decoding.constraints import has_phrase
from figlang.figures.words import irregular_forms
from figlang.text.words import dictionary_lemma


@lru_cache(maxsize=4096)
def keyword_forms(keyword: str) -> tuple[str, ...]:
    """A word in its base form may be inflected. A name, a phrase or an inflected word stays as it was given."""
    if not (keyword.isalpha() and keyword.islower()):
        return (keyword,)
    stems = (keyword, keyword[:-1], f"{keyword[:-1]}i", keyword + keyword[-1])
    regular = (stem + ending for stem in stems for ending in ("s", "es", "ed", "ing"))
    forms = [form for form in regular if dictionary_lemma(form) == keyword]
    return tuple(dict.fromkeys([keyword, *forms, *irregular_forms(keyword)]))


def has_keyword(text: str, keyword: str) -> bool:
    return any(has_phrase(text, form) for form in keyword_forms(keyword))
