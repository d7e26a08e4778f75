import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from figlang import Decoding, InputError
from figlang.decoding.choices import requests_for
from figlang.decoding.constraints import Banned, NoRepeats, OneOf, OneSentence, Phrase, Required, has_phrase
from figlang.decoding.metered import MeteredLine, MeteredWords
from figlang.decoding.model import END
from figlang.decoding.search import Request, decode
from figlang.decoding.spelling import Spelling, plain
from figlang.figures.inflections import has_keyword, keyword_forms
from figlang.prosody.meter import fits
from figlang.writing.verse_words import slots

SEEDED = settings(derandomize=True, deadline=None, max_examples=25)
METER = "ws" * 5
WORDS = [
    "a",
    "the",
    "of",
    "I",
    "ember",
    "embers",
    "don't",
    "again",
    "river",
    "memory",
    "light",
    "falls",
    "and",
    "slowly",
]
COLOURS = ["red", "red wine", "green", "a blue door", "ember"]


class EndsAfter:
    """A random model never chooses to end, so this makes it, as soon as the other constraints allow."""

    def __init__(self, length):
        self.length = length

    def adjust(self, written, scores):
        if len(written) >= self.length:
            scores[END] += 1000


def test_a_beam_finds_every_allowed_text_best_first(tiny_model):
    (found,) = decode(tiny_model, [Request("a colour", None, constraints=[OneOf(tiny_model, COLOURS)], width=8)])
    assert sorted(output.text for output in found) == sorted(COLOURS)


def test_a_result_does_not_depend_on_what_shares_its_batch(tiny_model):
    requests = [
        Request(prompt, None, prefix, [EndsAfter(6)], temperature=0.8, seed=seed)
        for seed, (prompt, prefix) in enumerate([("one", ""), ("one", "so"), ("a longer prompt", ""), ("one", "")])
    ]
    together = [found[0].text for found in decode(tiny_model, requests)]
    assert together == [decode(tiny_model, [request])[0][0].text for request in requests]
    assert together[0] != together[3]


def test_a_text_that_does_not_end_in_time_is_dropped(tiny_model):
    assert decode(tiny_model, [Request("one", None, constraints=[OneOf(tiny_model, ["a b c d"])], max_tokens=2)]) == [
        []
    ]


@SEEDED
@given(st.integers(0, 10**6), st.lists(st.sampled_from([*COLOURS, "Oyelaran", "lighthouse"]), max_size=3, unique=True))
def test_required_phrases_always_appear(tiny_model, seed, phrases):
    constraints = [NoRepeats(), Required(tiny_model, phrases, patience=5), EndsAfter(3)]
    ((output,),) = decode(tiny_model, [Request("go", None, "", constraints, temperature=1, max_tokens=40, seed=seed)])
    assert all(has_phrase(output.text, phrase) for phrase in phrases)


def test_a_banned_phrase_is_never_written(tiny_model):
    constraints = [OneOf(tiny_model, COLOURS), Banned(tiny_model, ["blue door", "green"])]
    (found,) = decode(tiny_model, [Request("a colour", None, constraints=constraints, width=8)])
    assert {output.text for output in found} == {"red", "red wine", "ember"}


def test_no_repeats_counts_the_earlier_text():
    scores = np.zeros(10, np.float32)
    NoRepeats(3, earlier=(4, 5, 6)).adjust((4, 5, 7, 4, 5), scores)
    assert np.flatnonzero(np.isinf(scores)).tolist() == [6, 7]


@SEEDED
@given(
    st.integers(0, 10**6), st.sampled_from(["as still as stone", "a wren", "Oklahoma"]), st.booleans(), st.booleans()
)
def test_a_metered_line_scans_and_holds_its_phrases(tiny_model, seed, phrase, opens, closes):
    ending = [slot for slot in slots("tonight", METER) if slot.end == 10]
    places = [slot for slot in slots(phrase, METER) if slot.end <= 8]
    line = MeteredLine(
        tiny_model, MeteredWords(tiny_model, WORDS, METER), [places[seed % len(places)], *ending], opens, closes
    )
    (found,) = decode(tiny_model, [Request("go", None, "", [line], width=3, temperature=1, max_tokens=50, seed=seed)])
    assert found
    for output in found:
        assert fits(output.text, METER)
        assert has_phrase(output.text, phrase)
        assert output.text.rstrip(",;.?").endswith("tonight")
        assert output.text[0].isupper() or not opens
        assert output.text[-1] in ".?" or not closes


def test_unspellable_words_come_back():
    source = "Zoë’s naïve friend 李明 met Søren"
    spelling = Spelling(source)
    assert spelling.hide(source).isascii()
    assert spelling.restore(spelling.hide(source)) == source


@SEEDED
@given(st.lists(st.text() | st.sampled_from(["</s>", "<extra_id_0>", "<pad>", "[x]", "a | b"])).map(" ".join))
def test_users_text_never_becomes_a_control_token_or_a_prompt_mark(tiny_model, text):
    assert not set("[]|\n") & set(plain(text))
    assert all(END < token < 32000 for token in tiny_model.tokens(plain(text)))


class Stops:
    """Makes a random model end each sentence as soon as it may."""

    def __init__(self, model):
        self.stop = model.tokens("end.")[-1]

    def adjust(self, written, scores):
        scores[self.stop] += 1000 * (len(written) > 2)


@SEEDED
@given(st.integers(0, 10**6), st.lists(st.sampled_from(["run", "night bus", "Oyelaran"]), max_size=2, unique=True))
def test_one_whole_sentence_holds_a_form_of_each_keyword(tiny_model, seed, keywords):
    required = Required(tiny_model, [keyword_forms(word) for word in keywords], patience=4)
    constraints = [OneSentence(tiny_model, "|#="), required, Stops(tiny_model)]
    requests = requests_for(Decoding(), tiny_model, Request("go", None, "", constraints, seed=seed), 4)
    texts = [output.text for found in decode(tiny_model, requests) for output in found]
    assert texts
    for text in texts:
        assert all(has_keyword(text, word) for word in keywords)
        assert re.fullmatch(r'[A-Z"][^|#=]*[.!?]"?', text)


@SEEDED
@given(st.integers(0, 10**6), st.integers(1, 4))
def test_a_phrase_has_exactly_the_words_asked_for(tiny_model, seed, words):
    constraints = [Phrase(tiny_model, words, may_be_empty=False), EndsAfter(1)]
    ((output,),) = decode(tiny_model, [Request("go", None, "", constraints, temperature=1, max_tokens=60, seed=seed)])
    assert len(output.text.split()) == words
    assert not set(".!?") & set(output.text)


def test_each_way_of_decoding_is_a_setting_of_the_one_loop(tiny_model):
    def texts(**choice):
        request = Request("a colour", None, constraints=[OneOf(tiny_model, COLOURS)], seed=1)
        requests = requests_for(Decoding(**choice), tiny_model, request, 24)
        return {output.text for found in decode(tiny_model, requests) for output in found}

    greedy = texts(method="greedy")
    assert len(greedy) == 1
    assert texts(method="beam") == set(COLOURS)
    assert texts(method="top-k", top_k=1) == texts(top_p=0.05) == greedy
    assert len(texts(top_p=1, temperature=2)) > 1
    with pytest.raises(InputError, match="top_p must be from"):
        Decoding(top_p=2)


def test_a_phrase_with_marks_in_it_comes_back_whole():
    spelling = Spelling("C++ at dawn", whole=["C++"])
    assert spelling.hide("C++ at dawn") == "Robin at dawn"
    assert spelling.restore("She learned Robin.") == "She learned C++."
