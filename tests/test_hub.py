"""The real Hub client, against a stand-in server on loopback."""

import gzip
import json
import re
import sys

import pytest
from hub_server import Repo, stand_in
from tiny import tiny_lora
from tiny_figures import tiny_critic, tiny_figure

from figlang import FiglangError, InputError, ModelError, Zoo
from figlang.adapters.catalog import Catalog
from figlang.adapters.manifest import Manifest
from figlang.adapters.rows import Example, read_rows
from figlang.cli import hub as commands
from figlang.cli.main import main
from figlang.core.paths import BUNDLED
from figlang.hub import pull

SENTENCE = "The hall was cold."


@pytest.fixture(autouse=True)
def hub(monkeypatch):
    with stand_in(monkeypatch) as server:
        yield server


@pytest.fixture
def kenning(tmp_path, tiny_base):
    tiny_critic(tmp_path / "adapters" / "critic", tiny_base)
    return tiny_figure(tmp_path / "adapters" / "kenning", tiny_base)


@pytest.fixture
def load(kenning, tiny_base):
    return lambda: Zoo.load(base=tiny_base, adapters=[kenning.parent])


@pytest.fixture
def run(load, monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["figlang", *map(str, arguments)])
        monkeypatch.setattr(commands, "load_zoo", lambda _: load())
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run


def test_a_push_is_private_lists_its_files_and_sends_no_others(hub, kenning, run):
    (kenning / "notes.txt").write_text("Mine.")
    status, out, err = run("push", "kenning", "ann/kenning", "--with-examples")
    repo = hub.repos["ann/kenning"]
    assert (status, out, repo.private) == (0, f"{hub.url}/ann/kenning\n", True)
    assert set(repo.files) == {path.name for path in kenning.iterdir()} - {"notes.txt"}
    assert all(name in err for name in repo.files)
    assert b'adapter = "ann/kenning"' in repo.files["README.md"]
    assert run("push", "kenning", "ann/open", "--with-examples", "--public")[0] == 0
    assert not hub.repos["ann/open"].private


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["push", "kenning", "ann/kenning"], "--with-examples or --without-examples"),
        (["push", "kenning", "ann/kenning", "--with-examples", "--without-examples"], "--with-examples or"),
        (["push", "zeugma", "ann/kenning", "--with-examples"], "Unknown adapter 'zeugma'. Choose from: .*kenning"),
        (["push", "kenning", "kenning", "--with-examples"], "not a repo id"),
        (["push", "kenning", "ann/kenning@v1", "--with-examples"], "main branch"),
        (["push", "pun", "ann/pun", "--without-examples"], "cannot work without its examples"),
        (["pull", "../kenning"], "not a repo id"),
        (["pull", "ann/plain", "--prompt", "Rewrite:"], "must hold {text} once"),
        (["pull", "ann/plain", "--prompt", "{text} {text.__class__}"], "no other braces"),
    ],
)
def test_a_bad_request_is_refused_before_the_hub_is_reached(hub, run, arguments, message):
    status, out, err = run(*arguments)
    assert (status, out, hub.requests) == (2, "", [])
    assert re.search(message, err)


def test_nothing_goes_to_a_repo_that_would_show_more_than_was_asked(hub, load):
    hub.repos["ann/open"] = Repo(private=False)
    with pytest.raises(InputError, match="exists and is public"):
        load().push("kenning", "ann/open", examples=True)
    assert hub.repos["ann/open"].files == {}
    load().push("kenning", "ann/kenning", examples=True)
    with pytest.raises(InputError, match="history would keep them"):
        load().push("kenning", "ann/kenning", examples=False)


def test_a_second_push_leaves_no_stale_examples(hub, kenning, load):
    hub.host("ann/kenning", kenning, **{"examples.jsonl.gz": gzip.compress(b"old"), "LICENSE": b"Mine."})
    load().push("kenning", "ann/kenning", examples=True, public=True)
    assert {"examples.jsonl.gz", "LICENSE"} & set(hub.repos["ann/kenning"].files) == {"LICENSE"}


def test_failures_at_the_hub_are_one_message(hub, kenning, run, monkeypatch):
    hub.host("ann/kenning", kenning)
    for repo in ("ann/nothing", "ann/kenning@v9"):
        status, _, err = run("pull", repo)
        assert (status, err.count("\n")) == (2, 1) and f"Cannot pull {repo}: no such repo or revision" in err
    monkeypatch.setenv("HF_TOKEN", "hf_wrong")
    status, _, err = run("push", "kenning", "ann/other", "--with-examples")
    assert status == 2 and "hf auth login" in err


def test_without_examples_no_training_sentence_or_stale_score_leaves(hub, kenning, load):
    load().push("kenning", "ann/kenning", examples=False)
    files = hub.repos["ann/kenning"].files
    sent, card = b"".join(files.values()), files["README.md"].decode()
    for row in read_rows(Example, kenning / "examples.jsonl"):
        assert not any(text.encode() in sent for text in (row.text, row.result, row.replacement))
    assert "Made up for a test." in card and "0.567" in card
    assert "1.234" not in card and "0.89" not in card
    assert json.loads(files["figlang.json"])["scores"] == {"locator_exact_span": 0.567}


def test_a_description_that_quotes_a_training_sentence_stops_the_push(hub, kenning, load):
    Manifest.read(kenning).model_copy(update={"description": 'As in "our kenning room felt COLD".'}).write(kenning)
    with pytest.raises(InputError, match="would quote the training sentence 'Our kenning room felt cold"):
        load().push("kenning", "ann/kenning", examples=False)
    assert hub.requests == []


def test_a_repo_id_is_pulled_once_shadows_nothing_and_is_routed_only_when_named(hub, kenning, load):
    hub.host("bob/kenning", kenning)
    zoo = load()
    assert "bob/kenning" not in zoo.catalog.figures
    assert zoo.catalog.figure("bob/kenning").name == "bob/kenning"
    hub.requests.clear()
    later = load().catalog
    assert later.figure("bob/kenning").folder != later.figure("kenning").folder == kenning
    assert later.default_figures() == zoo.catalog.default_figures() == ["kenning"]
    assert "bob/kenning" in later.figures and hub.requests == []


def test_a_pulled_figure_answers_to_its_own_name_while_no_other_has_it(hub, tmp_path, tiny_base, load):
    folder = tiny_figure(tmp_path / "litotes", tiny_base)
    hub.host("ann/litotes", folder), hub.host("bob/litotes", folder)
    zoo = load()
    assert zoo.pull("ann/litotes").folder == zoo.catalog.figure("litotes").folder
    zoo.pull("bob/litotes")
    with pytest.raises(InputError, match=r"Choose from: .*ann/litotes, bob/litotes"):
        zoo.catalog.figure("litotes")


def test_a_revision_stays_as_it_was_and_a_pull_updates_the_rest(hub, kenning, load):
    first = hub.host("bob/kenning", kenning, **{"README.md": b"First."})
    zoo = load()
    zoo.pull("bob/kenning")
    hub.host("bob/kenning", kenning, **{"README.md": b"Second."})
    assert (zoo.pull("bob/kenning").folder / "README.md").read_text() == "Second."
    assert (zoo.catalog.figure(f"bob/kenning@{first}").folder / "README.md").read_text() == "First."


def test_only_safetensors_and_data_are_fetched(hub, kenning, load):
    extra = dict.fromkeys(["model.py", "adapter_model.bin", "../outside.json", "sub/figlang.json"], b"unwanted")
    hub.host("bob/kenning", kenning, **extra)
    assert {path.name for path in load().pull("bob/kenning").folder.iterdir()} == {p.name for p in kenning.iterdir()}
    assert not any(path.endswith(tuple(extra)) for _, path in hub.requests)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"adapter_model.safetensors": None, "adapter_model.bin": b"pickled"}, "Pickled weights are never loaded"),
        ({"adapter_model.safetensors": b"cut short"}, "damaged"),
        ({"locator.safetensors": None}, "locator.safetensors"),
        ({"adapter_config.json": b'{"peft_type": "IA3"}'}, "peft_type is IA3"),
        ({"examples.jsonl": b"{}"}, "line 1"),
        ({"examples.jsonl.gz": b"not packed"}, "damaged"),
        ({"examples.jsonl.gz": gzip.compress(b" " * 2_000_000)}, "unpacks to over the limit"),
        ({"README.md": b" " * 2_000_000}, "over the limit"),
        ({"figlang.json": {"name": "../up"}}, "name: String should match"),
        ({"figlang.json": {"prompt": "{text.__class__}"}}, "must hold {text} once"),
        ({"figlang.json": {"kind": "critic"}}, "only figures"),
        ({"figlang.json": {"base": {"name": "t5-small"}}}, "trained on t5-small"),
    ],
)
def test_a_faulty_repo_is_refused_and_replaces_nothing(hub, kenning, load, monkeypatch, changes, message):
    monkeypatch.setattr(pull, "MOST_BYTES", 1_000_000)
    hub.host("bob/kenning", kenning)
    folder = load().pull("bob/kenning").folder
    before = {path: path.read_bytes() for path in folder.iterdir()}
    if fields := changes.get("figlang.json"):
        changes = {"figlang.json": json.dumps(Manifest.read(kenning).model_dump() | fields).encode()}
    hub.host("bob/kenning", kenning, **changes)
    with pytest.raises(ModelError, match=message):
        load().pull("bob/kenning")
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert list(folder.parent.iterdir()) == [folder]


def test_a_plain_peft_adapter_needs_a_prompt_and_the_same_base(hub, tmp_path, tiny_base, load):
    hub.host("bob/Plain_LoRA", tiny_lora(tmp_path / "plain", tiny_base))
    with pytest.raises(InputError, match="figlang pull bob/Plain_LoRA --prompt"):
        load().rewrite(SENTENCE, "bob/Plain_LoRA")
    with pytest.raises(ModelError, match="not on google/flan-t5-large"):
        Zoo.load().pull("bob/Plain_LoRA", prompt="Adorn: {text}")
    load().pull("bob/Plain_LoRA", prompt="Adorn: {text}")
    assert load().catalog.figure("bob/Plain_LoRA").manifest.prompt == "Adorn: {text}"


def test_export_writes_every_bundled_adapter_with_its_card_and_sends_nothing(hub, tmp_path, run):
    status, out, _ = run("export", tmp_path / "out")
    assert (status, hub.requests) == (0, [])
    assert len(out.splitlines()) == len(Catalog(folders=[BUNDLED]).adapters)
    for bundled in BUNDLED.iterdir():
        made = tmp_path / "out" / bundled.name
        assert {path.name for path in made.iterdir()} == {path.name for path in bundled.iterdir()} | {"README.md"}
        card = (made / "README.md").read_text(encoding="utf-8")
        assert card.startswith("---\nlicense:") and 'adapter = "."' in card
    assert "exists already" in run("export", tmp_path / "out")[2]


def test_exporting_ones_own_adapter_needs_a_choice_about_its_examples(tmp_path, load):
    with pytest.raises(FiglangError, match="--with-examples or --without-examples"):
        load().export(tmp_path / "out", "kenning")
    (made,) = load().export(tmp_path / "out", "kenning", examples=False)
    assert not (made / "examples.jsonl").exists() and (made / "locator.safetensors").exists()
