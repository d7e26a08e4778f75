"""The verbs that put figures into a sentence or a draft."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from figlang.core import limits
from figlang.core.edit import Edit, Suggestions
from figlang.core.errors import InputError, check_range
from figlang.figures.options import Options
from figlang.figures.pun_requests import Puns, make_puns
from figlang.routing.embellish import Embellished, another_edit, embellish
from figlang.text.checks import sentence_problem, title_problem
from figlang.text.documents import Draft, TextDraft
from figlang.writing.plan import keyword_problem
from figlang.zoo.arguments import Words, refuse, seed_of, steering_of, word_list
from figlang.zoo.loading import Loaded


class Rewriting(Loaded):
    def rewrite(self, text: str, figure: str, n: int = 3, **options: Any) -> Suggestions:
        """Up to `n` suggestions, best first, with the options of `rewrite_many`."""
        self.catalog.figure(figure)
        refuse(sentence_problem(text))
        return self.rewrite_many([text], figure, n, **options)[0]

    def rewrite_many(
        self,
        texts: Iterable[str],
        figure: str,
        n: int = 3,
        *,
        seed: int | None = None,
        focus: str | None = None,
        domain: str | None = None,
        sense: str | None = None,
        fresh: bool = False,
        context: str | None = None,
        avoid: Words = (),
        topic: Words = (),
        mood: str | None = None,
        strength: float = 1.0,
    ) -> list[Suggestions]:
        """Suggestions for each text. An unusable one gets none, and a reason."""
        refuse("rewrite_many takes a list of sentences. For one, use rewrite." if isinstance(texts, str) else None)
        manifest = self.catalog.figure(figure).manifest
        check_range("n", n, 1, limits.SUGGESTIONS)
        for tag, value in (("domain", domain), ("sense", sense)):
            if value and manifest.tag != tag:
                takers = [name for name, item in self.catalog.figures.items() if item.manifest.tag == tag]
                raise InputError(f"The figure {figure} takes no {tag}. These do: {', '.join(takers)}.")
        options = Options(seed_of(seed), focus and focus.strip(), domain or sense, fresh, context, word_list(avoid))
        if steering := steering_of(topic, mood, strength):
            options = replace(options, aim=self.workshop.steerer.aim(steering))
        return [self.workshop.rewrite(text, figure, n, options) for text in texts]

    def pun(
        self,
        topic: str | None = None,
        n: int = 3,
        *,
        word: str | None = None,
        alt: str | None = None,
        seed: int | None = None,
        fresh: bool = False,
        avoid: Words = (),
    ) -> Puns:
        """Puns on a topic, on a word, or on a word and the `alt` that it recalls."""
        check_range("n", n, 1, limits.SUGGESTIONS)
        if word is None and (alt is not None or topic is None):
            raise InputError("Give a topic, or a word to pun on. An alt needs its word.")
        refuse(None if topic is None else sentence_problem(topic))
        for given in (word, alt):
            refuse(None if given is None else keyword_problem(given) or title_problem(given))
        return make_puns(
            self.workshop, topic, word, alt, n, Options(seed_of(seed), fresh=fresh, avoid=word_list(avoid))
        )

    def embellish(
        self,
        draft: str | Draft,
        density: float = 0.2,
        *,
        figures: Words | None = None,
        dialogue: bool = False,
        seed: int | None = None,
        fresh: bool = False,
        avoid: Words = (),
        progress: Callable[[int, int], None] | None = None,
    ) -> Embellished:
        """Route figures into about `density` of the sentences. `progress` is told sentences done and in all."""
        names = self._figure_names(figures, density)
        draft = TextDraft(draft) if isinstance(draft, str) else draft
        if len(draft.text) > limits.DRAFT_BYTES:
            raise InputError(f"The draft is over the limit of {limits.DRAFT_BYTES:,} characters. Split it.")
        sentences = list(draft.sentences())
        refuse(None if draft.text.strip("\ufeff \t\r\n") else "The draft is empty.")
        if sentences and all(sentence_problem(sentence.text) for sentence in sentences):
            refuse(f"No sentence of the draft can be used. {sentence_problem(sentences[0].text)}")
        options = Options(seed_of(seed), fresh=fresh, avoid=word_list(avoid))
        report = (lambda done: progress(done, len(sentences))) if progress else None
        return embellish(self._models().router, draft.text, sentences, names, density, dialogue, options, report)

    def another(
        self,
        draft: str | Draft,
        shown: Sequence[Edit],
        *,
        figures: Words | None = None,
        dialogue: bool = False,
        seed: int | None = None,
        fresh: bool = False,
        avoid: Words = (),
    ) -> Edit | None:
        """An edit in place of the last of `shown`, with an image that none of them has."""
        draft = TextDraft(draft) if isinstance(draft, str) else draft
        sentences, names = list(draft.sentences()), self._figure_names(figures, 0)
        is_in_draft = shown and any(shown[-1].start < sentence.end for sentence in sentences)
        refuse(None if is_in_draft else "shown must end with an edit of this draft.")
        options = Options(seed_of(seed), fresh=fresh, avoid=word_list(avoid))
        return another_edit(self._models().router, draft.text, sentences, shown, names, dialogue, options)
