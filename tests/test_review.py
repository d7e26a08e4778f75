import io

import pytest

from figlang import InputError
from figlang.cli.review import step_through
from figlang.core.edit import Edit, apply_edits
from figlang.routing.review import Review

DRAFT = "The hall was cold. The soup was thin. The bed was hard."


def edit(word, image):
    start = DRAFT.index(word)
    return Edit("simile", start, start + len(word), f"as {word} as {image}", 0.8, "example", "")


def answer(monkeypatch, review, path, typed):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    step_through(review, path, DRAFT, lambda _: edit("thin", "rain"))


def test_a_review_is_saved_as_it_goes_and_resumes(tmp_path, monkeypatch):
    path = tmp_path / "draft.review.json"
    edits = [edit("cold", "a crypt"), edit("thin", "an excuse"), edit("hard", "a pew")]
    answer(monkeypatch, Review.start(DRAFT, edits), path, "r\nwhat?\nn\n")
    resumed = Review.load(path, DRAFT)
    assert [item.decision for item in resumed.items] == ["rejected", "open", "open"]
    answer(monkeypatch, resumed, path, "a\nA\n")
    accepted = Review.load(path, DRAFT).accepted
    assert (
        apply_edits(DRAFT, accepted) == "The hall was cold. The soup was as thin as rain. The bed was as hard as a pew."
    )


def test_a_review_of_another_draft_or_a_broken_one_is_refused(tmp_path):
    path = tmp_path / "draft.review.json"
    Review.start(DRAFT, [edit("cold", "a crypt")]).save(path)
    with pytest.raises(InputError, match="draft has changed"):
        Review.load(path, f"Yes. {DRAFT}")
    path.write_text("[]")
    with pytest.raises(InputError, match="is not a review"):
        Review.load(path, DRAFT)
