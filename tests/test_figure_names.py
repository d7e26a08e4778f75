"""A blend or a repo id stands wherever a figure is named: through the commands, on the tiny base."""

import json
from types import SimpleNamespace

import pytest
from test_shared_figures import embedder, hub, tiny_zoo, workshop  # noqa: F401
from tiny import tiny_lora
from typer.testing import CliRunner

from figlang import Zoo
from figlang.adapters.manifest import Base, Manifest
from figlang.cli.main import app
from figlang.decoding.search import Output
from figlang.routing.router import Router
from figlang.writing.author import Author

# A random locator has only one place to choose here.
SENTENCE = "Cold."
pytestmark = pytest.mark.parametrize("name", ["kenning:0.7+farm:0.3", "ann/farm", "kenning+ann/farm"])


@pytest.fixture
def command(hub, tiny_zoo, workshop, tiny_base, tmp_path, monkeypatch):  # noqa: F811
    """`ann/farm` is on the Hub, and has not been pulled. The critic likes everything."""
    monkeypatch.setenv("FIGLANG_HOME", str(tmp_path / ".home"))
    monkeypatch.chdir(tmp_path)
    Manifest(name="story", kind="story", base=Base(name=tiny_base.name), prompt_format=2).write(
        tiny_lora(tmp_path / "story", tiny_base)
    )
    tiny_zoo.push("farm", "ann/farm", examples=True)
    zoo = Zoo.load(base=tiny_base, adapters=tmp_path)
    workshop.catalog, workshop.critic = zoo.catalog, SimpleNamespace(worth=lambda trials: [0.9] * len(trials))
    router = Router(workshop)
    monkeypatch.setattr(zoo, "_models", lambda: SimpleNamespace(router=router, author=Author(workshop, router)))
    monkeypatch.setattr(Zoo, "load", lambda **_: zoo)
    monkeypatch.setattr("figlang.routing.router._HELPS_ABOVE", 0)

    def run(*arguments):
        result = CliRunner().invoke(app, [*arguments, "--seed", "1", "--json"], catch_exceptions=False)
        return json.loads(result.stdout)

    return run


def test_in_a_draft(command, name, tmp_path):
    (tmp_path / "draft.txt").write_text(SENTENCE)
    found = command("embellish", "draft.txt", "--figures", name, "--density", "1")
    assert [edit["figure"] for edit in found["edits"]] == [name]
    assert "cold as" in found["text"].lower()


def test_in_a_plan(command, name, tmp_path, monkeypatch):
    monkeypatch.setattr("figlang.writing.author.write_story", lambda *_: None)
    (tmp_path / "plan.yaml").write_text(f"title: Winter\nlines:\n- text: {SENTENCE}\n  figure: {name}\n")
    (line,) = command("write", "plan.yaml")["lines"]
    assert line["figure"] == name and line["image"] in line["text"] != SENTENCE


def test_in_a_blank(command, name, monkeypatch):
    plain = [Output("cold", -1.0, 0.0, 2, 0.0)]
    monkeypatch.setattr("figlang.writing.fill.decode", lambda model, requests: [plain] * len(requests))
    found = command("fill", "The hall was ___.", "--figure", name)["suggestions"]
    assert found and all(item["text"].startswith("The hall was cold as ") for item in found)


def test_in_an_evaluation(command, name, tmp_path):
    (tmp_path / "pairs.csv").write_text(f"plain\n{SENTENCE}\n")
    report = command("eval", name, "pairs.csv", "--systems", "examples,adapter,both,full")
    assert report["figure"] == name
    assert all(report["systems"][system]["outputs"] != [SENTENCE] for system in ("examples", "both", "full"))
