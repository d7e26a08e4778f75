"""Starting from installed adapters."""

import json

import numpy as np
import peft
import pytest
import torch
import transformers
from test_training import RECIPES, small_recipe
from tiny import tiny_lora, tiny_prefix

from figlang import InputError
from figlang.adapters.catalog import user_adapters
from figlang.adapters.manifest import Manifest
from figlang.engine.lora import load_lora
from figlang.engine.models import fetch
from figlang.engine.t5 import T5Shape
from figlang.training.lora import LoraTuning
from figlang.training.objectives import Objective
from figlang.training.prefix import PrefixTuning
from figlang.training.recipe import REUSE, Recipe
from figlang.training.reuse import reuse
from figlang.training.train import train


def load(base):
    return transformers.AutoModelForSeq2SeqLM.from_pretrained(base.name, dropout_rate=0.0)


def untrained(base):
    return LoraTuning(load(base), T5Shape.read(fetch(base)), Objective(), 4)


def logits(model):
    return model(input_ids=torch.arange(5, 45).view(4, -1), decoder_input_ids=torch.arange(32).view(4, -1)).logits


def test_each_layer_goes_to_the_donor_that_fits_it(tmp_path, tiny_base):
    donors = {name: tiny_lora(tmp_path / name, tiny_base, seed=seed) for seed, name in enumerate("abcd")}
    teacher, parts = untrained(tiny_base).model, {"encoder": "b", "decoder": "d"}
    for stack, name in parts.items():
        weights = peft.load_peft_weights(str(donors[name]))
        peft.set_peft_model_state_dict(teacher, {key: value for key, value in weights.items() if stack in key})
    tuning, wanted = untrained(tiny_base), logits(teacher).detach()
    start = reuse(tuning, donors, [{}], lambda _: (logits(tuning.model) - wanted).square().mean())
    assert start.layers == {f"{stack}.block.{layer}": name for stack, name in parts.items() for layer in (0, 1)}
    assert start.loss < min(start.donor_losses.values())
    torch.testing.assert_close(logits(tuning.model), wanted)


def test_a_prefix_starts_from_the_prefix_that_fits(tmp_path, tiny_base):
    donors = {str(length): tiny_prefix(tmp_path / str(length), tiny_base, length, length) for length in (2, 5, 9)}
    wanted = logits(peft.PeftModel.from_pretrained(load(tiny_base), donors["5"])).detach()
    lessons = [{"input_ids": [5, 1], "labels": [6, 1]}]
    tuning = PrefixTuning(load(tiny_base), T5Shape.read(fetch(tiny_base)), lessons, 5)
    start = reuse(tuning, donors, lessons, lambda _: (logits(tuning.model) - wanted).square().mean())
    assert set(start.layers.values()) == {"5"}
    torch.testing.assert_close(logits(tuning.model), wanted)


@pytest.mark.parametrize("rank", [2, 4, 8])
def test_a_donor_of_any_rank_gives_its_nearest_lora_and_leaves_no_rank_dead(tmp_path, tiny_base, rank):
    shape, tuning = T5Shape.read(fetch(tiny_base)), untrained(tiny_base)
    donor = load_lora(tiny_lora(tmp_path, tiny_base, rank), shape)
    reuse(tuning, {"only": tmp_path}, [], None)
    site = tuning.model.get_base_model().get_submodule(shape.sites()[0])
    left, sizes, right = np.linalg.svd(donor.up[0].T @ donor.down[0])
    np.testing.assert_allclose(
        site.get_delta_weight("default").detach(), left[:, :4] * sizes[:4] @ right[:4], atol=1e-5
    )
    assert site.lora_A["default"].weight.any(dim=1).all()


def test_a_recipe_reuses_adapters_of_its_kind_unchanged_and_records_them(tmp_path, tiny_base, monkeypatch):
    monkeypatch.setenv("FIGLANG_HOME", str(tmp_path))
    kinds = {"one": "planner", "two": "planner", "planner": "planner", "other": "replace"}
    for seed, (name, kind) in enumerate(kinds.items()):
        folder = tiny_lora(user_adapters() / name, tiny_base, seed=seed)
        Manifest(name=name, kind=kind, base={"name": tiny_base.name}).write(folder)
    before = {path: path.read_bytes() for path in user_adapters().glob("*/*")}
    recipe = small_recipe(tmp_path, tiny_base, "planner", training={"passes": 1, "start_from": "reuse"})
    start = json.loads((train(recipe, tmp_path / "made").folder / "training.json").read_text())["start"]
    assert set(start["layers"].values()) <= set(start["donor_losses"]) == {"one", "two"}
    assert before == {path: path.read_bytes() for path in user_adapters().glob("*/*")}
    with pytest.raises(InputError, match="Choose from: cold, reuse, planner, one, other"):
        small_recipe(tmp_path, tiny_base, "planner", training={"start_from": "simile"})


@pytest.mark.parametrize("name", ["simile", "metaphor", "sarcasm", "pun", "planner", "story", "verse", "critic"])
def test_the_first_adapters_borrow_from_no_other_whatever_the_default(name):
    assert Recipe.load(RECIPES / name / "recipe.yaml").spec.training.start != REUSE
