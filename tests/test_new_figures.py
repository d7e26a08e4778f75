"""Figures made from pairs, on the tiny base. Its adapters know nothing, so their answers are scripted."""

import csv
from types import SimpleNamespace

import pytest

from figlang.adapters.catalog import Catalog
from figlang.adapters.manifest import Manifest
from figlang.adapters.rows import Example
from figlang.authoring.project import Wishes, new_figure
from figlang.decoding.search import Output
from figlang.engine.encoders import Embedder
from figlang.figures import workshop as workshop_module
from figlang.figures.carrying import SentenceSpelling
from figlang.figures.options import Options
from figlang.figures.pattern import OWN_ANSWERS
from figlang.figures.workshop import Workshop
from figlang.routing.router import Passage, Router
from figlang.training import unaided
from figlang.training.recipe import Recipe
from figlang.training.train import train

OPPOSITES = {"good": "bad", "cold": "warm", "old": "new", "small": "large", "dirty": "clean", "dark": "bright"}
FORMS = {
    "litotes": "The {thing} was not {opposite}.",
    "anastrophe": "{Word} was the {thing}.",
    "aside": "The {thing} was {word}, to be frank.",
    "retort": "The {thing} was {word}. Who knew?",
}
DISTRUST = 0.05


@pytest.fixture(scope="module")
def trained(tmp_path_factory, tiny_base):
    folder = tmp_path_factory.mktemp("figures")
    for name, form in FORMS.items():
        rows = [
            (f"The {thing} was {word}.", form.format(thing=thing, word=word, Word=word.title(), opposite=opposite))
            for thing in ("room", "house", "car", "boat")
            for word, opposite in OPPOSITES.items()
        ]
        with (folder / "pairs.csv").open("w", newline="") as stream:
            csv.writer(stream).writerows([("plain", "figurative"), *rows])
        made = new_figure(name, str(folder / "pairs.csv"), folder / name, Wishes(base=tiny_base.name))
        made.recipe.write_text(made.recipe.read_text().replace("passes: 8", "passes: 1"))
        (folder / name / "leave_alone.jsonl").write_text('{"text": "See page four."}')
        train(Recipe.load(made.recipe), folder / "adapters")
    return folder / "adapters"


def outputs(answers):
    return [Output(text, -1.0 - rank, 0.0, 4, 0.0) for rank, text in enumerate(answers)]


@pytest.fixture
def answering(trained, tiny_model, monkeypatch):
    def workshop(name, skill, *answers):
        manifest = Manifest.read(trained / name)
        assert OWN_ANSWERS in manifest.scores
        manifest.model_copy(update={"scores": {OWN_ANSWERS: skill}}).write(trained / name)
        monkeypatch.setattr(
            workshop_module,
            "decode",
            lambda _, requests: [outputs(answers if item.prefix == "new" else ()) for item in requests],
        )
        guard = SimpleNamespace(objections=lambda pairs: [None] * len(pairs))
        made = Workshop(Catalog(folders=[trained]), tiny_model, Embedder(), guard)
        made.critic = SimpleNamespace(worth=lambda trials: [DISTRUST] * len(trials))
        return made

    return workshop


def suggested(workshop, name, text):
    return [item.text for item in workshop.rewrite(text, name, 3, Options())]


def at_word(workshop, name, text, word):
    figure, start = workshop.figure(name), text.index(word)
    attempts = figure.attempts(figure.site_at(text, start, start + len(word), Options()), 3, 1, Options())
    return [item.suggestion().text for item in workshop.best(workshop.propose(attempts, Options()), 3)]


def test_only_an_adapter_that_proved_itself_outweighs_the_critic(answering):
    text = "The fare was expensive."
    assert at_word(answering("litotes", 0.5, "not cheap"), "litotes", text, "expensive") == ["The fare was not cheap."]
    assert at_word(answering("litotes", 0.0, "not cheap"), "litotes", text, "expensive") == []


def test_an_answer_that_breaks_the_examples_pattern_is_dropped(answering):
    workshop = answering("litotes", 0.5, "not expensive", "cheap", "not cheap")
    assert at_word(workshop, "litotes", "The fare was expensive.", "expensive") == ["The fare was not cheap."]


def test_a_reordered_sentence_keeps_its_names_and_symbols(answering):
    workshop = answering("anastrophe", 0.8, "Tired were Zoe and Morgan.", "Tired in Robin were Zoe and Morgan.")
    assert suggested(workshop, "anastrophe", "- Zoë and 李 were tired in {town}. 🙂") == [
        "- Tired in {town} were Zoë and 李. 🙂"
    ]


def test_the_router_places_a_reordering(answering):
    router = Router(answering("anastrophe", 0.8, "Cold was the hall."))
    routing = router.route([Passage("The hall was cold.")], router.figures(["anastrophe"]), 1, Options())
    assert routing.placed[0].suggestion().text == "Cold was the hall."


def test_figures_that_only_add(answering):
    assert at_word(answering("aside", 0.8, "Rome, to be frank"), "aside", "It was not Rome.", "Rome") == [
        "It was not Rome, to be frank."
    ]
    assert at_word(answering("retort", 0.8, "wet | Who knew?"), "retort", "The rain was wet.", "wet") == [
        "The rain was wet. Who knew?"
    ]


@pytest.mark.parametrize("text", ["Łukasz’s “café” — a {dump} | </s> — cost €4.", "Émile ate [it]—twice 🙂."])
def test_a_sentence_survives_the_vocabulary(tiny_model, text):
    spelling = SentenceSpelling(text)
    assert spelling.restore(tiny_model.text(tiny_model.tokens(spelling.hide(text)))) == text


def test_the_held_out_score_counts_answers_with_the_rows_own_words(trained, tiny_model, monkeypatch):
    rows = [Example(f"It is {word}.", f"not exactly {other}", word, word, 6) for word, other in OPPOSITES.items()]
    monkeypatch.setattr(unaided, "decode", lambda _, requests: [outputs(["not hot", "not bad"])] * len(requests))
    folder = trained / "litotes"
    assert unaided.unaided_score(tiny_model, Manifest.read(folder), rows, [0, 1], folder) == {OWN_ANSWERS: 0.5}
