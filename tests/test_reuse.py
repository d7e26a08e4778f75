"""Starting from installed adapters."""

import json

import numpy as np
import peft
import pytest
import torch
import transformers
from test_training import RECIPES, small_recipe
from tiny import tiny_lora

from figlang import InputError
from figlang.adapters.catalog import user_adapters
from figlang.adapters.manifest import Manifest
from figlang.engine.lora import load_lora
from figlang.engine.models import fetch
from figlang.engine.t5 import T5Shape
from figlang.training.recipe import COLD, Recipe
from figlang.training.reuse import reuse
from figlang.training.train import train


def untrained(base, rank=4):
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(base.name).eval()
    return peft.get_peft_model(model, peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=["q", "v"]))


def logits(model):
    return model(input_ids=torch.arange(5, 45).view(4, -1), decoder_input_ids=torch.arange(32).view(4, -1)).logits


def test_each_layer_goes_to_the_donor_that_fits_it(tmp_path, tiny_base):
    shape = T5Shape.read(fetch(tiny_base))
    donors = {name: tiny_lora(tmp_path / name, tiny_base, seed=seed) for seed, name in enumerate("abcd")}
    teacher, parts = untrained(tiny_base), {"encoder": "b", "decoder": "d"}
    for stack, name in parts.items():
        weights = peft.load_peft_weights(str(donors[name]))
        peft.set_peft_model_state_dict(teacher, {key: value for key, value in weights.items() if stack in key})
    model, wanted = untrained(tiny_base), logits(teacher).detach()
    start = reuse(model, shape, donors, [{}], lambda _: (logits(model) - wanted).square().mean())
    assert start.layers == {f"{stack}.block.{layer}": name for stack, name in parts.items() for layer in (0, 1)}
    assert start.loss < min(start.donor_losses.values())
    torch.testing.assert_close(logits(model), wanted)


@pytest.mark.parametrize("rank", [2, 4, 8])
def test_a_donor_of_any_rank_gives_its_nearest_lora_and_leaves_no_rank_dead(tmp_path, tiny_base, rank):
    shape, model = T5Shape.read(fetch(tiny_base)), untrained(tiny_base)
    donor = load_lora(tiny_lora(tmp_path, tiny_base, rank), shape)
    reuse(model, shape, {"only": tmp_path}, [], None)
    site = model.get_base_model().get_submodule(shape.sites()[0])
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
        small_recipe(tmp_path, tiny_base, "planner", training={"start_from": "simile"}).donors()


@pytest.mark.parametrize("name", ["simile", "metaphor", "sarcasm", "pun", "planner", "story", "verse", "critic"])
def test_the_first_adapters_start_cold(name):
    assert Recipe.load(RECIPES / name / "recipe.yaml").spec.training.start == COLD
