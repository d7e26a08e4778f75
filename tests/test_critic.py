import numpy as np
import pytest
from safetensors.numpy import save_file
from tiny import tiny_lora

from figlang.adapters.rows import Rating, Trial, read_rows
from figlang.figures.critic import BLEND_FILE, DigitCritic
from figlang.figures.prompts import critic_prompt
from figlang.training.logistic import logistic_fit

TRIAL = Trial("simile", "Zoë's [hall] was cold at night.", 17, 21, "as cold as a key", likeness=0.5)


def test_the_critic_reads_the_sentence_as_edited():
    text, (new, _, following, whole) = critic_prompt(TRIAL)
    assert text == "simile for cold: Zoe's (hall) was as cold as a key at night."
    assert [text[slice(*span)] for span in (new, following)] == ["as cold as a key", " at ni"]
    assert text[slice(*whole)].startswith("Zoe's")


def test_a_critic_folder_and_a_rating_in_the_first_format_still_open(tmp_path, tiny_base, tiny_model):
    folder = tiny_lora(tmp_path / "critic", tiny_base)
    save_file({"weights": np.array([0, 2, 0, -1], np.float32)}, folder / BLEND_FILE)
    assert DigitCritic(tiny_model, folder).worth([TRIAL]) == [pytest.approx(0.5)]
    row = '{"figure": "a", "text": "b c", "start": 0, "end": 1, "replacement": "d", "rating": 4, "likeness": 0.5}'
    (tmp_path / "rows.jsonl").write_text(row)
    assert read_rows(Rating, tmp_path / "rows.jsonl") == [Rating("a", "b c", 0, 1, "d", likeness=0.5, rating=4)]


def test_a_blend_finds_the_weights_behind_its_ratings():
    random = np.random.default_rng(0)
    signals, weights = random.normal(size=(4000, 2)), np.array([[2.0], [-1.0]])
    reached = random.random((4000, 1)) < 1 / (1 + np.exp(-signals @ weights))
    assert logistic_fit(signals, reached, np.zeros((2, 1)), 0.1) == pytest.approx(weights, abs=0.15)
