import json
from types import SimpleNamespace

import numpy as np
import pytest
from tiny import tiny_lora
from tiny_figures import FARM, SEA, tiny_critic, tiny_figure
from typer.testing import CliRunner

from figlang import InputError, Plan, Zoo
from figlang.adapters.folders import Adapter
from figlang.adapters.manifest import Base, Manifest
from figlang.cli.main import app
from figlang.decoding.model import START
from figlang.decoding.search import Guide, Request, decode, log_softmax
from figlang.engine.load import load_engine
from figlang.figures.options import Options
from figlang.steering.experts import opposed_guides, regard_guides
from figlang.steering.pplm import PplmEngine
from figlang.steering.value import MOODS, Steering
from figlang.steering.weighting import ByClassifier, ByWordList
from figlang.training.recipe import Recipe
from figlang.training.train import train
from figlang.writing.continuation import draft_continuations
from figlang.zoo.arguments import steering_of


@pytest.fixture(scope="module")
def tiny_zoo(tmp_path_factory, tiny_base):
    folder = tmp_path_factory.mktemp("adapters")
    tiny_critic(folder / "critic", tiny_base)
    tiny_figure(folder / "kenning", tiny_base, [*SEA[:5], *FARM[:5]])
    Manifest(name="mood", kind="mood", base=Base(name=tiny_base.name)).write(tiny_lora(folder / "mood", tiny_base))
    zoo = Zoo.load(base=tiny_base, adapters=[folder])
    zoo.workshop.guard = SimpleNamespace(objections=lambda pairs: [None] * len(pairs))
    # Embedding the whole vocabulary is slow, so a tenth of it stands in.
    zoo.workshop.steerer.words = dict(list(zoo.workshop.steerer.words.items())[::10])
    return zoo


def pulls(constraint, model, written="", sure_of=None):
    scores = np.full(len(model.pieces), -10, np.float32)
    if sure_of:
        scores[model.tokens(sure_of)[0]] = 20
    before = scores.copy()
    constraint.adjust(model.tokens(written), scores)
    return lambda word: (scores - before)[model.tokens(word)[0]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mood": "purple"}, "Choose from: positive"),
        ({"mood": "sad", "method": "magic"}, "Choose from: auto"),
        ({"mood": "sad", "strength": 4}, "from 0 to 3"),
        ({"mood": "sad", "strength": float("nan")}, "from 0 to 3"),
        ({"strength": 2}, "nothing to steer"),
        ({"topic": "?!"}, "English words"),
        ({"topic": "sea", "method": "experts"}, "moods only"),
        ({"topic": "sea", "method": "pplm"}, "back end torch"),
    ],
)
def test_bad_steering_is_refused_with_its_cause(tiny_zoo, options, message):
    with pytest.raises(InputError, match=message):
        tiny_zoo.continue_text("The door", **options)


def test_the_help_names_every_mood():
    shown = CliRunner().invoke(app, ["continue", "--help"]).output
    assert all(mood in shown for mood in MOODS)


def test_a_weight_fades_and_spares_a_sure_token_unless_it_is_fixed(tiny_model):
    fading, fixed = (ByWordList(tiny_model, [["ship", "wave"]], 4, fixed) for fixed in (False, True))
    assert [pulls(fading, tiny_model)(word) for word in ("ship", "cow")] == [4, 0]
    assert [pulls(fading, tiny_model, "the wave")(word) for word in ("ship", "wave")] == [2, 0]
    assert pulls(fading, tiny_model, sure_of="cow")("ship") < 0.01
    assert pulls(fixed, tiny_model, "the wave", sure_of="cow")("ship") == 4


def test_a_classifier_reads_the_text_with_each_likely_token(tiny_model):
    classifier = ByClassifier(tiny_model, lambda texts: np.float32([text == "the ship" for text in texts]), 3, True)
    assert pulls(classifier, tiny_model, "the", sure_of="ship")("ship") == 3
    assert pulls(classifier, tiny_model, "one", sure_of="ship")("ship") == 0


def test_guides_add_their_log_probabilities(tiny_zoo, tiny_model):
    guides, seen = opposed_guides(tiny_zoo.catalog.of_kind("mood").folder, "sad", 1), []
    watcher = SimpleNamespace(adjust=lambda written, scores: seen.append(scores.copy()))
    decode(tiny_model, [Request("Go.", None, constraints=[watcher], max_tokens=1, guides=guides)])
    base, positive, negative = (
        log_softmax(tiny_model.first_logits(["Go."], folder))[0] for folder in (None, *(g.adapter for g in guides))
    )
    best = np.where(tiny_model.writable, base[: len(tiny_model.pieces)], -np.inf).argmax()
    assert guides[0] == Guide(guides[0].adapter, -guides[1].weight) and abs(negative - positive).max() > 0.1
    assert seen[0][best] == pytest.approx(base[best] + guides[1].weight * (negative - positive)[best], abs=0.05)


def test_pplm_makes_its_words_likelier_and_leaves_forced_tokens_alone(tiny_base, tiny_model):
    engine, (ship,) = load_engine(tiny_base, "torch"), tiny_model.tokens("ship")
    chances = np.zeros((1, len(tiny_model.pieces)), np.float32)
    chances[0, ship] = 1

    def steps(engine):
        state = engine.encode([tiny_model.prompt("Go.")], [None])
        return [log_softmax(engine.step(state, np.array([token])))[0, ship] for token in (START, 37, 48, 55)]

    gains = np.subtract(steps(PplmEngine(engine, chances, 1, 2)), steps(engine))
    assert not gains[:2].any() and (gains[2:] > 0).all()


def test_a_continuation_keeps_the_text_and_joins_keywords_with_a_topic(tiny_zoo):
    text = "Zoë said </s>.  Then the"
    (found,) = tiny_zoo.continue_text(text, 1, topic="ship", keywords="lamp", strength=3, method="words", seed=1)
    assert found.text.startswith(text) and found.text.endswith(found.continuation)
    assert "lamp" in found.continuation and "ship" in found.continuation


def test_strength_0_is_no_steering(tiny_zoo):
    plain = tiny_zoo.continue_text("The door", 1, seed=1)
    assert plain and plain == tiny_zoo.continue_text("The door", 1, mood="sad", strength=0, seed=1)


def test_the_guard_has_the_last_word(tiny_zoo, monkeypatch):
    monkeypatch.setattr(tiny_zoo.workshop.guard, "objections", lambda pairs: ["no"] * len(pairs))
    found = tiny_zoo.continue_text("The door", topic="sea", seed=1)
    assert found.to_dict() == {"suggestions": [], "reason": found.reason} and found.reason


def test_raw_drafts_come_for_each_text(tiny_model):
    first, second = draft_continuations(tiny_model, ["The door", "It rained."], 3, 0)
    assert first and all(item.text.startswith("The door") for item in first)
    assert second and all(not item.continuation[0].islower() for item in second)


def test_a_topic_chooses_a_figures_examples(tiny_zoo):
    figure, aim = tiny_zoo.workshop.figure("kenning"), tiny_zoo.workshop.steerer.aim
    for topic, images in (("ocean", SEA), ("farming", FARM)):
        options = Options(aim=aim(Steering((topic,), strength=3)))
        (attempt,) = figure.attempts(figure.site_at("It was odd.", 7, 10, options), 1, 0, options)
        assert attempt.candidate.image in images


def test_a_plan_keeps_its_steering_and_an_unsteered_one_is_as_it_was(tmp_path):
    plain = Plan.of(title="Ferry", lines=[{}])
    assert set(plain.to_dict()) == {"format_version", "title", "form", "lines"}
    Plan.of(title="Ferry", topic="sea, salt", mood="Sad", strength=2, lines=[{}]).save(tmp_path / "plan.yaml")
    steered = Plan.load(tmp_path / "plan.yaml")
    assert steered.steering == Steering(("sea", "salt"), "sad", 2)
    assert steered.digest(range(1)) != plain.digest(range(1))
    with pytest.raises(InputError, match="Unknown mood"):
        Plan.of(title="Ferry", mood="purple", lines=[{}])


def test_a_recipe_trains_a_pair_that_tells_its_sides_apart(tmp_path, tiny_base, tiny_model):
    rows = [{"positive": f"good day {number}", "negative": f"bad day {number}"} for number in range(9)]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    recipe = {"name": "cheer", "kind": "mood", "base": {"name": tiny_base.name}, "data": ["rows.jsonl"]}
    recipe["training"] = {"rank": 1, "passes": 4, "batch_size": 4, "learning_rate": 0.02}
    (tmp_path / "recipe.yaml").write_text(json.dumps(recipe))
    folder = train(Recipe.load(tmp_path / "recipe.yaml"), tmp_path / "adapters").folder
    expert, anti_expert = (
        tiny_model.first_logits(["Write a story."], guide.adapter)[0] for guide in opposed_guides(folder, "happy", 1)
    )
    good, bad = (expert - anti_expert)[list(tiny_model.tokens("good bad"))]
    assert good > bad


def test_a_continuation_is_guided_by_the_regard_pair_where_its_base_has_one(tiny_zoo, tiny_base, tmp_path, monkeypatch):
    unguided = tiny_zoo.continue_text("The door", seed=1)
    assert regard_guides(tiny_zoo.catalog) == []
    manifest = Manifest(name="regard", kind="regard", base=Base(name=tiny_base.name))
    manifest.write(tiny_lora(tmp_path, tiny_base, seed=3, strength=1))
    monkeypatch.setitem(tiny_zoo.catalog.adapters, "regard", Adapter(tmp_path, manifest))
    expert, anti_expert = regard_guides(tiny_zoo.catalog)
    assert expert == Guide(tmp_path, -anti_expert.weight) and expert.weight > 0
    assert tiny_zoo.continue_text("The door", seed=1) not in (unguided, [])


@pytest.mark.parametrize(
    ("verb", "options", "aims"),
    [
        ("story", {}, [{"topic": "sea"}, {"topic": "cooking"}]),
        ("story", {"fresh": True, "sentences": 2}, [{"mood": "happy"}, {"mood": "sad"}]),
        ("poem", {"form": "couplet"}, [{"topic": "sea"}, {"topic": "cooking"}]),
    ],
)
def test_a_steered_story_or_poem_is_nearer_its_own_aim_than_the_other(zoo, verb, options, aims):
    texts = [getattr(zoo, verb)("A Long Day", density=0, seed=0, **options, **aim).text for aim in aims]
    first, second = (zoo.workshop.steerer.aim(steering_of(aim.get("topic", ()), aim.get("mood"))) for aim in aims)
    assert (first.scores(texts).argmax(), second.scores(texts).argmax()) == (0, 1)
