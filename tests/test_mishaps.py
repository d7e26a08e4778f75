"""Damaged files and easy mistakes, which must not pass in silence or end in a traceback."""

import sys
from types import SimpleNamespace

import docx
import numpy as np
import openpyxl
import pytest
from fake_zoo import FakeZoo

from figlang import InputError
from figlang.cli.diff import describe_edit
from figlang.cli.main import main
from figlang.core.edit import Edit, Suggestion
from figlang.evaluation.pairs import read_pairs
from figlang.figures.options import Options
from figlang.figures.retrieval import cached_vectors
from figlang.routing.embellish import embellish
from figlang.routing.router import Router, Routing
from figlang.text.documents import TextDraft, open_draft
from figlang.text.table import read_rows


def corrupt(path, part):
    data = bytearray(path.read_bytes())
    start = data.index(part) + len(part)
    data[start : start + 20] = b"\xff" * 20
    path.write_bytes(data)
    return path


def test_an_office_file_that_is_corrupt_inside_is_named(tmp_path):
    docx.Document().save(tmp_path / "a.docx")
    openpyxl.Workbook().save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match=r"a\.docx .* damaged"):
        open_draft(corrupt(tmp_path / "a.docx", b"word/document.xml"))
    with pytest.raises(InputError, match=r"a\.xlsx .* damaged"):
        list(read_rows(corrupt(tmp_path / "a.xlsx", b"xl/worksheets/sheet1.xml"), ["text"]))


@pytest.mark.parametrize("kept", [0, 100])
def test_a_damaged_index_is_made_again_with_a_notice(tmp_path, monkeypatch, capsys, kept):
    class Embedder:
        def embed(self, texts):
            return np.ones((len(texts), 2), np.float32)

    monkeypatch.setenv("FIGLANG_HOME", str(tmp_path))
    texts = ["The hall was cold."] * 10_000
    cached_vectors(Embedder(), texts)
    (index,) = tmp_path.rglob("*.npz")
    index.write_bytes(index.read_bytes()[:kept])
    assert cached_vectors(Embedder(), texts).shape == cached_vectors(None, texts).shape == (10_000, 2)
    assert capsys.readouterr().err.count("Indexing") == 2


def test_eval_tells_of_what_it_does_not_score(tmp_path):
    path, notes = tmp_path / "pairs.csv", []
    path.write_text("literal,figurative\nIt\xa0was cold.,It was ice.\n,Alone.\nIt was dark.,\n", encoding="utf-8")
    assert read_pairs(path, notes.append) == [("It was cold.", "It was ice."), ("It was dark.", "")]
    assert notes == [
        "Left out 1 of 3 rows. The first is on line 3: The sentence is empty.",
        "Nearness to a reference is not scored, as line 4 has no 'figurative' sentence.",
    ]


def test_a_draft_with_no_prose_says_so():
    result = embellish(Router(None), "# A title", [], [], 0.2, False, Options())
    assert (result.text, result.reason[:23]) == ("# A title", "The draft has no prose.")


@pytest.mark.parametrize("mark", "'’")
def test_an_edit_takes_the_drafts_own_apostrophe(mark):
    made = Suggestion("simile", 7, 11, "cold as a dog's nose", 0.5, "example", "", "")
    routing = Routing({0: SimpleNamespace(suggestion=lambda: made)})
    router = SimpleNamespace(figures=list, route=lambda *_: routing)
    draft = TextDraft(f"It was cold. She didn{mark}t mind.")
    result = embellish(router, draft.text, list(draft.sentences()), [], 0.5, False, Options())
    assert result.text == f"It was cold as a dog{mark}s nose. She didn{mark}t mind."


def test_an_edit_is_shown_among_whole_words():
    text = "Somewhere " * 20 + "a tap dripped. " + "Somewhere " * 20
    shown = describe_edit(text, Edit("simile", 206, 213, "wept", 0.5, "example", "")).splitlines()[1]
    assert set(shown.split()) == {"…", "Somewhere", "a", "tap", "[-dripped-]{+wept+}."}


def test_a_line_of_ones_own_that_is_not_locked_is_not_dropped_in_silence(tmp_path, monkeypatch, capsys):
    fake = FakeZoo.load().reset()
    monkeypatch.setattr("figlang.cli.plans.load_zoo", lambda backend: fake)
    monkeypatch.setattr(fake, "write", lambda plan, **_: FakeZoo.write(fake, plan, progress=lambda *_: None))
    (tmp_path / "plan.yaml").write_text("title: Rain\nlines:\n- keywords: [rain]\n- text: Finn slept.\n")
    monkeypatch.setattr(sys, "argv", ["figlang", "write", str(tmp_path / "plan.yaml")])
    with pytest.raises(SystemExit):
        main()
    assert capsys.readouterr().err == "Line 2 is written anew. To keep your text, give it locked: true.\n"
