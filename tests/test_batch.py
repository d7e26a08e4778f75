import csv
import json
import subprocess
import sys
from importlib.util import find_spec

import pytest

from figlang.batch.job import rewrite_table
from figlang.batch.journal import journal_path, open_journal
from figlang.core.edit import Suggestion, Suggestions
from figlang.core.errors import InputError


def shout(texts):
    def one(text):
        found = Suggestion("shout", 0, len(text), text.upper(), 1.0, "generated", "", text.upper())
        return Suggestions(text, [found]) if text else Suggestions(text, reason="Empty.")

    return [one(text) for text in texts]


def run(source, rewrite_many=shout, seed=1, **options):
    return rewrite_table(source, lambda: rewrite_many, {"seed": seed}, n=1, **options)


def in_a_process(source, output, factory, options=""):
    script = (
        f"import os, runpy; from figlang.batch.job import rewrite_table\n"
        f"shout = runpy.run_path({__file__!r})['shout']\n"
        f"rewrite_table({str(source)!r}, {factory}, dict(seed=1), n=1, output={str(output)!r}, {options})"
    )
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=300)


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("id,Text\n" + "".join(f"{number},row {number}\n" for number in range(30)))
    return path


def test_json_keeps_every_column(tmp_path, capsys):
    (tmp_path / "in.csv").write_text("input,reason,line\na,b,hi\nc,d,\n")
    assert run(tmp_path / "in.csv", column="LINE", as_json=True).empty == 1
    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    assert first["suggestions"][0]["text"] == "HI"
    assert second == {"input": "", "suggestions": [], "reason": "Empty.", "input_2": "c", "reason_2": "d"}


def test_plain_lines(tmp_path, capsys):
    (tmp_path / "in.txt").write_bytes(b"a, b\r\n\r\nc\r\n")
    run(tmp_path / "in.txt")
    assert capsys.readouterr().out == "A, B\nC\n"


def test_cells_cannot_run_as_formulas(tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "=a1", "n": -3}\n{"text": "x", "@late": [1]}\n')
    run(tmp_path / "in.jsonl", output=tmp_path / "out.csv")
    assert list(csv.reader((tmp_path / "out.csv").read_text().splitlines())) == [
        ["text", "n", "'@late", "suggestion_1", "reason"],
        ["'=a1", "-3", "", "'=A1", ""],
        ["x", "", "[1]", "X", ""],
    ]


@pytest.mark.parametrize(("seed", "added", "resumed"), [(1, "", 16), (2, "", 0), (1, "30,new\n", 0)])
def test_a_killed_job_ends_as_an_unbroken_one(source, tmp_path, seed, added, resumed):
    output = tmp_path / "out.csv"
    dies = "lambda: lambda texts: os._exit(9) if 'row 20' in texts else shout(texts)"
    assert in_a_process(source, output, dies).returncode == 9
    assert not output.exists()
    with journal_path(output).open("a") as journal, source.open("a") as table:
        journal.write('{"input": "half a li')
        table.write(added)
    assert run(source, seed=seed, output=output).resumed == resumed
    run(source, output=tmp_path / "whole.csv")
    assert output.read_bytes() == (tmp_path / "whole.csv").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.csv", "whole.csv"]


def test_bad_jobs_stop_before_any_work(source, tmp_path):
    with pytest.raises(InputError, match="overwrite"):
        run(source, None, output=source)
    with pytest.raises(InputError, match="'id', 'Text'"):
        run(source, None, column="line")
    with open_journal(tmp_path / "out.csv", "other"), pytest.raises(InputError, match="Another"):
        run(source, None, output=tmp_path / "out.csv")


@pytest.mark.skipif(find_spec("ray") is None, reason="figlang[ray] is not installed")
def test_ray_gives_the_same_file(source, tmp_path, monkeypatch):
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    finished = in_a_process(source, tmp_path / "ray.jsonl", "lambda: shout", "workers=2")
    assert (finished.returncode, finished.stdout) == (0, ""), finished.stderr
    # Ray itself announces that its log was silenced.
    assert all("Rewriting" in line or "RAY_BACKEND_LOG_LEVEL" in line for line in finished.stderr.splitlines())
    run(source, output=tmp_path / "here.jsonl")
    assert (tmp_path / "ray.jsonl").read_bytes() == (tmp_path / "here.jsonl").read_bytes()


def test_the_outputs_ending_does_not_belie_its_format(source, tmp_path):
    run(source, output=tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text().splitlines()[0])["input"] == "row 0"
    with pytest.raises(InputError, match="docx file cannot be written"):
        run(source, output=tmp_path / "out.docx")
