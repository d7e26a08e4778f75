"""A text as the models see it, with no group in sight, and the way back to the writer's own words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from figlang.core.edit import Span
from figlang.prosody.sounds import opens_with_vowel
from figlang.safety import genders, mentions
from figlang.safety.genders import LETTERS, PRONOUNS, cased
from figlang.safety.mentions import Mask, Name
from figlang.text.words import is_common_word

_STAND_INS = {False: ("Ben", "Dan", "Joe", "Tim", "Ted", "Jim"), True: ("Anna", "Kate", "Jane", "Amy", "Beth", "Jill")}
_ARTICLE_BEFORE = re.compile(r"(?<![\w'’-])(an?)\s+$", re.IGNORECASE)


class Cast:
    """The people of some texts. Names get stand-ins; if the first person is a woman, all genders are swapped too."""

    def __init__(self, *texts: str) -> None:
        text = " | ".join(texts)
        found = list(mentions.names(text))
        self.is_swapped = _leads_with_woman(text, found) and can_swap(text)
        spare = {gender: iter(names) for gender, names in _STAND_INS.items()}
        self.stand_ins: dict[str, str] = {}
        for name in found:
            if name.called not in self.stand_ins:
                self.stand_ins[name.called] = next(spare[name.is_feminine != self.is_swapped], name.called)
        self.names = {stand_in: name for name, stand_in in self.stand_ins.items()}

    def hide(self, text: str) -> str:
        """For what figlang wrote itself, which holds no label to drop."""
        return self._turned(text, self.stand_ins)

    def restore(self, text: str) -> str:
        return self._turned(text, self.names)

    def _turned(self, text: str, names: Mapping[str, str]) -> str:
        # Someone else who has a name that is about to be given out takes one that is being given up.
        taken, freed = [new for new in names.values() if new not in names], set(names) - set(names.values())
        names = dict(zip(taken, sorted(freed), strict=False)) | dict(names)
        pieces = re.split(_any_of(list(names)), text) if names else [text]
        return "".join(
            names[piece] if number % 2 else genders.swapped(piece, self._is_free) if self.is_swapped else piece
            for number, piece in enumerate(pieces)
        )

    def _is_free(self, word: re.Match[str]) -> bool:
        """A stranger's name is not swapped for that of one of the cast."""
        other = genders.opposites().get(word[0])
        return other not in self.names and other not in self.stand_ins


class Blinding:
    """`hidden` is the text as a model sees it. It is the text itself if that names no group."""

    def __init__(self, text: str, cast: Cast | None = None) -> None:
        self.text, self.cast = text, cast or Cast(text)
        self.masks = sorted(self._masks(), key=lambda mask: mask.start)
        self.hidden, self._spans = "", list[Span]()
        done = 0
        for mask in self.masks:
            self.hidden += text[done : mask.start]
            self._spans.append((len(self.hidden), len(self.hidden) + len(mask.shown)))
            self.hidden, done = self.hidden + mask.shown, mask.end
        self.hidden += text[done:]

    def _masks(self) -> Iterator[Mask]:
        text, cast = self.text, self.cast
        masks = mentions.labels(text)
        if cast.is_swapped:
            masks = [replace(mask, shown=genders.swapped(mask.shown)) for mask in masks]
        for name in mentions.names(text):
            if _is_clear((name.start, name.end), masks):
                masks.append(Mask(name.start, name.end, cast.stand_ins.get(name.called, name.called), "name"))
        for word in LETTERS.finditer(text) if cast.is_swapped else ():
            if word[0] not in genders.name_is_feminine() and genders.opposite(word) != word[0]:
                masks += [Mask(*word.span(), genders.opposite(word), "grammar")] * _is_clear(word.span(), masks)
        for mask in masks:
            yield mask
            article = _ARTICLE_BEFORE.search(text, max(mask.start - 8, 0), mask.start)
            if article and mask.shown and _is_clear(article.span(1), masks):
                yield Mask(*article.span(1), _article(article[1], mask.shown), "grammar")

    def hidden_span(self, span: Span) -> Span:
        """Where a span of the text lies in the hidden one, widened to whole masks."""
        own = [(mask.start, mask.end) for mask in self.masks]
        return _moved(_widened(span, own), own, self._spans)

    def reveal(self, start: int, end: int, replacement: str) -> tuple[int, int, str] | None:
        """An edit of the hidden text as an edit of the real one, or None if it would lose or picture a label."""
        first, last = _widened((start, end), self._spans)
        written = self.hidden[first:start] + replacement + self.hidden[end:last]
        result, kept = self.hidden[:first] + written + self.hidden[last:], list[Mask]()
        for mask, (left, right) in zip(self.masks, self._spans, strict=True):
            if mask.kind == "predicate" and self.hidden[left : right + 2] not in result:
                return None
            if mask.kind == "grammar" and mask.shown.lower() in ("a", "an"):
                continue
            if first <= left and right <= last and first < right and left < last:
                place = self._place_of(mask, left, right, first, written, kept)
                if place is None and mask.kind != "grammar":
                    return None
                kept += [Mask(*place, self._own(mask, written[slice(*place)]))] if place else []
        own = [(mask.start, mask.end) for mask in self.masks]
        real_start, real_end = _moved((first, last), self._spans, own)
        return real_start, real_end, self._filled(written, kept)

    def revealed(self, result: str) -> str | None:
        """The real text, edited as the hidden one was to give this result."""
        old, new = re.findall(r"\w+|\W", self.hidden), re.findall(r"\w+|\W", result)
        same = _common(old, new)
        ending = _common(old[same:][::-1], new[same:][::-1])
        start, tail = len("".join(old[:same])), len("".join(old[len(old) - ending :]))
        edit = self.reveal(start, len(self.hidden) - tail, result[start : len(result) - tail])
        return edit and self.text[: edit[0]] + edit[2] + self.text[edit[1] :]

    def restore(self, words: str) -> str:
        """New words, with the names and pronouns of the text's people. "A boy on his first day" is someone else."""
        if self.cast.is_swapped:
            own = {mask.shown.lower() for mask in self.masks} | PRONOUNS
            others = (word for word in LETTERS.finditer(words) if word[0].lower() in genders.opposites())
            stranger = next((word.start() for word in others if word[0].lower() not in own), len(words))
            words = genders.swapped(words, lambda word: word.start() < stranger and word[0].lower() in own)
        return LETTERS.sub(lambda word: self.cast.names.get(word[0], word[0]), words)

    def _place_of(self, mask: Mask, left: int, right: int, first: int, written: str, kept: list[Mask]) -> Span | None:
        """Where a mask's words stand in what was written. A dropped clause follows the word that it followed."""
        if mask.shown.lower() in PRONOUNS:
            # The writer's own pronoun is known by a word beside it. Any other is new, and `restore` sees to it.
            before = "".join(re.findall(r"\w+\W+$", self.hidden[first:left]))
            after = "".join(re.findall(r"^\W+\w+", self.hidden[right:]))
            sides = [sides for sides in ((before, after), ("", after), (before, "")) if any(sides)]
            patterns = (rf"\b{re.escape(lead)}({mask.shown}){re.escape(rest)}\b" for lead, rest in sides)
            found = (use.span(1) for pattern in patterns for use in re.finditer(pattern, written, re.IGNORECASE))
            return next((use for use in found if _is_clear(use, kept)), None)
        anchor = mask.shown or "".join(self.hidden[first:left].split()[-1:])
        uses = [found.span() for found in re.finditer(_any_of([anchor]), written, re.IGNORECASE)]
        if not mask.shown:
            return next(((end, end) for _, end in uses), None)
        # The second "man" of the span is the second "man" of the replacement, unless the first was dropped.
        earlier = len(re.findall(_any_of([anchor]), self.hidden[first:left], re.IGNORECASE))
        return next((use for use in uses[earlier:] if _is_clear(use, kept)), None)

    def _own(self, mask: Mask, used: str) -> str:
        own = self.text[mask.start : mask.end]
        if used[:1].islower() and mask.shown[:1].isupper() and is_common_word(own.split()[0]):
            return own[0].lower() + own[1:]
        return own if used == mask.shown else cased(own, used)

    def _filled(self, written: str, kept: Sequence[Mask]) -> str:
        # A mark holds the place of the writer's words, so that restoring the rest cannot touch them.
        ordered, marked = sorted(kept, key=lambda mask: mask.start), written.replace("\0", " ")
        for mask in reversed(ordered):
            marked = f"{marked[: mask.start]}\0{marked[mask.end :]}"
        text, *rest = self.restore(marked).split("\0")
        for mask, piece in zip(ordered, rest, strict=True):
            if article := _ARTICLE_BEFORE.search(text):
                text = text[: article.start()] + _article(article[1], mask.shown) + text[article.end(1) :]
            text += mask.shown + piece
        return text


def can_swap(text: str) -> bool:
    """Whether the text would still hold together with its genders swapped."""
    return not genders.has_bodily_word(text) and not mentions.has_unlisted_name(text)


def _leads_with_woman(text: str, names: Sequence[Name]) -> bool:
    people = [(name.start, name.is_feminine) for name in names]
    labels = (word for word in LETTERS.finditer(text) if word[0].lower() in genders.gender_words("labels"))
    people += [(word.start(), genders.word_is_feminine()[word[0].lower()]) for word in labels]
    return bool(people) and min(people)[1]


def _any_of(phrases: Sequence[str]) -> str:
    return rf"(?<!\w)({'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True)))})(?!\w)"


def _article(old: str, following: str) -> str:
    return old[0] + "n" * opens_with_vowel(following)


def _is_clear(span: Span, masks: Sequence[Mask]) -> bool:
    return all(span[1] <= mask.start or mask.end <= span[0] for mask in masks)


def _common(old: Sequence[str], new: Sequence[str]) -> int:
    return next(
        (n for n, pair in enumerate(zip(old, new, strict=False)) if len(set(pair)) > 1), min(map(len, (old, new)))
    )


def _widened(span: Span, masks: Sequence[Span]) -> Span:
    start, end = span
    for left, right in masks:
        start, end = (left if left < start < right else start), (right if left < end < right else end)
    return start, end


def _moved(span: Span, sources: Sequence[Span], targets: Sequence[Span]) -> Span:
    """A span that cuts no mask, in the other text. A dropped clause at either edge stays outside it."""
    growth = [(old, new[1] - new[0] - old[1] + old[0]) for old, new in zip(sources, targets, strict=True)]
    start = span[0] + sum(more for old, more in growth if old[1] <= span[0])
    return start, max(start, span[1] + sum(more for old, more in growth if old[1] <= span[1] and old[0] < span[1]))
