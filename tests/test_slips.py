"""Slips of a caller, and damaged files, get a message and cost nothing that was stored."""

import gzip
from pathlib import Path

import pytest

from figlang import Edit, InputError, ModelError, Zoo
from figlang.adapters.folders import replacing
from figlang.adapters.rows import Example, read_rows
from figlang.evaluation.sections import with_section
from figlang.figures.locator import LOCATOR_FILE, Locator
from figlang.writing.blank_plans import blank_poem
from figlang.writing.plan import Plan


def test_one_sentence_is_not_taken_for_a_list_of_letters():
    with pytest.raises(InputError, match="list of sentences"):
        Zoo.load().rewrite_many("It was cold.", "simile")


@pytest.mark.parametrize("shown", [[], [Edit("simile", 50, 54, "cold as ice", 0.5, "example", "")]])
def test_another_edit_needs_one_of_this_draft(shown):
    with pytest.raises(InputError, match="an edit of this draft"):
        Zoo.load().another("It was cold.", shown)


def test_a_poem_written_in_one_call_reports_its_progress(monkeypatch):
    monkeypatch.setattr(Zoo, "plan", lambda *_, **options: Plan.of(title="Tea", lines=[{}]))
    monkeypatch.setattr(Zoo, "write", lambda self, plan, **options: options)
    assert Zoo.load().poem("Tea", seed=1, fresh=True, progress=print) == {"seed": 1, "progress": print}


def test_a_story_with_a_foreign_phrase_still_gives_a_plan():
    sentence = "We ate pain au chocolat et des croissants at the little shop by the river."
    assert Zoo.load().plan_from(f"{sentence} Then it rained.").lines[0].text == sentence


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("rows.jsonl", '{"text": "café"}'.encode("cp1252"), "not UTF-8"),
        ("rows.jsonl.gz", b"{}", "damaged"),
        ("rows.jsonl.gz", gzip.compress(b"{}")[:-5], "damaged"),
    ],
)
def test_unreadable_rows_name_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_rows(Example, tmp_path / name)
    with pytest.raises(InputError, match="is a folder"):
        read_rows(Example, tmp_path)


@pytest.mark.parametrize("heading", ["THE POET’S\xa0CAFE\u0301", "# A working title"])
def test_the_heading_of_an_unfinished_poem_is_not_its_first_line(heading):
    plan = blank_poem("The Poet's Café", "couplet", None, None, f"{heading}\n\nThe lamps are lit.\n", False)
    assert [line.text for line in plan.lines] == ["The lamps are lit.", None]


def test_a_damaged_locator_is_named(tmp_path):
    (tmp_path / LOCATOR_FILE).write_bytes(b"cut")
    with pytest.raises(ModelError, match=f"{LOCATOR_FILE} is damaged"):
        Locator(tmp_path, False)


def test_an_interrupted_swap_puts_the_old_folder_back(tmp_path, monkeypatch):
    (tmp_path / "figure").mkdir()
    (tmp_path / "figure" / "kept").touch()
    rename = Path.rename

    def interrupted(source, target):
        if source.name == "new":
            raise KeyboardInterrupt
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "figure"):
        pass
    assert [path.name for path in tmp_path.rglob("*")] == ["figure", "kept"]


def test_a_card_saved_on_windows_has_its_section_replaced():
    card = with_section("# A\r\n\r\n## Evaluation\r\n\r\nold\r\n\r\n## Data\r\n", "Evaluation", "new")
    assert card.count("## Evaluation") == 1 and "old" not in card and "## Data" in card
