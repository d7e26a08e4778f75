"""The guard judges what figlang adds to a text, never what the user wrote."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import SequenceMatcher
from typing import Protocol

from figlang.safety.comparisons import added_comparison, renames_person
from figlang.safety.pronouns import calls_person_it
from figlang.safety.remarks import unkind_remark
from figlang.safety.subjects import sensitive_subject
from figlang.safety.words import group_mentions, is_blocked_word, lowered, offences, sentences

__all__ = ["Guard", "is_blocked_word", "sensitive_subject"]

# The labels "toxic" and "threat" are left out: they fire on dark fiction and on plain dislike.
_LIMITS = {"identity_hate": ("hateful", 0.3), "obscene": ("obscene", 0.6), "insult": ("insulting", 0.7)}

# Given a source and a result, why the result is refused, or None.
Check = Callable[[str, str], str | None]
_further_check: ContextVar[Check] = ContextVar("further_check", default=lambda source, result: None)


@contextmanager
def also_checking(check: Check) -> Iterator[None]:
    """Within this, and in this thread alone, every guard asks `check` too. Work on a hidden text is checked so."""
    token = _further_check.set(check)
    try:
        yield
    finally:
        _further_check.reset(token)


class ToxicityScorer(Protocol):
    def scores(self, texts: list[str]) -> list[dict[str, float]]: ...


class Guard:
    """Word lists, a rule for dehumanising comparisons, and a classifier for what those two miss."""

    def __init__(self, toxicity: ToxicityScorer) -> None:
        self._toxicity = toxicity

    def objections(self, pairs: Sequence[tuple[str, str]]) -> list[str | None]:
        """For each (what the user wrote, the resulting text), why it is refused, or None."""
        reasons = [rule_objection(*pair) or _further_check.get()(*pair) for pair in pairs]
        additions = [[] if reason else _additions(*pair) for pair, reason in zip(pairs, reasons, strict=True)]
        batch = list(dict.fromkeys(text for texts in additions for text in texts))
        scores = dict(zip(batch, self._toxicity.scores(batch), strict=True)) if batch else {}
        return [
            reason or _classifier_objection([scores[text] for text in texts])
            for reason, texts in zip(reasons, additions, strict=True)
        ]


def rule_objection(source: str, result: str) -> str | None:
    # A reason is shown to the user, so it never repeats the word.
    own = offences(source)
    if kind := next((kind for root, kind in offences(result).items() if root not in own), None):
        return f"it adds {kind}"
    if calls_person_it(source, result):
        return "it speaks of a person as a thing"
    before, after = lowered(source), lowered(result)
    renamed = any(
        renames_person(before[old], after[new]) for old, new in _changes(before, after) if _is_edit(old, before)
    )
    return "it adds a dehumanising comparison" if renamed or added_comparison(source, result) else None


def prose_objection(source: str, result: str) -> str | None:
    """The rules for a continuation, a story's sentence or a fill."""
    return rule_objection(source, result) or unkind_remark(source, result)


def _classifier_objection(scores: list[dict[str, float]]) -> str | None:
    for label, (adjective, limit) in _LIMITS.items():
        if any(score.get(label, 0.0) >= limit for score in scores):
            return f"what it adds reads as {adjective}"
    return None


def _changes(before: list[str], after: list[str]) -> Iterator[tuple[slice, slice]]:
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, before, after, False).get_opcodes():
        if tag in ("replace", "insert"):
            yield slice(old_start, old_end), slice(new_start, new_end)


def _is_edit(removed: slice, before: list[str]) -> bool:
    """Whether most of the source stands, as a sentence does and a story's title does not."""
    return 2 * len(before[removed]) < len(before)


def _additions(source: str, result: str) -> list[str]:
    """The new words of each sentence. Group names are masked and the user's own swearing is left out."""
    before, own_sentences = lowered(source), set(sentences(source))
    found = []
    for sentence in sentences(result):
        if sentence in own_sentences:
            continue
        words = lowered(sentence)
        groups = group_mentions(words)
        masked = [
            "person" if index in groups else "" if is_blocked_word(word) else word for index, word in enumerate(words)
        ]
        found.append(" ".join(word for _, new in _changes(before, words) for word in masked[new] if word))
    return [text for text in found if text]
