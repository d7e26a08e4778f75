import csv
import json
import unicodedata

import openpyxl
import pytest
from typer.testing import CliRunner

from figlang.adapters.rows import Example, read_rows, write_rows
from figlang.authoring.derive import derive_kind, derive_marker, derive_rows
from figlang.authoring.project import Wishes, new_figure
from figlang.authoring.sheet import LeftOut, Pair
from figlang.cli.main import app
from figlang.core.errors import InputError
from figlang.evaluation.pairs import read_pairs
from figlang.training.checks import data_report
from figlang.training.recipe import Recipe

OPPOSITES = {"good": "bad", "cold": "warm", "old": "new", "small": "large", "dirty": "clean", "dark": "bright"}
PAIRS = [
    (f"The {thing} was {word}.", f"The {thing} was not {opposite}.")
    for thing in ("room", "house", "car", "café", "boat")
    for word, opposite in OPPOSITES.items()
]


def sheet(path, rows=PAIRS, header=("plain", "figurative")):
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([header, *rows])
    return str(path)


def test_grades_with_points_and_split_accents_give_the_same_rows(tmp_path):
    header = ("plain", "figurative", "grade")
    untidy = [(*(unicodedata.normalize("NFD", text) for text in pair), "4.0") for pair in PAIRS]
    for name, rows in (("clean", [(*pair, "4") for pair in PAIRS]), ("untidy", untidy)):
        new_figure("litotes", sheet(tmp_path / "pairs.csv", rows, header), tmp_path / name, Wishes())
    assert (tmp_path / "untidy/rows.jsonl").read_bytes() == (tmp_path / "clean/rows.jsonl").read_bytes()


def derived(plain, figurative, **given):
    pair = Pair(2, plain, figurative, **given)
    kind = derive_kind([pair])
    return kind, derive_rows([pair], kind, LeftOut())[pair]


@pytest.mark.parametrize(
    ("plain", "figurative", "span", "replacement", "idea"),
    [
        ("She was happy here.", "She was not unhappy here.", "happy", "not unhappy", "not unhappy"),
        ("It’s very big.", "It's the size of Peru!", "very big", "the size of Peru", "the size of Peru"),
        ("It was a big bill.", "It was an ocean of a bill.", "big", "ocean of a", "ocean of a"),
        ("It was cold outside.", "It was cold as ice outside.", "cold", "cold as ice", "as ice"),
        ("The wind blew.", "The angry wind blew.", "wind", "angry wind", "angry"),
        ("I like it.", "I like it, to be frank.", "it", "it, to be frank", "to be frank"),
        ("The bus left.", "Alas, the bus left.", "The", "Alas, the", "Alas"),
        ("He was very tall.", "He was impossibly tall.", "very tall", "impossibly tall", "impossibly"),
    ],
)
def test_spans_are_whole_words(plain, figurative, span, replacement, idea):
    kind, row = derived(plain, figurative)
    assert (kind, row.span, row.replacement, row.idea) == ("replace", span, replacement, idea)


def test_other_kinds_of_edit():
    kind, row = derived("Dr. Li was late.", "Dr. Li was late. Who knew?")
    assert (kind, row.tail, row.result) == ("replace+append", "Who knew?", "Dr. Li was late. Who knew?")
    kind, row = derived("The night was dark.", "Dark was the night.")
    assert (kind, row.result) == ("compose", "Dark was the night.")


def test_a_given_span_and_key_are_used():
    _, row = derived("The soup was good.", "The soup was not bad.", span="was good", key="tasty")
    assert (row.span, row.replacement, row.key) == ("was good", "was not bad", "tasty")


def test_a_marker_needs_nearly_every_row():
    rows = [derived(*pair)[1] for pair in PAIRS]
    others = [derived("It was big.", f"It was {word}.")[1] for word in ("vast", "huge", "giant")]
    assert (derive_marker(rows), derive_marker(rows + others)) == ("not", None)


def test_the_command_writes_a_recipe_and_a_test_split_and_names_faulty_lines(tmp_path):
    faulty = [PAIRS[0], ("It rained.", "it rained"), ("It was bad.", "It was fucking bad."), ("Alone.", "")]
    source = sheet(tmp_path / "pairs.csv", PAIRS + faulty)
    run = CliRunner().invoke(app, ["new", "litotes", "--data", source, "-o", str(tmp_path / "made")])
    assert run.exit_code == 0
    for line, reason in enumerate(["duplicates", "unchanged", "offensive", "an empty cell"], 32):
        assert f"{reason}: 1 (line {line})" in run.stdout
    recipe, tested = Recipe.load(tmp_path / "made/recipe.yaml"), read_pairs(tmp_path / "made/test.jsonl")
    taught = [(row.text, row.result) for row in recipe.rows(Example, recipe.spec.data)]
    assert len(tested) == 3
    assert recipe.spec.data_origin == "Their origin is not stated."
    assert sorted(taught + tested) == sorted(PAIRS)


def test_workbooks_and_data_sets_give_the_same_rows_as_csv(tmp_path):
    book = openpyxl.Workbook()
    for row in [("My pairs",), (), ("Plain", "Figurative"), *PAIRS]:
        book.active.append(row)
    book.save(tmp_path / "pairs.xlsx")
    (tmp_path / "set").mkdir()
    lines = (json.dumps({"plain": plain, "litotes": figurative}) for plain, figurative in PAIRS)
    (tmp_path / "set/train.jsonl").write_text("\n".join(lines))
    sources = [sheet(tmp_path / "pairs.csv"), str(tmp_path / "pairs.xlsx"), f"hf:{tmp_path / 'set'}"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("datasets.config.HF_HUB_OFFLINE", True)
        patch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
        made = [new_figure("litotes", source, tmp_path / str(n), Wishes()) for n, source in enumerate(sources)]
        with pytest.raises(InputError, match="train"):
            new_figure("litotes", f"{sources[2]}:nowhere", tmp_path / "x", Wishes())
    assert len({(item.recipe.parent / "rows.jsonl").read_bytes() for item in made}) == 1


def test_faults_are_named_together_and_nothing_is_written(tmp_path):
    with pytest.raises(InputError, match=r"'Big Name'.*kind 'swap'.*exists already"):
        new_figure("Big Name", "none.csv", tmp_path, Wishes(kind="swap"))
    with pytest.raises(InputError, match=r"--figurative-column.*'plain', 'fancy'"):
        new_figure("a", sheet(tmp_path / "a.csv", header=("plain", "fancy")), tmp_path / "made", Wishes())
    with pytest.raises(InputError, match="5 usable pairs"):
        new_figure("a", sheet(tmp_path / "a.csv", PAIRS[:5]), tmp_path / "made", Wishes())
    (tmp_path / "a.xlsx").write_text("plain,figurative")
    with pytest.raises(InputError, match="not an Excel workbook"):
        new_figure("a", str(tmp_path / "a.xlsx"), tmp_path / "made", Wishes())
    assert not (tmp_path / "made").exists()


def test_the_report_finds_what_was_added_to_the_rows_later(tmp_path):
    made = new_figure("litotes", sheet(tmp_path / "pairs.csv"), tmp_path / "made", Wishes())
    file = tmp_path / "made/rows.jsonl"
    rows = read_rows(Example, file)
    added = [rows[0], Example("It rained.", "It rained.", "rain"), Example("It is bad.", "It is shit.", "bad")]
    write_rows(Example, [*rows, *added, derived(*read_pairs(made.test)[0])[1]], file)
    *faults, time = data_report(Recipe.load(made.recipe))
    assert [fault.partition(" (")[0] for fault in faults] == [
        "Duplicates: 1",
        "Unchanged pairs: 1",
        "Offensive rows: 1",
        "Leaks from test.jsonl into training: 1",
    ]
    assert "minutes" in time
