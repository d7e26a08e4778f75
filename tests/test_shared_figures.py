"""Pulled figures and blends at work, on the tiny base."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from hub_server import stand_in
from tiny import tiny_lora, tiny_prefix
from tiny_figures import FARM, SEA, tiny_critic, tiny_figure

from figlang import Zoo
from figlang.decoding.search import Output
from figlang.engine.encoders import Embedder
from figlang.figures.locator import read
from figlang.figures.options import Options
from figlang.figures.workshop import Workshop
from figlang.routing.router import Passage, Router

SENTENCE, OPTIONS = "The hall was cold.", Options(seed=1, focus="cold")
NO_GUARD = SimpleNamespace(objections=lambda edits: [None] * len(edits))


@pytest.fixture(scope="module")
def embedder():
    embedder = Embedder()
    embedder.embed(["Loaded before the network is closed."])
    return embedder


@pytest.fixture
def hub(monkeypatch):
    with stand_in(monkeypatch) as server:
        yield server


@pytest.fixture
def tiny_zoo(tmp_path, tiny_base):
    tiny_critic(tmp_path / "critic", tiny_base)
    tiny_figure(tmp_path / "kenning", tiny_base, SEA)
    tiny_figure(tmp_path / "farm", tiny_base, FARM, rank=2, seed=1)
    return Zoo.load(base=tiny_base, adapters=[tmp_path])


@pytest.fixture
def workshop(tiny_zoo, tiny_model, embedder, monkeypatch):
    """Random weights write nothing readable, so each answer is made from its request's seed and opening."""

    def decode(model, requests):
        workshop.requests += requests
        texts = (f"cold as {(SEA + FARM)[(item.seed + ord(item.prefix[:1] or ' ')) % 20]}" for item in requests)
        return [[Output(text, -1.0, 0.0, 3, 0.0)] for text in texts]

    workshop = Workshop(tiny_zoo.catalog, tiny_model, embedder, NO_GUARD)
    workshop.requests = []
    monkeypatch.setattr("figlang.figures.workshop.decode", decode)
    monkeypatch.setattr(Zoo, "workshop", workshop)
    return workshop


def test_after_a_push_with_examples_and_a_pull_all_is_the_same(hub, tiny_zoo, workshop):
    def trace(name):
        workshop.requests.clear()
        found = [replace(item, figure="") for item in tiny_zoo.rewrite(SENTENCE, name, seed=1, focus="cold")]
        weights = (workshop.requests[0].adapter / "adapter_model.safetensors").read_bytes()
        return found, weights, [(item.prompt, item.prefix, item.seed) for item in workshop.requests]

    tiny_zoo.push("kenning", "ann/renamed", examples=True)
    own = trace("kenning")
    assert own[0] and trace("ann/renamed") == own


def test_a_figure_pushed_without_examples_invents_and_is_routed_when_named(hub, tiny_zoo, workshop):
    tiny_zoo.push("kenning", "ann/kenning", examples=False)
    found = tiny_zoo.rewrite(SENTENCE, "ann/kenning", seed=1, focus="cold")
    assert {(item.figure, item.origin) for item in found} == {("ann/kenning", "generated")}
    assert all(item.prefix == "new" and "|" not in item.prompt for item in workshop.requests)
    router = Router(workshop)
    assert "ann/kenning" not in [figure.name for figure in router.figures(None)]
    routing = router.route([Passage(SENTENCE)], router.figures(["ann/kenning"]), 1, OPTIONS, plain=True)
    assert routing.placed[0].figure == "ann/kenning"


def test_a_test_file_scores_what_is_published_and_is_not_quoted(hub, tiny_zoo, workshop, tmp_path):
    (tmp_path / "test.csv").write_text(f"plain\n{SENTENCE}\nThe lane was dark.\n")
    tiny_zoo.push("kenning", "ann/kenning", examples=False, test=tmp_path / "test.csv")
    card = hub.repos["ann/kenning"].files["README.md"].decode()
    assert "`figlang eval` on 2 sentences" in card and SENTENCE not in card
    assert workshop.requests and not any("|" in item.prompt for item in workshop.requests)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("make", [tiny_lora, tiny_prefix])
def test_a_plain_adapter_is_sent_the_sentence_as_text(hub, tiny_zoo, workshop, tmp_path, tiny_base, make):
    hub.host("bob/plain", make(tmp_path / "plain", tiny_base))
    tiny_zoo.pull("bob/plain", prompt="Adorn 100%s: {text} Now.")
    (found,) = tiny_zoo.rewrite(SENTENCE, "bob/plain", seed=1)
    assert [item.prompt for item in workshop.requests] == [f"Adorn 100%s: {SENTENCE} Now."]
    assert (found.start, found.end) == (0, len(SENTENCE))


@pytest.mark.parametrize(("weight", "shown"), [(0.95, 5), (0.8, 4), (0.6, 3), (0.2, 1), (0.05, 0)])
def test_a_blends_weights_share_out_the_ideas_that_are_shown(workshop, weight, shown):
    figure = workshop.figure(f"kenning:{weight}+farm:{1 - weight}")
    attempts = figure.attempts(figure.site_at(SENTENCE, 13, 17, OPTIONS), 9, 0, OPTIONS)
    assert len(attempts) == 5
    assert sum(item.candidate.image in SEA for item in attempts) == shown
    assert attempts[0].request.adapter == figure.folder
    assert attempts[0].request.prompt.startswith("kenning: " if weight > 0.5 else "farm: ")


def test_a_blends_locator_is_the_weighted_mean_of_its_parts(workshop):
    (reading,) = read(workshop.model, [SENTENCE])
    names = ("kenning", "farm", "kenning:0.7+farm:0.3")
    first, second, blend = (workshop.figure(name).locator.locate(reading) for name in names)
    assert blend.helps == pytest.approx(0.7 * first.helps + 0.3 * second.helps)
    expected = {place: 0.7 * chance + 0.3 * dict(second.places)[place] for place, chance in first.places}
    assert dict(blend.places) == pytest.approx(expected)


def test_a_blend_may_hold_a_repo_id_and_a_part_with_no_examples(hub, tiny_zoo, workshop):
    tiny_zoo.push("farm", "ann/farm", examples=False)
    name = "kenning:0.4+ann/farm:0.6"
    assert {item.figure for item in tiny_zoo.rewrite(SENTENCE, name, seed=1, focus="cold")} == {name}
    assert {"1", "new"} <= {item.prefix for item in workshop.requests}
