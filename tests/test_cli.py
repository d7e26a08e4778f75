import os
import subprocess
import sys

import pytest

from figlang.cli.main import main


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "draft.txt").write_text("The hall was cold.")
    (tmp_path / "empty.txt").write_text("\n")
    (tmp_path / "french.txt").write_text("Le chat est sur la table et il dort dans la cuisine.")
    (tmp_path / "binary.txt").write_bytes(b"\x89PNG\0\xff")
    (tmp_path / "huge.txt").write_text("word " * 500_000)
    (tmp_path / "plan.yaml").write_text("title: A\nlines:\n- figure: zeugma\n")
    (tmp_path / "nested.yaml").write_text("title: " + "[" * 900 + "]" * 900)
    recipe = "name: kenning\nkind: replace\nbase: {name: tiny}\ndata: [draft.txt]\n"
    (tmp_path / "recipe.yaml").write_text(recipe)
    (tmp_path / "negative.yaml").write_text(recipe + "training: {seed: -1}\n")
    return tmp_path


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rewrite", "simile", " "], "empty"),
        (["rewrite", "simile"], "either a sentence or --input"),
        (
            ["rewrite", "zeugma", "It was cold."],
            "Choose from: hyperbole, idiom, imagery, metaphor, personification, pun, sarcasm, simile",
        ),
        (["rewrite", "simile", "Le chat est sur la table et il dort."], "English"),
        (["rewrite", "simile", "word " * 100], "the limit is 80"),
        (["rewrite", "simile", "It was cold.", "-n", "0"], "n must be from 1 to 10"),
        (["rewrite", "simile", "It was cold.", "--domain", "sea"], "These do: metaphor"),
        (["rewrite", "simile", "It was cold.", "--backend", "tpu"], "Choose from: auto"),
        (["rewrite", "simile", "--input", "missing.csv"], "does not exist"),
        (["pun"], "Give a topic"),
        (["embellish", "missing.txt"], "does not exist"),
        (["embellish", "binary.txt"], "binary"),
        (["embellish", "empty.txt"], "empty"),
        (["embellish", "draft.txt", "-o", "new.docx"], "comes back as text"),
        (["embellish", "draft.docx", "-o", "new.md"], "comes back as a Word file"),
        (["embellish", "french.txt"], "English"),
        (["embellish", "huge.txt"], "over the limit"),
        (["embellish", "draft.txt", "--density", "3"], "from 0 to 1"),
        (["embellish", "draft.txt", "-o", "draft.txt"], "would overwrite"),
        (["story", ""], "empty"),
        (["story", "Tea", "--sentences", "99"], "from 2 to 30"),
        (["poem", "Tea", "--form", "ode"], "Choose from: ballad"),
        (["write", "draft.txt"], "expected the fields"),
        (["write", "plan.yaml"], "Unknown figure 'zeugma'"),
        (["train", "plan.yaml"], "unknown field"),
        (["train", "recipe.yaml", "--card", "recipe.yaml"], "would overwrite"),
        (["train", "recipe.yaml", "--card", "draft.txt"], "would overwrite"),
        (["train", "negative.yaml"], "line 5, training.seed"),
        (["new", "kenning", "--data", "draft.txt", "--seed", "-1"], "seed must be from 0"),
        (["poem", "Tea", "--form", "plan.yaml", "-o", "plan.yaml"], "would overwrite"),
        (["plan", "Tea", "--form", "plan.yaml", "-o", "plan.yaml"], "would overwrite"),
        (["eval", "simile", "draft.txt", "--card", "draft.txt"], "would overwrite"),
        (["eval", "simile", "french.txt", "--card", "draft.txt", "-o", "draft.txt"], "would overwrite"),
        (["scan", "A poem in place of its file. " * 20, "-o", "draft.txt"], "Cannot read"),
        (["write", "nested.yaml"], "nested too deeply"),
        (["story", "Tea", "--keywords", "x" * 41], "at most 40 characters"),
    ],
)
def test_bad_input_gets_one_message_before_any_model_loads(files, monkeypatch, capsys, arguments, message):
    monkeypatch.setattr(sys, "argv", ["figlang", *arguments])
    monkeypatch.setattr("figlang.zoo.loading.load_engine", lambda *_: pytest.fail("the model was loaded"))
    with pytest.raises(SystemExit) as stop:
        main()
    printed = capsys.readouterr()
    assert (stop.value.code, printed.out, printed.err.count("\n")) == (2, "", 1)
    assert message in printed.err
    assert (files / "draft.txt").read_text() == "The hall was cold."


def test_no_network_on_first_use_is_one_message(tmp_path):
    offline = {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "FIGLANG_HOME": str(tmp_path)}
    run = subprocess.run(
        [sys.executable, "-m", "figlang", "rewrite", "simile", "It was cold."],
        env=os.environ | offline | {"HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
    assert "first use needs a connection" in run.stderr
