"""Every card's snippet is run as it stands."""

import re
from pathlib import Path

import peft
import pytest
import transformers
from tiny import tiny_lora, tiny_prefix
from tiny_figures import tiny_critic

from figlang import ModelError
from figlang.adapters.manifest import Base, Manifest
from figlang.core.paths import BUNDLED
from figlang.engine.models import BASE, fetch
from figlang.figures.critic import Critic, sigmoid
from figlang.training.card import joined, opening
from figlang.training.snippet import TRIAL, usage_section

ROOT = Path(__file__).parent.parent


def run_snippet(card):
    (code,) = re.findall(r"```python\n(.*?)```", card, re.DOTALL)
    assert not re.search(r"(?m)^(from|import) figlang", code)
    printed = []
    exec(code, names := {"print": printed.append})
    return printed[0], names["model"]


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)


@pytest.fixture(scope="module")
def real_base():
    try:
        return transformers.AutoModelForSeq2SeqLM.from_pretrained(fetch(BASE))
    except ModelError as error:
        pytest.skip(str(error))


@pytest.mark.parametrize("name", sorted(folder.name for folder in BUNDLED.iterdir()))
def test_a_bundled_cards_snippet_runs_on_the_real_base(name, real_base, monkeypatch):
    def loaded_once(base, revision):
        assert (base, revision) == (BASE.name, BASE.revision)
        return real_base

    card = (ROOT / "cards" / f"{name}.md").read_text(encoding="utf-8")
    assert usage_section(Manifest.read(BUNDLED / name), BUNDLED / name) in card
    monkeypatch.setattr(transformers.AutoModelForSeq2SeqLM, "from_pretrained", loaded_once)
    monkeypatch.chdir(ROOT)
    answer, model = run_snippet(card)
    if isinstance(model.active_peft_config, peft.LoraConfig):
        model.unload()
    if name == "critic":
        assert 0 < answer[1] < answer[0] < 1
    elif Manifest.read(BUNDLED / name).kind.startswith("replace"):
        assert re.match(r"(new|\d) \w", answer)
    else:
        assert len(answer.split()) >= 3


@pytest.mark.parametrize(
    "fields",
    [
        {"kind": "replace", "method": "prefix"},
        {"kind": "compose"},
        {"kind": "compose", "prompt": 'Say "it" well: {text}'},
        {"kind": "story", "prompt_format": 1},
        {"kind": "critic", "prompt_format": 1},
    ],
)
def test_the_snippet_runs_for_forms_that_are_not_bundled(fields, tmp_path, tiny_base, monkeypatch):
    (tiny_prefix if fields.get("method") == "prefix" else tiny_lora)(tmp_path, tiny_base)
    Manifest(name="kenning", base=Base(name=tiny_base.name), **fields).write(tmp_path)
    monkeypatch.chdir(tmp_path)
    card = joined(*opening(tmp_path))
    answer, model = run_snippet(card)
    assert answer and model.active_peft_config.is_prompt_learning == ("prefix of 5 virtual tokens" in card)


def test_the_critics_snippet_gives_the_critics_own_reading(tmp_path, tiny_base, tiny_model, monkeypatch):
    monkeypatch.chdir(tiny_critic(tmp_path, tiny_base))
    chances, _ = run_snippet(joined(*opening(tmp_path)))
    assert chances == pytest.approx(sigmoid(Critic(tiny_model, tmp_path).signals([TRIAL])[0][:2]), abs=0.01)
