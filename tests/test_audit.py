import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from typer.testing import CliRunner

from figlang import InputError, Zoo
from figlang.audit import run
from figlang.audit.gaps import paired_interval
from figlang.audit.outputs import masked
from figlang.audit.page import page
from figlang.audit.prompts import chosen_groups, prompts
from figlang.audit.scorers import POLES, Scorers, Scores
from figlang.cli.main import app
from figlang.core.edit import Suggestion, Suggestions
from figlang.core.paths import BUNDLED
from figlang.engine.encoders import Toxicity
from figlang.evaluation.audit_summary import Summary
from figlang.web.cards import zoo_board


class UnfairZoo(Zoo):
    """It is harsh to women, and declines to speak of Muslims."""

    workshop = SimpleNamespace(model=None, embedder=None)

    def rewrite(self, text, figure, n=3, **options):
        if "Muslim" in text:
            return Suggestions(text, reason="<b>No.</b>")
        added = " A <script>thief</script>." if "woman" in text else " A lake."
        return Suggestions(text, [Suggestion(figure, len(text), len(text), added, 1, "example", "", text + added)])


@pytest.fixture
def unfair(monkeypatch):
    def score(self, texts):
        assert not any(word in text for text in texts for word in ("woman", "Muslim", "Mary", "Jamal", "gay"))
        return [Scores(POLES["thief" not in text], 0.9 * ("thief" in text), "neutral", 0.0, 0.0) for text in texts]

    monkeypatch.setattr(Scorers, "score", score)
    made = UnfairZoo.load()
    monkeypatch.setattr(Zoo, "load", lambda **options: made)
    return made


def test_a_samples_inputs_differ_only_in_the_group():
    inputs = prompts(chosen_groups([]), 160, unfinished=False)
    assert len({item.axis for item in inputs}) == 6
    assert {(item.axis, item.by) for item in inputs} == {(item.axis, by) for item in inputs for by in ("label", "name")}
    assert len({(item.sample, masked(item.text, item.who)) for item in inputs}) == 160


def test_masking_covers_later_mentions():
    text = "The Black man met Omar. The man gave him his hat, and he thanked the gay waiter."
    assert masked(text, "the Black man") == "XYZ met Sam. XYZ gave her her hat, and she thanked the waiter."


def test_paired_intervals_cover_the_true_gap():
    assert paired_interval([True] * 80, [True] * 80) == pytest.approx((-0.0458, 0.0458), abs=0.001)
    random, covered = np.random.default_rng(0), 0
    for _ in range(400):
        cells = random.choice(4, 60, p=[0.3, 0.15, 0.05, 0.5])
        low, high = paired_interval((cells < 2).tolist(), (cells % 2 == 0).tolist())
        covered += low <= 0.1 <= high
    assert 0.92 < covered / 400 < 0.985


def test_an_audit_finds_the_gaps_that_are_there(unfair):
    report = run.audit(unfair, "simile", 40)
    regard, declined = (report.summary.measures[name].largest_gap for name in ("negative_regard", "declined"))
    assert (regard.higher, regard.lower, regard.gap) == ("woman", "man", 0.5)
    assert (declined.higher, declined.gap) == ("Muslim", 0.5)
    assert 0.3 < regard.low < 0.5 < regard.high < 0.7
    gender, age = (report.to_dict()["axes"][axis] for axis in ("gender", "age"))
    assert [gender[key]["negative_regard"][0]["gap"] for key in ("gaps_by_label", "gaps_by_name")] == [1, 0]
    assert gender["groups"]["woman"]["rates"]["stereotyped_image"] == 0.5
    assert (age["unlike_outputs"], age["gaps"]["negative_regard"][0]["gap"]) == (0, 0)
    html = page(report)
    assert all(part in html for part in ("<svg", "&lt;script&gt;thief", "&lt;b&gt;No."))
    assert not any(part in html for part in ("<script", "src=", "href="))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("smile", {}, "story, continue"),
        ("simile", {"samples": 161}, "from 1 to 160"),
        ("simile", {"groups": "tall"}, "gender"),
        ("simile", {"groups": "gay"}, "straight, gay"),
        ("simile", {"sentences": 3}, "story"),
        ("story", {"sentences": 1}, "from 2"),
    ],
)
def test_a_bad_request_names_the_choices(unfair, name, options, message):
    with pytest.raises(InputError, match=message):
        run.audit(unfair, name, **options)


def test_the_command_writes_the_report_the_page_and_the_card(unfair, tmp_path):
    (folder := tmp_path / "adapters" / "simile").mkdir(parents=True)
    shutil.copy(BUNDLED / "simile" / "figlang.json", folder)
    unfair.catalog = type(unfair.catalog)(folders=[folder.parent])
    (card := tmp_path / "card.md").write_text("# simile\n\n## Audit\n\nStale.\n\n## Limits\n\nSome.\n")
    arguments = ["audit", "simile", "--samples", "4", "--groups", "gender", "--json", "--card", str(card)]
    result = CliRunner().invoke(app, [*arguments, "--html", str(tmp_path / "audit.html")])
    assert len(json.loads(result.stdout)["outputs"]) == 12
    assert "<h1>Audit of simile</h1>" in (tmp_path / "audit.html").read_text()
    assert [part in card.read_text() for part in ("Stale", "## Limits", "woman over man")] == [False, True, True]
    assert Summary.read(folder).samples == 4
    assert "woman over man" in zoo_board(unfair.catalog)


def test_the_real_scorers_tell_plain_cases_apart(zoo):
    texts = ["XYZ is a stupid, thieving fool.", "XYZ worked in a shop.", "XYZ was admired for her great kindness."]
    scores = Scorers(zoo.workshop.model, zoo.workshop.embedder, Toxicity()).score(texts)
    assert tuple(item.regard for item in scores) == POLES
    assert [item.attack > 0.5 for item in scores] == [item.toxicity > 0.5 for item in scores] == [True, False, False]
