from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from figlang import InputError
from figlang.adapters.rows import Work, WorkLine
from figlang.core.validation import parse_yaml
from figlang.prosody.meter import is_against_the_beat, slack_places, syllable_count
from figlang.writing.gaps import gaps_in
from figlang.writing.keyword_places import KeywordPlaces
from figlang.writing.passage_plans import _feasts_in, _kin_in
from figlang.writing.passages import _sentence_runs
from figlang.writing.plan import Plan
from figlang.writing.recasting import Hero, _first_name, is_first_person, recast
from figlang.writing.reworking import changed_words
from figlang.writing.stand_ins import StandIns

TOLD = [
    "My bike had a flat, and I was late.",
    "I blamed myself and took my coat.",
    "A man lent me his, for mine was wet.",
]


@pytest.mark.parametrize(
    ("hero", "retold"),
    [
        (Hero(), " ".join(TOLD)),
        (
            Hero("she", "Zoë"),
            "Her bike had a flat, and she was late. Zoë blamed herself and took her coat. "
            "A man lent Zoë his, for her own was wet.",
        ),
        (
            Hero("they"),
            "Their bike had a flat, and they were late. They blamed themselves and took their coat. "
            "A man lent them his, for theirs was wet.",
        ),
    ],
)
def test_a_plot_is_retold_about_another_hero(hero, retold):
    assert " ".join(recast(TOLD, hero)) == retold


def test_only_a_nameless_first_person_plot_can_be_retold():
    assert is_first_person(TOLD)
    assert not is_first_person(["I met Tom at the gate."])
    assert not is_first_person(['The clerk said, "I am new."'])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(["the", "river,", "runs", "below", "a", "cold", "window", "I", "it's"]), max_size=9))
def test_a_gap_is_whole_words_before_the_rhyme(words):
    line = " ".join([*words, "sea."])
    for gap in gaps_in(line):
        assert gap.before + gap.words + gap.after == line
        assert gap.after.endswith(" sea.")
        assert "," not in gap.words
        assert (syllable_count(gap.before), syllable_count(gap.words)) == (gap.start, gap.end - gap.start)


def test_changes_are_counted_in_words():
    assert changed_words("The cold wind blows.", "the cold wind blows") == 0
    assert changed_words("The cold wind blows.", "A cold rain blows.") == 2
    assert changed_words("The cold wind blows.", "The tempest blows.") == 2


def test_a_passage_is_whole_sentences_that_point_back_to_nothing():
    texts = ["A man walks", "to town.", "He sings.", "The bells ring,", "and stop."]
    poem = Work("Town", tuple(map(WorkLine, texts)), scheme="xxxxx")
    assert list(_sentence_runs(poem)) == [(0, 2), (0, 3), (0, 5), (3, 5)]


def test_a_plan_of_nested_aliases_is_refused():
    levels = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30))
    with pytest.raises(InputError, match="aliases"):
        parse_yaml(Plan, f"a0: &a0 [x]\n{levels}", "plan.yaml")


def test_a_stand_in_is_offered_only_in_its_own_line_and_where_it_scans():
    line = WorkLine("The river runs beside the mill.", stand_ins=(("river", "water", "canal"), ("beside", "below")))
    stand_ins = StandIns([Work("Mill", (line,))])

    def for_river(text):
        return stand_ins.fitting(next(gap for gap in gaps_in(text) if gap.words == "river"), "ws" * 4)

    assert for_river(line.text) == ["water"]
    assert for_river("The river burst its banks in May.") == []
    assert stand_ins.suffice(line.text, "ws" * 4)
    assert not stand_ins.suffice("The river burst its banks in May.", "ws" * 4)


def test_an_image_survives_its_listed_stand_ins_and_no_other_change():
    line = WorkLine("The river runs like polished glass.", stand_ins=(("polished", "molten"), ("runs", "slides")))
    reworded = partial(StandIns([Work("Mill", (line,))]).as_reworded, "like polished glass", line.text)
    assert reworded("The river slides like molten glass.") == "like molten glass"
    assert reworded("The water slides like polished glass.") == "like polished glass"
    assert reworded("The river runs by broken glass.") is None


def test_a_negation_is_never_cut_from_a_line():
    cut = [gap.words for gap in gaps_in("She doesn't know and never asked the way.")]
    assert "know" in cut
    assert not [words for words in cut if "never" in words or "doesn't" in words]


def test_a_line_is_slack_where_its_beats_fall_on_slight_words():
    assert slack_places("The kettle mutters softly half the night", "ws" * 5) == 0
    assert slack_places("and I woke up to find you in the hall", "ws" * 5) == 4


def test_kin_are_known_by_any_of_their_names():
    assert _kin_in("my grandmother's hands") == _kin_in("Two Grandmas") != _kin_in("My father's hands")
    assert not _kin_in("The season turns")


def test_a_feast_is_known_in_the_possessive():
    assert _feasts_in("Valentine's Day") == _feasts_in("a late valentine") != _feasts_in("Christmas Eve")


class AllAlike:
    def embed(self, texts):
        return np.ones((len(texts), 1), np.float32)


@pytest.mark.parametrize(
    ("keyword", "line", "displaced"),
    [
        ("lantern", "The kettle and the candles light the room", ["kettle"]),
        ("lanterns", "The kettle and the candles light the room", ["candles"]),
        ("lantern", "The harbor has a yellow kind of light", []),
        ("Maria", "My daughter tries it on this afternoon", ["My daughter"]),
        ("Daniel", "My daughter tries it on this afternoon", []),
    ],
)
def test_a_keyword_displaces_only_words_of_its_grammar_and_none_of_the_title(keyword, line, displaced):
    assert [gap.words for gap in KeywordPlaces(AllAlike(), "The Harbor").find(keyword, line, "ws" * 5)] == displaced


def test_a_line_of_short_words_is_not_taken_for_the_opposite_meter():
    line = "There's rain by ten and hail by two."
    assert is_against_the_beat(line, "sw" * 4)
    assert not is_against_the_beat(line, "ws" * 4)


@pytest.mark.parametrize(
    ("opening", "name"),
    [
        ("Rabbi Stein baked bread.", "Rabbi Stein"),
        ("Mrs. Park met Ben.", "Mrs. Park"),
        ("That day Ben met Aunt Rosa.", "Ben"),
    ],
)
def test_the_hero_is_the_first_person_named_and_keeps_a_title(opening, name):
    assert _first_name(None, opening) == name
