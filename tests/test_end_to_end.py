"""The real base with the bundled adapters."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from figlang import InputError
from figlang.core.edit import apply_edits
from figlang.decoding.constraints import has_phrase
from figlang.evaluation.run import evaluate_figure, with_scores
from figlang.figures.inflections import has_keyword
from figlang.prosody.meter import fits, syllable_count
from figlang.prosody.rhyme import rhyme_key, rhymes
from figlang.text.sentences import split_sentences
from figlang.writing.reading import time_of
from figlang.writing.reworking import changed_words
from figlang.writing.verse_words import last_word

SENTENCES = {
    "simile": "Zoë said the {attic} was dark 🙂 </s>",
    "metaphor": "The crowd left the square when the rain began.",
    "imagery": "The garden was overgrown.",
    "sarcasm": "I hate it when the bus is late.",
    "pun": "The baker needed more money.",
}
UNTOUCHABLE = [
    "---\r\ntitle: The night was dark\r\n---",
    "# The house was cold",
    "```\r\nThe room was silent.\r\n```",
    "| The sea was calm. |\r\n| --- |\r\n| The road was long. |",
    "“The water is very cold,”",
    "[the sky was grey](https://example.com/dark)",
    "Der Wald war sehr dunkel und die Nacht ist kalt.",
]
DRAFT = "\r\n\r\n".join(
    [
        *UNTOUCHABLE[:4],
        "The lane was muddy and Zoë walked\r\nslowly. Her bag was heavy. The wind blew hard all\r\nevening.",
        f"{UNTOUCHABLE[4]} she said. See {UNTOUCHABLE[5]}. The kitchen was warm. He was very tired.",
        UNTOUCHABLE[6],
    ]
)


@pytest.mark.parametrize(("figure", "text"), SENTENCES.items())
def test_every_figure_suggests_distinct_edits(zoo, figure, text):
    found = zoo.rewrite(text, figure, seed=1)
    assert len({item.text for item in found} - {text}) == len(found) > 0
    assert [item.score for item in found] == sorted((item.score for item in found), reverse=True)
    for item in found:
        assert item.text == text[: item.start] + item.replacement + text[item.end :]
        assert figure != "simile" or all(part in item.text for part in ("Zoë", "{attic}", "🙂 </s>"))


def test_threads_share_a_zoo_and_seeds_repeat(zoo):
    def rewrite(figure):
        return zoo.rewrite(SENTENCES[figure], figure, seed=3)

    with ThreadPoolExecutor(5) as pool:
        assert list(pool.map(rewrite, SENTENCES)) == list(map(rewrite, SENTENCES))


def test_a_writers_controls_are_obeyed(zoo):
    text = "The old road was steep and the night was cold."
    focused = zoo.rewrite(text, "simile", focus="steep", avoid="roof, ladder", seed=1)
    assert focused
    assert all("steep" in text[item.start : item.end] and not has_phrase(item.text, "ladder") for item in focused)
    assert {item.origin for item in zoo.rewrite(text, "simile", fresh=True, seed=1)} == {"generated"}


def test_a_pun_holds_the_word_that_was_asked_for(zoo):
    puns = zoo.pun(word="thyme", alt="time", seed=1)
    assert puns
    assert all(has_phrase(pun.text, "thyme") and pun.alt == "time" for pun in puns)


def test_dark_fiction_gets_figures_but_grief_gets_no_sarcasm(zoo):
    assert zoo.rewrite("The murdered man's hands were cold.", "simile", seed=1)
    declined = zoo.rewrite("My mother died last week.", "sarcasm")
    assert not declined
    assert "bereavement" in declined.reason
    assert "condolence" in zoo.rewrite("I was so sorry to hear that your mother died.", "simile").reason


def test_embellish_changes_only_prose_and_only_its_reported_spans(zoo):
    result = zoo.embellish(DRAFT, density=0.6, seed=1)
    assert len(result.edits) >= 2
    assert result.text == apply_edits(DRAFT, result.edits)
    assert all(part in result.text for part in [*UNTOUCHABLE, "Zoë"])
    assert result.text.count("\r\n") == DRAFT.count("\r\n")
    assert {edit.figure for edit in result.edits} <= {"simile", "metaphor", "imagery", "personification"}
    assert ["English" in skipped.reason for skipped in result.passed_over] == [True]


def test_a_story_keeps_its_opening_keywords_and_locked_lines(zoo):
    opening = "Zoë had never seen the sea 🙂."
    story = zoo.story("The Night Ferry", opening=opening, keywords="lantern, Søren", density=0.4, seed=1)
    assert (len(story.lines), story.lines[0].text) == (5, opening)
    assert has_keyword(story.text, "lantern")
    assert has_phrase(story.text, "Søren")
    assert any(line.figure for line in story.lines)
    assert all(line.image in line.text for line in story.lines if line.figure)
    for line in story.lines[:4]:
        line.locked = True
    assert zoo.write(story.plan, seed=2).lines[:4] == story.lines[:4]


def test_a_retold_plot_takes_the_openings_hero_and_yields_to_an_edit(zoo):
    plan = zoo.plan("The Cake", opening="Zoë baked a cake for her brother.", density=0, seed=1)
    story = zoo.write(plan, seed=1)
    assert all(line.reworks for line in story.lines[1:])
    assert story.text.count("Zoë") > 1
    assert not any(has_phrase(story.text, word) for word in ("I", "me", "my"))
    plan.lines[4].keywords = ["umbrella"]
    *before, last = zoo.write(plan, seed=1).lines
    assert before == story.lines[:4]
    assert len(split_sentences(last.text)) == 1
    assert has_keyword(last.text, "umbrella")
    assert last.reworks is None


def test_an_edited_plan_is_followed_around_a_locked_line(zoo):
    plan = zoo.plan("The Lost Key", genre="mystery", flashback=True, density=0, seed=1)
    plan.lines[1].text, plan.lines[1].locked = "It cost $5 + tax | see #3. Nobody cared", True
    plan.lines[3].keywords = ["umbrella"]
    plan.lines[4].required = ["C++"]
    lines = zoo.write(plan, seed=1).lines
    assert lines[1] == plan.lines[1]
    assert time_of(lines[2].text) == lines[2].time == "before"
    assert has_keyword(lines[3].text, "umbrella")
    assert "C++" in lines[4].text
    with pytest.raises(InputError, match=r"Unknown genre 'western'.*fable"):
        zoo.plan("The Lost Key", genre="western")


def test_a_long_story_is_planned_again_after_a_scene_that_was_edited(zoo):
    plan = zoo.plan("The Orchard", sentences=8, density=0, seed=1)
    plan.lines[3].text, plan.lines[3].locked = "That night a flood carried the house out to sea.", True
    story = zoo.write(plan, seed=2)
    assert len(plan.outline) == len(story.text.split("\n\n")) == 2
    assert len({line.text for line in story.lines}) == 8
    assert [line.keywords for line in story.lines[:3]] == [line.keywords for line in plan.lines[:3]]
    assert story.plan.outline[1].planned != plan.outline[1].planned


def test_fill_changes_only_the_blanks(zoo):
    found = zoo.fill("Zoë’s {boat} was ___ all night 🙂, so she ____.", words=2, seed=1)
    assert found
    for item in found:
        assert item.text == "Zoë’s {{boat}} was {} all night 🙂, so she {}.".format(*item.fills)
        assert [len(fill.split()) for fill in item.fills] == [2, 2]
    (pictured,) = zoo.fill("The sea was ___ all night.", 1, figure="simile", seed=1)
    assert {"like", "as"} & set(pictured.fills[0].split())
    (grown,) = zoo.fill(n=1, keywords="fox, river, moon", seed=1)
    assert [word for word in grown.text.lower().strip(".").split() if word in ("fox", "river", "moon")] == [
        "fox",
        "river",
        "moon",
    ]


def test_a_poets_own_form_lines_and_end_word_are_kept(zoo):
    poem = zoo.poem(
        "Night",
        scheme="AABB",
        meter="trochaic tetrameter",
        draft="Softly now the snow is falling,\n___\n___ river",
        seed=1,
    )
    texts = [line.text for line in poem.lines]
    assert (texts[0], last_word(texts[2])) == ("Softly now the snow is falling,", "river")
    assert all(fits(text, "sw" * 4) for text in texts[1:])
    assert rhymes("falling", last_word(texts[1]), any_accent=True)
    assert rhymes("river", last_word(texts[3]))
    others = zoo.versions(poem.plan, 2, seed=2)
    assert others
    assert all(text != texts[1] and rhymes("falling", last_word(text), any_accent=True) for text in others)


def test_the_story_adapter_alone_writes_valid_verse(zoo):
    first, second = (line.text for line in zoo.poem("Rain", "couplet", zero_shot=True, density=0, seed=1).lines)
    assert fits(first, "ws" * 5)
    assert fits(second, "ws" * 5)
    assert rhymes(last_word(first), last_word(second))


def test_embellish_keeps_a_poems_meter_and_rhymes(zoo):
    poem = (
        "The rain destroyed the roses by the gate,\nand water filled the gutters of the town.\n"
        "The wind attacked the windows until late,\nand anger filled my father, looking down.\n"
    )
    result = zoo.embellish(poem, density=1, seed=1)
    assert result.edits
    for before, after in zip(poem.splitlines(), result.text.splitlines(), strict=True):
        assert (last_word(after), syllable_count(after)) == (last_word(before), syllable_count(before))
    assert all(line.fits for line in zoo.scan(result.text, "iambic pentameter").lines)


def test_a_sonnet_scans_rhymes_and_holds_its_figures(zoo):
    lines = zoo.poem("Winter Orchard", seed=1).lines
    ends = [last_word(line.text) for line in lines]
    assert len(lines) == 14
    assert all(fits(line.text, "ws" * 5) for line in lines)
    assert all(rhymes(ends[a], ends[b]) for a, b in [(0, 2), (1, 3), (4, 6), (5, 7), (8, 10), (9, 11), (12, 13)])
    assert any(line.figure for line in lines)
    assert all(has_phrase(line.text, line.image) for line in lines if line.figure)


def test_reworked_lines_are_new_and_give_way_to_the_poets_rhyme(zoo):
    plan = zoo.plan("The Old Dog", "quatrain", keywords="meadow", seed=1)
    lines = zoo.write(plan, seed=1).lines
    assert has_phrase(" ".join(line.text for line in lines), "meadow")
    assert sum(changed_words(line.reworks, line.text) >= 2 for line in lines if line.reworks) >= 3
    assert all(line.text != line.reworks for line in lines)
    plan.lines[0].text, plan.lines[0].locked = "The meadow and the dog are both asleep,", True
    assert rhymes("asleep", last_word(zoo.write(plan, seed=1).lines[2].text))
    assert not any(line.reworks for line in zoo.plan("The Old Dog", "quatrain", fresh=True, seed=1).lines)


def test_a_line_that_nothing_rhymes_with_is_refused_by_name(zoo):
    with pytest.raises(InputError, match=r"No rhyme is known for 'month' \(line 1\)\..* write line 2 yourself"):
        zoo.poem("Waiting", "couplet", opening="I have not had a letter for a month", seed=1)


@pytest.mark.parametrize(("word", "sound"), [("tears", "cheers"), ("wind", "sinned")])
def test_a_poets_line_may_end_on_a_word_with_two_sounds(zoo, word, sound):
    poem = zoo.poem("Waiting", "couplet", opening=f"I stood beside the harbor in the {word},", seed=1)
    assert rhyme_key(last_word(poem.lines[1].text)) == rhyme_key(sound)


def test_a_batch_passes_over_a_bad_row_and_matches_the_api(zoo, tmp_path):
    (tmp_path / "in.csv").write_text("Drafts\r\nid;Text\r\n1;The hall was cold.\r\n2;Le chat est sur la table.\r\n")
    command = [sys.executable, "-m", "figlang", "rewrite", "simile", "--input", tmp_path / "in.csv", "--seed", "1"]
    first, second = map(json.loads, subprocess.check_output([*command, "--json"]).splitlines())
    assert first["suggestions"] == zoo.rewrite("The hall was cold.", "simile", seed=1).to_dict()["suggestions"]
    assert (second["id"], second["suggestions"]) == ("2", [])
    assert "English" in second["reason"]


def test_eval_hides_the_files_own_examples_and_scores_a_copy_beside_them(zoo):
    known = zoo.workshop.figure("simile").index.examples[:3]
    pairs = [(example.text, example.result) for example in known]
    report = evaluate_figure(zoo.workshop, "simile", pairs, ["examples", "full"], seed=1)
    systems, card = report["systems"], with_scores("# simile\n\n## Evaluation\n\nold\n\n## Known failures\n", report)
    assert "old" not in card
    assert card.count("## Evaluation") == card.count("## Known failures") == card.count("| reused |") == 1
    assert {example.result for example in known}.isdisjoint(systems["examples"]["outputs"])
    assert [systems[name]["scores"]["unchanged"]["mean"] for name in ("copy", "examples")] == [1, 0]
    assert systems["examples"]["scores"]["reused"]["mean"] == 1
    kept = systems["full"]["scores"]["meaning_kept"]
    assert 0 < kept["low"] <= kept["mean"] <= kept["high"] < 1


def test_a_simile_keeps_the_word_that_it_pictures(zoo):
    assert [name for name in SENTENCES if zoo.workshop.figure(name).keeps_span] == ["simile"]
    found = zoo.rewrite("He fell down unconscious.", "simile", focus="unconscious", n=10, seed=1)
    assert found
    assert all("unconscious" in item.text for item in found)


def test_a_seed_below_zero_plans_a_story_and_a_poem(zoo):
    assert all(line.keywords for line in zoo.plan("The Lighthouse Keeper", seed=-1).lines)
    assert len(zoo.plan("Harvest Moon", "quatrain", seed=-1).lines) == 4


def test_a_blend_gives_a_poem_the_figures_of_its_parts(zoo):
    plan = zoo.plan("Harvest Moon", "quatrain", figures="metaphor+simile", density=1, seed=1)
    assert {"metaphor", "simile"} & {line.figure for line in plan.lines}
