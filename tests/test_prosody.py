import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from figlang.core.errors import InputError
from figlang.prosody.lexicon import is_listed, pronunciations, stresses
from figlang.prosody.meter import advance, fits, is_smothered
from figlang.prosody.rhyme import rhyme_key, rhymes
from figlang.prosody.sounds import sound_alikes, sound_distance

PENTAMETER = "ws" * 5


def test_listings_keep_their_order_whatever_the_spelling():
    assert pronunciations("READ") == (("R", "EH1", "D"), ("R", "IY1", "D"))
    assert pronunciations("It’s") == pronunciations("it's") != ()
    assert pronunciations("naïve") == pronunciations("naive") != ()


@pytest.mark.parametrize(
    ("word", "sounds"),
    [
        ("unfurls", "AH0 N F ER1 L Z"),
        ("seabird", "S IY1 B ER2 D"),
        ("thrush's", "TH R AH1 SH IH0 Z"),
        ("o’er", "AO1 R"),
        ("heav'n", "HH EH1 V N"),
        ("wand'ring", "W AA1 N D R IH0 NG"),
        ("lov'd", "L AH1 V D"),
        ("splendour", "S P L EH1 N D ER0"),
        ("salt-grey", "S AO1 L T G R EY1"),
    ],
)
def test_derived_pronunciations(word, sounds):
    assert not is_listed(word)
    assert " ".join(pronunciations(word)[0]) == sounds


@pytest.mark.parametrize("word", ["", "'", "-", "zxqv", "42", "two words", "月", "a" * 5000])
def test_unknown_words(word):
    assert pronunciations(word) == ()
    assert rhyme_key(word) is None
    assert sound_distance(word, "moon") == math.inf


@pytest.mark.parametrize(
    ("word", "position", "after"),
    [
        ("the", 0, 1), ("The", 1, None), ("of", 3, None), ("moon", 0, 1), ("moon", 1, 2), ("moon", 10, None),
        ("harvest", 1, 3), ("harvest", 0, None), ("harvest", 9, None), ("above", 0, 2), ("above", 1, None),
        ("memory", 1, 4), ("happiness", 7, 10), ("grandmother", 1, None), ("flower", 1, 3), ("moonlight", 1, 3),
        (",", 0, None),
    ],
)  # fmt: skip
def test_advance(word, position, after):
    assert advance(word, position, PENTAMETER) == after


@pytest.mark.parametrize("word", ["fire", "hour", "desire", "tired", "every", "record", "seabird", "mr", "b"])
def test_disputed_words_fit_only_when_they_are_the_users(word):
    assert all(advance(word, position, PENTAMETER) is None for position in range(10))
    assert any(advance(word, position, PENTAMETER, trusted=True) for position in range(10))


def test_whole_lines():
    assert fits("“The harvest moon is rising on the hill,”", PENTAMETER)
    assert fits("There once was a man from Peru", "wswwswws")
    assert not fits("The harvest moon is rising on the", PENTAMETER)
    assert not fits("The harvest moon is rising on the 9 hill", PENTAMETER)
    assert not fits("Harvest the moon is rising on the hill", PENTAMETER)
    assert fits("A seabird turns above the empty bay", PENTAMETER, trusted=["Seabird"])
    with pytest.raises(InputError, match="'w' and 's'"):
        fits("the moon", "iambic")


@pytest.mark.parametrize("pair", ["light night", "light flight", "delight night", "day obey", "ocean motion"])
def test_rhymes(pair):
    a, b = pair.split()
    assert rhymes(a, b) and rhymes(b, a)


@pytest.mark.parametrize(
    "pair",
    [
        "light Light", "night knight", "light delight", "light moonlight", "delight moonlight", "lamplight light",
        "lamplight moonlight", "rise arise", "love move", "time line", "shadow go", "wind find", "zxqv zxqw",
    ],
)  # fmt: skip
def test_false_rhymes(pair):
    a, b = pair.split()
    assert not rhymes(a, b) and not rhymes(b, a)


def test_rhyme_keys():
    assert rhyme_key("Tonight") == "AY T"
    assert [rhyme_key(word) for word in ("wind", "read", "tear", "live", "bow", "close")] == [None] * 6


def test_sound_alikes_come_closest_first():
    assert sound_distance("knight", "night") == 0
    assert 0 < sound_distance("pear", "bear") < sound_distance("pear", "chair")
    vocabulary = ["chair", "pears", "Pear", "bear", "pair", "window", "zxqv"]
    assert sound_alikes("pear", vocabulary) == ["pair", "bear", "chair"]


@settings(derandomize=True, deadline=None)
@given(st.text(max_size=12) | st.text("aeioustrnldg'-", max_size=12), st.integers(0, 10))
def test_any_text_is_safe_to_ask_about(word, position):
    after = advance(word, position, PENTAMETER)
    assert after is None or position < after <= 10
    assert all(set(stresses(sounds)) <= set("012") for sounds in pronunciations(word))
    assert not rhymes(word, word)
    assert sound_distance(word, "stone") == sound_distance("stone", word)


def test_a_full_monosyllable_is_smothered_only_off_the_beat_inside_a_line():
    assert [is_smothered("cold", position, "wsws") for position in range(4)] == [False, False, True, False]
    assert not is_smothered("the", 2, "wsws")
    assert not is_smothered("tonight", 2, "wsws")
