import gzip
import json
from pathlib import Path

import peft
import pytest
import transformers
import yaml

from figlang import InputError, ModelError, Zoo
from figlang.adapters.manifest import Manifest
from figlang.adapters.rows import Example, Work
from figlang.evaluation.statistics import auc
from figlang.training.pairs import split_by_key
from figlang.training.recipe import Recipe, Settings
from figlang.training.train import train

RECIPES = Path(__file__).parent.parent / "recipes"
LEAST_ROWS = {
    "simile": 1500,
    "metaphor": 1500,
    "sarcasm": 1500,
    "imagery": 1500,
    "pun": 1000,
    "story": 800,
    "verse": 800,
}


def small_recipe(folder, base, source, **changes):
    """A shipped recipe, cut down to a few rows and the tiny base."""
    shipped = Recipe.load(RECIPES / source / "recipe.yaml")
    first = shipped.files(shipped.spec.data)[0]
    rows = (gzip.decompress(first.read_bytes()) if first.suffix == ".gz" else first.read_bytes()).decode().splitlines()
    (folder / "rows.jsonl").write_text("\n".join(rows[:: len(rows) // 24]), encoding="utf-8")
    (folder / "plain.jsonl").write_text("\n".join(json.dumps({"text": f"See page {n}."}) for n in range(12)))
    spec = shipped.spec.model_dump() | {
        "base": {"name": base.name},
        "data": ["rows.jsonl"],
        "commonsense": [],
        "plots": [],
        "ratings": [],
    }
    spec |= {"leave_alone": ["plain.jsonl"], "training": {"passes": 1, "batch_size": 4, "validation": 0.2}} | changes
    (folder / "recipe.yaml").write_text(yaml.safe_dump(spec))
    return Recipe.load(folder / "recipe.yaml")


@pytest.mark.parametrize("name", ["simile", "sarcasm", "pun", "planner", "story", "verse", "critic"])
def test_one_trainer_makes_every_kind_in_pefts_format(tmp_path, tiny_base, name):
    made = train(small_recipe(tmp_path, tiny_base, name), tmp_path / "adapters")
    assert Manifest.read(made.folder).scores["validation_loss"] > 0
    assert "validation loss" in made.card.read_text(encoding="utf-8")
    base = transformers.AutoModelForSeq2SeqLM.from_pretrained(tiny_base.name)
    loaded = peft.PeftModel.from_pretrained(base, made.folder)
    assert all(value.abs().sum() > 0 for key, value in loaded.named_parameters() if "lora_B" in key)


def test_a_new_figure_is_picked_up_from_its_folder_on_its_own_base_only(tmp_path, tiny_base):
    train(small_recipe(tmp_path, tiny_base, "metaphor", name="kenning"), tmp_path / "adapters")
    assert Zoo.load(base=tiny_base, adapters=[tmp_path / "adapters"]).catalog.default_figures() == ["kenning"]
    with pytest.raises(ModelError, match=r"was trained on .* not on google/flan-t5-large"):
        Zoo.load(adapters=[tmp_path / "adapters"]).rewrite("The sea was calm.", "kenning")


def test_all_faults_of_a_recipe_are_reported_at_once(tmp_path):
    (tmp_path / "recipe.yaml").write_text("name: Bad Name\nkind: rhyme\nbase: {name: x}\ntraining: {rank: 0}\n")
    with pytest.raises(InputError, match=r"line 1, name.*line 2, kind.*data.*line 4, training.rank"):
        Recipe.load(tmp_path / "recipe.yaml")


def test_missing_files_and_adapters_are_reported_with_the_other_faults(tmp_path):
    lines = ["name: Bad", "kind: critic", "method: prefix", "base: {name: x}", "data: [a.jsonl, b.jsonl]"]
    (tmp_path / "recipe.yaml").write_text("\n".join(lines))
    with pytest.raises(InputError, match=r"line 1, name.*line 3, method.*line 5, data.*'a.jsonl' or 'b.jsonl'"):
        Recipe.load(tmp_path / "recipe.yaml")
    (tmp_path / "recipe.yaml").write_text("\n".join([*lines[3:], "training: {start_from: simile}"]))
    with pytest.raises(InputError, match=r"name.*kind.*line 2, data.*line 3, training.*Choose from: cold, reuse\."):
        Recipe.load(tmp_path / "recipe.yaml")


def test_validation_holds_out_whole_keys():
    keys = [f"key {number % 30}" for number in range(200)]
    split = split_by_key(keys, Settings(validation=0.2))
    assert sorted(split.train + split.validation) == list(range(200))
    assert {keys[row] for row in split.train}.isdisjoint(keys[row] for row in split.validation)
    assert len({keys[row] for row in split.validation}) == 6


@pytest.mark.parametrize(("name", "least"), LEAST_ROWS.items())
def test_the_shipped_data_is_well_formed_and_plentiful(name, least):
    recipe = Recipe.load(RECIPES / name / "recipe.yaml")
    assert len(recipe.rows(Work if name in ("story", "verse") else Example, recipe.spec.data)) >= least


def test_auc_counts_ties_as_half():
    assert auc([0.1, 0.5, 0.5, 0.9], [False, False, True, True]) == 0.875
