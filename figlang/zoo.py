"""The one object that users load."""

import secrets
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from figlang.adapters.catalog import Adapter, Catalog, user_adapters
from figlang.adapters.manifest import Base
from figlang.blind.figures import BlindRouter, BlindWorkshop
from figlang.blind.stories import BlindAuthor, blind_continuations
from figlang.core import limits
from figlang.core.decoding import Decoding
from figlang.core.edit import Edit, Suggestions
from figlang.core.errors import InputError, unknown_choice
from figlang.core.paths import BUNDLED
from figlang.decoding.model import LanguageModel
from figlang.engine.encoders import Embedder, Toxicity
from figlang.engine.load import BACKENDS, load_engine
from figlang.engine.models import BASE, ModelId, load_tokenizer
from figlang.figures.options import Options
from figlang.figures.pun_requests import Puns, make_puns
from figlang.figures.workshop import Workshop
from figlang.hub.publishing import export
from figlang.hub.pull import pull
from figlang.hub.push import push
from figlang.hub.scoring import scored_card
from figlang.prosody.scanned import Scan
from figlang.prosody.scansion import scan
from figlang.routing.embellish import Embellished, another_edit, embellish
from figlang.routing.router import Router
from figlang.safety.guard import Guard
from figlang.steering.value import Steering
from figlang.text.checks import sentence_problem, title_problem
from figlang.text.documents import Draft, TextDraft
from figlang.writing.author import USUAL_DENSITY, Author
from figlang.writing.blank_plans import blank_poem, blank_story
from figlang.writing.continuation import Continuations, continue_text
from figlang.writing.fill import Filler, Fillings, gap_pieces
from figlang.writing.forms import STORY, check_form
from figlang.writing.plan import Plan, Progress, Written, keyword_problem
from figlang.writing.story_files import plan_of, read_work, work_of

Words = str | Sequence[str]


class Zoo:
    """The base model and its adapters. Models load on first use, and threads can share one Zoo."""

    def __init__(self, catalog: Catalog, base: ModelId, backend: str, blind: bool = True) -> None:
        self.blind = blind
        self.catalog = catalog
        self._base = base
        self._backend = backend
        self._lock = threading.Lock()
        self._loaded: tuple[Workshop, Router, Author] | None = None

    @classmethod
    def load(
        cls,
        *,
        backend: str = "auto",
        base: ModelId = BASE,
        adapters: Iterable[str | Path] | None = None,
        blind: bool = True,
    ) -> "Zoo":
        """`adapters` are folders of adapter folders, used after the bundled ones in place of the user's own.

        Unless `blind` is false, the models are not shown the group or the name of anyone in a text.
        """
        if backend not in BACKENDS:
            raise unknown_choice("back end", backend, BACKENDS)
        folders = [BUNDLED, *([user_adapters()] if adapters is None else map(Path, adapters))]
        return cls(Catalog(_described(base), folders, partial(pull, base=_described(base))), base, backend, blind)

    @property
    def workshop(self) -> Workshop:
        return self._parts()[0]

    def _parts(self) -> tuple[Workshop, Router, Author]:
        with self._lock:
            if self._loaded is None:
                model = LanguageModel(load_engine(self._base, self._backend), load_tokenizer(self._base))
                kinds = (BlindWorkshop, BlindRouter, BlindAuthor) if self.blind else (Workshop, Router, Author)
                workshop = kinds[0](self.catalog, model, Embedder(), Guard(Toxicity()))
                self._loaded = workshop, kinds[1](workshop), kinds[2](workshop, Router(workshop))
            return self._loaded

    def rewrite(self, text: str, figure: str, n: int = 3, **options: Any) -> Suggestions:
        """Up to `n` suggestions, best first, with the options of `rewrite_many`."""
        self.catalog.figure(figure)
        _refuse(sentence_problem(text))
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
        manifest = self.catalog.figure(figure).manifest
        _check_range("n", n, 1, limits.SUGGESTIONS)
        for tag, value in (("domain", domain), ("sense", sense)):
            if value and manifest.tag != tag:
                takers = [name for name, item in self.catalog.figures.items() if item.manifest.tag == tag]
                raise InputError(f"The figure {figure} takes no {tag}. These do: {', '.join(takers)}.")
        options = Options(_seed(seed), focus and focus.strip(), domain or sense, fresh, context, _words(avoid))
        if steering := _steering(topic, mood, strength):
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
        _check_range("n", n, 1, limits.SUGGESTIONS)
        if word is None and (alt is not None or topic is None):
            raise InputError("Give a topic, or a word to pun on. An alt needs its word.")
        _refuse(None if topic is None else sentence_problem(topic))
        for given in (word, alt):
            _refuse(None if given is None else keyword_problem(given) or title_problem(given))
        return make_puns(self.workshop, topic, word, alt, n, Options(_seed(seed), fresh=fresh, avoid=_words(avoid)))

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
        _refuse(None if draft.text.strip("\ufeff \t\r\n") else "The draft is empty.")
        if sentences and all(sentence_problem(sentence.text) for sentence in sentences):
            _refuse(f"No sentence of the draft can be used. {sentence_problem(sentences[0].text)}")
        options = Options(_seed(seed), fresh=fresh, avoid=_words(avoid))
        report = (lambda done: progress(done, len(sentences))) if progress else None
        return embellish(self._parts()[1], draft.text, sentences, names, density, dialogue, options, report)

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
        options = Options(_seed(seed), fresh=fresh, avoid=_words(avoid))
        return another_edit(self._parts()[1], draft.text, sentences, shown, names, dialogue, options)

    def plan(
        self,
        title: str,
        form: str = STORY,
        *,
        sentences: int | None = None,
        keywords: Words = (),
        opening: str | None = None,
        genre: str | None = None,
        flashback: bool = False,
        scheme: str | None = None,
        meter: str | None = None,
        draft: str | None = None,
        zero_shot: bool = False,
        fresh: bool = False,
        topic: Words = (),
        mood: str | None = None,
        strength: float = 1.0,
        decoding: Decoding | str = "top-p",
        figures: Words | None = None,
        density: float = USUAL_DENSITY,
        seed: int | None = None,
        progress: Progress | None = None,
    ) -> Plan:
        """Keywords for each line, and figures for about `density` of them. Each of `keywords` will appear."""
        names, required = self._figure_names(figures, density), _words(keywords)
        for problem in (title_problem(title), *map(keyword_problem, required)):
            _refuse(problem)
        _refuse(None if opening is None else sentence_problem(opening))
        if form.lower() == STORY and not (scheme or meter):
            _refuse("Only a poem can be finished from a draft, or written zero-shot." if draft or zero_shot else None)
            plan = blank_story(title, sentences, opening, genre, flashback)
        else:
            is_storylike = genre or flashback or sentences is not None
            _refuse("Only a story takes sentences, a genre or a flashback." if is_storylike else None)
            _refuse("Give an opening or a draft, not both." if opening and draft else None)
            plan = blank_poem(title, form, scheme, meter, draft or " ".join((opening or "").split()), zero_shot)
        steering = _steering(topic, mood, strength)
        plan.fresh, plan.topic, plan.mood, plan.strength = fresh, list(steering.topic), steering.mood, float(strength)
        self._parts()[2].plan(plan, required, names, density, _decoding(decoding), _seed(seed), progress or _untold)
        return plan

    def plan_from(self, story: str | Path, title: str | None = None) -> Plan:
        """The plan of a story that is already written: its text, or the Path of its file. No model is loaded."""
        return plan_of(read_work(story, title) if isinstance(story, Path) else work_of(TextDraft(story), title))

    def write(
        self,
        plan: Plan,
        *,
        decoding: Decoding | str = "top-p",
        seed: int | None = None,
        progress: Progress | None = None,
    ) -> Written:
        """Write every line that is not locked, telling `progress` of each. The plan that was passed stays as it is."""
        plan = plan.checked()
        self._figure_names([line.figure for line in plan.lines if line.figure and not line.locked], 0)
        return self._parts()[2].write(plan, _decoding(decoding), _seed(seed), progress or _untold)

    def story(
        self, title: str, *, decoding: Decoding | str = "top-p", seed: int | None = None, **options: Any
    ) -> Written:
        """`plan`, with its options, then `write`."""
        return self.write(
            self.plan(title, STORY, decoding=decoding, seed=seed, **options), decoding=decoding, seed=seed
        )

    def poem(self, title: str, form: str = "sonnet", *, seed: int | None = None, **options: Any) -> Written:
        """`plan`, with its options, then `write`."""
        if form.lower() == STORY:
            check_form(form, ())
        return self.write(self.plan(title, form, seed=seed, **options), seed=seed)

    def versions(self, plan: Plan, line: int, n: int = 3, *, seed: int | None = None) -> list[str]:
        """Other versions of one line of a written poem, best first. Lines are counted from 1."""
        plan = plan.checked()
        _check_range("n", n, 1, limits.SUGGESTIONS)
        _check_range("line", line, 1, len(plan.lines))
        _refuse("Only a poem's line has versions. In a story, lock the others." if plan.form == STORY else None)
        unwritten = [str(number) for number, other in enumerate(plan.lines, 1) if not other.text and number != line]
        _refuse(f"Write the poem first. These lines have no text: {', '.join(unwritten)}." if unwritten else None)
        return self._parts()[2].versions(plan, line - 1, n, _seed(seed))

    def scan(self, poem: str, meter: str | None = None) -> Scan:
        """The stresses, feet, meter and rhymes of any poem. No model is loaded."""
        return scan(poem, meter)

    def fill(
        self,
        text: str | None = None,
        n: int = 3,
        *,
        keywords: Words = (),
        words: int | None = None,
        figure: str | None = None,
        decoding: Decoding | str = "beam",
        seed: int | None = None,
    ) -> Fillings:
        """Fill each `___` of the text or, given `keywords` in its place, grow a sentence around them in order."""
        _check_range("n", n, 1, limits.SUGGESTIONS)
        _check_range("words", 1 if words is None else words, 1, limits.GAP_WORDS)
        pieces = gap_pieces(text, _words(keywords))
        _refuse("words and figure are for blanks, not for keywords." if text is None and (words or figure) else None)
        if figure and self.catalog.figure(figure).manifest.kind != "replace":
            able = [name for name, item in self.catalog.figures.items() if item.manifest.kind == "replace"]
            raise InputError(f"The figure {figure} cannot fill a blank. These can: {', '.join(able)}.")
        filler = Filler(self.workshop, pieces, text is None, _decoding(decoding), _seed(seed))
        return filler.fill(n, words, self.workshop.figure(figure) if figure else None)

    def pull(self, repo: str, *, prompt: str | None = None) -> Adapter:
        """Fetch or update `user/repo[@revision]`. A plain PEFT adapter needs a `prompt` that holds `{text}`."""
        pulled = pull(repo, _described(self._base), prompt)
        if repo in self.catalog.figures:
            self._loaded = None  # It may hold the examples of the version that was replaced.
        return self.catalog.add(pulled)

    def push(
        self, name: str, repo: str, *, examples: bool, public: bool = False, test: str | Path | None = None
    ) -> str:
        """Upload an adapter and its card, and return its address. The pairs in `test` score it as it is published."""
        scorer = None if test is None else partial(scored_card, lambda: self.workshop, Path(test))
        return push(self.catalog, name, repo, examples, public, scorer)

    def export(self, folder: str | Path, names: Words = (), *, examples: bool | None = None) -> list[Path]:
        """Write a folder that is ready to upload for each adapter named, or for each bundled one."""
        return export(self.catalog, Path(folder), _words(names), examples)

    def continue_text(
        self,
        text: str,
        n: int = 3,
        *,
        topic: Words = (),
        mood: str | None = None,
        strength: float = 1.0,
        method: str = "auto",
        fixed_weight: bool = False,
        keywords: Words = (),
        decoding: Decoding | str = "top-p",
        seed: int | None = None,
    ) -> Continuations:
        """Finish the text's last sentence or, if it is finished, write the next. Each of `keywords` will appear."""
        _check_range("n", n, 1, limits.SUGGESTIONS)
        required = _words(keywords)
        _check_range("The number of keywords", len(required), 0, limits.GAPS)
        for problem in (sentence_problem(text), *map(keyword_problem, required)):
            _refuse(problem)
        settings = n, _seed(seed), _decoding(decoding), _steering(topic, mood, strength, method, fixed_weight)

        def write(shown: str, words: Sequence[str]) -> Continuations:
            return continue_text(self.workshop, shown, *settings, words)

        return blind_continuations(text, required, settings, write) if self.blind else write(text, required)

    def _figure_names(self, figures: Words | None, density: float) -> list[str] | None:
        _check_range("density", density, 0, 1)
        return None if figures is None else [self.catalog.figure(name).name for name in _words(figures)]


def _untold(line: int, text: str) -> None:
    pass


def _described(base: ModelId) -> Base:
    return Base(name=base.name, revision=base.revision)


def _refuse(problem: str | None) -> None:
    if problem:
        raise InputError(problem)


def _check_range(name: str, value: Any, least: float, most: float) -> Any:
    _refuse(None if least <= value <= most else f"{name} must be from {least} to {most}, not {value}.")
    return value


def _decoding(choice: Decoding | str) -> Decoding:
    return Decoding(choice) if isinstance(choice, str) else choice


def _steering(topic: Words, mood: str | None, *settings: Any) -> Steering:
    return Steering(tuple(_words(topic)), mood and mood.strip().lower(), *settings)


def _seed(seed: int | None) -> int:
    return secrets.randbits(32) if seed is None else seed


def _words(words: Words) -> list[str]:
    given = words.split(",") if isinstance(words, str) else words
    return list(dict.fromkeys(word.strip() for word in given if word.strip()))
