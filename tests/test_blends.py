import json

import peft
import pytest
import torch
import transformers
from tiny_figures import FARM, SEA, tiny_figure

from figlang import InputError, ModelError, Zoo
from figlang.adapters.blends import read_shares
from figlang.adapters.catalog import Catalog


@pytest.fixture
def adapters(tmp_path, tiny_base):
    tiny_figure(tmp_path / "sea", tiny_base, SEA, marker="as", forbidden="like so")
    tiny_figure(tmp_path / "farm", tiny_base, FARM, rank=2, seed=1, targets=["v"], forbidden="like", tone="comic")
    return tmp_path


def change_config(folder, **changes):
    path = folder / "adapter_config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def updates(base, folder):
    model = peft.PeftModel.from_pretrained(transformers.AutoModelForSeq2SeqLM.from_pretrained(base.name), folder)
    return {name: item.get_delta_weight("default") for name, item in model.named_modules() if hasattr(item, "lora_A")}


def test_peft_reads_a_blend_as_the_weighted_sum_of_its_parts_updates(adapters, tiny_base):
    change_config(adapters / "farm", use_rslora=True, lora_alpha=3)
    sea, farm = updates(tiny_base, adapters / "sea"), updates(tiny_base, adapters / "farm")
    blend = updates(tiny_base, Catalog(folders=[adapters]).figure("sea:0.7+farm:0.3").folder)
    assert blend.keys() == sea.keys() > farm.keys()
    for site, update in blend.items():
        torch.testing.assert_close(update, 0.7 * sea[site] + 0.3 * farm.get(site, 0), atol=1e-6, rtol=0)


def test_a_blend_is_made_again_when_a_part_changes(adapters, tiny_base):
    catalog = Catalog(folders=[adapters])
    first = catalog.figure("sea:0.7+farm:0.3").folder
    assert catalog.figure("farm:3 + sea:7").folder == first
    tiny_figure(adapters / "farm", tiny_base, seed=2)
    assert catalog.figure("sea:0.7+farm:0.3").folder != first


def test_a_blend_allows_what_any_part_may_write_and_is_comic_if_one_is(adapters):
    manifest = Catalog(folders=[adapters]).figure("sea:0.7+farm:0.3").manifest
    assert (manifest.name, manifest.marker, manifest.forbidden, manifest.tone) == ("sea", None, "like", "comic")


def test_weights_are_shares():
    assert read_shares("a+b") == {"a": 0.5, "b": 0.5}
    assert list(read_shares("a:1+ann/b@v1:3").items()) == [("ann/b@v1", 0.75), ("a", 0.25)]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        *((f"simile:{bad}+metaphor:0.5", "must be a number above 0") for bad in ("-1", "0", "nan", "inf", "x", "")),
        *((bad, "2 to 4 different figures") for bad in ("simile:0.5", "simile+", "simile+simile", "a+b+c+d+e")),
        ("simile:0.7+metaphor", "a weight to every figure"),
        ("simile+zeugma", "Unknown figure 'zeugma'"),
        ("simile+sarcasm", r"one kind of edit .* simile is replace, sarcasm is replace\+append"),
    ],
)
def test_a_bad_blend_is_refused_before_any_model_loads(name, message):
    with pytest.raises(InputError, match=message):
        Zoo.load().rewrite("The hall was cold.", name)


def test_only_plain_loras_are_blended(adapters, tiny_base):
    tiny_figure(adapters / "soft", tiny_base, method="prefix")
    with pytest.raises(InputError, match="soft is a prefix adapter"):
        Catalog(folders=[adapters]).figure("sea+soft")
    change_config(adapters / "farm", alpha_pattern={"v": 1})
    with pytest.raises(ModelError, match="only plain LoRA"):
        Catalog(folders=[adapters]).figure("sea+farm")
